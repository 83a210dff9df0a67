"""How many neighbours each object has, and how far they are. None of these builds a matrix."""

from __future__ import annotations

from collections.abc import Callable

from numpy.typing import DTypeLike

from gpuimg._array import Array
from gpuimg._engine import Destination, ImageLike, Reach, operation
from gpuimg._operations._family import member, publish
from gpuimg._operations._objects import Column, Objects, mapping
from gpuimg._operations.neighbours import _graphs as graphs
from gpuimg._operations.neighbours._graphs import LARGEST, cells_of

__all__ = [
    "average_distance_of_n_closest_neighbors_map",
    "average_distance_of_n_nearest_neighbors_map",
    "average_distance_to_n_nearest_other_labels_map",
    "average_neighbor_distance_map",
    "local_maximum_touching_neighbor_count_map",
    "local_mean_touching_neighbor_count_map",
    "local_median_touching_neighbor_count_map",
    "local_minimum_touching_neighbor_count_map",
    "local_standard_deviation_touching_neighbor_count_map",
    "proximal_neighbor_count",
    "proximal_neighbor_count_map",
    "proximal_other_labels_count",
    "proximal_other_labels_count_map",
    "standard_deviation_touch_portion",
    "standard_deviation_touch_portion_map",
    "touch_portion_within_range_neighbor_count",
    "touch_portion_within_range_neighbor_count_map",
    "touching_neighbor_count_map",
]

_FORMS = {
    True: (Objects.paint, "Each object with"),
    False: (Objects.vector, "One row, from the background on, with each id's value for"),
}


def _touch_counts(cells: Objects) -> Column:
    return graphs.of_weights("count", [graphs.touching(cells).without_background()], len(cells))


def _per_object(
    measure: Callable[[Objects], Column], words: str, parameters: str, *, is_map: bool = True
) -> Callable[..., Array]:
    def body(
        source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
    ) -> Array:
        cells = cells_of(source)
        return _FORMS[is_map][0](cells, measure(cells), dtype)

    return mapping(member(body, f"{_FORMS[is_map][1]}\n{words}.", parameters))


def _local_counts(statistic: str) -> Callable[..., Array]:
    def measure(cells: Objects) -> Column:
        return graphs.of_neighbourhoods(statistic, [graphs.touching(cells)], _touch_counts(cells))

    name = statistic.replace("_", " ")
    words = f"the {name} of the neighbour counts of itself and all that it touches"
    return _per_object(measure, f"{words}.\n\nThe background takes part, with a count of 0", "")


def _portion_spread(cells: Objects) -> Column:
    return graphs.of_weights(
        "standard_deviation", [graphs.portions(graphs.touching(cells))], len(cells)
    )


def _mean_distance(cells: Objects) -> Column:
    return graphs.of_weights(
        "mean", [graphs.apart(cells, graphs.touching(cells).without_background())], len(cells)
    )


_SPREAD = "the standard deviation of the portions of its surface that it shares with each neighbour"

globals().update(
    {
        f"local_{name}_touching_neighbor_count_map": _local_counts(name)
        for name in graphs.STATISTICS
        if name != "mode"
    }
)
touching_neighbor_count_map = _per_object(
    _touch_counts, "the number of objects that it shares a face with", ""
)
average_neighbor_distance_map = _per_object(
    _mean_distance,
    "the mean distance to the centroids of the objects that it touches",
    "labels distance_map",
)
standard_deviation_touch_portion_map = _per_object(
    _portion_spread, _SPREAD, "labels std_touch_portion_map_destination"
)
standard_deviation_touch_portion = _per_object(
    _portion_spread, _SPREAD, "labels std_touch_portion_vector_destination", is_map=False
)


def _proximal_count(*, is_map: bool) -> Callable[..., Array]:
    def body(
        source: ImageLike,
        destination: Destination = None,
        min_distance: float = 0,
        max_distance: float = LARGEST,
        *,
        dtype: DTypeLike | None = None,
    ) -> Array:
        cells = cells_of(source)
        counts = graphs.of_weights(
            "count", graphs.proximal(cells, min_distance, max_distance), len(cells)
        )
        return _FORMS[is_map][0](cells, counts, dtype)

    return mapping(
        member(
            body,
            f"{_FORMS[is_map][1]}\nthe number of other centroids within the range of distances.",
        )
    )


def _other_count(output: str, *, is_map: bool) -> Callable[..., Array]:
    def body(
        label_image: ImageLike,
        other_label_image: ImageLike,
        destination: Destination = None,
        maximum_distance: float = 25,
        *,
        dtype: DTypeLike | None = None,
    ) -> Array:
        cells = cells_of(label_image)
        parts = graphs.proximal(cells, 0, maximum_distance, cells_of(other_label_image))
        return _FORMS[is_map][0](cells, graphs.of_weights("count", parts, len(cells)), dtype)

    summary = f"{_FORMS[is_map][1]}\nthe number of the other image's centroids within the distance."
    described = member(body, summary, f"label_image other_label_image {output}")
    return operation(result="float32", reach=Reach.FRAME, same_shapes=False)(described)


def _portion_count(output: str, *, is_map: bool) -> Callable[..., Array]:
    def body(
        labels: ImageLike,
        destination: Destination = None,
        minimum_touch_portion: float = 0,
        maximum_touch_portion: float = 1.1,
        *,
        dtype: DTypeLike | None = None,
    ) -> Array:
        cells = cells_of(labels)
        edges = graphs.with_portions(cells, minimum_touch_portion, maximum_touch_portion)
        return _FORMS[is_map][0](
            cells, graphs.of_weights("count", [edges.without_background()], len(cells)), dtype
        )

    summary = f"{_FORMS[is_map][1]}\nthe number of contacts whose portion is within the range."
    return mapping(member(body, summary, f"labels {output}"))


proximal_neighbor_count = _proximal_count(is_map=False)
proximal_neighbor_count_map = _proximal_count(is_map=True)
proximal_other_labels_count = _other_count("count_vector", is_map=False)
proximal_other_labels_count_map = _other_count("count_map", is_map=True)
touch_portion_within_range_neighbor_count = _portion_count("count_vector_destination", is_map=False)
touch_portion_within_range_neighbor_count_map = _portion_count("map_destination", is_map=True)


@operation(result="float32", reach=Reach.FRAME, categories=["label measurement", "map"])
def average_distance_of_n_closest_neighbors_map(
    labels: ImageLike,
    distance_map: Destination = None,
    n: int = 1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Each object with the mean distance from its centroid to the ``n`` nearest others."""
    cells = cells_of(labels)
    return cells.paint(graphs.of_weights("mean", graphs.nearby(cells, n=n), len(cells)), dtype)


average_distance_of_n_nearest_neighbors_map = average_distance_of_n_closest_neighbors_map


@operation(
    result="float32",
    reach=Reach.FRAME,
    same_shapes=False,
    categories=["combine", "label measurement", "map"],
)
def average_distance_to_n_nearest_other_labels_map(
    labels: ImageLike,
    other_labels: ImageLike,
    distance_map: Destination = None,
    n: int = 1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Each object with the mean distance from its centroid to another image's ``n`` nearest."""
    cells = cells_of(labels)
    return cells.paint(
        graphs.of_weights("mean", graphs.nearby(cells, cells_of(other_labels), n), len(cells)),
        dtype,
    )


publish(globals())
