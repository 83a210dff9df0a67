"""Reading and assigning by index."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpuimg._array.array import Array, methods, pixels_of
from gpuimg._array.formula.compute import compute
from gpuimg._array.host import as_numpy
from gpuimg._array.inputs import device_of, from_numpy
from gpuimg._array.keys import check_indexable, select, summed
from gpuimg._array.results import deliver
from gpuimg._array.shapes import converted, table, viewed
from gpuimg._base.axes import plain_axes, strides
from gpuimg._base.errors import ArgumentError
from gpuimg._core import layout


def read(array: Array, key: object) -> Array:
    shape, axes, region, indices = select(array, key)
    if indices is None:
        return Array(layout.read(pixels_of(array), region, shape), shape, axes)
    return compute("a[index]", None, a=array, index=indices)


def read_clamped(array: Array, starts: Sequence[int], shape: Sequence[int]) -> Array:
    """A box that may reach beyond the array, where it repeats the edge pixels."""
    sides, steps = list(zip(starts, shape, array._shape, strict=True)), strides(array._shape)
    axes = array._axes.moved(starts)
    if all(0 <= start <= whole - length for start, length, whole in sides):
        first = sum(map(operator.mul, starts, steps))
        return Array(layout.read(pixels_of(array), (first, steps), shape), tuple(shape), axes)
    if not array.size:
        raise ArgumentError(f"an image of shape {array.shape} has no pixels to take")
    check_indexable(array)
    grids = np.ix_(*(np.arange(start, start + n).clip(0, whole - 1) for start, n, whole in sides))
    terms = [
        table(grid * step, "uint32", array.device) for grid, step in zip(grids, steps, strict=True)
    ]
    return viewed(compute("a[index]", None, a=array, index=summed(terms)), shape, axes)


def true_places(array: Array) -> NDArray[np.int64]:
    """On the host, a row of indices for each pixel that is not 0."""
    image, count = layout.nonzero(pixels_of(converted(array, "bool")))
    # Formulas have no exact division of integers, and this list is all that is left of the image.
    return np.transpose(np.unravel_index(image.to_numpy((count,), False), array.shape or (1,)))


def nonzero(array: Array) -> tuple[Array, ...]:
    return tuple(table(axis, "uint32", array.device) for axis in true_places(array).T)


def assign(array: Array, key: object, value: Any) -> None:
    values = _held_by(array, value)
    is_mask = isinstance(key, Array | np.ndarray) and key.dtype.kind == "b"
    if is_mask and key.shape == array.shape and values.size == 1:  # type: ignore[attr-defined]
        mask = _on_device_of(array, key)
        masked = compute("where(mask, b, a)", None, a=array, b=viewed(values, ()), mask=mask)
        deliver(masked, array, "the array")
        return
    shape, _, region, indices = select(array, key)
    spare = values.ndim - len(shape)
    lengths = (1,) * -spare + values.shape[max(spare, 0) :]
    fits = all(own in (1, whole) for own, whole in zip(lengths, shape, strict=True))
    if not fits or any(length != 1 for length in values.shape[: max(spare, 0)]):
        raise ArgumentError(f"values of shape {values.shape} do not fit a selection of {shape}")
    steps = [0 if own == 1 else step for own, step in zip(lengths, strides(lengths), strict=True)]
    if indices is None:
        layout.write(pixels_of(values), (0, steps), pixels_of(array), region, shape)
    else:
        listed = layout.read(pixels_of(values), (0, steps), shape)
        layout.scatter(listed, pixels_of(indices).own(), pixels_of(array))


def _on_device_of(array: Array, value: Any) -> Array:
    if isinstance(value, Array):
        device_of([array, value])
        return viewed(value, value.shape)
    pixels = as_numpy(value)
    return from_numpy(pixels, plain_axes(pixels.ndim), array.device, borrow=True)


def _held_by(array: Array, value: Any) -> Array:
    """In the array's type and on its device, with memory that is not the array's."""
    if not isinstance(value, Array):
        given = as_numpy(value)
        with np.errstate(invalid="ignore", over="ignore"):
            # NumPy's memory may be this very array's.
            value = given.astype(array.dtype, copy=pixels_of(array).is_shared)
        if array.dtype.kind != "f" and value is not given and not np.array_equal(value, given):
            raise _unfit(array)
    values = _on_device_of(array, value)
    result = values.copy() if value is array else converted(values, array.dtype)
    may_differ = array.dtype.kind != "f" and not np.can_cast(values.dtype, array.dtype)
    if may_differ and (viewed(result, result.shape) != values).any():
        raise _unfit(array)
    return result


def _unfit(array: Array) -> ArgumentError:
    return ArgumentError(
        f"{array.dtype} cannot hold the assigned values; round or clip them, or convert the array "
        "with astype('float32')"
    )


methods.read, methods.assign, methods.nonzero = read, assign, nonzero
