"""The radii of neighbourhoods."""

from __future__ import annotations

import math
from typing import Any, TypeAlias

from gpuimg._array import Array
from gpuimg._base import units
from gpuimg._base.arguments import number
from gpuimg._base.errors import ArgumentError
from gpuimg._engine import Halo

Radii: TypeAlias = tuple[int, int, int]
"""Along z, y and x."""


def radii(image: Array, radius_x: float, radius_y: float, radius_z: float) -> Radii:
    """Truncated to integers, and 0 along the axes that the image lacks."""
    z, y, x = _radius(radius_z, "z"), _radius(radius_y, "y"), _radius(radius_x, "x")
    return z if image.ndim > 2 else 0, y if image.ndim > 1 else 0, x


def _radius(value: float, axis: str) -> int:
    radius = number(value, f"radius_{axis}")
    if not 0 <= radius < 2**62:
        raise ArgumentError(f"radius_{axis} must be a number of pixels from 0 up, not {value}")
    return math.trunc(radius)


def pixel_sizes(image: Array) -> tuple[float, float, float]:
    """Along z, y and x. An axis that the image lacks takes the size along x."""
    spacing = image.spacing or (1.0,)
    z, y, x = (spacing[-1], spacing[-1], *spacing)[-3:]
    return z, y, x


def in_pixels(
    image: Array, length: float, unit: str | None, name: str
) -> tuple[float, float, float]:
    """A length along z, y and x. Without a ``unit`` it counts pixels along x."""
    value = number(length, name)
    if not 0 <= value < math.inf:
        raise ArgumentError(f"{name} must be a length from 0 up, not {length}")
    z, y, x = pixel_sizes(image)
    if unit is None:
        return value * (x / z), value * (x / y), value
    if image.spacing is None or image.unit is None:
        raise ArgumentError(
            f"{name} is in {unit}, but the image has no pixel size; give it one with "
            "gpuimg.array(image, spacing=…, unit=…)"
        )
    scale = units.factor(unit, image.unit) if isinstance(unit, str) else None
    if scale is None:
        raise ArgumentError(f"cannot convert {unit!r} to the image's unit, {image.unit!r}")
    value = value if scale == 1 else units.rounded(value * scale)
    return value / z, value / y, value / x


def halo_of(prefix: str, times: float = 1, beyond: int = 0) -> Halo:
    """The reach of an operation that looks ``times`` its ``prefix_x``, ``_y`` and ``_z`` far."""

    def halo(**arguments: Any) -> Radii:
        z, y, x = (int(times * arguments[f"{prefix}_{axis}"]) + beyond for axis in "zyx")
        return z, y, x

    return halo


def fixed_halo(z: int, y: int, x: int) -> Halo:
    return lambda **_: (z, y, x)
