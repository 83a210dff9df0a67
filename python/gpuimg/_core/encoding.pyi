from collections.abc import Sequence
from typing import Any

from numpy.typing import NDArray

__all__ = ["csv_rows", "deflated_labels"]

def csv_rows(
    columns: Sequence[NDArray[Any] | tuple[NDArray[Any], Sequence[bytes]]], count: int
) -> bytes: ...
def deflated_labels(ids: NDArray[Any], plane: int, strip: int) -> list[bytes]: ...
