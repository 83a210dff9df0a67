"""MRC and CCP4 maps, through mrcfile."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from gpuimg._base.extras import optional
from gpuimg._io.planes import PlaneReader, Planes
from gpuimg._io.stored import POSITION, Length, Opener, Stored, each_position

_SPACE = {1: "x", 2: "y", 3: "z"}


def _is_packed(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def _open(path: Path) -> Any:
    """Permissive, since microscopes write headers that break the standard in harmless ways."""
    mrcfile = optional("mrcfile", "mrc", f"reading {path}")
    file = (mrcfile.open if _is_packed(path) else mrcfile.mmap)(path, permissive=True)
    if file.data is None:
        file.close()
        raise ValueError("it is cut short, or its header is not that of an MRC file")
    return file


def images_in(path: Path) -> list[Opener]:
    with _open(path) as file:
        pixels = Planes((), file.data.shape, file.data.dtype, functools.partial(_mapped, path))
        count, sizes = file.data.ndim, _sizes(file)
    chunks = None if _is_packed(path) else (1,) * count
    return each_position(Stored(pixels, f"{POSITION}zyx"[-count:], sizes, chunks))


def _sizes(file: Any) -> dict[str, Length]:
    """Columns, rows and sections stay x, y and z, along whichever axis of space each lies."""
    along = [int(file.header[key]) for key in ("mapc", "mapr", "maps")]
    if sorted(along) != list(_SPACE):
        along = list(_SPACE)
    with np.errstate(divide="ignore", invalid="ignore"):
        voxel = file.voxel_size
    # The shortest decimal that gives the header's float32.
    sizes = (float(str(voxel[_SPACE[axis]])) for axis in along)
    return {name: (size, "A") for name, size in zip("xyz", sizes, strict=True) if size > 0}


@contextmanager
def _mapped(path: Path) -> Iterator[PlaneReader]:
    with _open(path) as file:
        yield lambda _, box: file.data[box]
