"""A map's values, summarised over each object's neighbours. None of them builds a matrix."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from numpy.typing import DTypeLike

from gpuimg._array import Array, as_array
from gpuimg._engine import Destination, ImageLike
from gpuimg._operations._family import member, publish
from gpuimg._operations._objects import Objects, mapping
from gpuimg._operations.neighbours import _graphs as graphs
from gpuimg._operations.neighbours._graphs import LARGEST, Edges, cells_of

__all__ = [
    "maximum_of_distal_neighbors_map",
    "maximum_of_n_most_touching_neighbors_map",
    "maximum_of_n_nearest_neighbors_map",
    "maximum_of_proximal_neighbors_map",
    "maximum_of_touch_portion_within_range_neighbors_map",
    "maximum_of_touching_neighbors_map",
    "mean_of_distal_neighbors_map",
    "mean_of_n_most_touching_neighbors_map",
    "mean_of_n_nearest_neighbors_map",
    "mean_of_proximal_neighbors_map",
    "mean_of_touch_portion_within_range_neighbors_map",
    "mean_of_touching_neighbors_map",
    "minimum_of_distal_neighbors_map",
    "minimum_of_n_most_touching_neighbors_map",
    "minimum_of_n_nearest_neighbors_map",
    "minimum_of_proximal_neighbors_map",
    "minimum_of_touch_portion_within_range_neighbors_map",
    "minimum_of_touching_neighbors_map",
    "mode_of_distal_neighbors_map",
    "mode_of_n_most_touching_neighbors_map",
    "mode_of_n_nearest_neighbors_map",
    "mode_of_proximal_neighbors_map",
    "mode_of_touch_portion_within_range_neighbors_map",
    "mode_of_touching_neighbors_map",
    "standard_deviation_of_distal_neighbors_map",
    "standard_deviation_of_n_most_touching_neighbors_map",
    "standard_deviation_of_n_nearest_neighbors_map",
    "standard_deviation_of_proximal_neighbors_map",
    "standard_deviation_of_touch_portion_within_range_neighbors_map",
    "standard_deviation_of_touching_neighbors_map",
]


def _over(
    statistic: str,
    values: ImageLike,
    cells: Objects,
    parts: Iterable[Edges],
    dtype: object,
    *,
    clears_background: bool = True,
) -> Array:
    result = graphs.of_neighbourhoods(statistic, parts, cells.read(values))
    result[0] = 0 if clears_background else result[0]
    return cells.paint(result, dtype)


def _described(body: Callable[..., Array], statistic: str, neighbours: str) -> Callable[..., Array]:
    words = statistic.replace("standard_deviation", "population standard deviation")
    return mapping(
        member(
            body, f"Each object with the {words} of a map's values in itself and in\n{neighbours}."
        )
    )


def _of_touching(statistic: str) -> Callable[..., Array]:
    def body(
        parametric_map: ImageLike,
        label_map: ImageLike,
        parametric_map_destination: Destination = None,
        radius: int = 1,
        ignore_touching_background: bool = True,
        *,
        dtype: DTypeLike | None = None,
    ) -> Array:
        """A ``radius`` of 2 takes in the neighbours' neighbours, and so on; 0 gives the map."""
        if not graphs.count_of(radius, "radius"):
            return as_array(parametric_map).astype(dtype or "float32")
        cells = cells_of(label_map)
        steps = graphs.touching(cells)
        edges = steps = steps.without_background() if ignore_touching_background else steps
        for _ in range(int(radius) - 1):
            known, edges = len(edges.nodes), graphs.further(edges, steps)
            if len(edges.nodes) == known:
                break
        return _over(statistic, parametric_map, cells, [edges], dtype)

    return _described(body, statistic, "the objects that it shares a face with")


def _of_proximal(statistic: str) -> Callable[..., Array]:
    def body(
        parametric_map: ImageLike,
        label_map: ImageLike,
        parametric_map_destination: Destination = None,
        min_distance: float = 0,
        max_distance: float = LARGEST,
        *,
        dtype: DTypeLike | None = None,
    ) -> Array:
        cells = cells_of(label_map)
        return _over(
            statistic,
            parametric_map,
            cells,
            graphs.proximal(cells, min_distance, max_distance),
            dtype,
        )

    return _described(
        body, statistic, "the objects whose centroids lie between the two distances from its own"
    )


def _of_nearest(statistic: str) -> Callable[..., Array]:
    def body(
        parametric_map: ImageLike,
        label_map: ImageLike,
        parametric_map_destination: Destination = None,
        n: int = 1,
        *,
        dtype: DTypeLike | None = None,
    ) -> Array:
        cells = cells_of(label_map)
        return _over(
            statistic,
            parametric_map,
            cells,
            [graphs.joined(graphs.nearby(cells, n=n)).both_ways()],
            dtype,
        )

    return _described(
        body,
        statistic,
        "its ``n`` nearest objects, and those that have it among their ``n`` nearest",
    )


def _of_most_touching(statistic: str) -> Callable[..., Array]:
    def body(
        parametric_map: ImageLike,
        label_map: ImageLike,
        parametric_map_destination: Destination = None,
        n: int = 1,
        ignore_touching_background: bool = True,
        *,
        dtype: DTypeLike | None = None,
    ) -> Array:
        """The background is never a neighbour here."""
        cells = cells_of(label_map)
        edges = graphs.most_touching(graphs.touching(cells), n).both_ways()
        return _over(statistic, parametric_map, cells, [edges], dtype, clears_background=False)

    return _described(
        body,
        statistic,
        "the ``n`` objects that it touches most, and those that have it among their ``n``",
    )


def _of_portions(statistic: str) -> Callable[..., Array]:
    def body(
        parametric_map: ImageLike,
        label_map: ImageLike,
        parametric_map_destination: Destination = None,
        minimum_touch_portion: float = 0,
        maximum_touch_portion: float = 1.1,
        ignore_touching_background: bool = True,
        *,
        dtype: DTypeLike | None = None,
    ) -> Array:
        """As in clEsperanto, the portion of a pair is that of its lower id."""
        cells = cells_of(label_map)
        edges = graphs.with_portions(cells, minimum_touch_portion, maximum_touch_portion).rising()
        edges = edges.without_background() if ignore_touching_background else edges
        return _over(
            statistic, parametric_map, cells, [edges.both_ways()], dtype, clears_background=False
        )

    return _described(
        body,
        statistic,
        "the objects whose contact with it is a portion of the surface within the range",
    )


def _family(
    make: Callable[[str], Callable[..., Array]], *kinds: str
) -> dict[str, Callable[..., Array]]:
    members = {
        statistic: make(statistic) for statistic in graphs.STATISTICS if statistic != "median"
    }
    return {
        f"{name}_of_{kind}_neighbors_map": function
        for kind in kinds
        for name, function in members.items()
    }


globals().update(
    _family(_of_touching, "touching")
    | _family(_of_proximal, "proximal", "distal")
    | _family(_of_nearest, "n_nearest")
    | _family(_of_most_touching, "n_most_touching")
    | _family(_of_portions, "touch_portion_within_range")
)


publish(globals())
