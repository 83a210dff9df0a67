"""Masks above a level that follows from all pixels of a frame, in memory or across chunks."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from gpuimg._array import Array, as_array, compute, converted
from gpuimg._array.indexing import read
from gpuimg._base.errors import ArgumentError
from gpuimg._engine import ImageLike, step
from gpuimg._engine.chunked import graphs
from gpuimg._engine.chunked.boxes import Index
from gpuimg._engine.chunked.held import held_on_a_guess
from gpuimg._engine.chunked.image import Lazy, added, derive, ready, staggered, survey
from gpuimg._engine.chunked.nodes import Part
from gpuimg._engine.windows import Window, at_once, surveyed
from gpuimg._operations._filtering import folded
from gpuimg._operations.statistics import _levels
from gpuimg._operations.statistics._outliers import without_outliers
from gpuimg._operations.statistics._sketches import Sketch

_Range: TypeAlias = tuple[float, float]
_Method: TypeAlias = Callable[[_levels.Values, float, float], Any]
"""It gives a level, or a tuple of them."""

_BY_NAME: dict[str, _Method] = {
    "otsu": _levels.otsu_of_values,
    "isodata": _levels.isodata,
    "li": _levels.li,
    "mean": _levels.mean,
    "triangle": _levels.triangle,
    "yen": _levels.yen,
}


class _Tally(NamedTuple):
    """What some chunks have counted, within the finite range of their whole frame."""

    frame: Index
    low: float
    high: float
    counts: Any
    guess: Any = None
    """The level that a mask was made with meanwhile."""


def _ranges(image: Lazy) -> Any:
    ranges = derive(lambda part: _levels.finite_range(part.image()), [image])
    return survey(staggered(ranges), _levels.widest)


def _counter(choose: _Method, dtype: np.dtype[Any], low: float, high: float) -> Callable[..., Any]:
    """The first question that a method asks of the pixels. Most ask no other."""
    if choose is _levels.mean and not _levels.has_few_values(dtype, low, high):
        return _levels.sums_of_finite
    return _levels.otsu_counts if choose is _levels.otsu else _levels.counts


def _level(values: _levels.Values, choose: _Method, low: float, high: float) -> Any:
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

    def counted(frame: Index, chunk: Array, low: float, high: float) -> _Tally:
        counts = _counter(choose, kind, low, high)(chunk, low, high) if low < high else 0
        return _Tally(frame, low, high, counts)

    def merge(tallies: list[_Tally]) -> _Tally:
        return tallies[0]._replace(counts=added([tally.counts for tally in tallies]))

    def level(tally: _Tally) -> Any:
        frame, low, high, counts, _ = tally
        values = _levels.Values.of_chunks(image.picked(0, frame))
        question = _counter(choose, kind, low, high), low, high
        return _level(values.knowing(question, counts), choose, low, high)

    def mask(part: Part, level: Any) -> Array:
        return _above(part.image(), level, dtype)

    def attempt(part: Part, known: tuple[float, float, float]) -> tuple[Array, _Tally]:
        chunk, (low, high, guess) = part.image(), known
        tally = counted(part.frame, chunk, low, high)
        return _above(chunk, guess, dtype), tally._replace(guess=guess)

    def held_as(held_type: str) -> Lazy:
        """Otsu's level can be told well enough in the first pass to spare the third."""
        guesses = survey(
            staggered(derive(lambda part: Sketch.of(part.image()), [image])),
            Sketch.merged,
            lambda sketch: (sketch.low, sketch.high, sketch.otsu_level(kind)),
        )
        return held_on_a_guess(
            image,
            held_type,
            attempt=attempt,
            tables=[guesses],
            merge=merge,
            verdict=lambda tally: None if (true := level(tally)) == tally.guess else true,
            correct=mask,
        )

    counts = derive(
        lambda part, limits: counted(part.frame, part.image(), *limits),
        [image],
        tables=[_ranges(image)],
    )
    masks = derive(mask, [image], dtype, tables=[survey(staggered(counts), merge, level)])
    return masks.but(held_as=held_as) if choose is _levels.otsu else masks


def _above(image: Array, level: float | tuple[float, ...], dtype: object) -> Array:
    """How many of the levels each pixel exceeds."""
    if not isinstance(level, tuple):
        return compute("a > b", dtype, a=image, b=level)
    levels = {f"b{n}": each for n, each in enumerate(level)}
    formula = folded("saturating_add", (f"uint8(a > {name})" for name in levels))
    return compute(formula, dtype, a=image, **levels)


def otsu_in_chunks(source: Lazy, dtype: str) -> Lazy:
    return _in_chunks(source, _levels.otsu, dtype)


@step(chunks=_in_chunks)
def above_level(source: ImageLike, choose: _Method, dtype: object) -> Array:
    """A mask of the pixels above the level that one of the methods in ``_levels`` chooses."""
    image = as_array(source)
    level = _level(_levels.Values.of(image), choose, *_levels.finite_range(image))
    return _above(image, level, dtype)


def _chosen(image: Array, mask: Array | None) -> Array:
    return image if mask is None else read(image, converted(mask, "bool"))


def _chosen_in_chunks(image: Lazy, mask: Lazy | None) -> tuple[_levels.Values, float, float]:
    images = [image] if mask is None else [image, mask]

    @functools.cache
    def total(function: Callable[..., Any], *args: Any) -> Any:
        def look(_: Window, chunk: Array, inside: Array | None = None) -> Any:
            return function(_chosen(chunk, inside), *args)

        return at_once(surveyed(*images, look=look), image)

    sizes, ranges = zip(*total(lambda part: [(part.size, _levels.finite_range(part))]), strict=True)
    return _levels.Values(image.dtype, sum(sizes), total), *_levels.widest(ranges)


@step(chunks=_chosen_in_chunks)
def _values_within(image: Array, mask: Array | None) -> tuple[_levels.Values, float, float]:
    """Of one frame, with their finite range."""
    pixels = _chosen(image, mask)
    return _levels.Values.of(pixels), *_levels.finite_range(pixels)


def level_of(image: Array, choose: _Method, mask: Array | None) -> Any:
    """Of one frame, computed now."""
    values, low, high = _values_within(image, mask)
    return _level(values, choose, low, high)


def level_by_name(image: Array, method: str, mask: Array | None) -> float:
    if not isinstance(method, str) or method not in _BY_NAME:
        raise ArgumentError(f"there is no method {method!r}, only {', '.join(_BY_NAME)}")
    return float(level_of(image, _BY_NAME[method], mask))


def range_without_outliers(image: Array) -> tuple[float, float]:
    """Of one frame, computed now."""
    values, low, high = _values_within(image, None)
    return without_outliers(values, _levels.counts, low, high)[1:] if low < high else (low, high)
