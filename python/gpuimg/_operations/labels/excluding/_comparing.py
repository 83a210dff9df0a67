"""Comparing a value for each object with limits."""

from __future__ import annotations

import numpy as np

from gpuimg._array import as_array
from gpuimg._base.arguments import limit
from gpuimg._engine import ImageLike
from gpuimg._operations._objects import Column


def in_range(values: Column, low: float, high: float) -> Column:
    # Values that were float32 must meet limits that were meant to equal them.
    rounded = [np.float32(min(max(limit(end), -3e38), 3e38)) for end in (low, high)]
    return np.asarray(
        (values >= min(low, float(rounded[0]))) & (values <= max(high, float(rounded[1])))
    )


def equal_to(values: Column, constant: float, source: ImageLike) -> Column:
    """``source`` is what the values were read from, whose floats may have been rounded."""
    wanted = limit(constant, "constant")
    if as_array(source).dtype.kind == "f":
        return in_range(values, wanted, wanted)
    return np.asarray(values == wanted)
