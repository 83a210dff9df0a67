"""HDF5, through h5py. Each data set of numbers with two or more axes is an image."""

from __future__ import annotations

import functools
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from gpuimg._base.axes import UNKNOWN
from gpuimg._base.extras import optional
from gpuimg._io import imaris
from gpuimg._io.formats import natural_order
from gpuimg._io.planes import PlaneReader, Planes
from gpuimg._io.stored import ORDER, Length, Opener, Stored, plain_names


def _open(path: Path) -> Any:
    h5py = optional("h5py", "hdf5", f"reading {path}")
    optional("hdf5plugin", "hdf5", f"reading {path}")  # Registers LZ4, Blosc and Zstandard.
    # Many of a cluster's file systems have no locks.
    return h5py.File(path, "r", locking="best-effort")


def images_in(path: Path) -> list[Opener]:
    found: list[Stored] = []

    def note(name: str, node: Any) -> None:
        if getattr(node, "ndim", 0) >= 2 and node.size and node.dtype.kind in "buif":
            found.append(_described(path, name, node))

    with _open(path) as file:
        if imaris.is_imaris(file):
            return imaris.images_of(file, functools.partial(_open, path))
        file.visititems(note)
    found.sort(key=lambda stored: natural_order(stored.title))
    return [stored.opener for stored in found]


def _described(path: Path, name: str, data: Any) -> Stored:
    pixels = Planes((), data.shape, data.dtype, functools.partial(_data_set, path, name))
    # Fiji's HDF5 plugin and ilastik give z, y and x in this attribute.
    micrometres = np.ravel(data.attrs.get("element_size_um", []))[::-1]
    sizes: dict[str, Length] = {
        n: (float(s), "um") for n, s in zip("xyz", micrometres, strict=False)
    }
    return Stored(pixels, _names(data), sizes, data.chunks or (1,) * data.ndim, title=name)


def _names(data: Any) -> str:
    """From ilastik's attribute, or from HDF5's own labels."""
    if "axistags" in data.attrs:
        labels = [axis["key"] for axis in json.loads(data.attrs["axistags"])["axes"]]
    else:
        labels = [dimension.label.lower() for dimension in data.dims]
    letters = [{"time": "t", "channel": "c"}.get(label, label) for label in labels]
    if len(letters) != data.ndim or not {"y", "x"} <= set(letters):
        return plain_names(data.ndim)
    return "".join(letter if letter in [*ORDER] else UNKNOWN for letter in letters)


@contextmanager
def _data_set(path: Path, name: str) -> Iterator[PlaneReader]:
    with _open(path) as file:
        yield lambda _, box: file[name][box]
