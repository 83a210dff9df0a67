"""Dense matrices from points and from other matrices. Row and column 0 are the background's."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.typing import DTypeLike

from gpuimg._array import Array, as_array, compute, converted, table
from gpuimg._base.arguments import number, whole_number
from gpuimg._base.errors import ArgumentError
from gpuimg._engine import Destination, ImageLike, Reach, TableLike, operation
from gpuimg._operations._family import member, publish
from gpuimg._operations._objects import Column, dense, mapping, of_tables
from gpuimg._operations.labels.points import _as_points, _sample
from gpuimg._operations.linear.convolution import multiply_matrix
from gpuimg._operations.neighbours import _graphs as graphs
from gpuimg._operations.neighbours._graphs import LARGEST, Edges, as_matrix

__all__ = [
    "generate_angle_matrix",
    "generate_distal_neighbors_matrix",
    "generate_distance_matrix",
    "generate_maximum_intensity_between_points_matrix",
    "generate_mean_intensity_between_points_matrix",
    "generate_minimum_intensity_between_points_matrix",
    "generate_n_most_touching_neighbors_matrix",
    "generate_n_nearest_neighbors_matrix",
    "generate_proximal_neighbors_matrix",
    "generate_standard_deviation_intensity_between_points_matrix",
    "generate_touch_portion_within_range_neighbors_matrix",
    "is_matrix_symmetric",
    "n_closest_points",
    "neighbors_of_neighbors",
    "point_index_list_to_touch_matrix",
    "symmetric_maximum_matrix",
    "symmetric_mean_matrix",
    "symmetric_minimum_matrix",
    "symmetric_sum_matrix",
    "touch_matrix_to_adjacency_matrix",
]

_OF_OBJECTS = "ramp_x() > 0 and ramp_y() > 0"
_OFF_DIAGONAL = "ramp_x() != ramp_y()"


def _square(matrix: TableLike) -> Array:
    found = as_matrix(matrix)
    if found.shape[0] != found.shape[1]:
        raise ArgumentError(f"the matrix must be square, not of shape {found.shape}")
    return found


def _lower(edges: Edges, like: Array, side: int, dtype: object) -> Array:
    """Each pair once, in the row of its higher id."""
    matrix = dense((side, side), like.device)
    matrix[np.maximum(edges.nodes, edges.others), np.minimum(edges.nodes, edges.others)] = 1
    return converted(matrix, dtype)


def _closest(
    matrix: TableLike, n: int, *, first: int = 1, skips_self: bool = True, sign: int = 1
) -> Edges:
    """For each column from ``first``, its ``n`` smallest entries that are numbers."""
    values = sign * as_matrix(matrix).get()[first:, first:].astype(np.float32)
    if skips_self:
        np.fill_diagonal(values, np.nan)
    rows = np.argsort(values, axis=0, kind="stable")[: graphs.count_of(n)].T
    columns = np.broadcast_to(np.arange(len(rows))[:, None], rows.shape).ravel()
    weights = sign * values[rows.ravel(), columns]
    return Edges(columns + first, rows.ravel() + first, weights).where(~np.isnan(weights))


def _between_points(formula: str, entry: str, output: str) -> Callable[..., Array]:
    def body(
        coordinate_list1: TableLike,
        coordinate_list2: TableLike,
        destination: Destination = None,
        *,
        dtype: DTypeLike | None = None,
    ) -> Array:
        """It has a column for each point of the first list and a row for each of the second, after
        a first one of zeros for the background.
        """
        device = as_array(coordinate_list1).device
        first, second = (
            np.vstack([np.zeros(3), _as_points(points)])
            for points in (coordinate_list1, coordinate_list2)
        )
        like = dense((len(second), len(first)), device)
        operands = {
            f"{n}1": table(first[:, axis], "float32", device) for axis, n in enumerate("xyz")
        }
        operands |= {
            f"{n}2": table(second[:, axis, None], "float32", device) for axis, n in enumerate("xyz")
        }
        return compute(f"where({_OF_OBJECTS}, {formula}, 0)", dtype, like, **operands)

    return of_tables(
        member(body, f"A matrix of {entry}.", f"coordinate_list1 coordinate_list2 {output}")
    )


generate_distance_matrix = _between_points(
    "sqrt((x1 - x2) ** 2 + (y1 - y2) ** 2 + (z1 - z2) ** 2)",
    "the distances between two lists of points",
    "distance_matrix_destination",
)
generate_angle_matrix = _between_points(
    "arctan((y1 - y2) / (x1 - x2))",
    "the angles in radians between x and the lines that join two lists of points",
    "angle_matrix_destination",
)


@operation(result="float32", reach=Reach.ARRAY)
def generate_proximal_neighbors_matrix(
    distance_matrix: TableLike,
    touch_matrix_destination: Destination = None,
    min_distance: float = 0,
    max_distance: float = LARGEST,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """A matrix that is 1 for each two objects whose distance is in the range, ends included."""
    low, high = number(min_distance, "min_distance"), number(max_distance, "max_distance")
    formula = f"low <= a <= high and {_OF_OBJECTS} and {_OFF_DIAGONAL}"
    return compute(formula, dtype, a=as_matrix(distance_matrix), low=low, high=high)


generate_distal_neighbors_matrix = generate_proximal_neighbors_matrix


@operation(result="float32", reach=Reach.ARRAY)
def generate_touch_portion_within_range_neighbors_matrix(
    touch_portion_matrix: TableLike,
    touch_matrix_destination: Destination = None,
    minimum_touch_portion: float = 0,
    maximum_touch_portion: float = 1.1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """A matrix that is 1 where a portion lies strictly between the two."""
    low, high = (
        number(minimum_touch_portion, "minimum_touch_portion"),
        number(maximum_touch_portion, "maximum_touch_portion"),
    )
    return compute(
        "low < a < high and a > 0", dtype, a=as_matrix(touch_portion_matrix), low=low, high=high
    )


@operation(result="float32", reach=Reach.ARRAY)
def generate_n_nearest_neighbors_matrix(
    distance_matrix: TableLike,
    touch_matrix_destination: Destination = None,
    n: int = 1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """A matrix that joins each object to its ``n`` nearest, with a 1 below the diagonal."""
    matrix = _square(distance_matrix)
    return _lower(_closest(matrix, n), matrix, len(matrix), dtype)


@operation(result="float32", reach=Reach.ARRAY)
def generate_n_most_touching_neighbors_matrix(
    touch_amount_matrix: TableLike,
    touch_matrix_destination: Destination = None,
    n: int = 1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """A matrix that joins each object to the ``n`` that it touches most, with a 1 below the
    diagonal.
    """
    matrix = _square(touch_amount_matrix)
    return _lower(graphs.most_touching(graphs.from_matrix(matrix), n), matrix, len(matrix), dtype)


@operation(result="float32", reach=Reach.ARRAY)
def n_closest_points(
    distance_matrix: TableLike,
    indexlist_destination: Destination = None,
    n: int = 1,
    ignore_background: bool = True,
    ignore_self: bool = True,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """For each object's column, the ids of its ``n`` closest in ``n`` rows, or 0 for none."""
    matrix, first = as_matrix(distance_matrix), int(bool(ignore_background))
    edges = _closest(matrix, n, first=first, skips_self=ignore_self)
    result = dense((int(n), max(matrix.shape[1] - first, 0)), matrix.device)
    result[
        np.arange(len(edges.nodes)) - np.searchsorted(edges.nodes, edges.nodes), edges.nodes - first
    ] = edges.others
    return converted(result, dtype)


