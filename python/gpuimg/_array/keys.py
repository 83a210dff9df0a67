"""What a NumPy index selects: a strided region, or a list of pixels."""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from gpuimg._array.array import Array, pixels_of
from gpuimg._array.formula.compute import compute
from gpuimg._array.host import as_numpy
from gpuimg._array.inputs import device_of, from_numpy
from gpuimg._array.shapes import table, viewed
from gpuimg._base.axes import Axes, plain_axes, strides
from gpuimg._base.errors import ArgumentError, IndexingError
from gpuimg._core import Device, layout


class Selection(NamedTuple):
    shape: tuple[int, ...]
    axes: Axes
    region: tuple[int, list[int]]
    """The first pixel and the strides, unless there are ``indices``."""
    indices: Array | None = None
    """The place of each selected pixel in row-major order, as uint32."""


def select(array: Array, key: object) -> Selection:
    parts = key if type(key) is tuple else (key,)
    return _sliced(array, parts) or _of_any_key(array, key)


def _sliced(array: Array, parts: tuple[Any, ...]) -> Selection | None:
    """The usual key, which has nothing but integers and slices, at a fraction of the cost."""
    lengths, step = array._shape, array.size
    if len(parts) > len(lengths) or not step:
        return None
    start, sources, spans, moves = 0, [], [], []
    for axis, length in enumerate(lengths):
        part, step = parts[axis] if axis < len(parts) else slice(None), step // length
        if type(part) is int and -length <= part < length:
            start += part % length * step
        elif type(part) is slice and (span := _span(part, length)):
            start += span.start * step
            sources.append(axis)
            spans.append(span)
            moves.append(step * span.step if len(span) > 1 else step)
        else:
            return None
    return Selection(tuple(map(len, spans)), array._axes.picked(sources, spans), (start, moves))


def _of_any_key(array: Array, key: object) -> Selection:
    items, steps = _items(array, key), strides(array.shape)
    start, axis, place, scattered = 0, 0, None, False
    sources: list[int | None] = []
    spans: list[range] = []
    offsets: list[Array] = []
    for index, item in enumerate(items):
        if item is None or isinstance(item, slice):
            span = range(1) if item is None else _span(item, array.shape[axis])
            sources.append(None if item is None else axis)
            spans.append(span)
            start += span.start * steps[axis] if item is not None and span else 0
        elif item is not Ellipsis:
            # Where integers and index arrays stand apart, NumPy puts their axes first.
            apart = place is not None and not isinstance(items[index - 1], int | Array)
            scattered, place = scattered or apart, len(spans) if place is None else place
            if isinstance(item, int):
                _check_bounds(item, item, axis, array.shape[axis])
                start += item % array.shape[axis] * steps[axis]
            else:
                offsets.append(_offsets(array, item, axis))
        axis += _width(item)
    # A step that is never taken may be too large for the core.
    scales = [span.step if len(span) > 1 else 1 for span in spans]
    moves = [0 if s is None else steps[s] * scale for s, scale in zip(sources, scales, strict=True)]
    shape = tuple(map(len, spans))
    if not offsets:
        return Selection(shape, array._axes.picked(sources, spans), (start, moves))
    indices = _listed(array, offsets, (start, moves), shape, 0 if scattered else place or 0)
    return Selection(indices.shape, indices._axes, (0, []), indices)


def summed(terms: Sequence[Array]) -> Array:
    """Of uint32 offsets, broadcast against each other."""
    total, *rest = sorted(terms, key=lambda term: term.size)
    for term in rest:
        total = compute("saturating_add(a, b)", "uint32", a=total, b=term)
    return total


def check_indexable(array: Array) -> None:
    if array.size >= 2**32:
        raise ArgumentError(f"this needs an array of under 2³² pixels, not of shape {array.shape}")


