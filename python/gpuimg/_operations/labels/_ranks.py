"""Percentiles within each object: a search digit by digit, with a histogram for each object."""

from __future__ import annotations

import numpy as np

from gpuimg._array import Array
from gpuimg._core import histogram
from gpuimg._formula.compute import compute
from gpuimg._methods.shapes import table
from gpuimg._operations._objects import Column, Objects
from gpuimg._operations._order_keys import to_keys, values_of

_PLACE = """place = saturating_add(saturating_multiply(row, bins), key >> shift & mask)
where(key >> above == found[row] >> above, place, 4294967295)"""


class Ranks:
    def __init__(self, objects: Objects, image: Array) -> None:
        inside = objects.labels != 0
        self._objects, self._dtype = objects, image.dtype
        self._rows = objects.paint(np.arange(len(objects)), "uint32")[inside]
        self._keys = to_keys(image[inside])
        self._low, self._high = map(int, self._keys._image.extremes()) if len(objects) else (0, 0)

    def percentile(self, share: float) -> Column:
        """Interpolated as by ``numpy.percentile``."""
        rank, fraction = np.divmod(share / 100 * (self._objects.area - 1), 1)
        low = self._values(rank)
        high = self._values(rank + (fraction > 0)) if fraction.any() else low
        with np.errstate(invalid="ignore"):
            return np.where((low == high) | np.isinf(low), low, low + (high - low) * fraction)

    def _values(self, rank: Column) -> Column:
        """Of the pixel in each object that has this many before it."""
        count, device = len(rank), self._keys.device
        width = 8 if count <= 2**15 else 4 if count <= 2**21 else 1
        shifts = range(0, (self._low ^ self._high).bit_length(), width)
        # Above those digits all keys are alike.
        found = np.full(count, self._low >> len(shifts) * width << len(shifts) * width, np.uint32)
        for shift in reversed(shifts):
            digits = {
                "bins": 2**width,
                "mask": 2**width - 1,
                "shift": shift,
                "above": shift + width,
            }
            places = compute(
                _PLACE,
                "uint32",
                row=self._rows,
                key=self._keys,
                found=table(found, "uint32", device),
                **digits,
            )
            counts = histogram.tally(places._image, count << width).to_numpy(
                (count, 2**width), False
            )
            before = np.cumsum(counts, axis=1) <= rank[:, None]
            rank = rank - (counts * before).sum(axis=1)
            found |= before.sum(axis=1).astype(np.uint32) << np.uint32(shift)
        return values_of(found, self._dtype)
