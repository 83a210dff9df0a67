"""``imread``."""

from __future__ import annotations

import dataclasses
import functools
import os
import shutil
import tempfile
import urllib.parse
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from gpuimg._array import Array
from gpuimg._array.devices import DeviceLike, find_device, get_device
from gpuimg._array.host import as_numpy
from gpuimg._array.inputs import from_numpy
from gpuimg._array.xarrays import as_xarray
from gpuimg._base.arguments import whole_number
from gpuimg._base.axes import Axes
from gpuimg._base.errors import ArgumentError, ArgumentTypeError, warn
from gpuimg._base.profiling import profiled
from gpuimg._engine.chunked.sources import from_file
from gpuimg._io import ome_zarr
from gpuimg._io.arranged import Arranged, index_of
from gpuimg._io.formats import images_in, is_data_set
from gpuimg._io.slices import open_slices
from gpuimg._io.stored import Opener, Stored, reading

__all__ = ["imread", "list_series"]

_PATIENCE_SECONDS = 60


@profiled
def imread(
    filename: str | os.PathLike[str],
    *,
    channel: int | str | None = None,
    time: int | None = None,
    series: int | str | None = None,
    axes: str | None = None,
    spacing: Sequence[float] | None = None,
    unit: str | None = None,
    device: DeviceLike | None = None,
    lazy: bool = False,
    chunks: Sequence[int] | None = None,
) -> Any:
    """Read an image as an ``Array``, with its dtype, axis names, spacing and unit.

    It opens TIFF, OME-TIFF, NDTiff, OME-Zarr, CZI, ND2, LIF, HDF5, Imaris, MRC, NIfTI, PNG, GIF,
    JPEG and NPY. The axes come in the order time, channel, z, y, x, colour; those of length 1 are
    dropped. A stack that names none is z. The origin, the frame interval and the channels' names
    come along.

    Parameters
    ----------
    filename : str or path
        A file, a folder of slices, or an ``http(s)://`` address.
    channel : int or str, optional
        Read only this one, by its name or counting from 0. In an RGB picture a colour is a channel.
    time : int, optional
        Read only this time point, counting from 0.
    series : int or str, optional
        Which image to take if the file holds several, by its name or counting from 0. Positions,
        scenes, tiles and a plate's fields are such images, and ``list_series`` lists them.
    axes : str, optional
        A letter of ``"tczyxs"`` for each axis in the file's own order, to overrule its names.
    spacing : sequence of float, optional
        The size of a pixel along each spatial axis, in array order, to overrule the file's.
    unit : str, optional
        The unit of ``spacing``, such as ``"um"``. A unit alone converts the file's spacing.
    device : str or Device, optional
        Where to put the image, as in ``select_device``. The default is the current device.
    lazy : bool, optional
        Read nothing yet, as for an image that is larger than memory. From the web, only OME-Zarr
        can be read so.
    chunks : sequence of int, optional
        With ``lazy``, the lengths of the image's parts along the spatial axes.

    Returns
    -------
    Array or xarray.DataArray
        The image. With ``lazy`` it is a ``DataArray`` over a Dask array.

    Examples
    --------
    >>> pixels = np.array([[[1, 2], [3, 4]], [[5, 6], [7, 8]]], np.uint8)
    >>> gpuimg.imwrite("cells.tif", pixels, axes="cyx")
    >>> print(gpuimg.imread("cells.tif", channel=1))
    [[5 6]
     [7 8]]
    """
    name = _name_of(filename)
    with reading(name), _images(name, lazy) as openers:
        stored = chosen(name, openers, series, axes, channel)
        image = Arranged(name, stored, axes, channel, time)
        meaning = image.axes(spacing, unit)
        if lazy:
            return as_xarray(from_file(image, meaning, chunks).array(), meaning)
        return loaded(image, meaning, device)


def loaded(image: Arranged, meaning: Axes, device: DeviceLike | None) -> Array:
    pixels = as_numpy(image.whole())
    target = get_device() if device is None else find_device(device)
    return from_numpy(pixels, meaning, target, borrow=False)


