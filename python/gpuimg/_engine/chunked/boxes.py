"""Boxes, and the grid of chunks."""

from __future__ import annotations

import bisect
import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Box: TypeAlias = tuple[slice, ...]
"""With explicit ends, in the coordinates of the whole image."""
Index: TypeAlias = tuple[int, ...]


def lengths_of(box: Box) -> tuple[int, ...]:
    return tuple(part.stop - part.start for part in box)


def corner_of(box: Box) -> tuple[int, ...]:
    return tuple(part.start for part in box)


def grown(box: Box, halo: Sequence[int], shape: Sequence[int]) -> Box:
    sides = zip(box, halo, shape, strict=True)
    return tuple(slice(max(p.start - reach, 0), min(p.stop + reach, n)) for p, reach, n in sides)


def overlap(one: Box, other: Box) -> Box:
    return tuple(
        slice(max(a.start, b.start), min(a.stop, b.stop)) for a, b in zip(one, other, strict=True)
    )


def within(inner: Box, outer: Box) -> Box:
    """``inner``, counted from the corner of ``outer``."""
    return tuple(
        slice(a.start - b.start, a.stop - b.start) for a, b in zip(inner, outer, strict=True)
    )


def lie_in(places: NDArray[Any], box: Box) -> NDArray[np.bool_]:
    """For each row of indices."""
    ends = [part.stop for part in box]
    return np.asarray(((places >= corner_of(box)) & (places < ends)).all(axis=1))


class Grid:
    def __init__(self, chunks: Sequence[Sequence[int]]) -> None:
        self.chunks = tuple(map(tuple, chunks))
        self._edges = [list(itertools.accumulate(lengths, initial=0)) for lengths in self.chunks]
        self.shape = tuple(edges[-1] for edges in self._edges)
        self.counts = tuple(map(len, self.chunks))

    @classmethod
    def regular(cls, shape: Sequence[int], sides: Sequence[int]) -> Grid:
        pairs = zip(shape, sides, strict=True)
        return cls([[min(side, n - start) for start in range(0, n, side)] for n, side in pairs])

    @classmethod
    def of_about(cls, pixels: int, shape: Sequence[int], unit: Sequence[int]) -> Grid:
        """Chunks as near to cubes as multiples of ``unit`` can be."""
        sides = [min(side, n) for side, n in zip(unit, shape, strict=True)]
        while 2 * math.prod(sides) <= pixels and sides != list(shape):
            short = (axis for axis in reversed(range(len(shape))) if sides[axis] < shape[axis])
            axis = min(short, key=sides.__getitem__)
            sides[axis] = min(2 * sides[axis], shape[axis])
        return cls.regular(shape, sides)

    @property
    def largest(self) -> int:
        """The pixels of the largest chunk."""
        return math.prod(map(max, self.chunks))

    def __iter__(self) -> Iterator[Index]:
        return itertools.product(*map(range, self.counts))

    def box(self, index: Sequence[int]) -> Box:
        return tuple(
            slice(edges[n], edges[n + 1]) for edges, n in zip(self._edges, index, strict=True)
        )

    def touched_by(self, box: Box) -> Iterator[Index]:
        return itertools.product(
            *(
                range(
                    bisect.bisect_right(edges, part.start) - 1, bisect.bisect_left(edges, part.stop)
                )
                for edges, part in zip(self._edges, box, strict=True)
            )
        )

    def holding(self, pixel: Sequence[int]) -> Index:
        return next(self.touched_by(tuple(slice(at, at + 1) for at in pixel)))
