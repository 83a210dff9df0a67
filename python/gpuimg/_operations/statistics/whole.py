"""Statistics over all pixels of an array, in every frame and channel."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import DTypeLike, NDArray

from gpuimg import _core
from gpuimg._arguments import number, pixel_type, whole_number
from gpuimg._array import Array
from gpuimg._axes import unnamed_axes
from gpuimg._core import Device
from gpuimg._destination import Destination
from gpuimg._errors import ArgumentError, warn
from gpuimg._family import publish
from gpuimg._formula.compute import add_up, compute
from gpuimg._inputs import ImageLike, as_array, device_of, from_numpy
from gpuimg._methods.shapes import viewed
from gpuimg._operation import Reach, entry, operation


@entry
def minimum_of_all_pixels(source: ImageLike) -> float:
    """The smallest pixel, or NaN if any pixel is NaN.

    Examples
    --------
    >>> gpuimg.minimum_of_all_pixels([[3, 1], [4, 2]])
    1.0
    """
    return as_array(source)._image.extremes()[0]


@entry
def maximum_of_all_pixels(source: ImageLike) -> float:
    """The largest pixel, or NaN if any pixel is NaN. Of a label image, the number of objects.

    Examples
    --------
    >>> gpuimg.maximum_of_all_pixels([[3, 1], [4, 2]])
    4.0
    """
    return as_array(source)._image.extremes()[1]


@entry
def sum_of_all_pixels(source: ImageLike) -> int | float:
    """The exact sum: an ``int`` for integer pixels, and for floats rounded once to a ``float``.

    Examples
    --------
    >>> gpuimg.sum_of_all_pixels([2.0**60, 1.0, -(2.0**60)])
    1.0
    """
    return as_array(source)._image.sum()


@entry
def mean_of_all_pixels(source: ImageLike) -> float:
    """``sum_of_all_pixels`` divided by the number of pixels.

    Examples
    --------
    >>> gpuimg.mean_of_all_pixels([[3, 1], [4, 2]])
    2.5
    """
    image = as_array(source)
    if not image.size:
        raise ArgumentError("an empty image has no mean")
    return image._image.sum() / image.size


@operation(result=None, reach=Reach.ARRAY)
def minimum_of_masked_pixels(source: ImageLike, mask: ImageLike) -> float:
    """The smallest pixel where ``mask`` is not 0, or NaN if there is none."""
    image = as_array(source)
    if not as_array(mask).any():
        return math.nan
    top = math.inf if image.dtype.kind == "f" else image._image.extremes()[1]
    return compute("where(b, a, c)", None, a=image, b=mask, c=top)._image.extremes()[0]


@operation(result=None, reach=Reach.ARRAY)
def mean_squared_error(source1: ImageLike, source2: ImageLike) -> float:
    """The mean of ``(source1 - source2) ** 2``.

    Examples
    --------
    >>> gpuimg.mean_squared_error([1, 2], [1, 5])
    4.5
    """
    if not (size := as_array(source1).size):
        raise ArgumentError("an empty image has no mean")
    return add_up("(a - b) ** 2", None, a=source1, b=source2).value / size


@entry
def array_equal(source1: ImageLike, source2: ImageLike) -> bool:
    """Whether two images have the same shape and pixels. NaN equals nothing."""
    device = device_of([source1, source2])
    first, second = as_array(source1, device), as_array(source2, device)
    return (
        first.shape == second.shape
        and not (viewed(first, first.shape) != viewed(second, second.shape)).any()
    )


array_equiv = array_equal


@operation(result="float32", reach=Reach.ARRAY)
def histogram(
    source: ImageLike,
    destination: Destination = None,
    num_bins: int = 256,
    minimum_intensity: float | None = None,
    maximum_intensity: float | None = None,
    determine_min_max: bool = True,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Count the pixels in ``num_bins`` bins.

    A pixel goes to bin ``floor((v - min) / (max - min) * (num_bins - 1) + 0.5)``, or to an end bin
    if it is out of range. NaN is not counted. ``min`` and ``max`` are those of the finite pixels,
    unless both intensities are given and ``determine_min_max`` is false.

    Counts are float32, which rounds those above 2²⁴; ``dtype="uint32"`` keeps them exact.

    Examples
    --------
    >>> print(gpuimg.histogram([0, 1, 2, 3, 4, 10], num_bins=4))
    [2. 3. 0. 1.]
    """
    image, limits = as_array(source), None
    if not determine_min_max and minimum_intensity is not None and maximum_intensity is not None:
        low = number(minimum_intensity, "minimum_intensity")
        limits = low, number(maximum_intensity, "maximum_intensity")
    elif minimum_intensity is not None or maximum_intensity is not None:
        warn(
            "histogram uses the image's own range, unless it gets minimum_intensity, "
            "maximum_intensity and determine_min_max=False"
        )
    counts = _core.histogram.count(image._image, whole_number(num_bins, "num_bins"), limits)
    return _table_of_counts(counts, dtype, image.device)


def _table_of_counts(counts: NDArray[np.uint64], dtype: object, device: Device) -> Array:
    table = counts.astype(pixel_type(dtype))
    if table.dtype.kind != "f" and not np.array_equal(table, counts):
        raise ArgumentError(f"{table.dtype} cannot hold a count of {counts.max()}")
    return from_numpy(table, unnamed_axes(table.shape), device, borrow=False)


__all__ = publish(globals())
