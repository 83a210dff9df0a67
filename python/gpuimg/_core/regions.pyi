from collections.abc import Sequence
from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from gpuimg._core import Image

__all__ = ["Objects", "Points", "groups", "spaced_out"]

@final
class Objects:
    def __new__(cls, labels: Image, with_background: bool, origin: Sequence[int]) -> Objects: ...
    def __len__(self) -> int: ...
    def ids(self) -> NDArray[np.int64]: ...
    def measure(
        self,
        names: Sequence[str],
        images: Sequence[Image],
        moments: bool,
        centres: Sequence[NDArray[np.float32]],
    ) -> dict[str, Any]: ...
    def pixels_at_ranks(
        self, image: Image, ranks: NDArray[np.uint32]
    ) -> dict[str, NDArray[np.float64]]: ...
    def overlaps(
        self, other: Objects, offset: Sequence[int], image: Image | None
    ) -> dict[str, NDArray[Any]]: ...
    def paint(self, values: NDArray[np.uint32], dtype: str) -> Image: ...
    def islands(self, diagonals: bool) -> Image: ...

@final
class Points:
    def __new__(cls, points: NDArray[np.float64]) -> Points: ...
    def near(
        self, centres: NDArray[np.float64], count: int, reach: float, enough: int
    ) -> tuple[NDArray[np.int64], NDArray[np.int64], int]: ...

def spaced_out(points: NDArray[np.float64], distance: float) -> NDArray[np.bool_]: ...
def groups(nodes: int, pairs: NDArray[np.int64]) -> NDArray[np.int64]: ...
