"""Dense matrices from label images, with a row and a column for each id from 0 to the largest."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.typing import DTypeLike

from gpuimg._array import Array, as_array, converted
from gpuimg._engine import Destination, ImageLike, Reach, operation
from gpuimg._operations._family import member, publish
from gpuimg._operations._objects import Objects, dense
from gpuimg._operations.labels.reshaping import _within
from gpuimg._operations.neighbours import _graphs as graphs
from gpuimg._operations.neighbours._graphs import LARGEST, Edges, cells_of

__all__ = [
    "create_square_matrix_from_labelmap",
    "create_square_matrix_from_two_labelmaps",
    "generate_binary_overlap_matrix",
    "generate_should_touch_matrix",
    "generate_touch_count_matrix",
    "generate_touch_matrix",
    "generate_touch_mean_intensity_matrix",
    "generate_touch_mean_intensity_within_range_matrix",
    "generate_touch_portion_matrix",
]


def _matrix(
    cells: Objects, edges: Edges, dtype: object, size: int | None = None, empty: float = 0
) -> Array:
    side = cells.largest + 1 if size is None else size
    matrix = dense(
        (side, side),
        cells.labels.device,
        "uint32" if dtype == "uint32" and not empty else "float32",
    )
    if empty:
        matrix.fill(empty)
    matrix[cells.ids[edges.others], cells.ids[edges.nodes]] = edges.weights.astype(matrix.dtype)
    return converted(matrix, dtype)


def _of_touches(
    weigh: Callable[[Edges], Edges], entry: str, output: str, result: str = "float32"
) -> Callable[..., Array]:
    def body(
        label_map: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
    ) -> Array:
        """Row and column 0 are the background's. ``neighbor_graph`` lists the same without a
        matrix.
        """
        cells = cells_of(label_map)
        return _matrix(cells, weigh(graphs.touching(cells)), dtype)

    described = member(body, f"A matrix with, for each two ids, {entry}.", f"label_map {output}")
    return operation(result=result, reach=Reach.FRAME)(described)


generate_touch_matrix = _of_touches(
    graphs.unweighted, "1 if they share a face", "touch_matrix_destination"
)
generate_touch_count_matrix = _of_touches(
    lambda edges: edges,
    "the number of faces that they share",
    "touch_count_matrix_destination",
    "uint32",
)
generate_touch_portion_matrix = _of_touches(
    graphs.portions,
    "their shared faces as a portion of all that the column's id shares",
    "touch_portion_matrix_destination",
)


@operation(result="float32", reach=Reach.FRAME, categories=["combine"])
def generate_should_touch_matrix(
    labels: ImageLike,
    annotation_binary_mask: ImageLike,
    destination_touch_matrix: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """As ``generate_touch_matrix``, for the objects that touch within the mask."""
    whole = Objects(labels)
    cells = cells_of(_within(whole.labels, as_array(annotation_binary_mask)))
    return _matrix(
        cells,
        graphs.unweighted(graphs.touching(cells).without_background()),
        dtype,
        whole.largest + 1,
    )


def _border_means(cells: Objects, image: ImageLike) -> Edges:
    first, second, faces, total = cells.contacts(as_array(image))
    return Edges(first, second, total / (2 * faces.sum(axis=1))).both_ways()


@operation(result="float32", reach=Reach.FRAME, categories=["combine"])
def generate_touch_mean_intensity_matrix(
    intensity_image: ImageLike,
    label_map: ImageLike,
    touch_mean_intensity_matrix_destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """A matrix with, for each two ids, the mean on both sides of their shared faces, or NaN."""
    cells = cells_of(label_map)
    return _matrix(cells, _border_means(cells, intensity_image), dtype, empty=np.nan)


@operation(result="uint8", reach=Reach.FRAME, categories=["combine"])
def generate_touch_mean_intensity_within_range_matrix(
    image: ImageLike,
    labels: ImageLike,
    touch_matrix_destination: Destination = None,
    minimum_intensity: float = 0,
    maximum_intensity: float = LARGEST,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """A uint8 matrix that is 1 for objects whose ``generate_touch_mean_intensity_matrix`` is in
    range.
    """
    cells = cells_of(labels)
    edges = graphs.within(_border_means(cells, image), minimum_intensity, maximum_intensity)
    return _matrix(cells, graphs.unweighted(edges.without_background()), dtype)


@operation(result="float32", reach=Reach.FRAME, categories=["combine"])
def generate_binary_overlap_matrix(
    label_map1: ImageLike,
    label_map2: ImageLike,
    binary_overlap_matrix_destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """A matrix that is 1 where the first image's id (column) overlaps the second's (row)."""
    first, second = cells_of(label_map1), cells_of(label_map2)
    pairs = first.overlaps(second)
    matrix = dense((second.largest + 1, first.largest + 1), first.labels.device)
    matrix[second.ids[pairs.second], first.ids[pairs.first]] = 1
    return converted(matrix, dtype)


def create_square_matrix_from_two_labelmaps(labelmap1: ImageLike, labelmap2: ImageLike) -> Array:
    """Float32 zeros with a column for each id of the first image from 0, and a row for the
    second's.
    """
    first = Objects(labelmap1)
    return dense((Objects(labelmap2).largest + 1, first.largest + 1), first.labels.device)


def create_square_matrix_from_labelmap(labelmap: ImageLike) -> Array:
    """Float32 zeros with a row and a column for each id from 0 to the largest."""
    return create_square_matrix_from_two_labelmaps(labelmap, labelmap)


publish(globals())
