"""What filters share: named filters over boxes and spheres, and formulas of nearby pixels."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Iterable
from typing import TypeAlias

from numpy.typing import DTypeLike

from gpuimg._array import Array, as_array, compute, pixels_of, with_pixels
from gpuimg._base.arguments import pixel_type
from gpuimg._core import filter as core_filter
from gpuimg._engine import Destination, ImageLike, ResultType, operation
from gpuimg._operations._family import member
from gpuimg._operations._footprints import Radii, fixed_halo, halo_of, radii

Offset: TypeAlias = tuple[int, int, int]
"""Along x, y and z."""

_SHAPES = {
    "box": "The box is 2r + 1 pixels wide along each axis.",
    "sphere": "The sphere holds the pixels with Σ(d / r)² ≤ 1.",
}


def filtered(
    image: Array, name: str, reach: Radii, dtype: object = None, *, sphere: bool = False
) -> Array:
    """Without a ``dtype``, in the image's own."""
    wanted = pixels_of(image).dtype if dtype is None else pixel_type(dtype)
    return with_pixels(image, core_filter.named(pixels_of(image), name, reach, sphere, wanted))


def over_box(
    source: ImageLike, name: str, radius_x: float, radius_y: float, radius_z: float, dtype: object
) -> Array:
    """The core's filter ``name``, with the radii as a user gave them."""
    image = as_array(source)
    return filtered(image, name, radii(image, radius_x, radius_y, radius_z), dtype)


def over_sphere(
    source: ImageLike, name: str, radius_x: float, radius_y: float, radius_z: float, dtype: object
) -> Array:
    """As ``over_box``, for the pixels with Σ(d / r)² ≤ 1."""
    image = as_array(source)
    return filtered(image, name, radii(image, radius_x, radius_y, radius_z), dtype, sphere=True)


def over(
    shape: str, name: str, summary: str, result: ResultType, parameters: str = "", **defaults: float
) -> Callable[..., Array]:
    """The core's filter ``name``; ``summary`` has a ``{}`` for the shape."""

    def body(
        source: ImageLike,
        destination: Destination = None,
        radius_x: float = 1,
        radius_y: float = 1,
        radius_z: float = 1,
        *,
        dtype: DTypeLike | None = None,
    ) -> Array:
        """Radii are truncated to whole pixels, and 0 leaves an axis alone. A NaN spreads as far as
        the filter reaches.
        """
        image = as_array(source)
        if name == "mode" and image.dtype.kind == "f":
            image = compute("trunc(a) + 0", None, a=image)
        reach = radii(image, radius_x, radius_y, radius_z)
        return filtered(image, name, reach, dtype, sphere=shape == "sphere")

    steps = 2 if name in ("opening", "closing", "top_hat", "bottom_hat") else 1
    border = (
        "It ends at the image's border." if name == "mode" else "Borders repeat the edge pixel."
    )
    described = member(
        body, f"{summary.format(shape)}\n\n{_SHAPES[shape]} {border}", parameters, **defaults
    )
    return operation(result=result, reach=halo_of("radius", steps))(described)


def stencil(
    formula: Callable[[int], str],
    summary: str,
    result: ResultType = "float32",
    parameters: str = "",
) -> Callable[..., Array]:
    """An operation on each pixel ``a`` and its direct neighbours, by a formula for 2 or 3 axes."""
    formula = functools.cache(formula)

    def body(
        source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
    ) -> Array:
        """Borders repeat the edge pixel."""
        image = as_array(source)
        return compute(formula(max(image.ndim, 2)), dtype, a=image)

    return operation(result=result, reach=fixed_halo(1, 1, 1))(member(body, summary, parameters))


def near(dx: int = 0, dy: int = 0, dz: int = 0) -> str:
    return f"neighbour(a, {dx}, {dy}, {dz})" if dx or dy or dz else "a"


def box(axes: int) -> list[Offset]:
    """The 8 or 26 neighbours, ordered by x, then y, then z."""
    offsets = itertools.product((-1, 0, 1), (-1, 0, 1), (-1, 0, 1) if axes > 2 else (0,))
    return [offset for offset in offsets if any(offset)]


def diamond(axes: int) -> list[Offset]:
    return [offset for offset in box(axes) if sum(map(abs, offset)) == 1]


def folded(function: str, terms: Iterable[str]) -> str:
    return functools.reduce(lambda a, b: f"{function}({a}, {b})", terms)
