"""Operations that are one formula: of an image, of two, or of an image and a number."""

from __future__ import annotations

from collections.abc import Callable

from numpy.typing import DTypeLike

from gpuimg._array import Array, compute
from gpuimg._base.arguments import number
from gpuimg._engine import Destination, ImageLike, Reach, operation
from gpuimg._operations._family import member


def of_one(
    formula: str, summary: str, parameters: str = "", result: str = "float32"
) -> Callable[..., Array]:
    def body(
        source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
    ) -> Array:
        return compute(formula, dtype, a=source)

    return operation(result=result, reach=Reach.POINT)(member(body, summary, parameters))


def of_two(
    formula: str, summary: str, parameters: str = "", result: str = "float32"
) -> Callable[..., Array]:
    def body(
        source1: ImageLike,
        source2: ImageLike,
        destination: Destination = None,
        *,
        dtype: DTypeLike | None = None,
    ) -> Array:
        """The two images must have the same shape."""
        return compute(formula, dtype, a=source1, b=source2)

    return operation(result=result, reach=Reach.POINT)(member(body, summary, parameters))


def with_number(
    formula: str, summary: str, name: str = "scalar", result: str = "float32", default: float = 0
) -> Callable[..., Array]:
    def body(
        source: ImageLike,
        destination: Destination = None,
        scalar: float = 0,
        *,
        dtype: DTypeLike | None = None,
    ) -> Array:
        return compute(formula, dtype, a=source, b=number(scalar, name))

    renamed = member(body, summary, f"source destination {name}", scalar=default)
    return operation(result=result, reach=Reach.POINT)(renamed)
