import numpy as np
from numpy.typing import NDArray

from gpuimg._core import Image

__all__ = [
    "best_classes",
    "count",
    "crowded_bulk",
    "has_objects",
    "otsu_level",
    "tally",
    "threshold_otsu",
]

def threshold_otsu(image: Image, dtype: str) -> Image: ...
def count(image: Image, bins: int, limits: tuple[float, float] | None) -> NDArray[np.uint64]: ...
def otsu_level(counts: list[int], min: float, max: float, dtype: str) -> float: ...
def crowded_bulk(
    counts: list[int], min: float, max: float, dtype: str
) -> tuple[float, float, int] | None: ...
def has_objects(counts: list[int], min: float, max: float, dtype: str, outliers: int) -> bool: ...
def best_classes(
    counts: NDArray[np.float64], values: NDArray[np.float64], classes: int
) -> list[int]: ...
def tally(indices: Image, length: int) -> Image: ...
