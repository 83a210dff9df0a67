"""Median and percentile projections."""

from __future__ import annotations

from numpy.typing import DTypeLike

from gpuimg._array import Array
from gpuimg._base.arguments import number, pixel_type
from gpuimg._base.errors import ArgumentError
from gpuimg._engine import STEP_BY_STEP, ImageLike, Reach, operation
from gpuimg._operations.statistics._projecting import percentile_over

__all__ = ["median_projection", "percentile_projection"]


@operation(
    result=None, reach=Reach.ARRAY, categories=["projection"], chunks=STEP_BY_STEP, as_given=True
)
def percentile_projection(
    image: ImageLike,
    percent: float,
    *,
    axis: str = "z",
    dtype: DTypeLike = "float32",
) -> Array:
    """Take a percentile of each line of pixels along an axis, as ``numpy.percentile`` does.

    A high one is like a maximum projection that hot pixels do not spoil, and a low one over time
    gives the background of things that move. A line that holds NaN gives NaN.

    Parameters
    ----------
    image : array_like
        A stack or a time-lapse.
    percent : float
        From 0 to 100. Between two pixels the result is interpolated.
    axis : {"z", "t", "c", "y", "x"}, optional
        The axis to remove. The others keep their order. Along z, a plane is its own projection.
    dtype : dtype, optional
        The result's type, instead of float32.

    Returns
    -------
    Array
        The projection.

    Examples
    --------
    >>> print(gpuimg.percentile_projection([[[1, 0]], [[3, 0]], [[9, 4]]], percent=75))
    [[6. 2.]]
    """
    share = number(percent, "percent")
    if not 0 <= share <= 100:
        raise ArgumentError(f"percent must be between 0 and 100, not {percent}")
    return percentile_over(image, axis, share, pixel_type(dtype))


@operation(
    result=None, reach=Reach.ARRAY, categories=["projection"], chunks=STEP_BY_STEP, as_given=True
)
def median_projection(
    image: ImageLike,
    *,
    axis: str = "z",
    dtype: DTypeLike = "float32",
) -> Array:
    """Take the median of each line of pixels along an axis, as ``numpy.median`` does.

    It removes noise and what appears in only a few planes or time points. A line that holds NaN
    gives NaN.

    Parameters
    ----------
    image : array_like
        A stack or a time-lapse.
    axis : {"z", "t", "c", "y", "x"}, optional
        The axis to remove. The others keep their order. Along z, a plane is its own projection.
    dtype : dtype, optional
        The result's type, instead of float32.

    Returns
    -------
    Array
        The projection.

    Examples
    --------
    >>> print(gpuimg.median_projection([[[1, 0]], [[3, 0]], [[9, 4]]]))
    [[3. 0.]]
    """
    return percentile_over(image, axis, 50, pixel_type(dtype))
