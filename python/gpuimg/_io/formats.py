"""Telling what a file or folder is, and opening it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpuimg._base.axes import UNKNOWN
from gpuimg._base.errors import MissingExtraError, warn
from gpuimg._base.extras import optional
from gpuimg._io.ome_zarr import is_zarr, open_zarr
from gpuimg._io.stored import Box, Length, Stored, reading

VENDORS = (".czi", ".lif", ".nd2")
SUFFIXES = (".tif", ".tiff", ".lsm", ".png", ".gif", ".jpg", ".jpeg", ".npy", *VENDORS)


def open_image(path: Path, series: int | None = None) -> Stored:
    if path.is_dir():
        return open_zarr(str(path.absolute()), series) if is_zarr(path) else _open_slices(path)
    with path.open("rb") as file:
        start = file.read(32)
    if path.suffix.lower() in VENDORS:
        return _open_with_bioio(path, series)
    if start.startswith(b"\x93NUMPY"):
        pixels = _Npy(path)
        count = len(pixels.shape)
        return Stored(pixels, "yx"[2 - min(count, 2) :].rjust(count, UNKNOWN), chunks=(1,) * count)
    from gpuimg._io import tiff

    if start.startswith(tiff.SIGNATURES):
        return tiff.open_tiff(path, series)
    from gpuimg._io.pictures import open_picture

    return open_picture(path, start)


def natural_order(path: Path | str) -> list[tuple[str, int, str]]:
    """Sorts z2 before z10."""
    parts = re.findall(r"([^0-9]*)([0-9]*)", str(path))
    return [(text.lower(), int(digits or -1), text + digits) for text, digits in parts]


def is_image_name(name: str) -> bool:
    """macOS leaves a hidden twin beside each file that it copies."""
    return name.lower().endswith(SUFFIXES) and not name.startswith(".")


class _Npy:
    def __init__(self, path: Path) -> None:
        self._path = path.absolute()
        self.shape, self.dtype = self._mapped().shape, self._mapped().dtype

    def _mapped(self) -> Any:
        try:
            return np.load(self._path, mmap_mode="r", allow_pickle=False)
        except ValueError as error:
            raise ValueError("it is cut short" if "mmap length" in str(error) else error) from None

    def __getitem__(self, box: Box) -> NDArray[Any]:
        return np.array(self._mapped()[box])


def _open_slices(folder: Path) -> Stored:
    paths = sorted(
        (p for p in folder.absolute().iterdir() if is_image_name(p.name)), key=natural_order
    )
    if not paths:
        raise ValueError("the folder holds no images")
    with reading(paths[0]):
        first = open_image(paths[0])
    pixels = _Slices(paths, first)
    chunks = (1, *(first.chunks or first.pixels.shape))
    return Stored(pixels, UNKNOWN + first.names, first.sizes, chunks)


class _Slices:
    def __init__(self, paths: Sequence[Path], first: Stored) -> None:
        self._paths = paths
        self.shape, self.dtype = (len(paths), *first.pixels.shape), first.pixels.dtype

    def __getitem__(self, box: Box) -> NDArray[Any]:
        shape = [len(range(length)[part]) for length, part in zip(self.shape, box, strict=True)]
        stack = np.empty(shape, self.dtype)
        for index, path in enumerate(self._paths[box[0]]):
            with reading(path):
                plane = open_image(path).pixels
                if (plane.shape, plane.dtype) != (self.shape[1:], self.dtype):
                    raise ValueError(
                        f"it is {plane.shape} {plane.dtype}, but {self._paths[0].name} beside it "
                        f"{self.shape[1:]} {self.dtype}"
                    )
                stack[index] = plane[box[1:]]
        return stack


def _open_with_bioio(path: Path, series: int | None) -> Stored:
    kind = path.suffix.lower()[1:]
    bioio = optional("bioio", kind, f"reading {path}")
    try:
        image = bioio.BioImage(path.absolute())
    except Exception:
        try:
            optional(f"bioio_{kind}", kind, f"reading {path}")
        except MissingExtraError as error:
            raise error from None
        raise
    if series is not None:
        image.set_scene(series)
    elif len(image.scenes) > 1:
        warn(f"{path} holds {len(image.scenes)} images, and this is the first; choose with series=")
    names = "".join(name if name in "tczyxs" else UNKNOWN for name in image.dims.order.lower())
    known = zip("zyx", image.physical_pixel_sizes, strict=True)
    sizes: dict[str, Length] = {name: (abs(size), "um") for name, size in known if size}
    return Stored(_Computed(image.dask_data), names, sizes, image.dask_data.chunksize)


class _Computed:
    def __init__(self, lazy: Any) -> None:
        self._lazy, self.shape, self.dtype = lazy, lazy.shape, lazy.dtype

    def __getitem__(self, box: Box) -> Any:
        return self._lazy[box].compute(scheduler="synchronous")
