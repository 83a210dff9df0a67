"""Turning whatever a user passes as an image into an ``Array``."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gpuimg._array.array import Array, pixels_of
from gpuimg._array.devices import get_device
from gpuimg._array.host import as_numpy, without_colour
from gpuimg._array.xarrays import named_pixels
from gpuimg._base.axes import Axes, unnamed_axes
from gpuimg._base.errors import ArgumentError
from gpuimg._core import Device, Image

AnyArray: TypeAlias = Array | ArrayLike

_ON_HOST = (np.ndarray, type(None), int, float, np.generic, list, tuple, str)


def device_of(values: Iterable[object]) -> Device | None:
    """The one device of the arrays among ``values``."""
    device: Device | None = None
    own: Device | None
    for value in values:
        if isinstance(value, Array):
            own = pixels_of(value).device
        elif value is None or (own := _foreign_device(value)) is None:
            continue
        if device is None:
            device = own
        elif own != device:
            raise ArgumentError(
                f"the arrays are on two devices, {device.selector} and {own.selector}; move one "
                "with .to(device)"
            )
    return device


def _foreign_device(value: object) -> Device | None:
    """Of another library's array on a CUDA device."""
    if isinstance(value, _ON_HOST):
        return None
    from gpuimg._array.borrowing import cuda_device_of  # Most programs never need it.

    return cuda_device_of(value)


def as_array(data: AnyArray, device: Device | None = None) -> Array:
    """For use during one call: the result may read the memory of a NumPy ``data``."""
    if isinstance(data, Array):
        return data
    if not isinstance(data, _ON_HOST):
        data, axes = named_pixels(data)
        if _foreign_device(data):
            from gpuimg._array.borrowing import borrowed

            image = borrowed(data)
            return Array(pixels_of(image), image.shape, axes or unnamed_axes(image.shape))
        if axes:
            return from_numpy(as_numpy(data), axes, device or get_device(), borrow=True)
    pixels = as_numpy(data)
    if pixels.ndim > 2:
        pixels = without_colour(pixels)
    return from_numpy(pixels, unnamed_axes(pixels.shape), device or get_device(), borrow=True)


def from_numpy(pixels: NDArray[Any], axes: Axes, device: Device, *, borrow: bool) -> Array:
    return Array(Image.from_numpy(pixels, device, borrow), pixels.shape, axes)
