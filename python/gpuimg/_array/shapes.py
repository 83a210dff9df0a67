"""Changes of shape and type."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from gpuimg._array.array import Array, methods, pixels_of, with_pixels
from gpuimg._array.inputs import from_numpy
from gpuimg._base.arguments import pixel_type, whole_number
from gpuimg._base.axes import Axes, axis_indices, plain_axes, strides
from gpuimg._base.errors import ArgumentError
from gpuimg._core import Device, layout


def viewed(array: Array, shape: Sequence[int], axes: Axes | None = None) -> Array:
    """The same memory, so at most one of the two may reach the user."""
    return Array(pixels_of(array).viewed_as(shape), tuple(shape), axes or plain_axes(len(shape)))


def with_axes(array: Array, count: int) -> Array:
    """A view with leading axes of length 1 added, up to ``count``."""
    missing = count - array.ndim
    if missing <= 0:
        return array
    axes = array._axes.picked([*[None] * missing, *range(array.ndim)])
    return viewed(array, (1,) * missing + array.shape, axes)


def converted(array: Array, dtype: object) -> Array:
    """The array itself, if it has that type."""
    name = pixel_type(dtype)
    return (
        array if pixels_of(array).dtype == name else with_pixels(array, pixels_of(array).cast(name))
    )


def table(values: Any, dtype: str, device: Device) -> Array:
    """A small array of any number of axes, made on the host."""
    pixels = np.asarray(values, dtype)
    return from_numpy(pixels, plain_axes(pixels.ndim), device, borrow=False)


def transpose(array: Array, order: Sequence[int] | None) -> Array:
    axes = list(range(array.ndim))[::-1] if order is None else axis_indices(order, array.ndim)
    if len(axes) != array.ndim:
        raise ArgumentError(f"{order} does not name all {array.ndim} axes")
    return permuted(array, axes)


def permuted(array: Array, axes: Sequence[int]) -> Array:
    """``axes`` holds each axis once."""
    steps, lengths = strides(array._shape), array._shape
    shape = tuple([lengths[axis] for axis in axes])
    image = layout.read(pixels_of(array), (0, [steps[axis] for axis in axes]), shape)
    return Array(image, shape, array._axes.picked(axes))


def reshape(array: Array, wanted: Sequence[int], order: str) -> Array:
    if order not in ("C", "F", "A", "K"):
        raise ArgumentError(f"order must be 'C' or 'F', not {order!r}")
    shape = [whole_number(length, "each length in shape") for length in wanted]
    known = math.prod(length for length in shape if length != -1)
    if shape.count(-1) == 1 and known > 0:
        shape[shape.index(-1)] = array.size // known
    if min(shape, default=0) < 0 or math.prod(shape) != array.size:
        raise ArgumentError(
            f"an array of shape {array.shape} cannot take the shape {tuple(wanted)}"
        )
    if order == "F":
        return transpose(viewed(transpose(array, None), shape[::-1]), None)
    return viewed(array.copy(), shape, array._axes if tuple(shape) == array.shape else None)


def squeeze(array: Array, axis: int | Sequence[int] | None) -> Array:
    short = [index for index, length in enumerate(array.shape) if length == 1]
    dropped = short if axis is None else axis_indices(axis, array.ndim)
    if not set(dropped) <= set(short):
        raise ArgumentError(f"axis {axis} of shape {array.shape} does not have the length 1")
    kept = [index for index in range(array.ndim) if index not in dropped]
    return viewed(array.copy(), [array.shape[index] for index in kept], array._axes.picked(kept))


methods.reshape, methods.squeeze, methods.transpose = reshape, squeeze, transpose
