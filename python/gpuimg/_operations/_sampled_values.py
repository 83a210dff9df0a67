"""Histograms of a lattice of pixels, in bins that need no range, so that chunks can add to them."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence

import numpy as np

from gpuimg._array import Array, compute, pixels_of, with_pixels
from gpuimg._array.indexing import read
from gpuimg._core import histogram
from gpuimg._engine.chunked.boxes import lengths_of
from gpuimg._engine.windows import Window
from gpuimg._operations._objects import Column

# A bin is the leading bits of a float32, so there are 16 for each doubling.
_DROPPED_BITS = 19
BINS = int(np.float32(np.inf).view(np.uint32)) >> _DROPPED_BITS


class Lattice:
    """Every so many pixels of a frame, of those in a window. Neighbours need a step of halo."""

    def __init__(self, window: Window, shape: Sequence[int], steps: Sequence[int]) -> None:
        steps = steps[len(steps) - len(shape) :]
        self._has_no_halo = lengths_of(window.own) == tuple(shape)
        firsts = [-corner % step for corner, step in zip(window.corner, steps, strict=True)]
        self._picked = tuple(
            slice(first, None, step) for first, step in zip(firsts, steps, strict=True)
        )
        self._own = tuple(
            slice(-((first - own.start) // step), -((first - own.stop) // step))
            for first, own, step in zip(firsts, window.own, steps, strict=True)
        )

    def of(self, image: Array) -> Array:
        return read(image, self._picked)

    def counts(self, magnitudes: Array) -> Column:
        """Of float32 values at its points, without those that are negative or not finite."""
        own = magnitudes if self._has_no_halo else read(magnitudes, self._own)
        if not own.size:
            return np.zeros(BINS, np.uint64)
        bits = with_pixels(own, pixels_of(own).bits_as("uint32"))
        bins = compute(f"minimum(a >> {_DROPPED_BITS}, {BINS})", "uint16", a=bits)
        return histogram.count(pixels_of(bins), BINS + 1, (0, BINS))[:BINS]


@functools.cache
def bin_values() -> Column:
    """The lower edge of each bin."""
    return (np.arange(BINS, dtype=np.uint32) << _DROPPED_BITS).view(np.float32).astype(float)


def quantile(counts: Column, share: float) -> float:
    """0 if nothing was counted."""
    ends = counts.cumsum()
    return float(bin_values()[ends.searchsorted(np.uint64(math.ceil(share * int(ends[-1]))))])
