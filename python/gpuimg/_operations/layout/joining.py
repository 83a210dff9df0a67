"""Putting images together, or into a larger frame."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence
from typing import cast

from numpy.typing import DTypeLike

from gpuimg._array import (
    Array,
    as_array,
    axes_of,
    compute,
    converted,
    device_of,
    holding_type,
    pixels_of,
    with_axes,
)
from gpuimg._array.indexing import read
from gpuimg._base.arguments import number, pixel_type, whole_number
from gpuimg._base.axes import common_axes, strides
from gpuimg._base.errors import ArgumentError
from gpuimg._core import Image, layout
from gpuimg._engine import (
    SAME_VALUES,
    Canvas,
    Destination,
    ImageLike,
    Reach,
    operation,
)
from gpuimg._engine.destinations import result_type
from gpuimg._operations._family import member, publish
from gpuimg._operations.layout._writing import as_pixel, place, spatial_shape, whole_numbers

__all__ = [
    "combine_horizontally",
    "combine_vertically",
    "concatenate_stacks",
    "pad",
    "paste",
    "prefix_in_x",
    "stitch_horizontally_linear_blending",
    "stitch_vertically_linear_blending",
]

_joining = operation(result=SAME_VALUES, reach=Reach.FRAME, same_shapes=False)


def _canvas(
    images: Sequence[Array], shape: Sequence[int], dtype: object, *, will_be_covered: bool = False
) -> Array:
    """Zeros, unless the caller is going to write all pixels."""
    first, name = images[0], pixel_type(dtype)
    if will_be_covered:
        pixels = layout.blank(pixels_of(first), shape, name)
    else:
        pixels = Image.zeros(first.device, shape, name)
    return Array(pixels, tuple(shape), common_axes([axes_of(image) for image in images]))


def _insert(image: Array, canvas: Array, starts: Sequence[int]) -> None:
    """As ``place``, for a new canvas that has the image's axes and room for all of it."""
    pixels, steps = pixels_of(converted(image, pixels_of(canvas).dtype)), strides(canvas.shape)
    region = sum(map(operator.mul, starts, steps)), steps
    layout.write(pixels, (0, strides(image.shape)), pixels_of(canvas), region, image.shape)


def _side_by_side(first: Array, second: Array, axis: int, overlap: int, dtype: object) -> Array:
    """``axis`` counts from the end. Where the two overlap, the second stays."""
    count = max(first.ndim, second.ndim, -axis)
    first, second = with_axes(first, count), with_axes(second, count)
    shape, starts = list(map(max, first.shape, second.shape)), [0] * count
    starts[axis] = first.shape[axis] - overlap
    shape[axis] = starts[axis] + second.shape[axis]
    is_full = (first.size + second.size) == math.prod(shape) and not overlap
    result = _canvas([first, second], shape, dtype, will_be_covered=is_full)
    _insert(first, result, [0] * count)
    _insert(second, result, starts)
    return result


def _combiner(axis: int, where: str) -> Callable[..., Array]:
    def body(
        stack1: ImageLike,
        stack2: ImageLike,
        destination: Destination = None,
        *,
        dtype: DTypeLike | None = None,
    ) -> Array:
        """Where one is shorter along another axis, the rest is 0."""
        return _side_by_side(as_array(stack1), as_array(stack2), axis, 0, dtype)

    return _joining(member(body, f"Join two images, with the second {where} the first."))


