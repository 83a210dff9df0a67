"""Overwriting pixels by their place. Each function changes its array, and returns it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, cast

import numpy as np

from gpuimg._array import (
    Array,
    as_array,
    compute,
    converted,
    device_of,
    holding_type,
    pixels_of,
    with_axes,
)
from gpuimg._array.indexing import read
from gpuimg._array.keys import check_indexable
from gpuimg._array.results import deliver
from gpuimg._base.arguments import whole_number
from gpuimg._base.errors import ArgumentError
from gpuimg._core import layout
from gpuimg._engine import Canvas, ImageLike, Target
from gpuimg._engine.destinations import result_type
from gpuimg._operations._family import member, publish
from gpuimg._operations.layout._writing import as_pixel, spatial_shape
from gpuimg._operations.layout.creating import create_from_pointlist

__all__ = [
    "fill_diagonal",
    "set",
    "set_column",
    "set_image_borders",
    "set_plane",
    "set_ramp_x",
    "set_ramp_y",
    "set_ramp_z",
    "set_row",
    "set_where_x_equals_y",
    "set_where_x_greater_than_y",
    "set_where_x_smaller_than_y",
    "write_values_to_positions",
]


def _overwritten(target: Target, formula: str, value: Any = 0) -> Array:
    spatial_shape(target, "source")
    image = as_array(target)
    return deliver(
        compute(formula, image.dtype, image, a=image, b=as_pixel(value, target)), target, "source"
    )


def set(source: Target, scalar: float = 0) -> Array:
    """Set every pixel of ``source`` to ``scalar``, in place."""
    return _overwritten(source, "b", scalar)


def _line_setter(axis: int, noun: str) -> Callable[..., Array]:
    def body(source: Target, index: int = 0, value: float = 0) -> Array:
        """An index outside of the image changes nothing."""
        shape, place = spatial_shape(source, "source"), whole_number(index, f"{noun}_index")
        pixel = as_pixel(value, source)
        if 0 <= place < (1, 1, 1, *shape)[axis]:
            key: Any = (..., place, *[slice(None)] * (-1 - axis)) if -axis <= len(shape) else ...
            source[key] = pixel
        return cast("Array", source)

    return member(
        body, f"Set one {noun} of ``source`` to ``value``, in place.", f"source {noun}_index"
    )


def _ramp(axis: str) -> Callable[..., Array]:
    def body(source: Target) -> Array:
        has_axis = "xyz".index(axis) < len(spatial_shape(source, "source"))
        return _overwritten(source, f"ramp_{axis}()" if has_axis else "b")

    return member(body, f"Set each pixel of ``source`` to its {axis} coordinate, in place.")


def _triangle(symbol: str) -> Callable[..., Array]:
    def body(source: Target, value: float = 0) -> Array:
        return _overwritten(source, f"where(ramp_x() {symbol} ramp_y(), b, a)", value)

    return member(
        body, f"Set the pixels of ``source`` with ``x {symbol} y`` to ``value``, in place."
    )


set_column = _line_setter(-1, "column")
set_row = _line_setter(-2, "row")
set_plane = _line_setter(-3, "plane")
set_ramp_x = _ramp("x")
set_ramp_y = _ramp("y")
set_ramp_z = _ramp("z")
set_where_x_equals_y = fill_diagonal = _triangle("==")
set_where_x_greater_than_y = _triangle(">")
set_where_x_smaller_than_y = _triangle("<")


def set_image_borders(destination: Target, value: float = 0) -> Array:
    """Set the first and last pixel along each axis to ``value``, in place."""
    shape, pixel = spatial_shape(destination, "destination"), as_pixel(value, destination)
    for later, length in enumerate(reversed(shape)):
        key: Any = (..., slice(None, None, max(length - 1, 1)), *[slice(None)] * later)
        destination[key] = pixel
    return cast("Array", destination)


def write_values_to_positions(positions_and_values: ImageLike, destination: Canvas = None) -> Array:
    """Write values at points. The rows hold x, y, perhaps z, and the values.

    Coordinates are truncated, and points outside of ``destination`` are left out. Of several values
    for one pixel the last stays. The default destination is zeros that just hold the points.

    Examples
    --------
    >>> print(gpuimg.write_values_to_positions([[0, 2], [1, 0], [7, 8]]))
    [[0. 0. 8.]
     [7. 0. 0.]]
    """
    points = as_array(positions_and_values, device_of([positions_and_values, destination]))
    if points.ndim != 2 or len(points) not in (3, 4):
        raise ArgumentError(f"positions_and_values needs 3 or 4 rows, not the shape {points.shape}")
    *coordinates, values = (read(points, row) for row in np.arange(len(points)))
    if destination is None:
        destination = converted(
            create_from_pointlist(read(points, slice(-1))), holding_type(values)
        )
    dtype = result_type(None, destination)
    if len(spatial_shape(destination, "destination")) != destination.ndim:
        raise ArgumentError("points have no time or channel; write to one frame at a time")
    target = (
        destination
        if isinstance(destination, Array)
        else as_array(destination, points.device).copy()
    )
    check_indexable(target)
    depth, height, width = with_axes(target, 3).shape
    formula = """row = saturating_add(saturating_multiply(uint32(z), height), uint32(y))
    inside = -1 < x < width and -1 < y < height and -1 < z < depth
    where(inside, saturating_add(saturating_multiply(row, width), uint32(x)), 4294967295)"""
    named = dict(zip("xyz", [*coordinates, 0], strict=False))
    indices = compute(formula, "uint32", depth=depth, height=height, width=width, **named)
    layout.scatter(pixels_of(converted(values, dtype)), pixels_of(indices), pixels_of(target))
    return target if target is destination else deliver(target, destination, "destination")


publish(globals())
