"""Graphs for networkx and igraph. Node n stands for the id n + 1."""

from __future__ import annotations

import importlib
from collections.abc import Callable
from typing import Any

import numpy as np

from gpuimg._engine import ImageLike, TableLike
from gpuimg._operations._family import member, publish
from gpuimg._operations._objects import Column, Objects
from gpuimg._operations.neighbours import _graphs as graphs
from gpuimg._operations.neighbours._graphs import LARGEST, Edges, cells_of

__all__ = [
    "n_nearest_labels_to_igraph",
    "n_nearest_labels_to_networkx",
    "proximal_labels_to_igraph",
    "proximal_labels_to_networkx",
    "to_igraph",
    "to_networkx",
    "touching_labels_to_igraph",
    "touching_labels_to_networkx",
]

_NODES = "Node n is the id n + 1, with its centroid as {}."
_PLACES = {"networkx": "``pos``", "igraph": "``x``, ``y`` and ``z``"}


def _exported(library: str, count: int, edges: Edges, centroids: Column | None) -> Any:
    try:
        module = importlib.import_module(library)
    except ImportError:
        raise ImportError(f"this needs {library}: pip install {library}") from None
    edges = edges.without_background().both_ways().rising()
    pairs = list(zip((edges.nodes - 1).tolist(), (edges.others - 1).tolist(), strict=True))
    if library == "igraph":
        rows = {} if centroids is None else dict(zip("xyz", centroids.tolist(), strict=False))
        return module.Graph(count, pairs, vertex_attrs=rows)
    graph = module.Graph()
    graph.add_nodes_from(
        range(count) if centroids is None else ((n, {"pos": p}) for n, p in enumerate(centroids.T))
    )
    graph.add_weighted_edges_from(
        (*pair, weight) for pair, weight in zip(pairs, edges.weights.tolist(), strict=True)
    )
    return graph


def _of_labels(library: str, cells: Objects, edges: Edges) -> Any:
    centroids = cells.by_id(cells.centroids[:, : max(cells.labels.ndim, 2)], 0)[1:].T
    by_id = Edges(cells.ids[edges.nodes], cells.ids[edges.others], np.ones(len(edges.nodes)))
    return _exported(library, cells.largest, by_id, centroids)


def _exporters(library: str) -> list[Callable[..., Any]]:
    def of_matrix(adjacency_matrix: TableLike, centroids: TableLike | None = None) -> Any:
        matrix, points = (
            graphs.as_matrix(adjacency_matrix),
            None if centroids is None else np.asarray(centroids),
        )
        return _exported(library, max(matrix.shape) - 1, graphs.from_matrix(matrix), points)

    def of_touching(label_image: ImageLike) -> Any:
        cells = cells_of(label_image)
        return _of_labels(library, cells, graphs.touching(cells))

    def of_nearest(label_image: ImageLike, n: int = 1) -> Any:
        cells = cells_of(label_image)
        return _of_labels(library, cells, graphs.joined(graphs.nearby(cells, n=n)))

    def of_proximal(
        label_image: ImageLike, minimum_distance: float = 0, maximum_distance: float = LARGEST
    ) -> Any:
        cells = cells_of(label_image)
        return _of_labels(
            library,
            cells,
            graphs.joined(graphs.proximal(cells, minimum_distance, maximum_distance)),
        )

    joins: list[tuple[Callable[..., Any], str]] = [
        (of_matrix, "the ids with a non-zero entry in a matrix"),
        (of_touching, "the objects that share a face"),
        (of_nearest, "each object to its ``n`` nearest"),
        (of_proximal, "the objects whose centroids lie between the two distances"),
    ]
    nodes = _NODES.format(_PLACES[library])
    return [
        member(body, f"A graph of {library} that joins {pairs}.\n\n{nodes}")
        for body, pairs in joins
    ]


(
    to_networkx,
    touching_labels_to_networkx,
    n_nearest_labels_to_networkx,
    proximal_labels_to_networkx,
) = _exporters("networkx")
to_igraph, touching_labels_to_igraph, n_nearest_labels_to_igraph, proximal_labels_to_igraph = (
    _exporters("igraph")
)

publish(globals())
