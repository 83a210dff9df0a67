"""Filtering by way of the spectrum. Its layout is the device's own, so only formulas touch it."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gpuimg._array import Array, compute, pixels_of, table, with_pixels
from gpuimg._array.indexing import read
from gpuimg._base.axes import plain_axes
from gpuimg._base.errors import ArgumentError
from gpuimg._core import Image, fourier

Edge: TypeAlias = Literal["zero", "nearest", "mirror"]
Lengths: TypeAlias = tuple[int, int, int]
"""Along z, y and x."""

_LONGEST_KEPT_PLAN = 1 << 16


class Spectrum(NamedTuple):
    real: Array
    imaginary: Array

    def pixels(self) -> tuple[Image, Image]:
        return pixels_of(self.real), pixels_of(self.imaginary)


class Axis(NamedTuple):
    """``src/primitive/fourier/mod.rs`` explains the fields."""

    plan: fourier.Plan
    edge: Edge
    first: int
    after: int
    kept: int


_kept_plan = functools.lru_cache(maxsize=32)(fourier.Plan)


def _plan(length: int) -> fourier.Plan:
    return _kept_plan(length) if length <= _LONGEST_KEPT_PLAN else fourier.Plan(length)


def three(values: Sequence[Any], missing: Any = 1) -> tuple[Any, Any, Any]:
    """Along z, y and x."""
    z, y, x = (missing, missing, missing, *values)[-3:]
    return z, y, x


def finite_extremes(image: Array, name: str) -> tuple[float, float]:
    """One NaN or infinity would spread over all of a transform."""
    if not image.size:
        raise ArgumentError(f"{name} has no pixels; its shape is {image.shape}")
    low, high = pixels_of(image).extremes()
    if not (math.isfinite(low) and math.isfinite(high)):
        raise ArgumentError(
            f"{name} holds NaN or infinity, which would spread to every pixel. Replace those "
            "first, as with gpuimg.nan_to_num."
        )
    return low, high


def check_finite(image: Array, name: str) -> None:
    """Integers need no look, and so no wait for a GPU."""
    if image.dtype.kind == "f" or not image.size:
        finite_extremes(image, name)


class Domain:
    """The padded lengths in which images of one shape are transformed."""

    def __init__(self, image: Array, axes: Sequence[Axis]) -> None:
        self._model, self.axes = pixels_of(table([0], "uint8", image.device)), axes
        self.points = math.prod(axis.plan.length for axis in axes)

    @classmethod
    def exactly(cls, image: Array) -> Domain:
        return cls(image, [Axis(_plan(n), "zero", 0, 0, n) for n in three(image.shape)])

    @classmethod
    def around(cls, image: Array, reach: Sequence[int], edge: Edge) -> Domain:
        """For a filter that looks so far to both sides. With none along z, planes stay apart."""
        axes = []
        for name, length, margin in zip("zyx", three(image.shape), three(reach, 0), strict=True):
            padded = fourier.fast_length(length + 2 * margin) if margin or name != "z" else 1
            axes.append(Axis(_plan(padded), edge, 0, max(padded - length, 0) // 2, length))
        return cls(image, axes)

    @classmethod
    def periodic(cls, image: Array, least: Sequence[int]) -> Domain:
        """Filled up with zeros to at least these lengths, all of which come back."""
        lengths = [fourier.fast_length(length) for length in three(least)]
        return cls(image, [Axis(_plan(n), "zero", 0, 0, n) for n in lengths])

    def spectrum(self, image: Array) -> Spectrum:
        return self._spectrum(image, self.axes)

    def response(self, kernel: Array) -> Spectrum:
        """What ``filtered`` convolves with. The kernel's centre is its pixel ``length // 2``."""
        centres = [length // 2 for length in three(kernel.shape)]
        axes = [a._replace(edge="zero", first=n) for a, n in zip(self.axes, centres, strict=True)]
        return self._spectrum(compute("a / b", "float32", a=kernel, b=self.points), axes)

    def _spectrum(self, image: Array, axes: Sequence[Axis]) -> Spectrum:
        shape = tuple(fourier.spectrum_shape(self._model, axes))
        parts = fourier.forward(pixels_of(image), axes)
        return Spectrum(*(Array(part, shape, plain_axes(len(shape))) for part in parts))

    def image(self, spectrum: Spectrum) -> Array:
        shape = tuple(axis.kept for axis in self.axes)
        pixels = fourier.backward(spectrum.pixels(), self.axes, 1 / self.points)
        return Array(pixels, shape, plain_axes(len(shape)))

    def filtered(
        self, image: Array, response: Spectrum, *, mirrored: bool = False, **ending: Any
    ) -> Array:
        """With a ``mirrored`` kernel, this is a correlation."""
        made = fourier.filtered(pixels_of(image), self.axes, response.pixels(), mirrored, **ending)
        return with_pixels(image, made)

    def correlation_near_zero(self, image: Array, other: Spectrum, reach: Sequence[int]) -> Array:
        """At the offsets within ``reach``. Only those rows go through the last transforms."""
        *outer, x = self.axes
        axes = [
            axis._replace(first=-far % axis.plan.length, kept=2 * far + 1)
            for axis, far in zip(outer, reach, strict=False)
        ]
        shape = (*(axis.kept for axis in axes), x.kept)
        rows = fourier.filtered(pixels_of(image), [*axes, x], other.pixels(), True)
        columns = np.arange(-reach[2], reach[2] + 1) % x.kept
        return read(Array(rows, shape, plain_axes(3)), (..., columns))

    def tables(self, of: Callable[[int, NDArray[Any]], NDArray[Any]]) -> dict[str, Array]:
        """Operands "z", "y" and "x" for a formula on a spectrum. ``of`` gets an axis, counted from
        z, and its frequencies in cycles per pixel.
        """
        _, blocks, _, block = fourier.spectrum_shape(self._model, self.axes)
        z, y, x = (axis.plan for axis in self.axes)
        indices = [z.frequencies(), y.frequencies(), np.arange(blocks * block)]
        shapes = [(-1, 1, 1, 1), (1, 1, -1, 1), (1, blocks, 1, block)]
        found = {}
        for axis, (name, plan) in enumerate(zip("zyx", (z, y, x), strict=True)):
            cycles = np.abs((indices[axis] / plan.length + 0.5) % 1 - 0.5)
            found[name] = table(
                of(axis, cycles).reshape(shapes[axis]), "float32", self._model.device
            )
        return found


def correlated(image: Array, kernel: Array) -> Array:
    """As the direct correlation, with the edge pixels repeated."""
    domain = Domain.around(image, [length // 2 for length in kernel.shape], "nearest")
    return domain.filtered(image, domain.response(kernel), mirrored=True)
