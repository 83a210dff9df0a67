"""Lengths as shares of a nucleus's diameter."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

from gpuimg._engine import model_of
from gpuimg._operations._footprints import Radii, in_pixels

_HALVINGS = 64


class Diameter(NamedTuple):
    """In pixels along each axis."""

    z: float
    y: float
    x: float
    axes: int
    planes: int

    @classmethod
    def of(cls, image: Any, length: float, unit: str | None) -> Diameter:
        """The image may be lazy."""
        model = model_of(image)
        planes = image.shape[-3] if model.ndim > 2 else 1
        return cls(*in_pixels(model, length, unit, "diameter"), model.ndim, planes)

    def times(self, share: float) -> tuple[float, float, float]:
        """Along z, y and x, and 0 along the axes that the image lacks."""
        return share * self.z * (self.axes > 2), share * self.y * (self.axes > 1), share * self.x

    def radii(self, share: float) -> Radii:
        z, y, x = (int(length + 0.5) for length in self.times(share))
        return z, y, x

    def pixels(self, share: float = 1) -> float:
        """Of a disc or ball of so many diameters, as far as a thin stack holds it."""
        z, y, x = self.times(share)
        disc = math.pi / 4 * y * x if self.axes > 1 else x
        planes = min(z, self.planes)
        return disc * max(planes * (1 - (planes / z) ** 2 / 3), 1) if planes > 1 else disc

    def holding(self, pixels: float) -> Diameter:
        """On the same grid, that of a disc or ball of so many pixels."""
        low, high = 0.0, 2.0**32 / self.x
        for _ in range(_HALVINGS):
            middle = (low + high) / 2
            low, high = (middle, high) if self.pixels(middle) < pixels else (low, middle)
        return self._replace(z=self.z * high, y=self.y * high, x=self.x * high)
