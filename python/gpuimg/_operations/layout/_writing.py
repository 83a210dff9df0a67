"""Writing into a part of an existing array, at the cost of that part alone."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from gpuimg._array import Array, axes_of, converted, viewed
from gpuimg._array.indexing import read
from gpuimg._base.arguments import number, pixel_type, whole_number
from gpuimg._base.axes import plain_axes, unnamed_axes
from gpuimg._base.errors import ArgumentError, ArgumentTypeError
from gpuimg._engine import Target


def spatial_shape(target: Target, name: str) -> tuple[int, ...]:
    """Without time and channels, after checking that ``target`` can be written to."""
    if isinstance(target, Array):
        if axes_of(target).has_colour:
            raise ArgumentError(f"{name} has colours, but this writes grey pixels; pick one")
        return target.shape[axes_of(target).frame_axes :]
    if not isinstance(target, np.ndarray):
        raise ArgumentTypeError(
            f"{name} is changed in place, so it must be an array, not {type(target).__name__}"
        )
    if not target.flags.writeable:
        raise ArgumentError(f"{name} is read-only")
    pixel_type(target.dtype)
    unnamed_axes(target.shape)
    return target.shape


def as_pixel(value: float, target: Target, name: str = "value") -> Any:
    """In the target's type: truncated toward zero, then saturated."""
    value, dtype = number(value, name), np.dtype(pixel_type(target.dtype))
    if dtype.kind in "iu":
        limits = np.iinfo(dtype)
        return dtype.type(0 if value != value else int(min(max(value, limits.min), limits.max)))
    with np.errstate(over="ignore"):
        return dtype.type(value)


def whole_numbers(prefix: str, x: float, y: float, z: float) -> tuple[int, int, int]:
    """Along z, y and x."""
    return (
        whole_number(z, f"{prefix}z"),
        whole_number(y, f"{prefix}y"),
        whole_number(x, f"{prefix}x"),
    )


def place(image: Array, target: Target, starts: Sequence[int]) -> None:
    """Write what fits of an image, with its first pixel at ``starts`` along the last axes."""
    shape = (1,) * (len(starts) - image.ndim) + image.shape
    sides = zip(starts, shape[-len(starts) :], target.shape[-len(starts) :], strict=True)
    spans = [(start, max(start, 0), min(start + length, whole)) for start, length, whole in sides]
    if any(first >= end for _, first, end in spans):
        return
    if any(end - first < n for (_, first, end), n in zip(spans, shape[-len(spans) :], strict=True)):
        part = (slice(first - start, end - start) for start, first, end in spans)
        image = read(viewed(image, shape, plain_axes(len(shape))), (..., *part))
    values = converted(image, target.dtype)
    frames = [slice(None)] * (target.ndim - len(spans))
    target[(*frames, *[slice(first, end) for _, first, end in spans])] = values
