"""Lengths as shares of a nucleus's diameter."""

from __future__ import annotations

import math
from typing import NamedTuple

from gpuimg._array import Array
from gpuimg._operations._footprints import Radii, in_pixels


class Diameter(NamedTuple):
    """In pixels along each axis."""

    z: float
    y: float
    x: float
    axes: int

    @classmethod
    def of(cls, image: Array, length: float, unit: str | None) -> Diameter:
        return cls(*in_pixels(image, length, unit, "diameter"), image.ndim)

    def times(self, share: float) -> tuple[float, float, float]:
        """Along z, y and x, and 0 along the axes that the image lacks."""
        return share * self.z * (self.axes > 2), share * self.y * (self.axes > 1), share * self.x

    def radii(self, share: float) -> Radii:
        z, y, x = (int(length + 0.5) for length in self.times(share))
        return z, y, x

    @property
    def pixels(self) -> float:
        """Of a disc or a ball."""
        ball = [1, 1, math.pi / 4, math.pi / 6][self.axes]
        return ball * math.prod((self.z, self.y, self.x)[3 - self.axes :])


def diameter_of(pixels: float, image: Array) -> float:
    """In pixels along x, of the disc or ball that has so many."""
    return float((pixels / Diameter.of(image, 1, None).pixels) ** (1 / max(image.ndim, 1)))
