"""Differences between direct neighbours."""

from __future__ import annotations

from collections.abc import Callable

from gpuimg._array import Array
from gpuimg._operations._family import publish
from gpuimg._operations._filtering import Offset, box, diamond, near, stencil

__all__ = ["gradient_x", "gradient_y", "gradient_z", "laplace_box", "laplace_diamond", "sobel"]


def _across(offset: Offset) -> str:
    return f"({near(*offset)} - {near(*(-step for step in offset))})"


def _gradient(name: str, offset: Offset) -> Callable[..., Array]:
    summary = f"The next pixel along {name} minus the one before. It is not halved."
    return stencil(lambda _: _across(offset), summary)


def _sobel(axes: int) -> str:
    def along(axis: int) -> str:
        ahead = [offset for offset in box(axes) if offset[axis] == 1]
        terms = (
            f"{_across(o)} * {2 ** (axes - sum(map(abs, o)))}".removesuffix(" * 1") for o in ahead
        )
        return f"({' + '.join(terms)}) ** 2"

    return f"sqrt({' + '.join(map(along, range(axes)))})"


def _laplace(offsets: list[Offset]) -> str:
    return " + ".join(f"(a - {near(*offset)})" for offset in offsets)


gradient_x = _gradient("x", (1, 0, 0))
gradient_y = _gradient("y", (0, 1, 0))
gradient_z = _gradient("z", (0, 0, 1))
sobel = stencil(_sobel, "The length of the gradient, smoothed by 1, 2, 1 along each other axis.")
laplace_box = stencil(
    lambda axes: _laplace(box(axes)),
    "The sum of a pixel's excess over each of its 8 or 26 neighbours.",
)
laplace_diamond = stencil(
    lambda axes: _laplace(diamond(axes)),
    "The sum of a pixel's excess over each of its 4 or 6 neighbours.",
)

publish(globals())
