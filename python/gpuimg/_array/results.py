"""The type that holds a result, and handing a result to an array that exists."""

from __future__ import annotations

from typing import Any, cast

from numpy.typing import NDArray

from gpuimg._array.array import Array, pixels_of, replace_pixels, with_pixels
from gpuimg._base.errors import ArgumentError


def holding_type(*images: Array) -> str:
    """Float32, or the type of a 32-bit integer image whose values that would round."""
    for image in images:
        pixels = pixels_of(image)
        if pixels.dtype in ("uint32", "int32") and not pixels.is_small():
            return _integer_type_for(images, pixels.dtype)
    return "float32"


def _integer_type_for(images: tuple[Array, ...], wanted: str) -> str:
    for image in images:
        if pixels_of(image).dtype != wanted and image.size:
            changed = with_pixels(image, pixels_of(image).cast(wanted)) != image
            if pixels_of(changed).extremes()[1]:
                raise ArgumentError(
                    f"no type holds both the large {wanted} values of one image and the "
                    f"{image.dtype} values of another; choose one with dtype="
                )
    return wanted


def deliver(result: Array, destination: Array | NDArray[Any], name: str) -> Array:
    if destination.shape != result.shape:
        raise ArgumentError(f"{name} has shape {destination.shape}, but the result {result.shape}")
    if not isinstance(destination, Array):
        if not destination.flags.writeable:
            raise ArgumentError(f"{name} is read-only")
        destination[...] = result.numpy(copy=result.device.backend != "cpu")
        return cast("Array", destination)
    image = pixels_of(result)
    if image.dtype != pixels_of(destination).dtype:
        image = image.cast(pixels_of(destination).dtype)
    if pixels_of(destination).is_shared:
        pixels_of(destination).set_frame(0, image)
        image = pixels_of(destination)
    replace_pixels(destination, image, result._axes)
    return destination
