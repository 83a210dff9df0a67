"""Median and mode filters."""

from __future__ import annotations

from numpy.typing import DTypeLike

from gpuimg._array import Array, as_array, compute, pixels_of, with_axes
from gpuimg._array.indexing import read
from gpuimg._engine import SAME_VALUES, Destination, ImageLike, Reach, operation
from gpuimg._operations._family import publish
from gpuimg._operations._filtering import over

__all__ = [
    "downsample_slice_by_slice_half_median",
    "downsample_xy_by_half_median",
    "median_box",
    "median_sphere",
    "mode_box",
    "mode_sphere",
]

_MEDIAN = "The median of a {} around each pixel."
_MODE = """The most frequent value in a {} around each pixel; the smallest wins a tie.

Floats are first truncated to whole numbers. The result is uint8 if that holds all values of the
image, and otherwise has the image's type."""


def _mode_type(source: Array, **_: object) -> str:
    low, high = pixels_of(source).extremes() if source.size else (0, 0)
    return "uint8" if low > -1 and high < 256 else pixels_of(source).dtype


median_box = over("box", "median", _MEDIAN, SAME_VALUES)
median_sphere = over("sphere", "median", _MEDIAN, SAME_VALUES)
mode_box = over("box", "mode", _MODE, _mode_type)
mode_sphere = over("sphere", "mode", _MODE, _mode_type)


@operation(result="float32", reach=Reach.FRAME, categories=["filter"])
def downsample_slice_by_slice_half_median(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """Halve the width and height: each 2 × 2 block becomes the mean of its two middle values.

    An odd last row or column is dropped.
    """
    image = with_axes(as_array(source), 2)
    rows, columns = ([slice(start, n // 2 * 2, 2) for start in (0, 1)] for n in image.shape[-2:])
    a, b, c, d = (read(image, (..., y, x)) for y in rows for x in columns)
    formula = "(maximum(minimum(a, b), minimum(c, d)) + minimum(maximum(a, b), maximum(c, d))) / 2"
    return compute(formula, dtype, a=a, b=b, c=c, d=d)


downsample_xy_by_half_median = downsample_slice_by_slice_half_median

publish(globals())