def list_series(filename: str | os.PathLike[str]) -> list[dict[str, Any]]:
    """List the images that a file holds, without reading their pixels.

    Stage positions, scenes, tiles, a plate's fields and the data sets of an HDF5 file are each an
    image. ``pandas.DataFrame`` shows the list as a table.

    Parameters
    ----------
    filename : str or path
        Anything that ``imread`` opens.

    Returns
    -------
    list of dict
        For each image its ``series`` and ``name``, either of which ``imread`` takes as ``series=``,
        and the ``shape``, ``axes``, ``dtype``, ``spacing``, ``unit``, ``origin``,
        ``frame_interval`` and ``channel_names`` that the file gives it. An axis that ``imread``
        must be told is "?".

    Examples
    --------
    >>> gpuimg.imwrite("cells.tif", np.ones((2, 3, 4), np.uint8), axes="cyx")
    >>> [(each["series"], each["shape"], each["axes"]) for each in gpuimg.list_series("cells.tif")]
    [(0, (2, 3, 4), 'cyx')]
    """
    name = _name_of(filename)
    with reading(name), _images(name, lazy=False) as openers:
        return [{"series": n} | _description(name, opener()) for n, opener in enumerate(openers)]


def _description(name: str, stored: Stored) -> dict[str, Any]:
    try:
        image = Arranged(name, stored, None, None, None)
        shape, axes = image.shape, image.axes(None, None)
    except ArgumentError:
        shape, axes = tuple(stored.pixels.shape), Axes(stored.names)
    calibration = {key: value for key, value in axes._asdict().items() if key != "names"}
    dtype = stored.pixels.dtype.name
    return {"name": stored.title, "shape": shape, "axes": axes.names, "dtype": dtype, **calibration}


def _name_of(filename: object) -> str:
    if not isinstance(filename, str | os.PathLike):
        raise ArgumentTypeError(f"filename must be a file's name, not {type(filename).__name__}")
    return os.fsdecode(filename)


def chosen(
    name: str,
    openers: Sequence[Opener],
    series: int | str | None,
    axes: str | None,
    channel: int | str | None,
) -> Stored:
    if isinstance(series, str):
        images = [opener() for opener in openers]
        return images[index_of(series, [image.title for image in images], name, "series")]
    index = 0 if series is None else whole_number(series, "series")
    if not 0 <= index < len(openers):
        raise ArgumentError(f"{name} has no series {index}, only 0 to {len(openers) - 1}")
    image, is_picked = openers[index](), series is not None and len(openers) > 1
    if image.fuller and not is_picked and wants_fuller(image, axes, channel):
        return dataclasses.replace(image.fuller, files=[*image.files, *image.fuller.files])
    if series is None and len(openers) > 1:
        warn(
            f"{name} holds {len(openers)} images, and this is the first; choose with series=. "
            "gpuimg.list_series lists them."
        )
    return image


def wants_fuller(image: Stored, axes: str | None, channel: object) -> bool:
    if not image.fuller:
        return False
    if isinstance(axes, str):
        return len(axes) > len(image.names)
    adds_colours = "s" in image.fuller.names and "s" not in image.names
    return image.means_fuller or (adds_colours and channel is not None)


@contextmanager
def _images(name: str, lazy: bool) -> Iterator[Sequence[Opener]]:
    if not name.lower().startswith(("http://", "https://")):
        yield local_images(Path(name).expanduser())
        return
    remote = Path(urllib.parse.urlsplit(name).path)
    if any(part.lower().endswith(".zarr") for part in remote.parts):
        yield ome_zarr.images_in(name)
        return
    if lazy:
        raise ArgumentError(f"only OME-Zarr can be read lazily from the web; download {name} first")
    with tempfile.TemporaryDirectory(prefix="gpuimg-") as folder:
        copy = Path(folder, f"download{''.join(remote.suffixes)[-20:]}")
        _download(name, copy)
        yield images_in(copy)


def local_images(path: Path) -> Sequence[Opener]:
    if path.is_dir():
        return images_in(path) if is_data_set(path) else [lambda: open_slices(path)]

    def with_its_file(opener: Opener) -> Stored:
        stored = opener()
        return dataclasses.replace(stored, files=[path, *stored.files])

    return [functools.partial(with_its_file, opener) for opener in images_in(path)]


def _download(address: str, path: Path) -> None:
    from urllib.request import urlopen

    room = min(find_device("cpu").memory, shutil.disk_usage(path.parent).free)
    with urlopen(address, timeout=_PATIENCE_SECONDS) as response, path.open("wb") as file:
        promised = int(response.headers.get("Content-Length") or 0)
        while part := response.read(1 << 20):
            if max(promised, file.tell() + len(part)) > room:
                raise ValueError(
                    f"it is larger than the {room / 1e9:.1f} GB that there is room for"
                )
            file.write(part)
        if file.tell() < promised:
            raise ValueError(f"the download ended after {file.tell()} of {promised} bytes")
