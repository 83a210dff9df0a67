"""A folder with a file for each plane."""

from __future__ import annotations

import dataclasses
from pathlib import Path
from typing import Any

from gpuimg._base.errors import warn
from gpuimg._io.formats import images_in, is_image_name, natural_order
from gpuimg._io.stored import Box, Pixels, Stored, Unchanged, reading, stacked


def open_slices(folder: Path) -> Stored:
    paths = sorted(
        (p for p in folder.absolute().iterdir() if is_image_name(p.name)), key=natural_order
    )
    if not paths:
        raise ValueError("the folder holds no images")
    with reading(paths[0]):
        first = _only_image(paths[0])
    if set(paths) <= {paths[0], *first.files, *first.members} and len(paths) > 1:
        return first  # The files are the members of one image.
    stack = stacked(first, [_Slice(path, first.pixels, paths[0].name) for path in paths])
    return dataclasses.replace(stack, record={}, title="", files=(), members=())


def _only_image(path: Path) -> Stored:
    openers = images_in(path)
    if len(openers) > 1:
        warn(f"{path} holds {len(openers)} images, and this is the first; read the file by itself")
    return openers[0]()


class _Slice:
    """A file that is opened only when it is read, and must then be like the first."""

    def __init__(self, path: Path, first: Pixels, first_name: str) -> None:
        self._file, self._first_name = Unchanged(path), first_name
        self.shape, self.dtype = first.shape, first.dtype

    def __getitem__(self, box: Box) -> Any:
        with reading(self._file.path), self._file:
            plane = images_in(self._file.path)[0]().pixels
            if (plane.shape, plane.dtype) != (self.shape, self.dtype):
                raise ValueError(
                    f"it is {plane.shape} {plane.dtype}, but {self._first_name} beside it "
                    f"{self.shape} {self.dtype}"
                )
            return plane[box]
