"""Sampling an image through an affine matrix."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence

import numpy as np

from gpuimg._array import Array, axes_of, converted, pixels_of, with_axes
from gpuimg._base.arguments import pixel_type
from gpuimg._base.axes import Axes
from gpuimg._core import resample as core_resample
from gpuimg._operations.transforms._rows import Rows, inverted, translated


def fitted(transform: Rows, image: Array) -> tuple[Rows, tuple[int, ...]]:
    """Moved so that the whole image lands at the origin, and the shape that then holds it."""
    matrix, sides = np.asarray(transform), with_axes(image, 3).shape[::-1]
    corners = np.array(list(itertools.product(*((0, side) for side in sides), [1])))
    landed = (matrix * corners[:, None]).sum(axis=2)
    shape = tuple(round(round(extent, 9)) for extent in np.ptp(landed, axis=0)[::-1].tolist())
    return translated(transform, *-landed.min(axis=0)), shape[3 - image.ndim :]


def sampled(
    image: Array,
    transform: Rows,
    shape: Sequence[int],
    linear: bool,
    dtype: object,
    shifts: Sequence[Array] = (),
) -> Array:
    """The moved image in a frame of ``shape``. ``shifts`` displace each sample along x, y and z."""
    backward = inverted(transform)
    fields = [pixels_of(converted(field, "float32")) for field in shifts] if shifts else []
    result = core_resample.sample(
        pixels_of(image), shape, backward, fields, bool(linear), pixel_type(dtype)
    )
    if axes_of(image).spacing is None and len(shape) == image.ndim:
        return Array(result, tuple(shape), axes_of(image))
    axes = axes_of(with_axes(image, 3))
    if axes.spacing is not None:
        # How far one step along each new axis goes in the source.
        steps = [
            math.hypot(*(column * axes.spacing[::-1])) for column in np.array(backward).T[2::-1]
        ]
        same_frame = tuple(shape) == image.shape and np.allclose(steps, axes.spacing, atol=0)
        origin = axes.origin if same_frame else _resampled_origin(axes, backward)
        axes = axes._replace(spacing=tuple(steps), origin=origin)
    return Array(result, tuple(shape), axes.picked(range(3 - len(shape), 3)))


def _resampled_origin(axes: Axes, backward: Rows) -> tuple[float, ...] | None:
    """Where the first pixel was sampled. An image that was turned into a new frame has none."""
    linear, shift = np.array(backward)[:3, :3], np.array(backward)[:3, 3]
    zooms = linear.diagonal()
    if zooms.min() <= 0 or np.count_nonzero(linear) > len(zooms):
        return None
    return axes.moved(((zooms - 1) / 2 + shift)[::-1].tolist()).origin
