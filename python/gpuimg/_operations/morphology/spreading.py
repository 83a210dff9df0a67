"""Spreading positive values to their neighbours, one step at a time."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from numpy.typing import DTypeLike

from gpuimg._array import (
    Array,
    add_up,
    as_array,
    compute,
    converted,
    device_of,
    pixels_of,
    with_pixels,
)
from gpuimg._base.errors import ArgumentTypeError
from gpuimg._core import segment
from gpuimg._engine import SAME_VALUES, Destination, ImageLike, Reach, operation
from gpuimg._operations._family import member, publish
from gpuimg._operations._filtering import box, diamond, folded, near
from gpuimg._operations._footprints import fixed_halo

__all__ = [
    "fill_zeros_inpainting",
    "nonzero_maximum_box",
    "nonzero_maximum_diamond",
    "nonzero_minimum_box",
    "nonzero_minimum_diamond",
    "onlyzero_overwrite_maximum_box",
    "onlyzero_overwrite_maximum_diamond",
]

_SUMMARIES = {
    "minimum": "Lower each non-zero pixel to the smallest positive one among its {} neighbours.",
    "maximum": "Raise each non-zero pixel to the largest positive one among its {} neighbours.",
    "fill": "Raise each pixel of 0 to the largest among its {} neighbours.",
}


@functools.cache
def _formula(rule: str, shape: str, axes: int) -> str:
    others = [near(*offset) for offset in (box if shape == "box" else diamond)(axes)]
    if rule == "minimum":
        return f"where(a, {folded(rule, ['a', *(f'where({n} > 0, {n}, a)' for n in others)])}, a)"
    changes = "a == 0" if rule == "fill" else "a != 0"
    return f"top = {folded('maximum', others)}\nwhere({changes} and top > 0, maximum(a, top), a)"


def _stepped(image: Array, rule: str, shape: str) -> tuple[Array, bool]:
    """The next image, and whether it differs."""
    result = compute(_formula(rule, shape, max(image.ndim, 2)), None, a=image)
    return result, bool(add_up("a > b or a < b", None, a=result, b=image).value)


def _flagged(rule: str, shape: str) -> Callable[..., tuple[Any, Array]]:
    @operation(result=SAME_VALUES, reach=fixed_halo(1, 1, 1))
    def step(
        source: ImageLike,
        flag: Any,
        destination: Destination = None,
        *,
        dtype: DTypeLike | None = None,
    ) -> Array:
        result, has_changed = _stepped(as_array(source), rule, shape)
        if has_changed:
            flag[(0,) * flag.ndim] = 1
        return converted(result, dtype)

    def body(
        source: ImageLike,
        flag_dst: Any,
        destination: Destination = None,
        *,
        dtype: DTypeLike | None = None,
    ) -> tuple[Any, Array]:
        """If any pixel changes, the first pixel of the array ``flag_dst`` is set to 1. Returns
        ``flag_dst`` and the result.
        """
        if not getattr(flag_dst, "size", 0):
            raise ArgumentTypeError("flag_dst must be an array, such as create((1, 1, 1))")
        image = as_array(source, device_of([source, destination]))
        return flag_dst, step(image, flag_dst, destination, dtype=dtype)

    return member(body, _SUMMARIES[rule].format("8 or 26" if shape == "box" else "4 or 6"))


nonzero_minimum_box = _flagged("minimum", "box")
nonzero_minimum_diamond = _flagged("minimum", "diamond")
nonzero_maximum_box = _flagged("maximum", "box")
nonzero_maximum_diamond = _flagged("maximum", "diamond")
onlyzero_overwrite_maximum_box = _flagged("fill", "box")
onlyzero_overwrite_maximum_diamond = _flagged("fill", "diamond")


@operation(result=SAME_VALUES, reach=Reach.FRAME)
def fill_zeros_inpainting(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """Grow the positive pixels into those of 0, until none is left that they can reach.

    Steps go to all neighbours and to those across faces in turn. The larger value wins a tie.

    Examples
    --------
    >>> print(gpuimg.fill_zeros_inpainting([0, 2, 0, 0, 0, 8]))
    [2. 2. 2. 8. 8. 8.]
    """
    image = as_array(source)
    # The bits of positive floats sort as their values do.
    wide = "float32" if image.dtype.kind == "f" else "uint32"
    values = pixels_of(compute("where(a > 0, a, 0)", wide, a=image)).bits_as("uint32")
    grown = with_pixels(image, segment.grow(values, pixels_of(image == 0), 2**32 - 1).bits_as(wide))
    return compute("where(a == 0, b, a)", dtype, a=image, b=converted(grown, image.dtype))


publish(globals())
