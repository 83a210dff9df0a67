"""Moving, turning, scaling and warping images."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from gpuimg._array import Array, as_array, axes_of, converted, holding_type, pixels_of, with_axes
from gpuimg._base.arguments import number, pixel_type
from gpuimg._base.errors import ArgumentError
from gpuimg._core import resample as core_resample
from gpuimg._engine import Canvas, Destination, ImageLike, Reach, operation
from gpuimg._operations.transforms._rows import (
    IDENTITY,
    Rows,
    centred,
    inverted,
    rotated,
    scaled,
    translated,
)
from gpuimg._operations.transforms.matrix import AffineTransform3D

__all__ = [
    "affine_transform",
    "apply_vector_field",
    "resample",
    "rigid_transform",
    "rotate",
    "scale",
    "translate",
]


def _sampled_type(source: Array, linear_interpolation: bool = False, **_: object) -> str:
    return "float32" if linear_interpolation else holding_type(source)


_transforming = operation(result=_sampled_type, reach=Reach.FRAME)


def _fitted(transform: Rows, image: Array) -> tuple[Rows, tuple[int, ...]]:
    """Moved so that the whole image lands at the origin, and the shape that then holds it."""
    matrix, sides = np.asarray(transform), with_axes(image, 3).shape[::-1]
    corners = np.array(list(itertools.product(*((0, side) for side in sides), [1])))
    landed = (matrix * corners[:, None]).sum(axis=2)
    shape = tuple(round(round(extent, 9)) for extent in np.ptp(landed, axis=0)[::-1].tolist())
    return translated(transform, *-landed.min(axis=0)), shape[3 - image.ndim :]


def _sampled(
    image: Array,
    transform: Rows,
    shape: Sequence[int],
    linear: bool,
    dtype: object,
    shifts: Sequence[Array] = (),
) -> Array:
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
        axes = axes._replace(spacing=tuple(steps))
    return Array(result, tuple(shape), axes.picked(range(3 - len(shape), 3)))


def _transformed(
    source: ImageLike,
    destination: Canvas,
    transform: Rows,
    linear: bool,
    auto_size: bool,
    dtype: object,
) -> Array:
    image = as_array(source)
    transform, shape = _fitted(transform, image) if auto_size else (transform, image.shape)
    return _sampled(
        image, transform, shape if destination is None else destination.shape, linear, dtype
    )


@_transforming
def affine_transform(
    source: ImageLike,
    destination: Canvas = None,
    transform: Any = None,
    linear_interpolation: bool = False,
    auto_size: bool = False,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Move each pixel by a transform, which is anything that ``AffineTransform3D`` takes.

    The result has the shape of ``destination`` if that is given. Otherwise it has the source's, or
    with ``auto_size`` one that just holds the moved image. ``auto_size`` also cancels any
    translation, and is ignored for a plain matrix.

    Each pixel is copied from the nearest one, so labels stay labels, unless
    ``linear_interpolation`` blends its neighbours. Beyond its border the source is 0.

    Examples
    --------
    >>> print(gpuimg.affine_transform([[1, 2, 3]], transform="translate_x=1"))
    [[0. 1. 2.]]
    """
    fits = auto_size and isinstance(transform, AffineTransform3D | str)
    rows = AffineTransform3D(transform, source)._upper_rows()
    return _transformed(source, destination, rows, linear_interpolation, fits, dtype)


