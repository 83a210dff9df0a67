"""Setting aside a few hot or dead pixels that crowd all others into a histogram's corner.

The rules are those of Otsu's threshold, in ``src/primitive/otsu.rs``.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from gpuimg._array import Array, compute
from gpuimg._core import histogram
from gpuimg._operations.statistics._levels import Values, finite_range, widest

_BINS = 256


def without_outliers(
    image: Values, count: Callable[..., Any], low: float, high: float
) -> tuple[Values, float, float]:
    """The image and its range, clipped if need be. ``count`` gives a histogram of some pixels."""
    dtype = image.dtype.name
    bulk = histogram.crowded_bulk(_rebinned(image.total(count, low, high)), low, high, dtype)
    if bulk is None:
        return image, low, high
    above, up_to, outliers = bulk
    least, most = widest(image.total(_range_within, above, up_to))
    clipped = image.clipped(least, most)
    if least < most:
        counts = _rebinned(clipped.total(count, least, most))
        if histogram.has_objects(counts, least, most, dtype, outliers):
            return clipped, least, most
    return image, low, high


def _rebinned(counts: Any) -> list[int]:
    if len(counts) != _BINS:
        bins = np.linspace(0.5, _BINS - 0.5, len(counts)).astype(np.intp)
        counts = np.bincount(bins, counts, _BINS).astype(np.uint64)
    listed: list[int] = counts.tolist()
    return listed


def _range_within(image: Array, above: float, up_to: float) -> list[tuple[float, float]]:
    """In a list, since the answers of chunks are added up."""
    low, high = finite_range(image)
    if high <= above or up_to < low:
        return [(math.inf, -math.inf)]
    least = finite_range(compute("where(a > b, a, c)", image.dtype, a=image, b=above, c=high))[0]
    most = finite_range(compute("where(a <= b, a, c)", image.dtype, a=image, b=up_to, c=low))[1]
    return [(least, most)]
