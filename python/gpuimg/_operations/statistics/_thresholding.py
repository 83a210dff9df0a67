"""Masks above a level that follows from all pixels of a frame, in memory or across chunks."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from gpuimg._array import Array, as_array, compute
from gpuimg._engine import ImageLike, step
from gpuimg._engine.chunked import graphs
from gpuimg._engine.chunked.boxes import Index
from gpuimg._engine.chunked.image import Lazy, added, derive, ready, survey
from gpuimg._engine.chunked.nodes import Part
from gpuimg._operations.statistics import _levels
from gpuimg._operations.statistics._outliers import without_outliers

_Range: TypeAlias = tuple[float, float]
_Method: TypeAlias = Callable[[_levels.Values, float, float], float]


class _Tally(NamedTuple):
    """What some chunks have counted, within the finite range of their whole frame."""

    frame: Index
    low: float
    high: float
    counts: Any


def _ranges(image: Lazy) -> Any:
    return survey(derive(lambda part: _levels.finite_range(part.image()), [image]), _levels.widest)


def _counter(choose: _Method, dtype: np.dtype[Any], low: float, high: float) -> Callable[..., Any]:
    """The first question that a method asks of the pixels. Most ask no other."""
    if choose is _levels.mean and not _levels.has_few_values(dtype, low, high):
        return _levels.sums_of_finite
    return _levels.otsu_counts if choose is _levels.otsu else _levels.counts


def _level(values: _levels.Values, choose: _Method, low: float, high: float) -> float:
    if not low < high:
        return _levels.without_contrast(low, high)
    if choose is _levels.mean:
        return choose(values, low, high)
    count = _counter(choose, values.dtype, low, high)
    return choose(*without_outliers(values, count, low, high))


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
    """One pass finds the range, and one counts. Outliers need two more, which a task starts."""
    if choose is _levels.li and image.dtype.itemsize == 4:
        return _iterated(image, dtype)
    kind = image.dtype

    def counted(part: Part, limits: _Range) -> _Tally:
        low, high = limits
        counts = _counter(choose, kind, low, high)(part.image(), low, high) if low < high else 0
        return _Tally(part.frame, low, high, counts)

    def merge(tallies: list[_Tally]) -> _Tally:
        return tallies[0]._replace(counts=added([tally.counts for tally in tallies]))

    def level(tally: _Tally) -> float:
        frame, low, high, counts = tally
        values = _levels.Values.of_chunks(image.picked(0, frame))
        question = _counter(choose, kind, low, high), low, high
        return _level(values.knowing(question, counts), choose, low, high)

    levels = survey(derive(counted, [image], tables=[_ranges(image)]), merge, level)
    return derive(
        lambda part, b: compute("a > b", dtype, a=part.image(), b=b),
        [image],
        dtype,
        tables=[levels],
    )


def otsu_in_chunks(source: Lazy, dtype: str) -> Lazy:
    return _in_chunks(source, _levels.otsu, dtype)


@step(chunks=_in_chunks)
def above_level(source: ImageLike, choose: _Method, dtype: object) -> Array:
    """A mask of the pixels above the level that one of the methods in ``_levels`` chooses."""
    image = as_array(source)
    level = _level(_levels.Values.of(image), choose, *_levels.finite_range(image))
    return compute("a > b", dtype, a=image, b=level)
