"""The matrix of second derivatives, and formulas for its eigenvalues."""

from __future__ import annotations

import functools
import itertools
import math
from typing import Any

from gpuimg._array import Array
from gpuimg._operations.linear._gaussian import gaussian_filtered

# From xx, xy and so on. In 3D, `root` solves 4 root³ - 3 root = |cubic| by Newton's method, which
# unlike the usual cosine gives the same bits on every device.
EIGENVALUES = {
    2: """centre = (xx + yy) / 2
    spread = sqrt(((xx - yy) / 2) ** 2 + xy ** 2)
    small = centre - spread
    large = centre + spread
    """,
    3: """centre = (xx + yy + zz) / 3
    diagonal = (xx - centre) ** 2 + (yy - centre) ** 2 + (zz - centre) ** 2
    spread = sqrt(diagonal / 6 + (xy ** 2 + xz ** 2 + yz ** 2) / 3)
    shrink = where(spread > 0, 1 / spread, 0)
    p = (xx - centre) * shrink; q = (yy - centre) * shrink; r = (zz - centre) * shrink
    u = xy * shrink; v = xz * shrink; w = yz * shrink
    cubic = (p * (q * r - w * w) - u * (u * r - w * v) + v * (u * w - q * v)) / 2
    height = minimum(abs(cubic), 1)
    root = 0.8660254 + height * (0.1618 - height * 0.0278254)
    root = root - (root * (4 * root * root - 3) - height) / (12 * root * root - 3)
    root = root - (root * (4 * root * root - 3) - height) / (12 * root * root - 3)
    gap = sqrt(maximum(3 - 3 * root * root, 0))
    small = centre - spread * where(cubic < 0, 2 * root, root + gap)
    middle = centre + spread * where(cubic < 0, root - gap, gap - root)
    large = centre + spread * where(cubic < 0, root + gap, 2 * root)
    """,
}


@functools.cache
def pairs(axes: int) -> tuple[str, ...]:
    return tuple(map("".join, itertools.combinations_with_replacement("xyz"[:axes], 2)))


def scaling(axes: int) -> str:
    """The lines of a formula that give xx, xy and so on, from what ``scaled_hessian`` returns."""
    return "".join(f"{pair} = d{pair} * k{pair}\n" for pair in pairs(axes))


def scaled_hessian(
    image: Array, sigmas: tuple[float, float, float], black_ridges: bool
) -> dict[str, Any]:
    """The derivatives dxx, dxy and so on, and factors kxx, kxy that make a ridge positive."""
    operands: dict[str, Any] = {}
    for pair in pairs(max(image.ndim, 2)):
        z, y, x = map(pair.count, "zyx")
        operands[f"d{pair}"] = gaussian_filtered(image, sigmas, (z, y, x), "float32")
        scale = math.prod(sigmas["zyx".index(axis)] for axis in pair)
        operands[f"k{pair}"] = scale if black_ridges else -scale
    return operands
