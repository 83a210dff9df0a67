from collections.abc import Sequence

from gpuimg._core import Image

__all__ = ["sample", "stretch"]

def sample(
    image: Image,
    shape: Sequence[int],
    matrix: Sequence[Sequence[float]],
    shifts: Sequence[Image],
    is_linear: bool,
    dtype: str,
) -> Image: ...
def stretch(
    image: Image,
    shape: Sequence[int],
    steps: Sequence[float],
    crops: Sequence[tuple[int, int, int]],
    is_linear: bool,
    dtype: str,
) -> Image: ...
