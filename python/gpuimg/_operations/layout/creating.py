"""Arrays of zeros, with a shape that follows from another array."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from gpuimg._array import Array, as_array
from gpuimg._array.devices import get_device
from gpuimg._array.host import shape_of
from gpuimg._array.transfer import create
from gpuimg._base.arguments import lengths
from gpuimg._base.axes import unnamed_axes
from gpuimg._base.errors import ArgumentError, ArgumentTypeError
from gpuimg._core import Image
from gpuimg._engine import ImageLike
from gpuimg._operations._family import member, publish

__all__ = [
    "create_2d_xy",
    "create_2d_xz",
    "create_2d_yx",
    "create_2d_yz",
    "create_2d_zx",
    "create_2d_zy",
    "create_binary_like",
    "create_from_pointlist",
    "create_labels_like",
    "create_like",
    "create_matrix_from_pointlists",
    "create_square_matrix_from_pointlist",
    "create_vector_from_square_matrix",
    "create_zyx",
]


def _beside(model: object, shape: Sequence[int], dtype: str = "float32") -> Array:
    shape = lengths(shape, "the shape")
    device = model.device if isinstance(model, Array) else get_device()
    return Array(Image.zeros(device, shape, dtype), shape, unnamed_axes(shape))


def _like(dtype: str) -> Callable[..., Array]:
    def body(*args: Any) -> Array:
        """A tuple or list is taken as the shape itself. Further arguments are ignored."""
        if not args:
            raise ArgumentTypeError("give an image or a shape")
        model = args[0]
        return create(model if isinstance(model, Array | tuple | list) else as_array(model), dtype)

    return member(body, f"Zeros in {dtype}, with the shape and on the device of an image.")


def _plane(axes: str) -> Callable[..., Array]:
    def body(source: ImageLike) -> Array:
        shape = dict(zip("zyx", (1, 1, 1, *shape_of(source))[-3:], strict=True))
        return _beside(source, [shape[axis] for axis in axes])

    return member(
        body, f"A float32 plane of zeros, with the image's lengths along {axes[0]} and {axes[1]}."
    )


create_like = _like("float32")
create_binary_like = _like("uint8")
create_labels_like = _like("uint32")
create_2d_xy = _plane("xy")
create_2d_xz = _plane("xz")
create_2d_yx = _plane("yx")
create_2d_yz = _plane("yz")
create_2d_zx = _plane("zx")
create_2d_zy = _plane("zy")


def create_zyx(dimensions: Sequence[int]) -> Array:
    """Float32 zeros whose shape is ``dimensions`` in reverse."""
    return create(lengths(dimensions, "dimensions")[::-1])


def _points(pointlist: ImageLike) -> int:
    if len(shape_of(pointlist)) != 2:
        raise ArgumentError(
            f"a list of points has a column for each, not the shape {shape_of(pointlist)}"
        )
    return int(shape_of(pointlist)[1])


def create_from_pointlist(pointlist: ImageLike, *args: Any) -> Array:
    """Float32 zeros, just large enough for points whose rows hold x, y and perhaps z."""
    largest = (
        as_array(pointlist).max(axis=1).get()
        if _points(pointlist)
        else [-1] * shape_of(pointlist)[0]
    )
    if not np.isfinite(largest).all():
        raise ArgumentError("the coordinates of points must be finite")
    return _beside(pointlist, [max(int(coordinate) + 1, 0) for coordinate in largest[::-1]])


def create_matrix_from_pointlists(pointlist1: ImageLike, pointlist2: ImageLike) -> Array:
    """Float32 zeros with a column for each point of the first list, and a row for each of the
    second.

    Row and column 0 are reserved for the background.
    """
    return _beside(pointlist1, (_points(pointlist2) + 1, _points(pointlist1) + 1))


def create_square_matrix_from_pointlist(pointlist1: ImageLike) -> Array:
    """Float32 zeros with a row and a column for each point, and for the background."""
    return create_matrix_from_pointlists(pointlist1, pointlist1)


def create_vector_from_square_matrix(square_matrix: ImageLike, *args: Any) -> Array:
    """One row of float32 zeros, as wide as the matrix."""
    return _beside(square_matrix, (1, _points(square_matrix)))


publish(globals())
