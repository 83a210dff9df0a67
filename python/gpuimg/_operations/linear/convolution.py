"""Filters with a kernel of the user's, and the product of matrices."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from gpuimg._array import Array, as_array, compute, converted, pixels_of, with_pixels
from gpuimg._array.operators import matrix_product
from gpuimg._base.arguments import pixel_type
from gpuimg._base.errors import ArgumentError
from gpuimg._core import filter as core_filter
from gpuimg._engine import Destination, ImageLike, Reach, TableLike, operation
from gpuimg._operations._footprints import Radii

__all__ = ["convolve", "local_cross_correlation", "multiply_matrix"]


def _halo_of(kernel: str) -> Callable[..., Radii]:
    def halo(**arguments: Any) -> Radii:
        z, y, x = (length // 2 for length in (1, 1, 1, *np.shape(arguments[kernel]))[-3:])
        return z, y, x

    return halo


def _weights(kernel: TableLike, image: Array) -> NDArray[np.float32]:
    weights = np.asarray(kernel, np.float32)
    if math.prod(weights.shape[: -image.ndim or None]) > 1:
        raise ArgumentError(
            f"a kernel of shape {weights.shape} has more axes than the image, {image.shape}"
        )
    return weights


def _correlated(image: Array, weights: NDArray[np.float32], dtype: object = "float32") -> Array:
    return with_pixels(image, core_filter.correlate(pixels_of(image), weights, pixel_type(dtype)))


@operation(result="float32", reach=_halo_of("convolution_kernel"), categories=["filter"])
def convolve(
    source: ImageLike,
    convolution_kernel: TableLike,
    destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Weight each pixel's neighbours by a kernel, and add them up.

    The kernel is not mirrored, so this is ``scipy.ndimage.correlate`` with ``mode="nearest"``. Its
    centre is its pixel ``length // 2``. A 2D kernel works on each plane of a stack.

    Examples
    --------
    >>> print(gpuimg.convolve([0, 0, 1, 0, 0], [1, 2, 3]))
    [0. 3. 2. 1. 0.]
    """
    image = as_array(source)
    return _correlated(image, _weights(convolution_kernel, image), dtype)


@operation(result="float32", reach=_halo_of("kernel"), categories=["filter"])
def local_cross_correlation(
    source: ImageLike,
    kernel: TableLike,
    destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """How well each neighbourhood matches the kernel: Σ(v·k) / √(Σv² · Σk²), from −1 to 1.

    It is NaN where all neighbours are 0. The kernel lies as in ``convolve``.
    """
    image = as_array(source)
    weights = _weights(kernel, image)
    energy = _correlated(image * image, np.ones_like(weights))
    norm = math.sqrt(math.fsum(np.square(weights, dtype=float).flat))
    return compute("a / (sqrt(b) * c)", dtype, a=_correlated(image, weights), b=energy, c=norm)


@operation(result="float32", reach=Reach.ARRAY, same_shapes=False, categories=["combine", "filter"])
def multiply_matrix(
    matrix1: ImageLike,
    matrix2: ImageLike,
    matrix_destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """The matrix product ``matrix1 @ matrix2``, in float32."""
    return converted(matrix_product(as_array(matrix1), as_array(matrix2)), dtype)
