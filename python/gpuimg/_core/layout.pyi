from collections.abc import Sequence
from typing import TypeAlias

from gpuimg._core import Image

__all__ = ["nonzero", "read", "scatter", "write"]

_Region: TypeAlias = tuple[int, Sequence[int]]

def read(image: Image, region: _Region, shape: Sequence[int]) -> Image: ...
def write(
    source: Image, part: _Region, target: Image, region: _Region, shape: Sequence[int]
) -> None: ...
def nonzero(mask: Image) -> tuple[Image, int]: ...
def scatter(values: Image, indices: Image, target: Image) -> None: ...
