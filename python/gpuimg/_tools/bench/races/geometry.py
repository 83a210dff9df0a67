"""Races of transforms and of moving pixels."""

from __future__ import annotations

from typing import Any

import numpy as np

from gpuimg._operations import everything as ops
from gpuimg._tools.bench.agreement import close, close_inside, exact
from gpuimg._tools.bench.idioms import scalar, with_mirrored
from gpuimg._tools.bench.races.pictures import ANY_PIXELS, FLOATS, GREY, PLANES, STACKS
from gpuimg._tools.bench.races.race import Race
from gpuimg._tools.bench.scenes import Pixels

_ANGLE, _SHIFT = 30, (3.25, -7.5)
_FIXED_POINT = {"opencv": "blends integers in fixed point"}


def _rotated(cv: Any, a: Pixels, order: int) -> Any:
    centre = [(length - 1) / 2 for length in a.shape[::-1]]
    return cv.warpAffine(a, cv.getRotationMatrix2D(centre, -_ANGLE, 1), a.shape[::-1], flags=order)


def _resized(a: Pixels, factor: float, is_linear: bool) -> Any:
    return ops.resample(a, None, factor, factor, factor, is_linear, dtype=a.dtype)


def _with_field(picture: Pixels) -> tuple[Pixels, ...]:
    """The shifts along x and y, and the positions that they lead to."""
    y, x = np.indices(picture.shape, np.float32)
    along, down = 5 * np.sin(y / 20), 5 * np.cos(x / 20)
    return picture, along, down, x + along, y + down


def _middle(a: Pixels) -> tuple[slice, ...]:
    return tuple(slice(length // 4, length // 4 + length // 2) for length in a.shape)


def _cropped(a: Pixels) -> Any:
    (y, x), (height, width) = ([length // parts for length in a.shape] for parts in (4, 2))
    return ops.crop(a, None, x, y, 0, width, height, 1, dtype=a.dtype)


# fmt: off
RACES = [
    Race("rotate", GREY, close_inside,
        lambda a, order: ops.rotate(a, None, 0, 0, _ANGLE, True, order == 1, dtype=a.dtype),
        settings=(0, 1),
        opencv=_rotated,
        scipy=lambda ndi, a, order: ndi.rotate(a, -_ANGLE, (-1, -2), False, order=order)),
    Race("rotate about y", STACKS, close_inside,
        lambda a: ops.rotate(a, None, 0, 5, 0, True, True, dtype=a.dtype),
        scipy=lambda ndi, a: ndi.rotate(a, 5, (0, 2), False, order=1)),
    Race("translate", GREY[1::2], close_inside,
        lambda a: ops.translate(a, None, *_SHIFT, 0, True, dtype=a.dtype),
        opencv=lambda cv, a: cv.warpAffine(a, np.c_[np.eye(2), _SHIFT], a.shape[::-1]),
        diplib=lambda dip, a: dip.Shift(scalar(dip, a), [*_SHIFT, 0][: a.ndim], "linear"),
        scipy=lambda ndi, a: ndi.shift(a, [0, *_SHIFT[::-1]][-a.ndim :], order=1)),
    Race("resample, linear", GREY, close_inside, lambda a, f: _resized(a, f, True),
        settings=(0.375, 1.5), does_less=_FIXED_POINT,
        opencv=lambda cv, a, f: cv.resize(a, None, fx=f, fy=f),
        scipy=lambda ndi, a, f: ndi.zoom(a, f, order=1, mode="grid-constant", grid_mode=True)),
    Race("resample, nearest", GREY[1::2], close_inside, lambda a, f: _resized(a, f, False),
        settings=(2,),
        opencv=lambda cv, a, f: cv.resize(a, None, fx=f, fy=f, interpolation=cv.INTER_NEAREST),
        scipy=lambda ndi, a, f: ndi.zoom(a, f, order=0, mode="grid-constant", grid_mode=True)),
    Race("apply_vector_field", PLANES[1::2], close_inside,
        lambda a, dx, dy, x, y: ops.apply_vector_field(
            a, dx, dy, None, None, True, dtype=a.dtype),
        images=_with_field,
        opencv=lambda cv, a, dx, dy, x, y: cv.remap(a, x, y, cv.INTER_LINEAR),
        scipy=lambda ndi, a, dx, dy, x, y: ndi.map_coordinates(a, [y, x], order=1)),
    Race("flip", ANY_PIXELS, exact,
        lambda a: ops.flip(a, None, True, False, False, dtype=a.dtype),
        opencv=lambda cv, a: cv.flip(a, 1),
        numpy=lambda np, a: a[:, ::-1].copy()),
    Race("transpose_xy", ANY_PIXELS, exact, lambda a: ops.transpose_xy(a, dtype=a.dtype),
        opencv=lambda cv, a: cv.transpose(a),
        numpy=lambda np, a: a.T.copy()),
    Race("transpose_xz", STACKS, exact, lambda a: ops.transpose_xz(a, dtype=a.dtype),
        numpy=lambda np, a: a.T.copy()),
    Race("crop", ANY_PIXELS, exact, _cropped,
        numpy=lambda np, a: a[_middle(a)].copy()),
    Race("pad", ANY_PIXELS, exact,
        lambda a: ops.pad(a, None, a.shape[1] + 20, a.shape[0] + 20, center=True, dtype=a.dtype),
        opencv=lambda cv, a: cv.copyMakeBorder(a, 10, 10, 10, 10, cv.BORDER_CONSTANT),
        numpy=lambda np, a: np.pad(a, 10)),
    Race("combine_horizontally", ANY_PIXELS, exact,
        lambda a, b: ops.combine_horizontally(a, b, dtype=a.dtype), images=with_mirrored,
        opencv=lambda cv, a, b: cv.hconcat([a, b]),
        numpy=lambda np, a, b: np.hstack([a, b])),
    Race("multiply_matrix", FLOATS, close, ops.multiply_matrix, images=with_mirrored,
        numpy=lambda np, a, b: a @ b),
]
# fmt: on
