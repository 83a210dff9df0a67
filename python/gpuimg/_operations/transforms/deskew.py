"""Straightening the stacks of oblique-plane and lattice light-sheet microscopes."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from gpuimg._array import Array, as_array, axes_of, compute, holding_type, table, viewed
from gpuimg._array.keys import check_indexable
from gpuimg._base.arguments import number
from gpuimg._base.axes import strides
from gpuimg._base.errors import ArgumentError
from gpuimg._engine import Canvas, ImageLike, Reach, operation
from gpuimg._operations._family import member, publish
from gpuimg._operations.transforms._rows import sine_and_cosine
from gpuimg._operations.transforms.affine import _fitted, _sampled

__all__ = ["deskew_x", "deskew_y"]

_NOWHERE = 2**32 - 1
_LONGEST_AXIS = 2**23
_ORTHOGONAL = """
first = saturating_add(before, across); second = saturating_add(after, across)
low = a[first] + (a[saturating_add(first, step)] - a[first]) * along_before
high = a[second] + (a[saturating_add(second, step)] - a[second]) * along_after
low + (high - low) * between"""


def _orthogonal(
    stack: Array,
    skewed: int,
    shape: tuple[int, ...],
    angle: float,
    shift: float,
    zoom: float,
    dtype: object,
) -> Array:
    """Blends the two planes around each pixel, each sampled at the foot of its perpendicular.

    ``shift`` is how far the sample moves between planes, in pixels along the ``skewed`` axis.
    """
    check_indexable(stack)
    (sine, cosine), steps, other = sine_and_cosine(angle), strides(stack.shape), 3 - skewed
    z, along, across = (
        np.arange(shape[axis]).reshape(-1, *[1] * (2 - axis)) for axis in (0, skewed, other)
    )
    height = (shape[0] - 1 - z) / zoom / sine
    plane, between = np.divmod((along / zoom - height * cosine) / shift, 1)
    inside = (plane >= 0) & (plane + 1 < len(stack))
    feet = [np.divmod(height + (between - side) * shift * cosine, 1) for side in (0, 1)]
    for row, _ in feet:
        inside &= (row >= 0) & (row + 1 < stack.shape[skewed])
    operands: dict[str, Any] = {"between": table(between, "float32", stack.device)}
    for side, (name, (row, fraction)) in enumerate(zip(("before", "after"), feet, strict=True)):
        offsets = np.where(inside, (plane + side) * steps[0] + row * steps[skewed], _NOWHERE)
        operands[name] = table(offsets, "uint32", stack.device)
        operands[f"along_{name}"] = table(fraction, "float32", stack.device)
    columns = np.floor((across + 0.5) / zoom)
    offsets = np.where(columns < stack.shape[other], columns * steps[other], _NOWHERE)
    return compute(
        _ORTHOGONAL,
        dtype,
        a=stack,
        step=steps[skewed],
        across=table(offsets, "uint32", stack.device),
        **operands,
    )


def _deskewed_type(input_image: Array, linear_interpolation: bool = True, **_: object) -> str:
    return "float32" if linear_interpolation else holding_type(input_image)


def _deskewer(name: str, default_angle: float) -> Callable[..., Array]:
    def body(
        input_image: ImageLike,
        output_image: Canvas = None,
        angle_in_degrees: float = 30,
        voxel_size_x: float = 1,
        voxel_size_y: float = 1,
        voxel_size_z: float = 1,
        scale_factor: float = 1,
        linear_interpolation: bool = True,
        *,
        dtype: DTypeLike | None = None,
    ) -> Array:
        """The planes lie at ``angle_in_degrees`` to the coverslip, and the sample moves by
        ``voxel_size_z`` between them. The result's planes are parallel to the coverslip, and its
        pixels have the size of those along the skewed axis, divided by ``scale_factor``.

        ``linear_interpolation`` blends the two nearest planes along their normal, and gives 0 where
        one is missing. Otherwise each pixel is copied from the nearest one.
        """
        stack, axis = as_array(input_image), "xy".index(name)
        given = {
            "voxel_size_x": voxel_size_x,
            "voxel_size_y": voxel_size_y,
            "voxel_size_z": voxel_size_z,
            "scale_factor": scale_factor,
        }
        *sizes, zoom = values = [number(value, key) for key, value in given.items()]
        sine, cosine = sine_and_cosine(angle_in_degrees)
        if not all(0 < value < math.inf for value in values) or sine <= 0:
            raise ArgumentError(
                "voxel sizes and scale_factor must be positive, and angle_in_degrees between 0 "
                "and 180; flip the stack for the other direction"
            )
        if stack.ndim != 3:
            raise ArgumentError(
                f"only a stack can be deskewed, not an image of shape {stack.shape}"
            )
        matrix, shift = np.diag([zoom, zoom, 0, 1]), sizes[2] / sizes[axis]
        matrix[axis, axis], matrix[axis, 2], matrix[2, axis] = (
            zoom * cosine,
            zoom * shift,
            -zoom * sine,
        )
        transform, shape = _fitted(matrix[:3].tolist(), stack)
        shape = shape if output_image is None else output_image.shape
        if len(shape) != 3:
            raise ArgumentError(f"output_image must be a stack, not of shape {shape}")
        if max(shape) > _LONGEST_AXIS:
            raise ArgumentError(f"the result's shape {shape} has an axis of over 2²³ pixels")
        if linear_interpolation:
            result = _orthogonal(stack, 2 - axis, shape, angle_in_degrees, shift, zoom, dtype)
        else:
            result = _sampled(stack, transform, shape, False, dtype)
        if stack.spacing is None:
            return viewed(result, shape, axes_of(stack))
        spacing = tuple(stack.spacing[source] / zoom for source in (2 - axis, 1, 2))
        return viewed(result, shape, axes_of(stack)._replace(spacing=spacing))

    summary = f"Straighten a light-sheet stack that is skewed along {name}."
    described = member(body, summary, angle_in_degrees=default_angle)
    return operation(result=_deskewed_type, reach=Reach.FRAME)(described)


deskew_x = _deskewer("x", 31.8)
deskew_y = _deskewer("y", 30)

publish(globals())
