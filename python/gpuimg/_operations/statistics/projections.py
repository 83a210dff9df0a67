"""Projections of a stack onto a plane."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.typing import DTypeLike

from gpuimg._array import (
    Array,
    as_array,
    axes_of,
    compute,
    converted,
    holding_type,
    table,
    viewed,
    with_axes,
)
from gpuimg._array.keys import check_indexable
from gpuimg._base.arguments import whole_number
from gpuimg._base.errors import ArgumentError
from gpuimg._engine import SAME_VALUES, STEP_BY_STEP, Destination, ImageLike, Reach, operation
from gpuimg._operations._family import member, publish
from gpuimg._operations._filtering import filtered
from gpuimg._operations._footprints import radii
from gpuimg._operations.linear.gaussian import gaussian_blur
from gpuimg._operations.statistics._projecting import projected

__all__ = [
    "arg_maximum_x_projection",
    "arg_maximum_y_projection",
    "arg_maximum_z_projection",
    "arg_minimum_x_projection",
    "arg_minimum_y_projection",
    "arg_minimum_z_projection",
    "extended_depth_of_focus_variance_projection",
    "maximum_x_projection",
    "maximum_y_projection",
    "maximum_z_projection",
    "mean_x_projection",
    "mean_y_projection",
    "mean_z_projection",
    "minimum_x_projection",
    "minimum_y_projection",
    "minimum_z_projection",
    "standard_deviation_z_projection",
    "sum_x_projection",
    "sum_y_projection",
    "sum_z_projection",
    "x_position_of_maximum_x_projection",
    "x_position_of_minimum_x_projection",
    "y_position_of_maximum_y_projection",
    "y_position_of_minimum_y_projection",
    "z_position_of_maximum_z_projection",
    "z_position_of_minimum_z_projection",
    "z_position_projection",
    "z_position_range_projection",
]

_SUMMARIES = {
    "max": "The largest pixel along {}; NaN wins.",
    "min": "The smallest pixel along {}; NaN wins.",
    "sum": "The sum along {}, rounded only once.",
    "mean": "The mean along {}.",
    "std": "The sample standard deviation along {}, which divides by n − 1.",
    "argmax": "The {} coordinate of the first largest pixel along that axis.",
    "argmin": "The {} coordinate of the first smallest pixel along that axis.",
}


def _projection(name: str, axis: str) -> Callable[..., Array]:
    def body(
        source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
    ) -> Array:
        """A stack (z, y, x) gives (y, x) along z, (z, x) along y, and (y, z) along x. A 2D image
        counts as a stack of one plane.
        """
        return projected(source, name, axis, dtype)

    picks = name in ("min", "max")
    described = member(
        body, _SUMMARIES[name].format(axis), f"source destination_{name}" if picks else ""
    )
    return operation(
        result=SAME_VALUES if picks else "float32", reach=Reach.FRAME, chunks=STEP_BY_STEP
    )(described)


maximum_x_projection = _projection("max", "x")
maximum_y_projection = _projection("max", "y")
maximum_z_projection = _projection("max", "z")
minimum_x_projection = _projection("min", "x")
minimum_y_projection = _projection("min", "y")
minimum_z_projection = _projection("min", "z")
sum_x_projection = _projection("sum", "x")
sum_y_projection = _projection("sum", "y")
sum_z_projection = _projection("sum", "z")
mean_x_projection = _projection("mean", "x")
mean_y_projection = _projection("mean", "y")
mean_z_projection = _projection("mean", "z")
standard_deviation_z_projection = _projection("std", "z")
arg_maximum_x_projection = x_position_of_maximum_x_projection = _projection("argmax", "x")
arg_maximum_y_projection = y_position_of_maximum_y_projection = _projection("argmax", "y")
arg_maximum_z_projection = z_position_of_maximum_z_projection = _projection("argmax", "z")
arg_minimum_x_projection = x_position_of_minimum_x_projection = _projection("argmin", "x")
arg_minimum_y_projection = y_position_of_minimum_y_projection = _projection("argmin", "y")
arg_minimum_z_projection = z_position_of_minimum_z_projection = _projection("argmin", "z")


def _at_heights(
    source: ImageLike, heights: ImageLike, shifts: range | None, dtype: object
) -> Array:
    stack, surface = with_axes(as_array(source), 3), as_array(heights)
    if surface.shape != stack.shape[1:] or not len(stack):
        raise ArgumentError(f"z_position has shape {surface.shape}, but the stack {stack.shape}")
    check_indexable(stack)
    formula = """z = uint32(minimum(trunc(height) + shift, last))
    row = saturating_add(saturating_multiply(z, rows), uint32(ramp_y()))
    a[saturating_add(saturating_multiply(row, columns), uint32(ramp_x()))]"""
    shift = 0 if shifts is None else table(np.reshape(shifts, (-1, 1, 1)), "float32", stack.device)
    last, rows, columns = len(stack) - 1, *surface.shape
    result = compute(
        formula, dtype, a=stack, height=surface, shift=shift, last=last, rows=rows, columns=columns
    )
    return viewed(result, result.shape, axes_of(stack).picked(range(3 - result.ndim, 3)))


def _stack_type(source_stack: Array, **_: object) -> str:
    return holding_type(source_stack)


@operation(
    result=_stack_type, reach=Reach.FRAME, same_shapes=False, categories=["combine", "projection"]
)
def z_position_projection(
    source_stack: ImageLike,
    z_position: ImageLike,
    destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """For each pixel of the plane ``z_position``, the stack's pixel at that z.

    Positions are truncated, and limited to the stack.
    """
    return _at_heights(source_stack, z_position, None, dtype)


@operation(
    result=_stack_type, reach=Reach.FRAME, same_shapes=False, categories=["combine", "projection"]
)
def z_position_range_projection(
    source_stack: ImageLike,
    z_position: ImageLike,
    destination: Destination = None,
    start_z: int = -5,
    end_z: int = 5,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """A stack of ``z_position_projection`` at each offset from ``start_z`` to ``end_z``, both
    included.
    """
    shifts = range(whole_number(start_z, "start_z"), whole_number(end_z, "end_z") + 1)
    if not 0 < len(shifts) <= 2**24:
        raise ArgumentError(f"start_z={start_z} and end_z={end_z} must span 1 to 2²⁴ planes")
    return _at_heights(source_stack, z_position, shifts, dtype)


@operation(result=SAME_VALUES, reach=Reach.FRAME, categories=["projection"])
def extended_depth_of_focus_variance_projection(
    source: ImageLike,
    destination: Destination = None,
    radius_x: float = 10,
    radius_y: float = 10,
    sigma: float = 5,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Take each pixel from the plane in which it is sharpest.

    Sharpness is the variance in a disc of these radii, blurred within its plane by ``sigma``.
    """
    stack = with_axes(as_array(source), 3)
    variance = filtered(
        stack, "variance", radii(stack, radius_x, radius_y, 0), "float32", sphere=True
    )
    sharpest = gaussian_blur(variance, sigma_x=sigma, sigma_y=sigma).argmax(axis=0)
    return converted(_at_heights(stack, sharpest, None, None), dtype)


publish(globals())
