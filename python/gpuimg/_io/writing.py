"""``imwrite``."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from gpuimg._array import Array, axes_of
from gpuimg._array.host import as_numpy, is_lazy
from gpuimg._array.transfer import array
from gpuimg._array.xarrays import named_pixels
from gpuimg._base.axes import Axes, checked_axes, unnamed_axes
from gpuimg._base.errors import ArgumentError, ArgumentTypeError, FileError, GpuimgError
from gpuimg._base.profiling import profiled
from gpuimg._base.replacing import replacing
from gpuimg._engine import ImageLike
from gpuimg._engine.chunked.image import Lazy
from gpuimg._io.ome_zarr.labels import is_in_labels_group, write_labels
from gpuimg._io.ome_zarr.levels import Survey
from gpuimg._io.ome_zarr.writing import checked_layout, write_image
from gpuimg._io.stored import Writing

__all__ = ["imsave", "imwrite"]

SUFFIXES = (".tif", ".tiff", ".zarr", ".png")


@profiled
def imwrite(
    filename: str | os.PathLike[str],
    image: ImageLike,
    *,
    axes: str | None = None,
    spacing: Sequence[float] | None = None,
    unit: str | None = None,
    version: str | None = None,
    shards: bool | Sequence[int] = False,
) -> None:
    """Write an image with its axis names, its calibration and ``provenance()``.

    No value is ever changed to fit. The file appears whole or not at all, and replaces one of the
    same name.

    Parameters
    ----------
    filename : str or path
        Its ending chooses the format: ``.tif`` is an ImageJ hyperstack, ``.ome.tif`` compressed
        OME-TIFF, ``.zarr`` OME-Zarr and ``.png`` PNG. A name such as
        ``"embryo.zarr/labels/nuclei"`` puts labels into that image, where viewers lay them over it.
    image : array_like
        The image to write. A Dask array is computed part by part, and needs ``.zarr``.
    axes : str, optional
        A letter for each axis, as in ``array``, to overrule the image's own.
    spacing : sequence of float, optional
        The size of a pixel along each spatial axis, in array order, to overrule the image's own.
    unit : str, optional
        The unit of the spacing, such as ``"um"``, to overrule the image's own.
    version : {"0.4", "0.5"}, optional
        Of OME-Zarr. The default is 0.4, which most viewers know, or 0.5 with ``shards``.
    shards : bool or sequence of int, optional
        Pack the chunks of OME-Zarr into a few large files, which a cluster's file system prefers.
        ``True`` chooses their size; or give their lengths along the spatial axes.

    Examples
    --------
    >>> gpuimg.imwrite("cells.tif", np.ones((2, 3), np.uint16), spacing=(0.5, 0.5), unit="um")
    >>> gpuimg.imread("cells.tif").spacing
    (0.5, 0.5)
    """
    if not isinstance(filename, str | os.PathLike):
        raise ArgumentTypeError("imwrite takes the file's name first, then the image")
    path = Path(filename).expanduser()
    check_image_name(path, is_lazy(image))
    if (version is not None or shards is not False) and not _is_zarr(path):
        raise ArgumentError(f"version= and shards= are for .zarr, not for {path}")
    pixels, meaning = _described(image, axes, spacing, unit)
    # No camera gives this type, and every operation gives it for labels.
    are_labels = pixels.dtype == np.uint32 and _is_zarr(path)
    _write(path, Writing(pixels, meaning.names, meaning, are_labels=are_labels), version, shards)


imsave = imwrite


def write_result(
    path: Path, image: ImageLike, *, are_labels: bool, beside: Survey | None = None
) -> Any:
    """For a command. Returns the tables of ``beside``, if the pass that writes could take them."""
    pixels, meaning = _described(image, None, None, None)
    check_image_name(path, is_lazy(pixels))
    result = Writing(pixels, meaning.names, meaning, is_result=True, are_labels=are_labels)
    return _write(path, result, beside=beside)


def joins_an_image(path: Path) -> bool:
    """Whether labels of this name go into an OME-Zarr image."""
    return is_in_labels_group(path) and not path.name.lower().endswith((".tif", ".tiff", ".png"))


def _is_zarr(path: Path) -> bool:
    return joins_an_image(path) or path.name.lower().endswith(".zarr")


def check_image_name(path: Path, is_for_lazy: bool) -> None:
    if not (_is_zarr(path) or path.name.lower().endswith(SUFFIXES)):
        raise ArgumentError(
            f"{path} must end in .tif, .ome.tif, .zarr or .png, or lie in the folder 'labels' of "
            "an OME-Zarr image"
        )
    if is_for_lazy and not _is_zarr(path):
        raise ArgumentError(f"a lazy image is written as .zarr; for {path}, compute() it first")


def _write(
    path: Path,
    image: Writing,
    version: str | None = None,
    shards: bool | Sequence[int] = False,
    beside: Survey | None = None,
) -> Any:
    name, axes = path.name.lower(), image.axes
    keeps_colour = name.endswith((".png", ".ome.tif", ".ome.tiff")) or image.pixels.dtype == "u1"
    if axes.has_colour and not joins_an_image(path) and (_is_zarr(path) or not keeps_colour):
        if "c" in axes.names:
            raise ArgumentError(f"only .ome.tif holds both channels and colours, not {path}")
        image = image._replace(
            pixels=np.moveaxis(image.pixels, -1, axes.frame_axes),
            names=f"{axes.names[: axes.frame_axes]}c{axes.spatial}",
        )
    try:
        if joins_an_image(path):
            return write_labels(path, image, version, shards, beside)
        if _is_zarr(path):
            return write_image(path, image, checked_layout(version, shards, axes), beside)
        with replacing(path) as draft:
            _writer(name)(draft, image)
    except OSError as error:
        if isinstance(error, GpuimgError):
            raise
        raise FileError(f"cannot write {path}: {error.strerror or error}") from error
    return None


def _described(
    image: Any, axes: str | None, spacing: Sequence[float] | None, unit: str | None
) -> tuple[Any, Axes]:
    known: Axes | None
    if isinstance(image, Array):
        pixels, known = image.numpy(copy=image.device.backend != "cpu"), axes_of(image)
    elif isinstance(image, Lazy):
        pixels, known = image.array(), image.axes
    else:
        pixels, known = named_pixels(image)
        pixels = pixels if is_lazy(pixels) else as_numpy(pixels)
    if not pixels.size or not pixels.ndim:
        raise ArgumentError(f"an image of shape {pixels.shape} has no plane to write")
    if known is None and axes is None:
        is_rgb = pixels.ndim == 3 and pixels.shape[-1] in (3, 4) and pixels.dtype == np.uint8
        known = Axes("yxs") if is_rgb else unnamed_axes(pixels.shape)
    known = known or Axes("")
    meaning = checked_axes(
        pixels.shape,
        axes or known.names,
        known.spacing if spacing is None else spacing,
        unit or known.unit,
    ).with_facts_of(known)
    meaning = meaning._replace(channel_names=meaning.channel_names_for(pixels.shape))
    if pixels.dtype.kind in "iu" and pixels.dtype.itemsize == 8 and not is_lazy(pixels):
        pixels = array(pixels, axes=meaning.names, device="cpu").numpy(copy=False)
    return pixels.astype(np.uint8) if pixels.dtype == bool else pixels, meaning


def _writer(name: str) -> Callable[[Path, Writing], None]:
    if name.endswith(".png"):
        from gpuimg._io.pictures import write_png

        return write_png
    from gpuimg._io.tiff import writing as tiff

    return tiff.write_ome if name.endswith((".ome.tif", ".ome.tiff")) else tiff.write_imagej
