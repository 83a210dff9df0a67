"""Masks above a level that follows from all pixels of a frame, in memory or across chunks."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from gpuimg._array import Array, as_array, compute, pixels_of
from gpuimg._core import histogram
from gpuimg._engine import ImageLike, step
from gpuimg._engine.chunked import graphs
from gpuimg._engine.chunked.image import Lazy, added, derive, ready, survey
from gpuimg._engine.chunked.nodes import Part
from gpuimg._operations.statistics import _levels

_Range = tuple[float, float]
_Method = Callable[[_levels.Values, float, float], float]


def _ranges(image: Lazy) -> Any:
    return survey(derive(lambda part: _levels.finite_range(part.image()), [image]), _levels.widest)


def _above(
    image: Lazy, dtype: Any, count: Callable[..., Any], choose: Callable[..., float]
) -> Lazy:
    """One pass finds the range and one adds up ``count``, from which ``choose`` takes a level."""

    def counted(part: Part, limits: _Range) -> tuple[_Range, Any]:
        return limits, count(part.image(), *limits) if limits[0] < limits[1] else 0

    def merge(parts: list[tuple[_Range, Any]]) -> tuple[_Range, Any]:
        return parts[0][0], added([counts for _, counts in parts])

    def level(table: tuple[_Range, Any]) -> float:
        (low, high), counts = table
        return choose(counts, low, high) if low < high else _levels.without_contrast(low, high)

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


def _iterated(image: Lazy, dtype: Any) -> Lazy:
    """Li's method takes as many passes as the pixels ask for, so they run now."""
    (image,) = ready(image)
    levels = {
        frame: _levels.li(_levels.Values.of_chunks(image.picked(0, frame)), low, high)
        if low < high
        else _levels.without_contrast(low, high)
        for frame, (low, high) in zip(
            np.ndindex(*image.frames), graphs.computed(_ranges(image)), strict=True
        )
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

    # Each of these methods asks one question of the pixels, which `count` has answered.
    return _above(
        image,
        dtype,
        count,
        lambda counts, *ends: choose(_levels.Values(kind, size, lambda *_: counts), *ends),
    )


@step(chunks=_in_chunks)
def above_level(source: ImageLike, choose: _Method, dtype: object) -> Array:
    """A mask of the pixels above the level that one of the methods in ``_levels`` chooses."""
    image = as_array(source)
    low, high = _levels.finite_range(image)
    if low < high:
        level = choose(_levels.Values.of(image), low, high)
    else:
        level = _levels.without_contrast(low, high)
    return compute("a > b", dtype, a=image, b=level)
