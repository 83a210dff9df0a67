"""A folder with a file for each plane."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from gpuimg._base.axes import UNKNOWN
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


def open_grid(paths: Sequence[Path], lengths: Mapping[str, int]) -> Stored:
    """Files that lie along these axes, in row-major order."""
    with reading(paths[0]):
        image = first = _only_image(paths[0])
    parts: list[Pixels] = [_Slice(path, first.pixels, paths[0].name) for path in paths]
    for name, length in reversed(list(lengths.items())):
        stacks = [stacked(image, parts[at : at + length]) for at in range(0, len(parts), length)]
        # A format may list an axis of length 1 whatever the image is.
        inner = zip(image.names, image.pixels.shape, strict=True)
        names = "".join(UNKNOWN if (own, n) == (name, 1) else own for own, n in inner)
        image, parts = (
            dataclasses.replace(stacks[0], names=name + names),
            [s.pixels for s in stacks],
        )
    return dataclasses.replace(image, record={}, title="", fuller=None) if lengths else first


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
