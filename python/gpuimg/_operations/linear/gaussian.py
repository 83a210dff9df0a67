"""Gaussian filters."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from numpy.typing import DTypeLike

from gpuimg._array import Array, as_array, compute, pixels_of, with_pixels
from gpuimg._base.arguments import finite, number, pixel_type, whole_number
from gpuimg._base.errors import ArgumentError
from gpuimg._core import filter as core_filter
from gpuimg._engine import Destination, ImageLike, operation
from gpuimg._operations._family import member, publish
from gpuimg._operations._footprints import Radii, halo_of

__all__ = [
    "difference_of_gaussian",
    "divide_by_gaussian_background",
    "gaussian_blur",
    "gaussian_derivative",
    "radius_to_kernel_size",
    "sigma_to_kernel_size",
    "subtract_gaussian_background",
]


def _filtered(
    image: Array, sigmas: tuple[float, float, float], orders: Radii, dtype: object
) -> Array:
    return with_pixels(
        image, core_filter.gaussian(pixels_of(image), sigmas, orders, pixel_type(dtype))
    )


def _sigmas(x: float, y: float, z: float) -> tuple[float, float, float]:
    return number(z, "sigma_z"), number(y, "sigma_y"), number(x, "sigma_x")


@operation(result="float32", reach=halo_of("sigma", 4), categories=["denoise", "filter"])
def gaussian_blur(
    source: ImageLike,
    destination: Destination = None,
    sigma_x: float = 0,
    sigma_y: float = 0,
    sigma_z: float = 0,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Blur with a Gaussian, in float32.

    Each sigma is in pixels, and 0 leaves its axis alone. The kernel reaches floor(4σ) pixels and
    sums to 1. Borders repeat the edge pixel. A NaN spreads as far as the kernel reaches.
    An integer ``dtype`` or destination truncates toward zero, then saturates.

    Examples
    --------
    >>> print(gpuimg.gaussian_blur([0, 0, 100, 0, 0], sigma_x=1, dtype="uint8"))
    [ 5 24 39 24  5]
    """
    return _filtered(as_array(source), _sigmas(sigma_x, sigma_y, sigma_z), (0, 0, 0), dtype)


@operation(result="float32", reach=halo_of("sigma", 4, beyond=1), categories=["filter"])
def gaussian_derivative(
    input_image: ImageLike,
    output_image: Destination = None,
    sigma_x: float = 0,
    sigma_y: float = 0,
    sigma_z: float = 0,
    order_x: int = 0,
    order_y: int = 0,
    order_z: int = 0,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """A derivative of the blurred image, per pixel, of the order 0, 1 or 2 along each axis.

    The kernel reaches as far as that of ``gaussian_blur``, and is scaled to be exact for a
    parabola. A sigma below 0.5 gives central differences.

    Examples
    --------
    >>> print(gpuimg.gaussian_derivative([0, 1, 4, 9, 16], order_x=1))
    [0.5 2.  4.  6.  3.5]
    """
    z, y, x = orders = [whole_number(order, "each order") for order in (order_z, order_y, order_x)]
    if not all(0 <= order <= 2 for order in orders):
        raise ArgumentError(f"order_x, order_y and order_z must be 0, 1 or 2, not {x}, {y} and {z}")
    return _filtered(as_array(input_image), _sigmas(sigma_x, sigma_y, sigma_z), (z, y, x), dtype)


def _wider_halo(**arguments: Any) -> Radii:
    z, y, x = map(max, halo_of("sigma1", 4)(**arguments), halo_of("sigma2", 4)(**arguments))
    return z, y, x


@operation(result="float32", reach=_wider_halo, categories=["background removal", "filter"])
def difference_of_gaussian(
    source: ImageLike,
    destination: Destination = None,
    sigma1_x: float = 2,
    sigma1_y: float = 2,
    sigma1_z: float = 2,
    sigma2_x: float = 2,
    sigma2_y: float = 2,
    sigma2_z: float = 2,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """``gaussian_blur`` with the first sigmas minus that with the second: a band-pass filter."""
    first = gaussian_blur(source, None, sigma1_x, sigma1_y, sigma1_z)
    return compute(
        "a - b", dtype, a=first, b=gaussian_blur(source, None, sigma2_x, sigma2_y, sigma2_z)
    )


def _against_background(formula: str, summary: str) -> Callable[..., Array]:
    def body(
        source: ImageLike,
        destination: Destination = None,
        sigma_x: float = 2,
        sigma_y: float = 2,
        sigma_z: float = 2,
        *,
        dtype: DTypeLike | None = None,
    ) -> Array:
        return compute(
            formula, dtype, a=source, b=gaussian_blur(source, None, sigma_x, sigma_y, sigma_z)
        )

    return operation(result="float32", reach=halo_of("sigma", 4))(member(body, summary))


subtract_gaussian_background = _against_background(
    "a - b", "The image minus its ``gaussian_blur``."
)
divide_by_gaussian_background = _against_background(
    "a / b", "The image divided by its ``gaussian_blur``."
)


def radius_to_kernel_size(radius: float) -> int:
    """``2 * radius + 1``, rounded down."""
    return int(2 * finite(radius, "radius") + 1)


def sigma_to_kernel_size(sigma: float) -> int:
    """``8 * sigma``, rounded down and then up to an odd number."""
    return int(8 * finite(sigma, "sigma")) | 1


publish(globals())
