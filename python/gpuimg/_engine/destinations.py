"""The type in which a caller wants a result."""

from __future__ import annotations

import numpy as np

from gpuimg._array import Array, pixels_of, with_pixels
from gpuimg._base.arguments import LARGEST_EXACT_FLOAT32, pixel_type
from gpuimg._base.errors import ArgumentError, ArgumentTypeError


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


def ids_as(labels: Array, dtype: str) -> Array:
    """In another type, unless that would merge ids."""
    if dtype == "float32" and pixels_of(labels).is_small():
        return with_pixels(labels, pixels_of(labels).cast(dtype))
    largest = int(pixels_of(labels).extremes()[1]) if labels.size else 0
    room = {"bool": 1, "float32": LARGEST_EXACT_FLOAT32}.get(dtype) or np.iinfo(dtype).max
    if largest > room:
        raise ArgumentError(f"{dtype} cannot keep {largest} labels apart; use uint32")
    return with_pixels(labels, pixels_of(labels).cast(dtype))
