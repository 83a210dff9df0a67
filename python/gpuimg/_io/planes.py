"""Pixels from a reader that gives one plane at a time."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

from gpuimg._io.stored import Box, box_shape

PlaneReader: TypeAlias = Callable[[tuple[int, ...], Box], NDArray[Any]]
"""Takes a plane's index along each outer axis, and the part of it that is wanted."""


class Planes:
    """``opened`` opens the file for one read. It is pickled, so it may not be a closure."""

    def __init__(
        self,
        outer: Sequence[int],
        plane: Sequence[int],
        dtype: DTypeLike,
        opened: Callable[[], AbstractContextManager[PlaneReader]],
    ) -> None:
        self.shape, self.dtype = (*outer, *plane), np.dtype(dtype)
        self.chunks = (*(1 for _ in outer), *plane)
        self._outer, self._opened = tuple(outer), opened

    def __getitem__(self, box: Box) -> NDArray[Any]:
        count = len(self._outer)
        indices = (range(length)[part] for length, part in zip(self._outer, box, strict=False))
        pixels = np.empty(box_shape(self.shape, box), self.dtype)
        places = zip(np.ndindex(pixels.shape[:count]), itertools.product(*indices), strict=True)
        with self._opened() as read:
            for place, index in places:
                pixels[place] = read(index, box[count:])
        return pixels
