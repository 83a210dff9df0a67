"""Pointwise arithmetic, in float32."""

from __future__ import annotations

import sys

import numpy as np
from numpy.typing import DTypeLike

from gpuimg._array import Array, as_array, compute, pixels_of
from gpuimg._base.arguments import number, whole_number
from gpuimg._base.errors import ArgumentError
from gpuimg._engine import SAME_VALUES, Destination, ImageLike, Reach, operation
from gpuimg._operations._family import publish
from gpuimg._operations.pointwise._families import of_one, of_two, with_number

__all__ = [
    "absolute_difference",
    "add_image_and_scalar",
    "add_images",
    "add_images_weighted",
    "clip",
    "copy",
    "divide_images",
    "divide_scalar_by_image",
    "gamma_correction",
    "invert",
    "mask",
    "maximum",
    "maximum_image_and_scalar",
    "maximum_images",
    "minimum",
    "minimum_image_and_scalar",
    "minimum_images",
    "mod",
    "modulo_images",
    "multiply_image_and_coordinate",
    "multiply_image_and_scalar",
    "multiply_images",
    "nan_to_num",
    "power",
    "power_images",
    "remainder",
    "set_non_zero_pixels_to_pixel_index",
    "set_nonzero_pixels_to_pixelindex",
    "squared_difference",
    "subtract_image_from_scalar",
    "subtract_images",
    "undefined_to_zero",
]

add_images = of_two("a + b", "``summand1 + summand2``.", "summand1 summand2")
subtract_images = of_two(
    "a - b", "The first image minus the second, whatever their names say.", "subtrahend minuend"
)
multiply_images = of_two("a * b", "``factor1 * factor2``.", "factor1 factor2")
divide_images = of_two(
    "a / b", "``divident / divisor``; dividing by 0 gives ±inf or NaN.", "divident divisor"
)
power_images = of_two("a ** b", "``source ** exponent``.", "source exponent")
modulo_images = mod = remainder = of_two(
    "fmod(a, b)",
    "The remainder of ``image1 / image2``, with the sign of ``image1``.",
    "image1 image2",
)
absolute_difference = of_two("maximum(a, b) - minimum(a, b)", "``abs(source1 - source2)``.")
squared_difference = of_two("(a - b) ** 2", "``(source1 - source2) ** 2``.")
maximum_images = maximum = of_two(
    "maximum(a, b)", "The larger of each pair of pixels; NaN wins.", result=SAME_VALUES
)
minimum_images = minimum = of_two(
    "minimum(a, b)", "The smaller of each pair of pixels; NaN wins.", result=SAME_VALUES
)
mask = of_two(
    "where(b, a, 0)",
    "``source`` where ``mask`` is not 0, and 0 elsewhere.",
    "source mask",
    SAME_VALUES,
)

add_image_and_scalar = with_number("a + b", "``source + scalar``.", default=1)
subtract_image_from_scalar = with_number(
    "b - a",
    """``scalar - source``.

    Examples
    --------
    >>> print(gpuimg.subtract_image_from_scalar([0, 55, 300], scalar=255))
    [255. 200. -45.]
    """,
)
multiply_image_and_scalar = with_number("a * b", "``source * scalar``.")
divide_scalar_by_image = with_number("b / a", "``scalar / source``.")
power = with_number("a ** b", "``source ** exponent``.", "exponent", default=1)
maximum_image_and_scalar = with_number(
    "maximum(a, b)", "Raise pixels below ``scalar`` to it.", result=SAME_VALUES
)
minimum_image_and_scalar = with_number(
    "minimum(a, b)", "Lower pixels above ``scalar`` to it.", result=SAME_VALUES
)

copy = of_one("a", "A copy, or a conversion to the type of the destination.", result=SAME_VALUES)
invert = of_one("-a", "``-source``. For a mask, use ``binary_not``.")
undefined_to_zero = of_one(
    "where(isfinite(a), a, 0)", "Replace NaN and ±inf with 0.", result=SAME_VALUES
)


