from collections.abc import Sequence
from typing import final

from gpuimg._core import Image

__all__ = ["Expression", "Sum", "operators"]

@final
class Expression:
    def __new__(cls, nodes: Sequence[tuple[str, Sequence[int], float]]) -> Expression: ...
    def evaluate(
        self,
        beside: Image,
        operands: Sequence[Image | float],
        shape: Sequence[int],
        dtype: str | None,
        shapes: Sequence[Sequence[int]] | None,
    ) -> Image: ...
    def add_up(
        self,
        beside: Image,
        operands: Sequence[Image | float],
        shape: Sequence[int],
        dtype: str | None,
        shapes: Sequence[Sequence[int]] | None,
    ) -> Sum: ...

@final
class Sum:
    @property
    def value(self) -> int | float: ...
    @property
    def parts(self) -> tuple[list[int], int, float]: ...

def operators() -> list[tuple[str, int]]: ...
