"""Choosing a threshold from a histogram, by the rules that scikit-image documents."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gpuimg._array import Array, add_up, compute, pixels_of
from gpuimg._core import histogram
from gpuimg._core.map import Sum
from gpuimg._engine.chunked.image import Lazy, listed, total

if TYPE_CHECKING:
    from fractions import Fraction

Column: TypeAlias = NDArray[np.floating[Any]]


def finite_range(image: Array) -> tuple[float, float]:
    """The smallest and largest finite pixel; inf and −inf if there is none."""
    if not image.size:
        return math.inf, -math.inf
    low, high = pixels_of(image).extremes()
    if math.isfinite(high - low):
        return low, high
    ends = (compute("where(isfinite(a), a, b)", None, a=image, b=b) for b in (math.inf, -math.inf))
    return pixels_of(next(ends)).extremes()[0], pixels_of(next(ends)).extremes()[1]


def extremes_in_chunks(image: Lazy) -> tuple[float, float]:
    ends = np.array(listed(lambda _, chunk: pixels_of(chunk).extremes(), image))
    if np.isnan(ends).any():
        return math.nan, math.nan

    def signed(value: float) -> tuple[float, float]:
        return value, math.copysign(1, value)

    return min(ends[:, 0].tolist(), key=signed), max(ends[:, 1].tolist(), key=signed)


def widest(ranges: Sequence[tuple[float, float]]) -> tuple[float, float]:
    return min(low for low, _ in ranges), max(high for _, high in ranges)


def without_contrast(low: float, high: float) -> float:
    """The level for a constant image, or for one with no finite pixel."""
    return high if low == high else math.inf


class Values(NamedTuple):
    """The pixels of an image that may be in memory or in chunks."""

    dtype: np.dtype[Any]
    size: int
    total: Callable[..., Any]
    """From a function of an ``Array`` and its further arguments, its sum over all chunks."""

    @classmethod
    def of(cls, image: Array) -> Values:
        answer = functools.cache(lambda function, *args: function(image, *args))
        return cls(image.dtype, image.size, answer)

    @classmethod
    def of_chunks(cls, image: Lazy) -> Values:
        return cls(image.dtype, image.size, functools.cache(functools.partial(total, image)))

    def knowing(self, question: tuple[Any, ...], answer: Any) -> Values:
        """With what ``total`` would give for these arguments."""
        return self._replace(
            total=lambda *asked: answer if asked == question else self.total(*asked)
        )

    def clipped(self, low: float, high: float) -> Values:
        def of_clipped(image: Array, function: Callable[..., Any], *args: Any) -> Any:
            within = compute("minimum(maximum(a, b), c)", image.dtype, a=image, b=low, c=high)
            return function(within, *args)

        return self._replace(total=functools.partial(self.total, of_clipped))


def has_few_values(dtype: np.dtype[Any], low: float, high: float) -> bool:
    return dtype.kind != "f" and high - low < 2**16


def counts(image: Array, low: float, high: float) -> NDArray[np.uint64]:
    """In a bin for each integer, or else in 256 of equal width."""
    if has_few_values(image.dtype, low, high):
        return histogram.count(pixels_of(image), int(high - low) + 1, (low, high))
    formula = "where(a == a, minimum((a / 2 - low) / width, 255), 256)"
    bins = compute(formula, "uint16", a=image, low=low / 2, width=(high - low) / 512)
    return histogram.count(pixels_of(bins), 257, (0, 256))[:256]


def as_fraction(total: Sum) -> Fraction | float:
    """A float only if it is not finite."""
    from fractions import Fraction  # Slow to import, and only chunks and floats need it.

    digits, exponent, not_finite = total.parts
    return not_finite or sum(d << 32 * n for n, d in enumerate(digits)) * Fraction(2) ** exponent


def exact_sum(image: Array) -> Fraction | float:
    return as_fraction(add_up("a", None, a=image))


def sums_up_to(image: Array, low: float, level: float) -> NDArray[np.object_]:
    """The number and the exact sum of the pixels from ``low`` to ``level``."""
    count, total = (
        add_up(formula, None, a=image, low=low, level=level)
        for formula in ("low <= a <= level", "where(low <= a <= level, a, 0)")
    )
    return np.array([count.value, as_fraction(total)], object)


def sums_of_finite(image: Array, low: float, high: float) -> NDArray[np.object_]:
    """As ``sums_up_to`` for the whole finite range, in one pass if all pixels lie in that."""
    total = exact_sum(image)
    if isinstance(total, float):
        return sums_up_to(image, low, high)
    return np.array([image.size, total], object)


def _histogram(image: Values, low: float, high: float) -> tuple[Column, Column]:
    """Counts and bin centres."""
    found = image.total(counts, low, high).astype(float)
    if has_few_values(image.dtype, low, high):
        return found, np.arange(low, high + 1)
    return found, low + (high - low) / 256 * (np.arange(256) + 0.5)


def otsu_counts(image: Array, low: float, high: float) -> NDArray[np.uint64]:
    return histogram.count(pixels_of(image), 256, (low, high))


def otsu(image: Values, low: float, high: float) -> float:
    found = image.total(otsu_counts, low, high)
    return histogram.otsu_level(found.tolist(), low, high, image.dtype.name)


def otsu_classes(image: Values, low: float, high: float, classes: int) -> tuple[float, ...]:
    """Classes for which the image has no values lie above its highest."""
    counts, centres = _histogram(image, low, high)
    used = np.flatnonzero(counts)
    counts, centres = np.asarray(counts[used], np.float64), np.asarray(centres[used], np.float64)
    lasts = histogram.best_classes(counts, centres, min(classes, len(used)))
    return (*centres[lasts].tolist(), *[high] * (classes - 1 - len(lasts)))


def otsu_of_values(image: Values, low: float, high: float) -> float:
    """As scikit-image's, where ``otsu`` is as clEsperanto's."""
    return otsu_classes(image, low, high, 2)[0]


def mean(image: Values, low: float, high: float) -> float:
    return _class_means(image, low, high)(high)[0] + low


def yen(image: Values, low: float, high: float) -> float:
    counts, centres = _histogram(image, low, high)
    dark, squares = np.cumsum(counts)[:-1], counts**2
    spread = np.cumsum(squares)[:-1] * np.cumsum(squares[::-1])[::-1][1:]
    return float(centres[np.argmax((dark * (counts.sum() - dark)) ** 2 / np.maximum(spread, 1))])


def isodata(image: Values, low: float, high: float) -> float:
    counts, centres = _histogram(image, low, high)
    dark, weight = np.cumsum(counts), np.cumsum(counts * (centres - low))
    bright = np.maximum(dark[-1] - dark[:-1], 1)
    middle = (weight[:-1] / np.maximum(dark[:-1], 1) + (weight[-1] - weight[:-1]) / bright) / 2
    return float(centres[np.argmax(middle + low - centres[:-1] < centres[1] - centres[0])])


def triangle(image: Values, low: float, high: float) -> float:
    counts, centres = _histogram(image, low, high)
    peak = int(np.argmax(counts))
    if peak < len(counts) - 1 - peak:
        counts, centres, peak = counts[::-1], centres[::-1], len(counts) - 1 - peak
    return float(centres[np.argmax(counts[peak] * np.arange(peak) - peak * counts[:peak])])


def li(image: Values, low: float, high: float) -> float:
    means = _class_means(image, low, high)
    level, tolerance = means(high)[0], 0.5 if image.dtype.kind != "f" else (high - low) * 1e-6
    for _ in range(1000):
        dark, bright = means(level + low)
        if not 0 < dark < bright:
            break
        earlier, level = level, (dark - bright) / (math.log(dark) - math.log(bright))
        if abs(level - earlier) <= tolerance:
            break
    return level + low


def _class_means(image: Values, low: float, high: float) -> Callable[[float], tuple[float, float]]:
    """From a level, the means of the finite pixels up to it and of those above, counted from
    ``low``.
    """
    if has_few_values(image.dtype, low, high):
        counts, centres = _histogram(image, low, high)
        pixels, sums = np.cumsum(counts), np.cumsum(counts * (centres - low))

        def up_to(level: float) -> tuple[float, float]:
            return pixels[int(level - low)], sums[int(level - low)]
    else:

        def up_to(level: float) -> tuple[float, float]:
            count, exact = image.total(sums_up_to if level < high else sums_of_finite, low, level)
            total = float(exact) if image.dtype.kind == "f" else int(exact)
            return count, total - count * low

    count, total = up_to(high)

    def means(level: float) -> tuple[float, float]:
        dark, dark_total = up_to(level) if level < high else (count, total)
        return dark_total / max(dark, 1), (total - dark_total) / max(count - dark, 1)

    return means
