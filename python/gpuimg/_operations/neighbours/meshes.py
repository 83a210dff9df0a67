"""Lines between neighbours. Where two cross, the one between the higher ids stays."""

from __future__ import annotations

from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import DTypeLike

from gpuimg._array import Array, as_array, compute, converted, table
from gpuimg._base.errors import ArgumentError
from gpuimg._engine import Canvas, Destination, ImageLike, Reach, TableLike, operation
from gpuimg._operations._family import member, publish
from gpuimg._operations._objects import Column, Objects, mapping, quotient
from gpuimg._operations.labels.points import _as_points, _write
from gpuimg._operations.layout.creating import create_from_pointlist
from gpuimg._operations.neighbours import _graphs as graphs
from gpuimg._operations.neighbours._graphs import Edges, cells_of
from gpuimg._operations.neighbours.matrices import _from_index_list

__all__ = [
    "distance_matrix_to_mesh",
    "draw_angle_mesh_between_touching_labels",
    "draw_distance_mesh_between_n_nearest_labels",
    "draw_distance_mesh_between_proximal_labels",
    "draw_distance_mesh_between_touching_labels",
    "draw_mesh_between_labels_with_touch_portion_in_range",
    "draw_mesh_between_n_closest_labels",
    "draw_mesh_between_n_most_touching_labels",
    "draw_mesh_between_proximal_labels",
    "draw_mesh_between_touching_labels",
    "draw_touch_portion_mesh_between_touching_labels",
    "draw_touch_portion_ratio_mesh_between_touching_labels",
    "point_index_list_to_mesh",
    "touch_matrix_to_mesh",
]

_PLACES_AT_ONCE = 1 << 20


def _drawn(like: Array, points: Column, parts: Iterable[Edges], dtype: object) -> Array:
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
            _write(
                image,
                starts[lines] + ways[lines] / lengths[lines, None] * steps[:, None],
                edges.weights[lines],
            )
    return converted(image, dtype)


def _of_points(pointlist: TableLike, canvas: Canvas, edges: Edges, dtype: object) -> Array:
    given, points = as_array(pointlist), _as_points(pointlist)
    if edges.others.max(initial=0) > len(points) or edges.nodes.max(initial=0) > len(points):
        raise ArgumentError(f"the neighbours name ids beyond the {len(points)} points")
    known = table(np.nan_to_num(points.T[: len(given)]), "float32", given.device)
    like = create_from_pointlist(known) if canvas is None else as_array(canvas)
    return _drawn(like, np.vstack([np.zeros(3), points]), [edges], dtype)


def _pairs(matrix: TableLike) -> Edges:
    edges = graphs.from_matrix(matrix)
    return edges.where(np.argsort(edges.nodes > edges.others, kind="stable")).both_ways().rising()


