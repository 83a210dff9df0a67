"""A histogram that is counted before the range of the whole image is known, and so not exact."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpuimg._array import Array, pixels_of
from gpuimg._core import histogram
from gpuimg._operations.statistics._levels import finite_range, widest, without_contrast

_BINS, _OTSU_BINS = 1 << 14, 256


class Sketch(NamedTuple):
    low: float
    high: float
    """The finite range, which is exact."""
    up_to: NDArray[Any]
    """How many pixels lie up to the end of each bin. A constant image has one bin."""

    @classmethod
    def of(cls, image: Array) -> Sketch:
        low, high = finite_range(image)
        if not low < high:
            return cls(low, high, np.array([image.size * (low == high)], float))
        counts = histogram.count(pixels_of(image), _BINS, (low, high))
        return cls(low, high, np.cumsum(counts, dtype=float))

    @classmethod
    def merged(cls, sketches: Sequence[Sketch]) -> Sketch:
        low, high = widest([(each.low, each.high) for each in sketches])
        ends = np.linspace(low, high, _BINS + 1)[1:] if low < high else np.array([high])
        return cls(low, high, np.sum([each.below(ends) for each in sketches], axis=0))

    def below(self, values: NDArray[Any]) -> NDArray[Any]:
        """Pixels are taken to be spread evenly within a bin."""
        if not self.low < self.high:
            return np.where(values >= self.low, self.up_to[0], 0)
        edges = np.linspace(self.low, self.high, _BINS + 1)
        return np.asarray(np.interp(values, edges, np.insert(self.up_to, 0, 0)))

    def otsu_level(self, dtype: np.dtype[Any]) -> float:
        if not self.low < self.high:
            return without_contrast(self.low, self.high)
        ends = self.below(np.linspace(self.low, self.high, _OTSU_BINS + 1)[1:])
        counts = np.diff(ends.round(), prepend=0).astype(int)
        return histogram.otsu_level(counts.tolist(), self.low, self.high, dtype.name)
