"""The optional destination of an operation.

A result is always computed in new memory. So a destination may also be an input, and it is left
alone when the operation fails.
"""

from __future__ import annotations

from typing import Any, TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

from gpuimg._arguments import pixel_type
from gpuimg._array import Array
from gpuimg._errors import ArgumentError, ArgumentTypeError

# The roles that ``operation`` describes.
Destination: TypeAlias = Array | NDArray[Any] | None
Canvas: TypeAlias = Array | NDArray[Any] | None
Target: TypeAlias = Array | NDArray[Any]
"""An array that a function changes in place."""


def holding_type(*images: Array) -> str:
    """Float32, or the type of a 32-bit integer image whose values that would round."""
    for image in images:
        if image._image.dtype in ("uint32", "int32") and not image._image.is_small():
            return _integer_type_for(images, image._image.dtype)
    return "float32"


def _integer_type_for(images: tuple[Array, ...], wanted: str) -> str:
    for image in images:
        if image._image.dtype != wanted and image.size:
            changed = image._like(image._image.cast(wanted)) != image
            if changed._image.extremes()[1]:
                raise ArgumentError(
                    f"no type holds both the large {wanted} values of one image and the "
                    f"{image.dtype} values of another; choose one with dtype="
                )
    return wanted


def result_type(dtype: object, destination: object) -> str | None:
    """The type that the caller asks for, if any."""
    if destination is None:
        return None if dtype is None else pixel_type(dtype)
    if not isinstance(destination, Array | np.ndarray):
        raise ArgumentTypeError(
            f"a destination must be an array, not {type(destination).__name__}. It comes right "
            "after the inputs, so give other arguments by name, as in sigma_x=2."
        )
    held = pixel_type(destination.dtype)
    if dtype is not None and pixel_type(dtype) != held:
        raise ArgumentError(
            f"dtype={pixel_type(dtype)}, but the destination is {destination.dtype}"
        )
    return held


def deliver(result: Array, destination: Array | NDArray[Any], name: str) -> Array:
    if destination.shape != result.shape:
        raise ArgumentError(f"{name} has shape {destination.shape}, but the result {result.shape}")
    if not isinstance(destination, Array):
        if not destination.flags.writeable:
            raise ArgumentError(f"{name} is read-only")
        destination[...] = result.numpy(copy=result.device.backend != "cpu")
        return cast("Array", destination)
    image = result._image
    if image.dtype != destination._image.dtype:
        image = image.cast(destination._image.dtype)
    if destination._image.is_shared:
        destination._image.set_frame(0, image)
    else:
        destination._image = image
    destination._axes = result._axes
    return destination
