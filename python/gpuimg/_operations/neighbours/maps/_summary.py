"""From a graph of neighbours to a map."""

from __future__ import annotations

from collections.abc import Iterable

from gpuimg._array import Array
from gpuimg._engine import ImageLike
from gpuimg._operations._objects import Objects
from gpuimg._operations.neighbours import _graphs as graphs
from gpuimg._operations.neighbours._graphs import Edges


def summary_map(
    statistic: str,
    values: ImageLike,
    cells: Objects,
    parts: Iterable[Edges],
    dtype: object,
    *,
    clears_background: bool = True,
) -> Array:
    """Each object with a statistic of its own value in a map and those of its neighbours."""
    result = graphs.of_neighbourhoods(statistic, parts, cells.read(values))
    if clears_background:
        result[0] = 0
    return cells.paint(result, dtype)
