from collections.abc import Sequence
from typing import Any, final

from numpy.typing import NDArray

from gpuimg._core import Image

__all__ = [
    "Plan",
    "backward",
    "backward_from_full",
    "fast_length",
    "filtered",
    "forward",
    "forward_in_full",
    "spectrum_shape",
]

@final
class Plan:
    def __new__(cls, length: int) -> Plan: ...
    @property
    def length(self) -> int: ...
    def frequencies(self) -> NDArray[Any]: ...

def fast_length(least: int) -> int: ...
def spectrum_shape(image: Image, axes: Sequence[Any]) -> list[int]: ...
def forward(image: Image, axes: Sequence[Any]) -> tuple[Image, Image]: ...
def backward(spectrum: tuple[Image, Image], axes: Sequence[Any], scale: float) -> Image: ...
def filtered(
    image: Image,
    axes: Sequence[Any],
    factor: tuple[Image, Image],
    conjugate: bool,
    dividend: tuple[Image, float, float] | None = None,
    multiplicand: Image | None = None,
) -> Image: ...
def forward_in_full(image: Image, axes: Sequence[Any]) -> tuple[Image, Image]: ...
def backward_from_full(full: tuple[Image, Image], axes: Sequence[Any], scale: float) -> Image: ...
