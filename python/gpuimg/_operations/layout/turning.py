"""Flips and transposes."""

from __future__ import annotations

from collections.abc import Callable

from numpy.typing import DTypeLike

from gpuimg._array import Array, as_array, converted, with_axes
from gpuimg._array.indexing import read
from gpuimg._array.shapes import permuted
from gpuimg._engine import SAME_VALUES, Destination, ImageLike, Reach, operation
from gpuimg._operations._family import member, publish

__all__ = ["flip", "transpose_xy", "transpose_xz", "transpose_yz"]


@operation(result=SAME_VALUES, reach=Reach.FRAME, categories=["transform"])
def flip(
    source: ImageLike,
    destination: Destination = None,
    flip_x: bool = True,
    flip_y: bool = True,
    flip_z: bool = True,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Reverse the order of the pixels along the chosen axes."""
    image = as_array(source)
    steps = tuple([slice(None, None, -1 if flips else 1) for flips in (flip_z, flip_y, flip_x)])
    return converted(read(image, steps[3 - image.ndim :]), dtype)


def _swapping(first: str, second: str) -> Callable[..., Array]:
    one, other = (-1 - "xyz".index(name) for name in (first, second))

    def body(
        source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
    ) -> Array:
        """An image that lacks one of them counts as one pixel long along it."""
        image = with_axes(as_array(source), -min(one, other))
        axes = list(range(image.ndim))
        axes[one], axes[other] = axes[other], axes[one]
        return converted(permuted(image, axes), dtype)

    described = member(body, f"Swap the axes {first} and {second}.")
    return operation(result=SAME_VALUES, reach=Reach.FRAME)(described)


transpose_xy = _swapping("x", "y")
transpose_xz = _swapping("x", "z")
transpose_yz = _swapping("y", "z")

publish(globals())
