"""The eigenvalues of the matrix of second derivatives, and ridges."""

from __future__ import annotations

import itertools
import math
from typing import Any

from numpy.typing import DTypeLike

from gpuimg._array import Array, as_array, axes_of, compute, converted
from gpuimg._base.arguments import number
from gpuimg._base.errors import ArgumentError
from gpuimg._engine import Destination, ImageLike, Reach, operation
from gpuimg._operations._family import publish
from gpuimg._operations._filtering import near, stencil
from gpuimg._operations._footprints import Radii, in_pixels
from gpuimg._operations.linear.gaussian import _filtered

__all__ = [
    "hessian_eigenvalues",
    "large_hessian_eigenvalue",
    "sato_filter",
    "small_hessian_eigenvalue",
]

# From xx, xy and so on. In 3D, `root` solves 4 root³ - 3 root = |cubic| by Newton's method, which
# unlike the usual cosine gives the same bits on every device.
_EIGENVALUES = {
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


def _pairs(axes: int) -> list[str]:
    return list(map("".join, itertools.combinations_with_replacement("xyz"[:axes], 2)))


def _eigenvalue(name: str, axes: int) -> str:
    def difference(pair: str) -> str:
        def at(first: int, second: int) -> str:
            return near(**{f"d{pair[0]}": first, f"d{pair[1]}": second})

        if pair[0] == pair[1]:
            return f"({at(1, 1)} - a) + ({at(-1, -1)} - a)"
        return f"(({at(1, 1)} - {at(1, -1)}) - ({at(-1, 1)} - {at(-1, -1)})) / 4"

    return (
        "".join(f"{pair} = {difference(pair)}\n" for pair in _pairs(axes))
        + _EIGENVALUES[axes]
        + name
    )


_SUMMARY = "The {} eigenvalue of each pixel's Hessian matrix, from central differences."
small_hessian_eigenvalue = stencil(
    lambda axes: _eigenvalue("small", axes), _SUMMARY.format("lowest")
)
large_hessian_eigenvalue = stencil(
    lambda axes: _eigenvalue("large", axes), _SUMMARY.format("highest")
)
_middle = stencil(lambda axes: _eigenvalue("middle", axes), _SUMMARY.format("middle"))


@operation(result=None, reach=Reach.ARRAY, as_given=True)
def hessian_eigenvalues(
    source: ImageLike,
    small_eigenvalue_destination: Destination = None,
    middle_eigenvalue_destination: Destination = None,
    large_eigenvalue_destination: Destination = None,
) -> tuple[Array, Array | None, Array]:
    """The lowest, middle and highest eigenvalue of each pixel's Hessian matrix.

    It is taken from central differences, with the edge pixels repeated. A 2D image has ``None``
    for the middle one.
    """
    destinations = small_eigenvalue_destination, middle_eigenvalue_destination
    given = [*destinations, large_eigenvalue_destination]
    image = as_array(source, next((d.device for d in given if isinstance(d, Array)), None))
    if any(destination is source for destination in destinations):
        image = image.copy()
    small = small_hessian_eigenvalue(image, small_eigenvalue_destination)
    is_stack = len(axes_of(image).spatial) == 3
    middle = _middle(image, middle_eigenvalue_destination) if is_stack else None
    return small, middle, large_hessian_eigenvalue(image, large_eigenvalue_destination)


def _halo(input_image: Array, sigma_maximum: float, unit: str | None, **_: Any) -> Radii:
    z, y, x = (
        max(int(4 * s), 1) for s in in_pixels(input_image, sigma_maximum, unit, "sigma_maximum")
    )
    return z, y, x


@operation(result="float32", reach=_halo, categories=["filter"])
def sato_filter(
    input_image: ImageLike,
    output_image: Destination = None,
    sigma_minimum: float = 1,
    sigma_maximum: float = 3,
    sigma_step: float = 1,
    *,
    black_ridges: bool = False,
    unit: str | None = None,
    dtype: DTypeLike | None = None,
) -> Array:
    """Enhance bright lines and tubes, such as vessels and neurites, or dark ones with
    ``black_ridges``.

    At each σ from ``sigma_minimum`` up to but without ``sigma_maximum``, the response is σ² times
    the curvature across the line; in 3D, the geometric mean of both. The result is the largest
    response. Sigmas count pixels along x unless ``unit`` is given, and follow the image's spacing.
    """
    image, step = as_array(input_image), number(sigma_step, "sigma_step")
    first, end = number(sigma_minimum, "sigma_minimum"), number(sigma_maximum, "sigma_maximum")
    if not (0 < first <= end and step > 0 and (end - first) / step <= 10_000):
        raise ArgumentError(
            f"sigma_minimum={first}, sigma_maximum={end} and sigma_step={step} must be positive "
            "and rising, with at most 10000 steps"
        )
    axes, best = max(image.ndim, 2), None
    response = "maximum(large, 0)" if axes == 2 else "sqrt(maximum(large, 0) * maximum(middle, 0))"
    scaling = "".join(f"{pair} = d{pair} * k{pair}\n" for pair in _pairs(axes))
    formula = f"{scaling}{_EIGENVALUES[axes]}maximum({response}, best)"
    for index in range(max(math.ceil((end - first) / step - 1e-9), 1)):
        sigmas, operands = in_pixels(image, first + index * step, unit, "sigma"), dict[str, Any]()
        for pair in _pairs(axes):
            z, y, x = map(pair.count, "zyx")
            operands[f"d{pair}"] = _filtered(image, sigmas, (z, y, x), "float32")
            scale = math.prod(sigmas["zyx".index(axis)] for axis in pair)
            operands[f"k{pair}"] = scale if black_ridges else -scale
        best = compute(formula, "float32", best=0 if best is None else best, **operands)
    assert best is not None
    return converted(best, dtype)


publish(globals())
