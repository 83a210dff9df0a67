"""The core's Gaussian filter, for blurs and for derivatives."""

from __future__ import annotations

from gpuimg._array import Array, pixels_of, with_pixels
from gpuimg._base.arguments import pixel_type
from gpuimg._core import filter as core_filter


def gaussian_filtered(
    image: Array, sigmas: tuple[float, float, float], orders: tuple[int, int, int], dtype: object
) -> Array:
    """The sigmas and the orders of the derivative run along z, y and x."""
    return with_pixels(
        image, core_filter.gaussian(pixels_of(image), sigmas, orders, pixel_type(dtype))
    )
