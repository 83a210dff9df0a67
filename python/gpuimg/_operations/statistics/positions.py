"""Where things are in an image."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpuimg._array import Array
from gpuimg._core import fused, project
from gpuimg._formula.compute import add_up
from gpuimg._inputs import ImageLike, as_array
from gpuimg._methods.shapes import with_axes
from gpuimg._operation import entry
from gpuimg._operations._objects import one_frame

__all__ = [
    "bounding_box",
    "center_of_mass",
    "maximum_position",
    "minimum_position",
]

# The other axes of a stack, for x, y and z.
_ACROSS = (0, 1), (0, 2), (1, 2)
# From here on, the sums of the rows and columns are few beside the pixels.
_SHORTEST_PROJECTED = 16


@entry
def maximum_position(source: ImageLike) -> tuple[int, ...]:
    """The index of the first largest pixel, in array order.

    Examples
    --------
    >>> gpuimg.maximum_position([[3, 1], [4, 2]])
    (1, 0)
    """
    image = as_array(source)
    return tuple(map(int, np.unravel_index(image.argmax(), image.shape)))


@entry
def minimum_position(source: ImageLike) -> tuple[int, ...]:
    """The index of the first smallest pixel, in array order."""
    image = as_array(source)
    return tuple(map(int, np.unravel_index(image.argmin(), image.shape)))


@entry
def bounding_box(source: ImageLike) -> list[int]:
    """The smallest x, y and z of the non-zero pixels, then the largest. All 0 if there is none.

    Examples
    --------
    >>> gpuimg.bounding_box([[0, 0, 0], [0, 5, 5]])
    [1, 1, 0, 2, 1, 0]
    """
    image = one_frame(as_array(source))
    if corners := fused.bounding_box(image._image):
        return corners
    stack = with_axes(image, 3)
    found = [np.flatnonzero(stack.any(axis=axes).get()).tolist() or [0] for axes in _ACROSS]
    return [places[end] for end in (0, -1) for places in found]


def _weighted_sums(stack: Array) -> Sequence[float]:
    """Of the pixels alone, and times x, y and z. Exact for 8- and 16-bit pixels."""
    integers = stack.dtype.itemsize < 4 and max(stack.shape) <= 2**15
    dtype = "int32" if integers else "float32"
    # The limit keeps integer sums within 64 bits.
    if 0 < stack.size <= 2**32 and min(stack.shape[1:]) >= _SHORTEST_PROJECTED:
        profiles = _profiles(stack, dtype)
        total = profiles[0].sum()
        # Rounded sums will not do if they overflow, or cancel each other.
        if integers or np.abs(profiles[0]).sum() / 2 < abs(total) < math.inf:
            moments = [(sums * np.arange(len(sums))).sum().item() for sums in profiles]
            if all(map(math.isfinite, moments)):
                return [total.item(), *moments]
    return [stack._image.sum()] + [
        add_up(f"a * ramp_{axis}()", dtype, a=stack).value if length > 1 else 0
        for axis, length in zip("xyz", stack.shape[::-1], strict=True)
    ]


def _profiles(stack: Array, dtype: str) -> list[NDArray[Any]]:
    """The sum of the pixels at each x, at each y and at each z."""
    (depth, height, width), wide = stack.shape, np.int64 if dtype == "int32" else np.float64
    by_x, by_y = (
        project.named(stack._image, lines, "sum", dtype).to_numpy((depth, length), False)
        for lines, length in (((depth, height, width), width), ((depth * height, width, 1), height))
    )
    return [by_x.sum(0, wide), by_y.sum(0, wide), by_y.sum(1, wide)]


@entry
def center_of_mass(source: ImageLike) -> list[float]:
    """The mean x, y and z, weighted by the pixels. NaN if those add up to 0.

    Examples
    --------
    >>> gpuimg.center_of_mass([[0, 1, 3]])
    [1.75, 0.0, 0.0]
    """
    with np.errstate(invalid="ignore"):
        total, *moments = _weighted_sums(with_axes(one_frame(as_array(source)), 3))
    return [moment / total if total else math.nan for moment in moments]
