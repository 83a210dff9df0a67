"""One value for each column of a matrix, as a row whose entry 0 is the background's."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.typing import DTypeLike

from gpuimg._array import Array, converted, table
from gpuimg._base.errors import ArgumentError
from gpuimg._engine import Destination, Reach, TableLike, operation
from gpuimg._operations._family import member, publish
from gpuimg._operations._objects import Column, of_tables
from gpuimg._operations.neighbours import _graphs as graphs
from gpuimg._operations.neighbours._graphs import as_matrix
from gpuimg._operations.neighbours.matrices import _closest, _square

__all__ = [
    "average_distance_of_n_closest_points",
    "average_distance_of_n_far_off_distances",
    "average_distance_of_n_far_off_points",
    "average_distance_of_n_nearest_distances",
    "average_distance_of_n_shortest_distances",
    "average_distance_of_touching_neighbors",
    "count_touching_neighbors",
    "maximum_distance_of_n_closest_points",
    "maximum_distance_of_n_shortest_distances",
    "maximum_distance_of_touching_neighbors",
    "maximum_of_touching_neighbors",
    "mean_of_touching_neighbors",
    "median_of_touching_neighbors",
    "minimum_distance_of_touching_neighbors",
    "minimum_of_touching_neighbors",
    "mode_of_touching_neighbors",
    "standard_deviation_of_touching_neighbors",
]


def _row(values: Column, like: Array, dtype: object) -> Array:
    return converted(table([values], "float32", like.device), dtype)


@operation(result="float32", reach=Reach.ARRAY)
def count_touching_neighbors(
    touch_matrix: TableLike,
    touching_neighbors_count_destination: Destination = None,
    ignore_background: bool = True,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """One row with the number of non-zero entries in each column, off the diagonal."""
    matrix = as_matrix(touch_matrix)
    edges = graphs.from_matrix(matrix)
    edges = edges.without_background() if ignore_background else edges
    return _row(graphs.of_weights("count", [edges], matrix.shape[1]), matrix, dtype)


def _of_values(statistic: str, parameters: str = "") -> Callable[..., Array]:
    def body(
        values: TableLike,
        touch_matrix: TableLike,
        destination: Destination = None,
        *,
        dtype: DTypeLike | None = None,
    ) -> Array:
        """Only the entries below the matrix's diagonal count, those of the background too."""
        matrix, given = _square(touch_matrix), np.asarray(values).ravel()
        if len(given) != len(matrix):
            raise ArgumentError(
                f"{len(given)} values do not fit a matrix of shape {matrix.shape}; "
                "entry 0 is the background's"
            )
        edges = graphs.from_matrix(matrix).rising().both_ways()
        return _row(graphs.of_neighbourhoods(statistic, [edges], given), matrix, dtype)

    name = statistic.replace("_", " ")
    summary = f"One row with the {name} of each id's own value and those of its neighbours."
    return of_tables(
        member(body, summary, parameters or f"values touch_matrix {statistic}_values_destination")
    )


def _of_distances(statistic: str, output: str = "distancelist_destination") -> Callable[..., Array]:
    def body(
        distance_matrix: TableLike,
        touch_matrix: TableLike,
        destination: Destination = None,
        *,
        dtype: DTypeLike | None = None,
    ) -> Array:
        distances, matrix = _square(distance_matrix), _square(touch_matrix)
        if distances.shape != matrix.shape:
            raise ArgumentError(
                f"the matrices have the shapes {distances.shape} and {matrix.shape}"
            )
        edges = graphs.from_matrix(matrix).without_background().rising().both_ways()
        edges = edges._replace(weights=distances[edges.others, edges.nodes].get())
        return _row(graphs.of_weights(statistic, [edges], len(matrix)), matrix, dtype)

    summary = (
        f"One row with each object's {statistic} distance to those that it touches, or else 0."
    )
    return of_tables(member(body, summary, f"distance_matrix touch_matrix {output}"))


def _of_extremes(statistic: str, which: str, *, skips_self: bool = True) -> Callable[..., Array]:
    def body(
        distance_matrix: TableLike,
        distance_vector_destination: Destination = None,
        n: int = 1,
        *,
        dtype: DTypeLike | None = None,
    ) -> Array:
        matrix = as_matrix(distance_matrix)
        edges = _closest(matrix, n, skips_self=skips_self, sign=1 if which == "shortest" else -1)
        return _row(graphs.of_weights(statistic, [edges], matrix.shape[1]), matrix, dtype)

    summary = f"One row with the {statistic} of the ``n`` {which} distances in each column."
    rule = "The diagonal does not count" if skips_self else "The diagonal counts"
    return of_tables(member(body, f"{summary}\n\n{rule}; the background never does."))


maximum_of_touching_neighbors = _of_values("maximum")
mean_of_touching_neighbors = _of_values("mean")
median_of_touching_neighbors = _of_values("median")
minimum_of_touching_neighbors = _of_values("minimum")
mode_of_touching_neighbors = _of_values("mode", "src_values touch_matrix dst_values")
standard_deviation_of_touching_neighbors = _of_values("standard_deviation")
average_distance_of_touching_neighbors = _of_distances("mean", "average_distancelist_destination")
maximum_distance_of_touching_neighbors = _of_distances("maximum")
minimum_distance_of_touching_neighbors = _of_distances("minimum")
average_distance_of_n_shortest_distances = _of_extremes("mean", "shortest")
average_distance_of_n_closest_points = average_distance_of_n_shortest_distances
average_distance_of_n_nearest_distances = _of_extremes("mean", "shortest", skips_self=False)
average_distance_of_n_far_off_distances = _of_extremes("mean", "longest")
average_distance_of_n_far_off_points = average_distance_of_n_far_off_distances
maximum_distance_of_n_shortest_distances = _of_extremes("maximum", "shortest")
maximum_distance_of_n_closest_points = maximum_distance_of_n_shortest_distances

publish(globals())
