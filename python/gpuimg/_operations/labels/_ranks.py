"""Percentiles within each object."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from gpuimg._array import Array, pixels_of
from gpuimg._operations._objects import Column, Objects


def percentiles_within(objects: Objects, image: Array, shares: Sequence[float]) -> list[Column]:
    """A column for each share, interpolated as by ``numpy.percentile``. Any NaN gives NaN."""
    ranks, fractions = np.divmod(np.outer(np.divide(shares, 100), objects.area - 1), 1)
    found = objects.core.pixels_at_ranks(pixels_of(image), ranks.astype(np.uint32))
    # Adding 0 turns −0 into +0.
    low, following = (found[name].reshape(ranks.shape) + 0.0 for name in ("pixel", "next"))
    high = np.where(fractions > 0, following, low)
    with np.errstate(invalid="ignore"):
        values = np.where((low == high) | np.isinf(low), low, low + (high - low) * fractions)
    if image.dtype.kind == "f":
        values[:, np.isnan(objects.intensities(image).max)] = np.nan
    return list(values)