def _listed(
    array: Array,
    offsets: list[Array],
    region: tuple[int, list[int]],
    shape: tuple[int, ...],
    place: int,
) -> Array:
    """The offsets of the index arrays, with their axes at ``place`` among those of the region."""
    check_indexable(array)
    try:
        inner = np.broadcast_shapes(*(term.shape for term in offsets))
    except ValueError:
        listing = " and ".join(str(term.shape) for term in offsets)
        raise IndexingError(f"index arrays of the shapes {listing} do not go together") from None
    whole = shape[:place] + inner + shape[place:]
    terms = [viewed(term, term.shape + (1,) * (len(shape) - place)) for term in offsets]
    start, moves = region
    for axis, (length, move) in enumerate(zip(shape, moves, strict=True)):
        positions = np.arange(length) * move
        lowest = int(positions.min(initial=0))
        later = len(shape) - axis - 1 + (len(inner) if axis < place else 0)
        terms.append(
            table((positions - lowest).reshape(length, *[1] * later), "uint32", array.device)
        )
        start += lowest
    if start:
        terms.append(table(start, "uint32", array.device))
    return viewed(summed(terms), whole, plain_axes(len(whole)))


def _items(array: Array, key: object) -> list[Any]:
    """Integers, slices, ``None`` and arrays that cover every axis; an ellipsis covers none."""
    parts = key if isinstance(key, tuple) else (key,)
    device_of([array, *parts])
    items = [_item(part, array.device) for part in parts]
    spare = array.ndim - sum(map(_width, items))
    ellipses = [index for index, item in enumerate(items) if item is Ellipsis]
    if len(ellipses) > 1:
        raise IndexingError("an index can hold only one ellipsis")
    if spare < 0:
        raise IndexingError(f"too many indices for an array of shape {array.shape}")
    place = ellipses[0] if ellipses else len(items)
    return [*items[:place], *[slice(None)] * spare, *items[place:]]


def _item(part: Any, device: Device) -> Any:
    if part is None or part is Ellipsis or isinstance(part, slice):
        return part
    if isinstance(part, int | np.integer) and not isinstance(part, bool):
        return operator.index(part)
    if not isinstance(part, Array):
        if not isinstance(part, list | tuple | range | bool) and not hasattr(part, "__array__"):
            raise IndexingError(
                f"{part!r} is no index; use integers, slices, masks or index arrays"
            )
        pixels = as_numpy(part)
        if not pixels.size and not isinstance(part, np.ndarray):
            pixels = pixels.astype(np.int32)
        part = from_numpy(pixels, plain_axes(pixels.ndim), device, borrow=True)
    if part.dtype.kind == "f":
        raise IndexingError("an index array must hold integers or booleans, not floats")
    return part


def _width(item: object) -> int:
    if isinstance(item, Array) and item.dtype.kind == "b":
        return item.ndim
    return int(item is not None and item is not Ellipsis)


def _span(item: slice, length: int) -> range:
    try:
        return range(length)[item]
    except (TypeError, ValueError) as error:
        raise IndexingError(f"{item} cannot be used: {error}") from None


def _offsets(array: Array, item: Array, axis: int) -> Array:
    covered = array.shape[axis : axis + _width(item)]
    stride = math.prod(array.shape[axis + len(covered) :])
    if item.dtype.kind == "b":
        if item.shape != covered:
            raise IndexingError(f"a mask of shape {item.shape} does not fit the axes {covered}")
        image, count = layout.nonzero(pixels_of(item))
        item = Array(image, (count,), plain_axes(1))
    elif item.size:
        low, high = map(int, pixels_of(item).extremes())
        _check_bounds(low, high, axis, covered[0])
        if low < 0:
            item = compute("where(a < 0, saturating_add(a, n), a)", "uint32", a=item, n=covered[0])
    if stride == 1 and item.dtype == np.uint32:
        return item
    return compute("saturating_multiply(uint32(a), n)", "uint32", a=item, n=stride)


def _check_bounds(low: int, high: int, axis: int, length: int) -> None:
    if low < -length or high >= length:
        culprit = low if low < -length else high
        raise IndexingError(f"index {culprit} is out of bounds for axis {axis} of length {length}")
