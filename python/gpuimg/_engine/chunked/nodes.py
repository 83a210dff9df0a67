"""Recipes for any box of an image. A chain of them runs in one task, on the device."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gpuimg._array import Array, converted, pixels_of, viewed
from gpuimg._array.devices import get_device
from gpuimg._array.host import as_numpy, pooled
from gpuimg._array.indexing import read
from gpuimg._array.inputs import from_numpy
from gpuimg._base.arguments import pixel_type
from gpuimg._base.axes import Axes, plain_axes
from gpuimg._base.errors import ArgumentError
from gpuimg._engine.chunked.boxes import (
    Box,
    Grid,
    Index,
    corner_of,
    grown,
    lengths_of,
    overlap,
    within,
)
from gpuimg._engine.chunked.sharing import Reading, Source, TaskReads

Key: TypeAlias = tuple[Any, ...]
Given: TypeAlias = Mapping[Key, Any]
SHARED_READS: Key = ("shared reads",)
"""Under this key a task may be given its ``TaskReads``."""


class Node(ABC):
    """``frame`` holds the indices of time and channel; the box and the result have neither."""

    steps = 1
    """How many nodes a read runs."""

    def needs(self, frame: Index, box: Box) -> Iterator[Key]:
        """The results of other tasks that ``read`` must be given."""
        return iter(())

    def readings(self, frame: Index, box: Box) -> Iterator[Reading]:
        """The most that ``read`` may have to decode."""
        return iter(())

    @abstractmethod
    def read(self, frame: Index, box: Box, given: Given) -> Array: ...


def uploaded(pixels: Any) -> Array:
    """64-bit integers must get the same type in every chunk."""
    host = as_numpy(pixels)
    image, wanted = (
        from_numpy(host, plain_axes(host.ndim), get_device(), borrow=True),
        pixel_type(host.dtype),
    )
    if image.dtype != wanted and pixels_of(image).extremes()[1] > np.iinfo(wanted).max:
        raise ArgumentError(
            f"these {host.dtype} pixels do not fit {wanted}; convert them with astype"
        )
    return converted(image, wanted)


def downloaded(image: Array) -> NDArray[Any]:
    """With no copy, if nothing else holds the pixels."""
    if image.device.backend != "cpu":
        return image.numpy()
    return pixels_of(image).own().to_numpy(image.shape, True)


class Sliced(Node):
    """Of a file or an array that can give any box by itself, so no task waits for another."""

    def __init__(self, pixels: Any) -> None:
        self._pixels = pixels

    def read(self, frame: Index, box: Box, given: Given) -> Array:
        return uploaded(np.asarray(self._pixels[_with_frame(frame, box)])[(0,) * len(frame)])


def _with_frame(frame: Index, box: Box) -> Box:
    return (*(slice(n, n + 1) for n in frame), *box)


class Decoded(Sliced):
    """Of a file that is decoded in whole parts, which the tasks of a pass share."""

    def __init__(self, pixels: Any, parts: Grid) -> None:
        super().__init__(pixels)
        self._source = Source(pixels, parts)

    def readings(self, frame: Index, box: Box) -> Iterator[Reading]:
        yield Reading(self._source, _with_frame(frame, box))

    def read(self, frame: Index, box: Box, given: Given) -> Array:
        reads: TaskReads | None = given.get(SHARED_READS)
        if reads is None:
            return super().read(frame, box, given)
        pixels = reads.shared.read(reads.task, self._source, _with_frame(frame, box))
        return uploaded(pixels[(0,) * len(frame)])


class Chunks(Node):
    """Of any Dask array."""

    def __init__(self, name: str, grid: Grid, dtype: np.dtype[Any]) -> None:
        self._name, self._grid, self._dtype = name, grid, dtype

    def needs(self, frame: Index, box: Box) -> Iterator[Key]:
        return ((self._name, *frame, *index) for index in self._grid.touched_by(box))

    def read(self, frame: Index, box: Box, given: Given) -> Array:
        first = self._grid.holding(corner_of(box))
        chunk = given[(self._name, *frame, *first)]
        if (
            box == self._grid.box(first)
            and type(chunk) is np.ndarray
            and chunk.dtype == self._dtype
        ):
            return uploaded(chunk[(0,) * len(frame)])
        pixels = pooled(lengths_of(box), self._dtype)
        for index in self._grid.touched_by(box):
            own = self._grid.box(index)
            shared = overlap(own, box)
            self.copy(
                given[(self._name, *frame, *index)],
                within(shared, own),
                pixels[within(shared, box)],
            )
        return uploaded(pixels)

    def copy(self, chunk: Any, box: Box, target: NDArray[Any]) -> None:
        target[...] = as_numpy(chunk)[(0,) * (chunk.ndim - len(box)) + box]


class Picked(Node):
    """With fixed indices put in among those of the frame."""

    def __init__(self, source: Node, place: int, indices: Index) -> None:
        self._source, self._place, self._indices, self.steps = source, place, indices, source.steps

    def _frame(self, frame: Index) -> Index:
        return (*frame[: self._place], *self._indices, *frame[self._place :])

    def needs(self, frame: Index, box: Box) -> Iterator[Key]:
        return self._source.needs(self._frame(frame), box)

    def readings(self, frame: Index, box: Box) -> Iterator[Reading]:
        return self._source.readings(self._frame(frame), box)

    def read(self, frame: Index, box: Box, given: Given) -> Array:
        return self._source.read(self._frame(frame), box, given)


class Derived(Node):
    """``function(part, *tables)`` gives the pixels of the box or its window, or else a table.
    ``window`` gives the most that it reads for a box.
    """

    def __init__(
        self,
        function: Callable[..., Any],
        sources: Sequence[Node],
        shape: tuple[int, ...],
        axes: Axes,
        window: Callable[[Index, Box], Box | None],
        tables: Sequence[str],
    ) -> None:
        self.function, self.sources, self.shape, self.axes = function, sources, shape, axes
        self.window, self.tables = window, tables
        self.steps = 1 + sum(source.steps for source in sources)

    def needs(self, frame: Index, box: Box) -> Iterator[Key]:
        yield from ((name, *frame, 0) for name in self.tables)
        if window := self.window(frame, box):
            for source in self.sources:
                yield from source.needs(frame, window)

    def readings(self, frame: Index, box: Box) -> Iterator[Reading]:
        if window := self.window(frame, box):
            for source in self.sources:
                yield from source.readings(frame, window)

    def run(self, frame: Index, box: Box, given: Given) -> tuple[Any, Part]:
        part = Part(self, frame, box, given)
        return self.function(part, *(given[(name, *frame, 0)] for name in self.tables)), part

    def read(self, frame: Index, box: Box, given: Given) -> Array:
        made, part = self.run(frame, box, given)
        return made if made.shape == lengths_of(box) else read(made, within(box, part.window))


class Part:
    """One box at work."""

    def __init__(self, node: Derived, frame: Index, box: Box, given: Given) -> None:
        self._node, self.frame, self.box, self.given = node, frame, box, given
        self.window, self.frame_shape = node.window(frame, box) or box, node.shape

    def images(self, halo: Sequence[int] | None = None) -> list[Array]:
        """The window of each source. ``halo`` narrows it, if less turns out to be enough."""
        self._narrow(halo)
        return [self._read(source) for source in self._node.sources]

    def image(self, halo: Sequence[int] | None = None) -> Array:
        """That of the first source alone."""
        self._narrow(halo)
        return self._read(self._node.sources[0])

    def _narrow(self, halo: Sequence[int] | None) -> None:
        if halo is not None:
            self.window = overlap(self.window, grown(self.box, halo, self.frame_shape))

    def _read(self, source: Node) -> Array:
        array = source.read(self.frame, self.window, self.given)
        return viewed(array, array.shape, self._node.axes)

    @property
    def origin(self) -> tuple[int, ...]:
        """Of the window, along x, y and z."""
        return (*corner_of(self.window)[::-1], 0, 0)[:3]
