"""Exact percentiles, from histograms of 16 bits."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Sequence
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from gpuimg._array import Array, as_array, compute, pixels_of, with_pixels
from gpuimg._base.arguments import number
from gpuimg._base.errors import ArgumentError
from gpuimg._core import fused, histogram
from gpuimg._engine import ImageLike, step
from gpuimg._engine.chunked.image import Lazy, ready
from gpuimg._operations.statistics._levels import Values, extremes_in_chunks


def _counts(digits: Array, low: int = 0) -> NDArray[np.uint64]:
    return histogram.count(pixels_of(digits), 2**16, (low, low + 2**16 - 1))


def _high_halves(image: Array) -> NDArray[np.uint64]:
    return _counts(
        compute("a >> 16", "uint16", a=with_pixels(image, pixels_of(image).bits_as("uint32")))
    )


def _low_halves(image: Array, high: int) -> NDArray[np.uint64]:
    bits = with_pixels(image, pixels_of(image).bits_as("uint32"))
    return _counts(compute("where(a >> 16 == b, a & 65535, 0)", "uint16", a=bits, b=high))


def _ranked(image: Values) -> Callable[[int], float]:
    """From a rank, the pixel with that many before it."""
    return _ranked_short(image) if image.dtype.itemsize < 4 else _ranked_long(image)


def _ranked_short(image: Values) -> Callable[[int], float]:
    """For up to 16 bits, with a bin for each value."""
    low = -(2**15) if image.dtype.kind == "i" else 0
    ends = np.cumsum(image.total(_counts, low))
    return lambda rank: low + int(np.searchsorted(ends, np.uint64(rank), "right"))


def _ranked_long(image: Values) -> Callable[[int], float]:
    """For 32 bits: one histogram finds the pixel's high half, and a second its low half."""
    # Negative pixels have the top bit set, and among floats their bits run backwards.
    order = np.arange(2**16)
    if image.dtype.kind != "u":
        negative = order[2**15 :]
        order = np.concatenate(
            [negative[::-1] if image.dtype.kind == "f" else negative, order[: 2**15]]
        )
    counts = image.total(_high_halves)[order]
    ends = np.cumsum(counts)

    @functools.cache
    def low_halves(place: int) -> NDArray[np.uint64]:
        found: NDArray[np.uint64] = image.total(_low_halves, order[place])
        # Pixels with another high half were counted as 0.
        found[0] -= np.uint64(image.size) - counts[place]
        return found

    def pixel(rank: int) -> float:
        place = int(np.searchsorted(ends, np.uint64(rank), "right"))
        direction = -1 if image.dtype.kind == "f" and place < 2**15 else 1
        within = np.uint64(rank - int(ends[place] - counts[place]))
        low = range(2**16)[::direction][
            np.searchsorted(np.cumsum(low_halves(place)[::direction]), within, "right")
        ]
        return float(np.uint32(int(order[place]) << 16 | low).view(image.dtype))

    return pixel


def _interpolated(
    ranked: Callable[[], Callable[[int], float]],
    size: int,
    has_nan: bool,
    wanted: Sequence[Any],
    name: str,
) -> list[float]:
    shares = [number(share, name) for share in wanted]
    if not all(0 <= share <= 100 for share in shares):
        raise ArgumentError(f"{name} must be between 0 and 100, not {', '.join(map(str, shares))}")
    if has_nan:
        return [math.nan] * len(shares)
    pixel, values = ranked(), []
    for share in shares:
        rank, fraction = divmod(share / 100 * (size - 1), 1)
        low = pixel(int(rank))
        high = pixel(int(rank) + 1) if fraction else low
        values.append(
            float(low if low == high or math.isinf(low) else low + (high - low) * fraction)
        )
    return values


def _in_chunks(image: Lazy, wanted: Sequence[Any], name: str) -> list[float]:
    (image,) = ready(image)
    has_nan = math.isnan(extremes_in_chunks(image)[0])
    return _interpolated(
        lambda: _ranked(Values.of_chunks(image)), image.size, has_nan, wanted, name
    )


@step(chunks=_in_chunks)
def percentiles(source: ImageLike, wanted: Sequence[Any], name: str) -> list[float]:
    """``name`` is what an error calls the wanted percentages."""
    image = as_array(source)

    def ranked() -> Callable[[int], float]:
        if fused.pixel_at_rank(pixels_of(image), 0) is None:
            return _ranked(Values.of(image))
        return lambda rank: cast("float", fused.pixel_at_rank(pixels_of(image), rank))

    # An empty image has no extremes, and says so.
    may_have_nan = image.dtype.kind == "f" or not image.size
    has_nan = may_have_nan and math.isnan(pixels_of(image).extremes()[0])
    return _interpolated(ranked, image.size, has_nan, wanted, name)