def _from_index_list(indexlist: TableLike) -> Edges:
    ids = np.nan_to_num(as_matrix(indexlist).get().T).astype(np.int64)
    nodes = np.repeat(np.arange(1, len(ids) + 1), ids.shape[1])
    if ids.max(initial=0) > len(ids):
        raise ArgumentError(f"the list names the id {ids.max()}, but has only {len(ids)} columns")
    return Edges(nodes, ids.ravel(), np.ones(ids.size)).where(ids.ravel() > 0)


@operation(result="float32", reach=Reach.ARRAY)
def point_index_list_to_touch_matrix(
    indexlist: TableLike, matrix_destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """A matrix that joins the pairs in a list from ``n_closest_points``, with a 1 below the
    diagonal.
    """
    ids = as_matrix(indexlist)
    return _lower(_from_index_list(ids), ids, ids.shape[1] + 1, dtype)


@operation(result="float32", reach=Reach.ARRAY)
def touch_matrix_to_adjacency_matrix(
    touch_matrix: TableLike,
    adjacency_matrix_destination: Destination = None,
    self_adjacent: bool = True,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """A symmetric matrix of 0 and 1, whose diagonal is all 1 with ``self_adjacent``."""
    matrix = _square(touch_matrix)
    return compute(
        f"where({_OFF_DIAGONAL}, a or b, a or c)",
        dtype,
        a=matrix,
        b=matrix.T,
        c=bool(self_adjacent),
    )


@operation(result="float32", reach=Reach.ARRAY)
def neighbors_of_neighbors(
    touch_matrix: TableLike,
    neighbor_matrix_destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """A matrix that is 1 for ids up to two steps apart. The background counts as a step."""
    adjacent = touch_matrix_to_adjacency_matrix(touch_matrix)
    return compute("a > 0", dtype, a=multiply_matrix(adjacent, adjacent))


def _symmetric(formula: str, name: str) -> Callable[..., Array]:
    def body(
        source_matrix: TableLike,
        destination_matrix: Destination = None,
        *,
        dtype: DTypeLike | None = None,
    ) -> Array:
        matrix = _square(source_matrix)
        return compute(formula, dtype, a=matrix, b=matrix.T)

    return of_tables(member(body, f"The {name} of a matrix and its transpose."))


symmetric_maximum_matrix = _symmetric("maximum(a, b)", "maximum")
symmetric_mean_matrix = _symmetric("(a + b) / 2", "mean")
symmetric_minimum_matrix = _symmetric("minimum(a, b)", "minimum")
symmetric_sum_matrix = _symmetric("a + b", "sum")


def is_matrix_symmetric(matrix: TableLike) -> bool:
    """Whether a matrix equals its transpose."""
    found = as_matrix(matrix)
    return found.shape[0] == found.shape[1] and bool((found == found.T).all())


def _along_lines(statistic: str) -> Callable[..., Array]:
    def body(
        intensity_image: ImageLike,
        pointlist: TableLike,
        touch_matrix: TableLike | None = None,
        destination: Destination = None,
        num_samples: int = 10,
        *,
        dtype: DTypeLike | None = None,
    ) -> Array:
        """The samples are the pixels nearest to ``num_samples`` places from one point to the other.

        Without a matrix, all pairs count.
        """
        points, count = _as_points(pointlist), whole_number(num_samples, "num_samples")
        device = as_array(intensity_image).device
        matrix = (
            dense((len(points) + 1,) * 2, device) + 1
            if touch_matrix is None
            else _square(touch_matrix)
        )
        if count < 2 or len(matrix) != len(points) + 1:
            raise ArgumentError(
                f"num_samples={count} must be at least 2, and a matrix of shape "
                f"{matrix.shape} must fit {len(points)} points and the background"
            )
        edges = graphs.from_matrix(matrix).without_background()
        starts, ends = (
            points[nodes - 1, None] for nodes in np.sort([edges.nodes, edges.others], axis=0)
        )
        places = starts + (ends - starts) * np.linspace(0, 1, count)[:, None] + 0.5
        samples: Column = _sample(as_array(intensity_image), places.reshape(-1, 3))
        lines = np.repeat(np.arange(len(starts)), count)
        result = dense(matrix.shape, matrix.device)
        result[edges.others, edges.nodes] = graphs.summarised(
            statistic, lines, samples, len(starts)
        )
        return converted(result, dtype)

    name = statistic.replace("_", " ")
    summary = f"A matrix with the {name} of an image between the points that a matrix joins."
    parameters = f"intensity_image pointlist touch_matrix {statistic}_intensity_matrix_destination"
    return mapping(member(body, summary, parameters))


generate_maximum_intensity_between_points_matrix = _along_lines("maximum")
generate_mean_intensity_between_points_matrix = _along_lines("mean")
generate_minimum_intensity_between_points_matrix = _along_lines("minimum")
generate_standard_deviation_intensity_between_points_matrix = _along_lines("standard_deviation")

publish(globals())
