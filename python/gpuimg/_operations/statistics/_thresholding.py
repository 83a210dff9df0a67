"""Masks above a level that follows from all pixels of a frame, in memory or across chunks."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from gpuimg._array import Array, as_array, compute, pixels_of
from gpuimg._core import histogram
from gpuimg._engine import ImageLike, step
from gpuimg._engine.chunked import graphs
from gpuimg._engine.chunked.image import Lazy, added, derive, ready, survey
from gpuimg._engine.chunked.nodes import Part
from gpuimg._operations.statistics import _levels

_Range: TypeAlias = tuple[float, float]
_Method: TypeAlias = Callable[[_levels.Values, float, float], float]


class _Tally(NamedTuple):
    """What some chunks have counted, within the finite range of their whole frame."""

    low: float
    high: float
    counts: Any


def _ranges(image: Lazy) -> Any:
    return survey(derive(lambda part: _levels.finite_range(part.image()), [image]), _levels.widest)


def _above(
    image: Lazy, dtype: Any, count: Callable[..., Any], choose: Callable[..., float]
) -> Lazy:
    """One pass finds the range and one adds up ``count``, from which ``choose`` takes a level."""

    def counted(part: Part, limits: _Range) -> _Tally:
        low, high = limits
        return _Tally(low, high, count(part.image(), low, high) if low < high else 0)

    def merge(tallies: list[_Tally]) -> _Tally:
        return tallies[0]._replace(counts=added([tally.counts for tally in tallies]))

    def level(tally: _Tally) -> float:
        if tally.low < tally.high:
            return choose(tally.counts, tally.low, tally.high)
        return _levels.without_contrast(tally.low, tally.high)

    levels = survey(derive(counted, [image], tables=[_ranges(image)]), merge, level)
    return derive(
        lambda part, b: compute("a > b", dtype, a=part.image(), b=b),
        [image],
        dtype,
        tables=[levels],
    )


def otsu_in_chunks(source: Lazy, dtype: str) -> Lazy:
    name = source.dtype.name
    return _above(
        source,
        dtype,
        lambda chunk, low, high: histogram.count(pixels_of(chunk), 256, (low, high)),
        lambda counts, low, high: histogram.otsu_level(counts.tolist(), low, high, name),
    )


def _level(values: _levels.Values, choose: _Method, low: float, high: float) -> float:
    return choose(values, low, high) if low < high else _levels.without_contrast(low, high)


def _iterated(image: Lazy, dtype: Any) -> Lazy:
    """Li's method takes as many passes as the pixels ask for, so they run now."""
    (image,) = ready(image)
    ranges = graphs.computed(_ranges(image))
    levels = {
        frame: _level(_levels.Values.of_chunks(image.picked(0, frame)), _levels.li, *limits)
        for frame, limits in zip(np.ndindex(*image.frames), ranges, strict=True)
    }
    return derive(
        lambda part: compute("a > b", dtype, a=part.image(), b=levels[part.frame]), [image], dtype
    )


def _in_chunks(image: Lazy, choose: _Method, dtype: str) -> Lazy:
    kind, size = image.dtype, math.prod(image.grid.shape)
    if choose is _levels.li and kind.itemsize == 4:
        return _iterated(image, dtype)

    def count(chunk: Array, low: float, high: float) -> Any:
        if choose is _levels.mean and not _levels.has_few_values(kind, low, high):
            return _levels.sums_up_to(chunk, low, high)
        return _levels.counts(chunk, low, high)

    def level(counts: Any, low: float, high: float) -> float:
        # Each of these methods asks one question of the pixels, which `count` has answered.
        return choose(_levels.Values(dtype=kind, size=size, total=lambda *_: counts), low, high)

    return _above(image, dtype, count, level)


@step(chunks=_in_chunks)
def above_level(source: ImageLike, choose: _Method, dtype: object) -> Array:
    """A mask of the pixels above the level that one of the methods in ``_levels`` chooses."""
    image = as_array(source)
    level = _level(_levels.Values.of(image), choose, *_levels.finite_range(image))
    return compute("a > b", dtype, a=image, b=level)