@operation(result="float32", reach=Reach.POINT, categories=["combine"])
def add_images_weighted(
    summand1: ImageLike,
    summand2: ImageLike,
    destination: Destination = None,
    factor1: float = 1,
    factor2: float = 1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """``factor1 * summand1 + factor2 * summand2``.

    Examples
    --------
    >>> print(gpuimg.add_images_weighted([1, 2], [10, 20], factor1=3, factor2=-1))
    [ -7. -14.]
    """
    first, second = number(factor1, "factor1"), number(factor2, "factor2")
    return compute("a * c + b * d", dtype, a=summand1, b=summand2, c=first, d=second)


@operation(result=SAME_VALUES, reach=Reach.POINT)
def clip(
    source: ImageLike,
    destination: Destination = None,
    a_min: float | None = None,
    a_max: float | None = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Limit the pixels to the range from ``a_min`` to ``a_max``; ``None`` leaves a side open."""
    low = None if a_min is None else number(a_min, "a_min")
    high = None if a_max is None else number(a_max, "a_max")
    raised = "a" if low is None else "maximum(a, b)"
    return compute(
        raised if high is None else f"minimum({raised}, c)", dtype, a=source, b=low, c=high
    )


@operation(result=SAME_VALUES, reach=Reach.POINT)
def nan_to_num(
    source: ImageLike,
    destination: Destination = None,
    nan: float = 0,
    posinf: float = sys.float_info.max,
    neginf: float = -sys.float_info.max,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Replace NaN and the two infinities. By default those become the ends of float32's range."""
    if as_array(source).dtype.kind != "f":
        return compute("a", dtype, a=source)
    largest = float(np.finfo(np.float32).max)
    given = number(nan, "nan"), number(posinf, "posinf"), number(neginf, "neginf")
    b, c, d = (v if abs(v) == np.inf else min(max(v, -largest), largest) for v in given)
    formula = "where(a != a, b, where(a == inf, c, where(a == -inf, d, a)))"
    return compute(formula, dtype, a=source, b=b, c=c, d=d)


@operation(result="float32", reach=Reach.FRAME)
def gamma_correction(
    source: ImageLike,
    target: Destination = None,
    gamma: float = 1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """``(source / top) ** gamma * top``, where ``top`` is the largest pixel."""
    image = as_array(source)
    top = (pixels_of(image).extremes()[1] if image.size else 0) or 1
    return compute("(a / b) ** c * b", dtype, a=image, b=top, c=number(gamma, "gamma"))


@operation(result="float32", reach=Reach.FRAME)
def multiply_image_and_coordinate(
    source: ImageLike,
    destination: Destination = None,
    dimension: int = 0,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Multiply each pixel by its coordinate along x, y or z, for a ``dimension`` of 0, 1 or 2."""
    if whole_number(dimension, "dimension") not in (0, 1, 2):
        raise ArgumentError(f"dimension must be 0, 1 or 2, not {dimension}")
    return compute(f"a * ramp_{'xyz'[int(dimension)]}()", dtype, a=source)


def _index_type(source: Array, offset: float = 1, **_: object) -> str:
    return "float32" if source.size + abs(number(offset, "offset")) <= 2**24 + 1 else "uint32"


@operation(result=_index_type, reach=Reach.FRAME)
def set_nonzero_pixels_to_pixelindex(
    source: ImageLike,
    output: Destination = None,
    offset: float = 1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Number the non-zero pixels by their place, from ``offset``, with z fastest and x slowest.

    The result is float32, or uint32 if that would round the numbers.
    """
    depth, height, _ = (1, 1, 1, *as_array(source).shape)[-3:]
    formula = """
    row = saturating_add(saturating_multiply(uint32(ramp_x()), height), uint32(ramp_y()))
    place = saturating_add(saturating_multiply(row, depth), uint32(ramp_z()))
    where(a, saturating_add(place, offset), 0)"""
    return compute(
        formula, dtype, a=source, height=height, depth=depth, offset=number(offset, "offset")
    )


set_non_zero_pixels_to_pixel_index = set_nonzero_pixels_to_pixelindex

publish(globals())