@operation(result="float32", reach=Reach.ARRAY, categories=["mesh"])
def touch_matrix_to_mesh(
    pointlist: TableLike,
    touch_matrix: TableLike,
    mesh_destination: Canvas = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Lines between the points that a matrix joins, each with the value of its entry.

    A destination gives the shape, and is cleared first.
    """
    return _of_points(pointlist, mesh_destination, _pairs(touch_matrix), dtype)


@operation(result="float32", reach=Reach.ARRAY, categories=["mesh"])
def distance_matrix_to_mesh(
    pointlist: TableLike,
    distance_matrix: TableLike,
    mesh_destination: Canvas = None,
    maximum_distance: float = 1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Lines of 1 between the points that are at most ``maximum_distance`` apart."""
    return _of_points(
        pointlist,
        mesh_destination,
        graphs.unweighted(graphs.within(_pairs(distance_matrix), 0, maximum_distance)),
        dtype,
    )


@operation(result="float32", reach=Reach.ARRAY, categories=["mesh"])
def point_index_list_to_mesh(
    pointlist: TableLike,
    indexlist: TableLike,
    mesh_destination: Canvas = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Lines of 1 from each point to those in its column of a list from ``n_closest_points``."""
    return _of_points(pointlist, mesh_destination, _from_index_list(indexlist), dtype)


def _angles(cells: Objects, edges: Edges) -> Edges:
    x, y, _ = (cells.centroids[edges.others] - cells.centroids[edges.nodes]).T
    return edges._replace(weights=np.degrees(np.arctan(quotient(y, x))))


def _portions(combine: Callable[[Column, Column], Column]) -> Callable[[Objects, Edges], Edges]:
    def weigh(cells: Objects, edges: Edges) -> Edges:
        shares = graphs.portions(edges)
        return edges._replace(
            weights=combine(shares.weights, shares.weights[np.lexsort((edges.nodes, edges.others))])
        )

    return weigh


def _between_touching(
    weigh: Callable[[Objects, Edges], Edges], value: str, output: str
) -> Callable[..., Array]:
    def body(
        labels: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
    ) -> Array:
        cells = cells_of(labels)
        return _drawn(
            cells.labels, cells.centroids, [weigh(cells, graphs.touching(cells)).rising()], dtype
        )

    summary = f"Lines between the centroids of objects that touch.\n\nEach has {value}."
    return mapping(member(body, summary, f"labels {output}"))


def _between_chosen(
    choose: Callable[[Objects, float], Iterable[Edges]],
    summary: str,
    parameters: str,
    *,
    ones: bool = True,
) -> Callable[..., Array]:
    def body(
        labels: ImageLike,
        destination: Destination = None,
        limit: float = 1,
        *,
        dtype: DTypeLike | None = None,
    ) -> Array:
        cells = cells_of(labels)
        return _drawn(
            cells.labels,
            cells.centroids,
            (graphs.unweighted(part) if ones else part for part in choose(cells, limit)),
            dtype,
        )

    value = "Each has the value 1." if ones else "Each has its length as its value."
    return mapping(member(body, f"{summary}\n\n{value}", f"labels {parameters}"))


def _proximal(cells: Objects, distance: float) -> Iterable[Edges]:
    return (part.rising() for part in graphs.proximal(cells, 0, distance))


def _nearest(cells: Objects, n: float) -> Iterable[Edges]:
    return graphs.nearby(cells, n=graphs.count_of(n))


def _nearest_pairs(cells: Objects, n: float) -> Iterable[Edges]:
    return [graphs.joined(_nearest(cells, n)).both_ways().rising()]


def _most_touching(cells: Objects, n: float) -> Iterable[Edges]:
    return [graphs.most_touching(graphs.touching(cells), graphs.count_of(n)).both_ways().rising()]


_PROXIMAL = "Lines between the centroids that are at most ``maximum_distance`` apart."
_NEAREST = "Lines from each centroid to its ``n`` nearest."

draw_mesh_between_touching_labels = _between_touching(
    lambda _, edges: graphs.unweighted(edges), "the value 1", "distance_mesh_destination"
)
draw_distance_mesh_between_touching_labels = _between_touching(
    graphs.apart, "its length as its value", "distance_mesh_destination"
)
draw_angle_mesh_between_touching_labels = _between_touching(
    _angles, "its angle to x in degrees as its value", "angle_mesh_destination"
)
draw_touch_portion_mesh_between_touching_labels = _between_touching(
    _portions(lambda a, b: (a + b) / 2),
    "the mean of the contact's portions of the two surfaces as its value",
    "touch_portion_mesh_destination",
)
draw_touch_portion_ratio_mesh_between_touching_labels = _between_touching(
    _portions(lambda a, b: np.maximum(a, b) / np.minimum(a, b)),
    "the larger over the smaller of the contact's portions of the two surfaces",
    "touch_portion_ratio_mesh_destination",
)
draw_mesh_between_proximal_labels = _between_chosen(
    _proximal, _PROXIMAL, "mesh_target maximum_distance"
)
draw_distance_mesh_between_proximal_labels = _between_chosen(
    _proximal, _PROXIMAL, "distance_mesh_destination maximum_distance", ones=False
)
draw_mesh_between_n_closest_labels = _between_chosen(_nearest, _NEAREST, "mesh_target n")
draw_distance_mesh_between_n_nearest_labels = _between_chosen(
    _nearest_pairs, _NEAREST, "distance_mesh_destination n", ones=False
)
draw_mesh_between_n_most_touching_labels = _between_chosen(
    _most_touching,
    "Lines from each centroid to those of the ``n`` objects that it touches most.",
    "mesh_destination n",
)


@operation(result="float32", reach=Reach.FRAME, categories=["label measurement", "mesh"])
def draw_mesh_between_labels_with_touch_portion_in_range(
    labels: ImageLike,
    mesh_destination: Destination = None,
    minimum_touch_portion: float = 0,
    maximum_touch_portion: float = 1.1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Lines of 1 between objects whose contact, as a portion of either, is within the range."""
    cells = cells_of(labels)
    edges = graphs.with_portions(cells, minimum_touch_portion, maximum_touch_portion)
    return _drawn(
        cells.labels, cells.centroids, [graphs.unweighted(edges).both_ways().rising()], dtype
    )


publish(globals())
