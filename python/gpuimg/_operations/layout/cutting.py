"""Taking a part of an image."""

from __future__ import annotations

import builtins
from collections.abc import Callable
from typing import cast

from numpy.typing import DTypeLike

from gpuimg._array import Array, as_array, axes_of, converted, device_of, viewed, with_axes
from gpuimg._array.indexing import read, read_clamped
from gpuimg._base.arguments import whole_number
from gpuimg._base.errors import ArgumentError
from gpuimg._engine import SAME_VALUES, Canvas, Destination, ImageLike, Reach, operation
from gpuimg._operations._family import member, publish
from gpuimg._operations.layout._writing import place, spatial_shape, whole_numbers

__all__ = [
    "copy_horizontal_slice",
    "copy_slice",
    "copy_vertical_slice",
    "crop",
    "crop_border",
    "range",
    "reduce_stack",
    "sub_stack",
]

_moving = operation(result=SAME_VALUES, reach=Reach.FRAME)


def _box(image: Array, starts: tuple[int, int, int], shape: tuple[int, ...]) -> Array:
    """With the axes of ``shape``, which may be more or fewer than the image's."""
    if len(shape) == image.ndim:
        return read_clamped(image, starts[3 - len(shape) :], shape)
    block = read_clamped(with_axes(image, 3), starts, (1, 1, 1, *shape)[-3:])
    return viewed(block, shape, axes_of(block).picked(builtins.range(3 - len(shape), 3)))


@_moving
def crop(
    source: ImageLike,
    output: Canvas = None,
    start_x: int = 0,
    start_y: int = 0,
    start_z: int = 0,
    width: int = 1,
    height: int = 1,
    depth: int = 1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Cut out a box. If ``output`` is given, the box has its shape.

    Beyond the image, the edge pixels repeat.

    Examples
    --------
    >>> print(gpuimg.crop([[1, 2, 3], [4, 5, 6]], start_x=1, start_y=1, width=2))
    [[5. 6.]]
    """
    image = as_array(source)
    sizes = (
        whole_number(depth, "depth"),
        whole_number(height, "height"),
        whole_number(width, "width"),
    )
    shape = sizes[3 - image.ndim :] if output is None else output.shape
    if min(shape, default=0) < 0:
        raise ArgumentError(f"the size of a crop must not be negative: {shape}")
    return converted(_box(image, whole_numbers("start_", start_x, start_y, start_z), shape), dtype)


@_moving
def crop_border(
    input_image: ImageLike,
    destination_image: Destination = None,
    border_size: int = 1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Cut ``border_size`` pixels off both ends of every axis."""
    image, border = as_array(input_image), whole_number(border_size, "border_size")
    if not 0 <= 2 * border <= min(image.shape, default=0):
        raise ArgumentError(f"border_size={border} does not fit an image of shape {image.shape}")
    return converted(read(image, tuple(slice(border, n - border) for n in image.shape)), dtype)


@_moving
def range(
    source: ImageLike,
    destination: Destination = None,
    start_x: int | None = None,
    stop_x: int | None = None,
    step_x: int | None = None,
    start_y: int | None = None,
    stop_y: int | None = None,
    step_y: int | None = None,
    start_z: int | None = None,
    stop_z: int | None = None,
    step_z: int | None = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """``source[start_z:stop_z:step_z, start_y:stop_y:step_y, start_x:stop_x:step_x]``."""
    image = as_array(source)
    given = (start_z, stop_z, step_z), (start_y, stop_y, step_y), (start_x, stop_x, step_x)
    bounds = (
        [n if n is None else whole_number(n, "each start, stop and step") for n in axis]
        for axis in given
    )
    return converted(read(image, tuple(slice(*axis) for axis in bounds)[3 - image.ndim :]), dtype)


@_moving
def sub_stack(
    source: ImageLike,
    destination: Destination = None,
    start_z: int = 0,
    end_z: int = 0,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """The planes from ``start_z`` to ``end_z``, both included. A 2D image stays as it is."""
    image, start, end = (
        as_array(source),
        whole_number(start_z, "start_z"),
        whole_number(end_z, "end_z"),
    )
    if end < start:
        raise ArgumentError(f"end_z={end} lies before start_z={start}")
    shape = (end - start + 1, *image.shape[1:]) if image.ndim == 3 else image.shape
    return converted(_box(image, (start, 0, 0), shape), dtype)


@_moving
def reduce_stack(
    source: ImageLike,
    destination: Destination = None,
    reduction_factor: int = 2,
    offset: int = 0,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Every ``reduction_factor``-th plane from ``offset`` on, ``depth // reduction_factor`` in all.

    Beyond the stack, its last plane repeats.
    """
    stack = with_axes(as_array(source), 3)
    step, first = whole_number(reduction_factor, "reduction_factor"), whole_number(offset, "offset")
    if step < 1 or first < 0:
        raise ArgumentError(
            f"reduction_factor={step} must be at least 1, and offset={first} at least 0"
        )
    depth = len(stack) // step * step
    if first >= step:
        stack, first = _box(stack, (first, 0, 0), stack.shape), 0
    return converted(read(stack, slice(first, depth, step)), dtype)


def _slicer(axis: int, summary: str) -> Callable[..., Array]:
    @_moving
    def take(
        source: ImageLike, destination: Canvas, index: int, *, dtype: DTypeLike | None = None
    ) -> Array:
        stack = with_axes(as_array(source), 3)
        plane = read(stack, (*[slice(None)] * axis, min(max(index, 0), stack.shape[axis] - 1)))
        if destination is not None and destination.shape != plane.shape:
            plane = _box(plane, (0, 0, 0), destination.shape)
        return converted(plane, dtype)

    def body(
        source: ImageLike,
        destination: Canvas = None,
        slice_index: int = 0,
        *,
        dtype: DTypeLike | None = None,
    ) -> Array:
        """If ``source`` is 2D and ``destination`` 3D, it is written into that plane instead, and
        the other planes stay. Reading beyond a stack gives its nearest plane.
        """
        index = whole_number(slice_index, "slice_index")
        image = as_array(source, device_of([source, destination]))
        is_plane = image.ndim - axes_of(image).frame_axes == 2
        if (
            destination is None
            or not is_plane
            or len(spatial_shape(destination, "destination")) < 3
        ):
            return take(image, destination, index, dtype=dtype)
        shape, starts = list(image.shape), [0, 0, 0]
        shape.insert(image.ndim - 2 + axis, 1)
        starts[axis] = index
        place(viewed(image, shape), destination, starts)
        return cast("Array", destination)

    return member(body, summary)


copy_slice = _slicer(0, "The (y, x) plane of a stack at z = ``slice_index``.")
copy_horizontal_slice = _slicer(1, "The (z, x) plane of a stack at y = ``slice_index``.")
copy_vertical_slice = _slicer(2, "The (z, y) plane of a stack at x = ``slice_index``.")

publish(globals())