@_transforming
def translate(
    source: ImageLike,
    destination: Canvas = None,
    translate_x: float = 0,
    translate_y: float = 0,
    translate_z: float = 0,
    linear_interpolation: bool = False,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Move an image by this many pixels; see ``affine_transform``."""
    transform = translated(IDENTITY, translate_x, translate_y, translate_z)
    return _transformed(source, destination, transform, linear_interpolation, False, dtype)


@_transforming
def scale(
    source: ImageLike,
    destination: Canvas = None,
    factor_x: float = 1,
    factor_y: float = 1,
    factor_z: float = 1,
    centered: bool = True,
    linear_interpolation: bool = False,
    auto_size: bool = False,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Stretch an image about its centre, or else its first corner; see ``affine_transform``.

    Examples
    --------
    >>> print(gpuimg.scale([[1, 2]], factor_x=2, auto_size=True))
    [[1. 1. 2. 2.]]
    """
    before = as_array(source).shape if centered and not auto_size else ()
    after = destination.shape if before and destination is not None else before
    stretched = scaled(centred(IDENTITY, before), factor_x, factor_y, factor_z)
    transform = centred(stretched, after, undo=True)
    return _transformed(source, destination, transform, linear_interpolation, auto_size, dtype)


def _rotation(source: ImageLike, angles: Sequence[float], about_centre: bool) -> Rows:
    shape = as_array(source).shape if about_centre else ()
    transform = centred(IDENTITY, shape)
    for axis, angle in enumerate(angles):
        transform = rotated(transform, axis, angle)
    return centred(transform, shape, undo=True)


@_transforming
def rotate(
    source: ImageLike,
    destination: Canvas = None,
    angle_around_x_in_degrees: float = 0,
    angle_around_y_in_degrees: float = 0,
    angle_around_z_in_degrees: float = 0,
    rotate_around_center: bool = True,
    linear_interpolation: bool = False,
    auto_size: bool = False,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Rotate about x, then y, then z; see ``affine_transform``. About z, it is clockwise on screen.

    Examples
    --------
    >>> print(gpuimg.rotate([[1, 2], [3, 4]], angle_around_z_in_degrees=90))
    [[3. 1.]
     [4. 2.]]
    """
    angles = angle_around_x_in_degrees, angle_around_y_in_degrees, angle_around_z_in_degrees
    transform = _rotation(source, angles, rotate_around_center)
    return _transformed(source, destination, transform, linear_interpolation, auto_size, dtype)


@_transforming
def rigid_transform(
    source: ImageLike,
    destination: Canvas = None,
    translate_x: float = 0,
    translate_y: float = 0,
    translate_z: float = 0,
    angle_around_x_in_degrees: float = 0,
    angle_around_y_in_degrees: float = 0,
    angle_around_z_in_degrees: float = 0,
    rotate_around_center: bool = True,
    linear_interpolation: bool = False,
    auto_size: bool = False,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """``rotate``, then ``translate``, with the image sampled only once."""
    angles = angle_around_x_in_degrees, angle_around_y_in_degrees, angle_around_z_in_degrees
    turned = _rotation(source, angles, rotate_around_center)
    transform = translated(turned, translate_x, translate_y, translate_z)
    return _transformed(source, destination, transform, linear_interpolation, auto_size, dtype)


@_transforming
def resample(
    source: ImageLike,
    destination: Canvas = None,
    factor_x: float = 1,
    factor_y: float = 1,
    factor_z: float = 1,
    linear_interpolation: bool = False,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Resize an image: each length is multiplied by its factor and rounded down.

    The spacing changes to match. Pixels are sampled as in ``affine_transform``.
    """
    image = as_array(source)
    factors = [
        number(factor_z, "factor_z"),
        number(factor_y, "factor_y"),
        number(factor_x, "factor_x"),
    ]
    factors = factors[3 - image.ndim :]
    if not all(0 < factor < math.inf for factor in factors):
        raise ArgumentError(f"the factors must be positive, not {factors[::-1]}")
    sizes = [
        min(int(length * factor), 2**62)
        for length, factor in zip(image.shape, factors, strict=True)
    ]
    shape = sizes if destination is None else destination.shape
    z, y, x = (1, 1, 1, *factors)[-3:]
    return _sampled(image, scaled(IDENTITY, x, y, z), shape, linear_interpolation, dtype)


@_transforming
def apply_vector_field(
    source: ImageLike,
    vector_x: ImageLike,
    vector_y: ImageLike,
    vector_z: ImageLike | None = None,
    destination: Destination = None,
    linear_interpolation: bool = False,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Take each pixel from its own place plus the vector there; see ``affine_transform``.

    A vector that points out of the image gives 0.

    Examples
    --------
    >>> print(gpuimg.apply_vector_field([[1, 2, 3]], [[2, 0, 1]], [[0, 0, 0]]))
    [[3. 2. 0.]]
    """
    image = as_array(source)
    shifts = [as_array(field) for field in (vector_x, vector_y, vector_z) if field is not None]
    return _sampled(image, IDENTITY, image.shape, linear_interpolation, dtype, shifts)