def _stitcher(name: str, where: str) -> Callable[..., Array]:
    def body(
        image1: ImageLike,
        image2: ImageLike,
        destination: Destination = None,
        num_pixels_overlap: int = 0,
        *,
        dtype: DTypeLike | None = None,
    ) -> Array:
        """Across the overlap the first fades linearly into the second. Along the other axes they
        must be equally long.
        """
        axis, overlap = (
            -1 - "xy".index(name),
            whole_number(num_pixels_overlap, "num_pixels_overlap"),
        )
        first, second = (with_axes(as_array(image), 2) for image in (image1, image2))
        others = [image.shape[:axis] + image.shape[axis:][1:] for image in (first, second)]
        if others[0] != others[1] or not 0 <= overlap <= min(first.shape[axis], second.shape[axis]):
            raise ArgumentError(
                f"images of the shapes {first.shape} and {second.shape} cannot overlap by "
                f"{overlap} pixels along {name}"
            )
        result, start = (
            _side_by_side(first, second, axis, overlap, dtype),
            first.shape[axis] - overlap,
        )
        later = [slice(None)] * (-1 - axis)
        ends = (
            read(first, (..., slice(start, None), *later)),
            read(second, (..., slice(overlap), *later)),
        )
        formula = f"a + (b - a) * ((ramp_{name}() + 1) / n)"
        place(
            compute(formula, dtype, a=ends[0], b=ends[1], n=overlap + 1), result, [start, 0][:-axis]
        )
        return result

    described = member(body, f"Join two overlapping images, with the second {where} the first.")
    return operation(result="float32", reach=Reach.FRAME, same_shapes=False)(described)


combine_horizontally = _combiner(-1, "to the right of")
combine_vertically = _combiner(-2, "below")
concatenate_stacks = _combiner(-3, "as the planes after those of")
stitch_horizontally_linear_blending = _stitcher("x", "to the right of")
stitch_vertically_linear_blending = _stitcher("y", "below")


def paste(
    source: ImageLike,
    destination: Canvas = None,
    destination_x: int = 0,
    destination_y: int = 0,
    destination_z: int = 0,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Write an image into ``destination``, with its first pixel at the given place.

    What does not fit is left out, and the other pixels stay. The default destination is zeros of
    the source's shape.

    Examples
    --------
    >>> print(gpuimg.paste([[1, 2]], gpuimg.create((2, 3)), 1, 1))
    [[0. 0. 0.]
     [0. 1. 2.]]
    """
    image = as_array(source, device_of([source, destination]))
    starts = whole_numbers("destination_", destination_x, destination_y, destination_z)
    wanted = result_type(dtype, destination) or holding_type(image)
    target = _canvas([image], image.shape, wanted) if destination is None else destination
    axes = len(spatial_shape(target, "destination"))
    if not axes or image.ndim - axes_of(image).frame_axes > axes:
        raise ArgumentError(
            f"an image of shape {image.shape} cannot be pasted into one of {target.shape}"
        )
    place(image, target, starts[3 - axes :])
    return cast("Array", target)


@operation(result=SAME_VALUES, reach=Reach.FRAME, categories=["transform"])
def pad(
    input_image: ImageLike,
    output_image: Destination = None,
    size_x: int = 0,
    size_y: int = 0,
    size_z: int = 0,
    value: float = 0,
    center: bool = False,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Enlarge an image to the given sizes, with new pixels of ``value``. A size of 0 keeps an axis.

    The new pixels follow the image, or with ``center`` surround it; an odd one then goes before it.

    Examples
    --------
    >>> print(gpuimg.pad([1, 2], size_x=5, value=9, center=True))
    [9. 9. 1. 2. 9.]
    """
    image, sizes = as_array(input_image), whole_numbers("size_", size_x, size_y, size_z)
    image = with_axes(image, 3 if sizes[0] > 1 else 2 if sizes[1] > 1 else 1)
    shape = [size or own for size, own in zip(sizes[-image.ndim :], image.shape, strict=True)]
    spare = [size - own for size, own in zip(shape, image.shape, strict=True)]
    if min(spare) < 0:
        raise ArgumentError(
            f"the shape {tuple(shape)} is smaller than the image's, {image.shape}; use crop"
        )
    result = _canvas([image], shape, dtype)
    if number(value, "value"):
        result[...] = as_pixel(value, result)
    _insert(image, result, [(n + 1) // 2 if center else 0 for n in spare])
    return result


@operation(result=SAME_VALUES, reach=Reach.FRAME, categories=["transform"])
def prefix_in_x(
    source: ImageLike,
    destination: Destination = None,
    scalar: float = 0,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Put a column of ``scalar`` before the first, as for the background in a look-up vector."""
    image = with_axes(as_array(source), 1)
    result = _canvas([image], (*image.shape[:-1], image.shape[-1] + 1), dtype)
    result[..., 0] = as_pixel(scalar, result, "scalar")
    place(image, result, [1])
    return result


publish(globals())
