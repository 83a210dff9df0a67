"""Flips and transposes."""

from __future__ import annotations

from collections.abc import Callable

from numpy.typing import DTypeLike

from gpuimg._array import Array
from gpuimg._destination import Destination
from gpuimg._family import member, publish
from gpuimg._inputs import ImageLike, as_array
from gpuimg._methods.indexing import read
from gpuimg._methods.shapes import converted, permuted, with_axes
from gpuimg._operation import SAME_VALUES, Reach, operation


@operation(result=SAME_VALUES, reach=Reach.FRAME)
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

__all__ = publish(globals())
