"""Arrays of zeros, with a shape that follows from another array."""

from __future__ import annotations

from collections.abc import Sequence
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


def _like(args: tuple[Any, ...], dtype: str) -> Array:
    if not args:
        raise ArgumentTypeError("give an image or a shape")
    model = args[0]
    return create(model if isinstance(model, Array | tuple | list) else as_array(model), dtype)


def _plane(source: ImageLike, rows: str, columns: str) -> Array:
    sides = dict(zip("zyx", (1, 1, 1, *shape_of(source))[-3:], strict=True))
    return _beside(source, (sides[rows], sides[columns]))


def create_like(*args: Any) -> Array:
    """Make float32 zeros with the shape of an image, to use as a destination.

    Parameters
    ----------
    *args : array_like or sequence of int
        The first is the image; a tuple or list is taken as the shape itself. Others are ignored.

    Returns
    -------
    Array
        Zeros in float32. Given an ``Array``, they have its axes and lie on its device.

    Examples
    --------
    >>> print(gpuimg.create_like(np.ones((1, 3), np.uint16)))
    [[0. 0. 0.]]
    """
    return _like(args, "float32")


def create_binary_like(*args: Any) -> Array:
    """Make an empty mask with the shape of an image.

    Parameters
    ----------
    *args : array_like or sequence of int
        The first is the image; a tuple or list is taken as the shape itself. Others are ignored.

    Returns
    -------
    Array
        Zeros in uint8. Given an ``Array``, they have its axes and lie on its device.

    Examples
    --------
    >>> mask = gpuimg.create_binary_like(np.ones((1, 3)))
    >>> print(mask, mask.dtype)
    [[0 0 0]] uint8
    """
    return _like(args, "uint8")


def create_labels_like(*args: Any) -> Array:
    """Make an empty label image with the shape of an image.

    Parameters
    ----------
    *args : array_like or sequence of int
        The first is the image; a tuple or list is taken as the shape itself. Others are ignored.

    Returns
    -------
    Array
        Zeros in uint32. Given an ``Array``, they have its axes and lie on its device.

    Examples
    --------
    >>> labels = gpuimg.create_labels_like(np.ones((1, 3)))
    >>> print(labels, labels.dtype)
    [[0 0 0]] uint32
    """
    return _like(args, "uint32")


def create_2d_xy(source: ImageLike) -> Array:
    """Make a plane of zeros whose shape is an image's (width, height).

    Parameters
    ----------
    source : array_like
        The image whose lengths along x and y to take. An axis that it lacks counts as 1.

    Returns
    -------
    Array
        Zeros in float32, on the image's device.

    Examples
    --------
    >>> gpuimg.create_2d_xy(np.ones((2, 3, 4))).shape
    (4, 3)
    """
    return _plane(source, "x", "y")


def create_2d_xz(source: ImageLike) -> Array:
    """Make a plane of zeros whose shape is an image's (width, depth).

    Parameters
    ----------
    source : array_like
        The image whose lengths along x and z to take. An axis that it lacks counts as 1.

    Returns
    -------
    Array
        Zeros in float32, on the image's device.

    Examples
    --------
    >>> gpuimg.create_2d_xz(np.ones((2, 3, 4))).shape
    (4, 2)
    """
    return _plane(source, "x", "z")


def create_2d_yx(source: ImageLike) -> Array:
    """Make a plane of zeros whose shape is an image's (height, width).

    Parameters
    ----------
    source : array_like
        The image whose lengths along y and x to take. An axis that it lacks counts as 1.

    Returns
    -------
    Array
        Zeros in float32, on the image's device.

    Examples
    --------
    >>> gpuimg.create_2d_yx(np.ones((2, 3, 4))).shape
    (3, 4)
    """
    return _plane(source, "y", "x")


def create_2d_yz(source: ImageLike) -> Array:
    """Make a plane of zeros whose shape is an image's (height, depth).

    Parameters
    ----------
    source : array_like
        The image whose lengths along y and z to take. An axis that it lacks counts as 1.

    Returns
    -------
    Array
        Zeros in float32, on the image's device.

    Examples
    --------
    >>> gpuimg.create_2d_yz(np.ones((2, 3, 4))).shape
    (3, 2)
    """
    return _plane(source, "y", "z")


