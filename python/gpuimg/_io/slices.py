"""A folder with a file for each plane."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpuimg._base.axes import UNKNOWN
from gpuimg._base.errors import warn
from gpuimg._io.formats import images_in, is_image_name, natural_order
from gpuimg._io.stored import Box, Pixels, Stored, Unchanged, box_shape, reading


def open_slices(folder: Path) -> Stored:
    paths = sorted(
        (p for p in folder.absolute().iterdir() if is_image_name(p.name)), key=natural_order
    )
    if not paths:
        raise ValueError("the folder holds no images")
    with reading(paths[0]):
        first = _only_image(paths[0])
    if set(paths) <= {paths[0], *first.files} and len(paths) > 1:
        return first  # The files are the members of one image.
    return dataclasses.replace(
        first,
        pixels=_Slices(paths, first.pixels),
        names=UNKNOWN + first.names,
        chunks=(1, *(first.chunks or first.pixels.shape)),
        record={},
        title="",
        files=(),
    )


def _only_image(path: Path) -> Stored:
    openers = images_in(path)
    if len(openers) > 1:
        warn(f"{path} holds {len(openers)} images, and this is the first; read the file by itself")
    return openers[0]()


class _Slices:
    def __init__(self, paths: Sequence[Path], first: Pixels) -> None:
        self._files = [Unchanged(path) for path in paths]
        self.shape, self.dtype = (len(paths), *first.shape), first.dtype

    def __getitem__(self, box: Box) -> NDArray[Any]:
        stack = np.empty(box_shape(self.shape, box), self.dtype)
        for index, file in enumerate(self._files[box[0]]):
            with reading(file.path), file:
                plane = images_in(file.path)[0]().pixels
                if (plane.shape, plane.dtype) != (self.shape[1:], self.dtype):
                    raise ValueError(
                        f"it is {plane.shape} {plane.dtype}, but {self._files[0].path.name} beside "
                        f"it {self.shape[1:]} {self.dtype}"
                    )
                stack[index] = plane[box[1:]]
        return stack
