"""Pixels as uint32 keys that sort as they do, for primitives that only compare."""

from __future__ import annotations

from typing import Any

import numpy as np

from gpuimg._array import Array, compute, converted, pixels_of, with_pixels
from gpuimg._core import segment

_SIGN = 2**31


def _bits(image: Array, dtype: str) -> Array:
    return with_pixels(image, pixels_of(image).bits_as(dtype))


def to_keys(image: Array) -> Array:
    """−0 counts as +0, and NaN as the highest."""
    if image.dtype.kind == "f":
        formula = f"where(a != a, {2**32 - 1}, where(a < 0, ~b, b | {_SIGN}))"
        return compute(formula, "uint32", a=image, b=_bits(image, "uint32"))
    if image.dtype.kind == "i":
        return _bits(converted(image, "int32"), "uint32") ^ _SIGN
    return converted(image, "uint32")


def from_keys(keys: Array, dtype: np.dtype[Any]) -> Array:
    if dtype.kind == "f":
        return _bits(compute(f"where(a < {_SIGN}, ~a, a ^ {_SIGN})", None, a=keys), "float32")
    return converted(_bits(keys ^ _SIGN, "int32") if dtype.kind == "i" else keys, dtype)


def reconstructed(seed: Array, ceiling: Array, diagonals: bool) -> Array:
    """Each key rises to its highest neighbour's, but not above the ceiling, until none can."""
    return with_pixels(seed, segment.reconstruct(pixels_of(seed), pixels_of(ceiling), diagonals))
