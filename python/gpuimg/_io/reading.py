"""``imread``."""

from __future__ import annotations

import os
import shutil
import tempfile
import urllib.parse
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from gpuimg._array.devices import DeviceLike, find_device, get_device
from gpuimg._array.host import as_numpy
from gpuimg._array.inputs import from_numpy
from gpuimg._base.errors import ArgumentError, ArgumentTypeError
from gpuimg._base.profiling import profiled
from gpuimg._io.formats import open_image
from gpuimg._io.ome_zarr import open_zarr
from gpuimg._io.stored import Arranged, Stored, reading

__all__ = ["imread"]

_PATIENCE_SECONDS = 60


@profiled
def imread(
    filename: str | os.PathLike[str],
    *,
    channel: int | None = None,
    time: int | None = None,
    series: int | None = None,
    axes: str | None = None,
    spacing: Sequence[float] | None = None,
    unit: str | None = None,
    device: DeviceLike | None = None,
    lazy: bool = False,
    chunks: Sequence[int] | None = None,
) -> Any:
    """Read an image as an ``Array``, with its dtype, axis names, spacing and unit.

    It opens TIFF, OME-TIFF, OME-Zarr, PNG, GIF, JPEG, NPY, CZI, ND2 and LIF. The axes come in the
    order time, channel, z, y, x, colour; those of length 1 are dropped. A stack that names none
    is z.

    Parameters
    ----------
    filename : str or path
        A file, a folder of slices, or an ``http(s)://`` address.
    channel, time : int, optional
        Read only this one, counting from 0. In an RGB picture a colour is a channel.
    series : int, optional
        Which image to take, counting from 0, if the file holds several.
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
    if not isinstance(filename, str | os.PathLike):
        raise ArgumentTypeError(f"imread takes a file's name, not {type(filename).__name__}")
    name = os.fspath(filename)
    with reading(name), _opened(name, series, lazy) as stored:
        image = Arranged(name, stored, axes, channel, time)
        meaning = image.axes(spacing, unit)
        if lazy:
            from gpuimg._engine.chunked.sources import from_file

            return from_file(image, meaning, chunks)
        pixels = as_numpy(image.whole())
    target = get_device() if device is None else find_device(device)
    return from_numpy(pixels, meaning, target, borrow=False)


@contextmanager
def _opened(name: str, series: int | None, lazy: bool) -> Iterator[Stored]:
    if not name.lower().startswith(("http://", "https://")):
        yield open_image(Path(name).expanduser(), series)
        return
    remote = Path(urllib.parse.urlsplit(name).path)
    if any(part.lower().endswith(".zarr") for part in remote.parts):
        yield open_zarr(name, series)
        return
    if lazy:
        raise ArgumentError(f"only OME-Zarr can be read lazily from the web; download {name} first")
    with tempfile.TemporaryDirectory(prefix="gpuimg-") as folder:
        copy = Path(folder, f"download{remote.suffix}")
        _download(name, copy)
        yield open_image(copy, series)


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