def create_2d_zx(source: ImageLike) -> Array:
    """Make a plane of zeros whose shape is an image's (depth, width).

    Parameters
    ----------
    source : array_like
        The image whose lengths along z and x to take. An axis that it lacks counts as 1.

    Returns
    -------
    Array
        Zeros in float32, on the image's device.

    Examples
    --------
    >>> gpuimg.create_2d_zx(np.ones((2, 3, 4))).shape
    (2, 4)
    """
    return _plane(source, "z", "x")


def create_2d_zy(source: ImageLike) -> Array:
    """Make a plane of zeros whose shape is an image's (depth, height).

    Parameters
    ----------
    source : array_like
        The image whose lengths along z and y to take. An axis that it lacks counts as 1.

    Returns
    -------
    Array
        Zeros in float32, on the image's device.

    Examples
    --------
    >>> gpuimg.create_2d_zy(np.ones((2, 3, 4))).shape
    (2, 3)
    """
    return _plane(source, "z", "y")


def create_zyx(dimensions: Sequence[int]) -> Array:
    """Make zeros from lengths that are given in the order x, y, z.

    Parameters
    ----------
    dimensions : sequence of int
        The width, the height and perhaps the depth: the shape in reverse.

    Returns
    -------
    Array
        Zeros in float32, on the current device.

    See Also
    --------
    create : Takes the shape in array order, and a type.

    Examples
    --------
    >>> gpuimg.create_zyx((4, 3, 2)).shape
    (2, 3, 4)
    """
    return create(lengths(dimensions, "dimensions")[::-1])


def _points(pointlist: ImageLike) -> int:
    if len(shape_of(pointlist)) != 2:
        raise ArgumentError(
            f"a list of points has a column for each, not the shape {shape_of(pointlist)}"
        )
    return int(shape_of(pointlist)[1])


def create_from_pointlist(pointlist: ImageLike, *args: Any) -> Array:
    """Make an image of zeros that is just large enough to hold some points.

    Parameters
    ----------
    pointlist : array_like
        A column for each point. The rows hold x, y and perhaps z, which must be finite.
    *args : object
        Ignored.

    Returns
    -------
    Array
        Zeros in float32, with an axis for each row of the list.

    Examples
    --------
    >>> gpuimg.create_from_pointlist([[0, 4], [2, 1]]).shape
    (3, 5)
    """
    largest = (
        as_array(pointlist).max(axis=1).get()
        if _points(pointlist)
        else [-1] * shape_of(pointlist)[0]
    )
    if not np.isfinite(largest).all():
        raise ArgumentError("the coordinates of points must be finite")
    return _beside(pointlist, [max(int(coordinate) + 1, 0) for coordinate in largest[::-1]])


def create_matrix_from_pointlists(pointlist1: ImageLike, pointlist2: ImageLike) -> Array:
    """Make a matrix of zeros with an entry for each pair of points from two lists.

    Row and column 0 are reserved for the background.

    Parameters
    ----------
    pointlist1, pointlist2 : array_like
        A column for each point. Only the number of points matters.

    Returns
    -------
    Array
        Zeros in float32, with a column for each point of the first list and a row for each of the
        second.

    Examples
    --------
    >>> gpuimg.create_matrix_from_pointlists([[0, 4, 7], [2, 1, 5]], [[3], [3]]).shape
    (2, 4)
    """
    return _beside(pointlist1, (_points(pointlist2) + 1, _points(pointlist1) + 1))


def create_square_matrix_from_pointlist(pointlist1: ImageLike) -> Array:
    """Make a matrix of zeros with a row and a column for each point.

    Row and column 0 are reserved for the background.

    Parameters
    ----------
    pointlist1 : array_like
        A column for each point. Only the number of points matters.

    Returns
    -------
    Array
        Zeros in float32, of shape (n + 1, n + 1) for n points.

    Examples
    --------
    >>> gpuimg.create_square_matrix_from_pointlist([[0, 4, 7], [2, 1, 5]]).shape
    (4, 4)
    """
    return create_matrix_from_pointlists(pointlist1, pointlist1)


def create_vector_from_square_matrix(square_matrix: ImageLike, *args: Any) -> Array:
    """Make one row of zeros, as wide as a matrix.

    Parameters
    ----------
    square_matrix : array_like
        A touch or distance matrix, for example. Only its width matters.
    *args : object
        Ignored.

    Returns
    -------
    Array
        Zeros in float32, of shape (1, width).

    Examples
    --------
    >>> print(gpuimg.create_vector_from_square_matrix(np.eye(3)))
    [[0. 0. 0.]]
    """
    return _beside(square_matrix, (1, _points(square_matrix)))
