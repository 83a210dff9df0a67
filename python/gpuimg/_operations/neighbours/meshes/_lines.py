"""Drawing the edges of a graph."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from gpuimg._array import Array, compute, converted
from gpuimg._operations._objects import Column
from gpuimg._operations.labels._pointlists import write_at
from gpuimg._operations.neighbours._graphs import Edges

_PLACES_AT_ONCE = 1 << 20


def drawn(like: Array, points: Column, parts: Iterable[Edges], dtype: object) -> Array:
    """Each line starts at its node's point, and is followed in steps of half a pixel."""
    image, points = compute("0", "float32", like), points.astype(np.float32)
    for part in parts:
        edges = part.without_background()
        starts, ways = points[edges.nodes], points[edges.others] - points[edges.nodes]
        lengths = np.sqrt((ways**2).sum(axis=1))
        counts = np.ceil(2 * np.nan_to_num(lengths, posinf=0).clip(0, _PLACES_AT_ONCE)).astype(
            np.int64
        )
        cuts = np.flatnonzero(np.diff(np.cumsum(counts) // _PLACES_AT_ONCE)) + 1
        for batch in np.split(np.arange(len(counts)), cuts):
            lines = np.repeat(batch, counts[batch])
            steps = (np.arange(len(lines)) - np.searchsorted(lines, lines)).astype(np.float32) / 2
            write_at(
                image,
                starts[lines] + ways[lines] / lengths[lines, None] * steps[:, None],
                edges.weights[lines],
            )
    return converted(image, dtype)
