"""Growing and shrinking labels, in steps of one pixel."""

from __future__ import annotations

from gpuimg._array import Array, compute, converted, pixels_of, with_pixels
from gpuimg._base.arguments import number
from gpuimg._base.errors import ArgumentError
from gpuimg._core import segment
from gpuimg._operations._filtering import filtered
from gpuimg._operations._footprints import radii

_UNTIL_FULL = 2**32 - 1


def step_count(value: float, name: str = "radius") -> int:
    if not number(value, name) >= 0:
        raise ArgumentError(f"{name} must be a number of pixels from 0 up, not {value}")
    return int(min(value, _UNTIL_FULL))


def grown(labels: Array, mask: Array | None = None, steps: int = _UNTIL_FULL) -> Array:
    """Steps go to all neighbours and to those across faces in turn. The larger id wins a tie."""
    inside = None if mask is None else pixels_of(converted(mask, "bool"))
    return with_pixels(labels, segment.grow(pixels_of(labels), inside, steps))


def shrunk(mask: Array, crosses: int, boxes: int) -> Array:
    """The order of the steps does not matter, so the boxes are taken as one."""
    longest = max(mask.shape, default=0)
    for _ in range(min(crosses, longest)):
        mask = filtered(mask, "minimum", radii(mask, 1, 1, 1), sphere=True)
    return (
        filtered(mask, "minimum", radii(mask, *[min(boxes, longest, 10**6)] * 3)) if boxes else mask
    )


def masked(labels: Array, mask: Array) -> Array:
    return compute("where(b, a, 0)", None, a=labels, b=mask)
