"""The three upper rows of an affine matrix, in plain floats.

NumPy takes longer over so few numbers than a small image takes to transform, and the last bits of
BLAS and LAPACK depend on the processor.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from gpuimg._base.arguments import finite
from gpuimg._base.errors import ArgumentError

Rows: TypeAlias = Sequence[Sequence[float]]
"""For x, y and z. Each function gives them with one more step after those so far."""

IDENTITY: Rows = (1.0, 0.0, 0.0, 0.0), (0.0, 1.0, 0.0, 0.0), (0.0, 0.0, 1.0, 0.0)


def sine_and_cosine(angle_in_degrees: float) -> tuple[float, float]:
    """Rounded, so that right angles are exact, and no system's own library shows through."""
    radians = math.radians(finite(angle_in_degrees, "an angle") % 360)
    return (round(math.sin(radians), 14), round(math.cos(radians), 14)) if radians else (0.0, 1.0)


def translated(rows: Rows, x: float, y: float, z: float) -> Rows:
    x, y, z = finite(x, "translate_x"), finite(y, "translate_y"), finite(z, "translate_z")
    (a, b, c, d), (e, f, g, h), (i, j, k, m) = rows
    return (a, b, c, d + x), (e, f, g, h + y), (i, j, k, m + z)


def centred(rows: Rows, shape: Sequence[int], *, undo: bool = False) -> Rows:
    z, y, x = (0, 0, 0, *shape)[-3:]
    half = 0.5 if undo else -0.5
    return translated(rows, x * half, y * half, z * half)


def scaled(rows: Rows, x: float | None, y: float | None, z: float | None) -> Rows:
    """``None`` or 0 leaves an axis alone."""
    x, y, z = finite(x or 1, "scale_x"), finite(y or 1, "scale_y"), finite(z or 1, "scale_z")
    (a, b, c, d), (e, f, g, h), (i, j, k, m) = rows
    return (a * x, b * x, c * x, d * x), (e * y, f * y, g * y, h * y), (i * z, j * z, k * z, m * z)


def rotated(rows: Rows, axis: int, angle_in_degrees: float) -> Rows:
    sine, cosine = sine_and_cosine(angle_in_degrees)
    if not sine and cosine == 1:
        return rows
    turned, first, second = list(rows), (axis + 1) % 3, (axis + 2) % 3
    (a, b, c, d), (e, f, g, h) = rows[first], rows[second]
    turned[first] = (
        cosine * a - sine * e,
        cosine * b - sine * f,
        cosine * c - sine * g,
        cosine * d - sine * h,
    )
    turned[second] = (
        sine * a + cosine * e,
        sine * b + cosine * f,
        sine * c + cosine * g,
        sine * d + cosine * h,
    )
    return turned


def inverted(rows: Rows) -> Rows:
    """By cofactors."""
    (a, b, c, x), (d, e, f, y), (g, h, i, z) = rows
    first, second, third = e * i - f * h, f * g - d * i, d * h - e * g
    whole = math.fsum((a * first, b * second, c * third))
    size = max(a, b, c, -a, -b, -c) * max(d, e, f, -d, -e, -f) * max(g, h, i, -g, -h, -i)
    if not abs(whole) > 1e-14 * size:
        raise ArgumentError(
            f"the transform flattens the image, so it has no inverse:\n{np.array(rows)[:, :3]}"
        )
    a, b, c, d, e, f, g, h, i = (
        first / whole, (h * c - i * b) / whole, (b * f - c * e) / whole,
        second / whole, (i * a - g * c) / whole, (c * d - a * f) / whole,
        third / whole, (g * b - h * a) / whole, (a * e - b * d) / whole,
    )  # fmt: skip
    return (
        (a, b, c, -(a * x + b * y + c * z)),
        (d, e, f, -(d * x + e * y + f * z)),
        (g, h, i, -(g * x + h * y + i * z)),
    )
