"""Sparse graphs. Node 0 is the background, and the others are rows of a table of objects."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from gpuimg._array import Array, as_array
from gpuimg._base.arguments import limit, whole_number
from gpuimg._base.errors import ArgumentError
from gpuimg._core import regions
from gpuimg._engine import LabelsLike, TableLike
from gpuimg._operations._objects import Column, Objects

LARGEST = float(np.finfo(np.float32).max)

# Conditions for formulas over a matrix.
OF_OBJECTS = "ramp_x() > 0 and ramp_y() > 0"
OFF_DIAGONAL = "ramp_x() != ramp_y()"

_EDGES_AT_ONCE = 1 << 21


class Edges(NamedTuple):
    """Each leads from a node to a neighbour."""

    nodes: Column
    others: Column
    weights: Column

    def where(self, chosen: Column) -> Edges:
        return Edges(*(column[chosen] for column in self))

    def without_background(self) -> Edges:
        return self.where((self.nodes > 0) & (self.others > 0))

    def rising(self) -> Edges:
        return self.where(self.nodes < self.others)

    def both_ways(self) -> Edges:
        """Each pair once in each direction, in rising order."""
        nodes, others = np.r_[self.nodes, self.others], np.r_[self.others, self.nodes]
        _, first = np.unique(
            nodes.astype(np.uint64) << np.uint64(32) | others.astype(np.uint64), return_index=True
        )
        return Edges(nodes, others, np.r_[self.weights, self.weights]).where(first)

    def best(self, n: int) -> Edges:
        """The ``n`` lightest of each node; of equal ones, those to the first neighbours."""
        ordered = self.where(np.lexsort((self.others, self.weights, self.nodes)))
        return ordered.where(
            np.arange(len(self.nodes)) - np.searchsorted(ordered.nodes, ordered.nodes) < count_of(n)
        )


def unweighted(edges: Edges) -> Edges:
    return edges._replace(weights=np.ones(len(edges.nodes)))


def count_of(n: float, name: str = "n") -> int:
    if whole_number(n, name) < 0:
        raise ArgumentError(f"{name} must not be negative: {n}")
    return int(n)


def cells_of(labels: LabelsLike) -> Objects:
    return Objects(labels, background=True)


def as_matrix(matrix: TableLike) -> Array:
    found = as_array(matrix)
    if found.ndim != 2:
        raise ArgumentError(f"a matrix has two axes, not the shape {found.shape}")
    return found


def as_square(matrix: TableLike) -> Array:
    found = as_matrix(matrix)
    if found.shape[0] != found.shape[1]:
        raise ArgumentError(f"the matrix must be square, not of shape {found.shape}")
    return found


def from_matrix(matrix: TableLike) -> Edges:
    """The non-zero entries off the diagonal. Nodes are ids, and each has its column."""
    entries = as_matrix(matrix)
    rows, columns = (axis.get().astype(np.int64) for axis in entries.nonzero())
    return Edges(columns, rows, entries[entries != 0].get()).where(rows != columns)


def from_index_list(indexlist: TableLike) -> Edges:
    """From the id of each column, which count from 1, to the ids in it."""
    ids = np.nan_to_num(as_matrix(indexlist).get().T).astype(np.int64)
    nodes = np.repeat(np.arange(1, len(ids) + 1), ids.shape[1])
    if ids.max(initial=0) > len(ids):
        raise ArgumentError(f"the list names the id {ids.max()}, but has only {len(ids)} columns")
    return Edges(nodes, ids.ravel(), np.ones(ids.size)).where(ids.ravel() > 0)


def closest(
    matrix: TableLike, n: int, *, first: int = 1, skips_self: bool = True, sign: int = 1
) -> Edges:
    """For each column from ``first``, its ``n`` smallest entries that are numbers.

    A ``sign`` of -1 takes the largest instead.
    """
    values = sign * as_matrix(matrix).get()[first:, first:].astype(np.float32)
    if skips_self:
        np.fill_diagonal(values, np.nan)
    rows = np.argsort(values, axis=0, kind="stable")[: count_of(n)].T
    columns = np.broadcast_to(np.arange(len(rows))[:, None], rows.shape).ravel()
    weights = sign * values[rows.ravel(), columns]
    return Edges(columns + first, rows.ravel() + first, weights).where(~np.isnan(weights))


def touching(cells: Objects) -> Edges:
    """Weighted by the number of shared faces."""
    first, second, faces, _ = cells.contacts()
    return Edges(first, second, faces.sum(axis=1)).both_ways()


def portions(touches: Edges) -> Edges:
    """Weighted by the share of all faces that the node has with others and the background."""
    shares = touches.weights / np.bincount(touches.nodes, touches.weights)[touches.nodes]
    return touches._replace(weights=shares.astype(np.float32))


def within(edges: Edges, low: float, high: float) -> Edges:
    """In float32, as the same test on a matrix is."""
    least, most = (np.float32(min(max(limit(end), -LARGEST), LARGEST)) for end in (low, high))
    weights = edges.weights.astype(np.float32)
    return edges.where((weights >= least) & (weights <= most))


def with_portions(cells: Objects, low: float, high: float) -> Edges:
    """The contacts whose portion lies strictly between the limits."""
    edges = within(portions(touching(cells)), low, high)
    return edges.where(
        (edges.weights != np.float32(low)) & (edges.weights != np.float32(min(high, 2)))
    )


def most_touching(touches: Edges, n: int) -> Edges:
    return touches._replace(weights=-touches.weights.astype(float)).without_background().best(n)


def apart(cells: Objects, edges: Edges, others: Objects | None = None) -> Edges:
    """Weighted by the distance between the centroids."""
    gaps = (
        cells.centroids[edges.nodes] - (cells if others is None else others).centroids[edges.others]
    )
    return edges._replace(weights=np.sqrt((gaps**2).sum(axis=1)))


def nearby(
    cells: Objects, others: Objects | None = None, n: int | None = None, reach: float = math.inf
) -> Iterator[Edges]:
    """To the ``n`` nearest centroids within ``reach``, among the ``others`` if those are given.

    They come in parts, each with all edges of its nodes, since there may be one for every pair.
    """
    targets = cells if others is None else others
    tree, centres, done = regions.Points(targets.centroids[1:]), cells.centroids[1:], 0
    count = len(targets) if n is None else count_of(n) + (others is None)
    while done < len(centres):
        nodes, found, taken = tree.near(
            centres[done : done + (1 << 16)], count, max(reach, 0) * (1 + 1e-6), _EDGES_AT_ONCE
        )
        edges = Edges(nodes + done + 1, found + 1, nodes)
        edges = apart(
            cells, edges.where(edges.nodes != edges.others) if others is None else edges, others
        )
        yield edges if n is None else edges.best(n)
        done += taken


def proximal(
    cells: Objects, low: float, high: float, others: Objects | None = None
) -> Iterator[Edges]:
    return (within(part, low, high) for part in nearby(cells, others, None, limit(high)))


def joined(parts: Iterable[Edges]) -> Edges:
    none = Edges(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0))
    return Edges(*map(np.concatenate, zip(none, *parts, strict=True)))


def further(edges: Edges, steps: Edges) -> Edges:
    """Also to the nodes that one more of ``steps`` reaches. Both go both ways."""
    starts = np.searchsorted(steps.nodes, edges.others)
    counts = np.searchsorted(steps.nodes, edges.others, "right") - starts
    places = np.repeat(starts - np.cumsum(counts) + counts, counts) + np.arange(counts.sum())
    longer = Edges(np.repeat(edges.nodes, counts), steps.others[places], places)
    return joined([edges, longer.where(longer.nodes < longer.others)]).both_ways()


def summarised(statistic: str, nodes: Column, values: Column, count: int) -> Column:
    """Of each node's values; 0 if it has none. A median is the upper middle of an even number."""
    sizes = np.bincount(nodes, minlength=count)
    if statistic in ("count", "sum"):
        return sizes if statistic == "count" else np.bincount(nodes, values, count)
    if statistic in ("mean", "standard_deviation"):
        mean = np.bincount(nodes, values, count) / np.maximum(sizes, 1)
        if statistic == "mean":
            return mean
        with np.errstate(invalid="ignore"):
            return np.sqrt(
                np.bincount(nodes, (values - mean[nodes]) ** 2, count) / np.maximum(sizes, 1)
            )
    order, result, found = np.lexsort((values, nodes)), np.zeros(count), sizes > 0
    nodes, values, starts = nodes[order], values[order], (np.cumsum(sizes) - sizes)[found]
    last = values[starts + sizes[found] - 1]
    if statistic == "mode":
        runs = np.flatnonzero(
            np.r_[True, (nodes[1:] != nodes[:-1]) | (values[1:] != values[:-1])][: len(nodes)]
        )
        longest = Edges(nodes[runs], runs, -np.diff(runs, append=len(nodes))).best(1)
        chosen = values[longest.others]
    else:
        chosen = (
            last
            if statistic == "maximum"
            else values[starts + sizes[found] // 2 * (statistic == "median")]
        )
    result[found] = np.where(np.isnan(last), np.nan, chosen)
    return result


def of_weights(statistic: str, parts: Iterable[Edges], count: int) -> Column:
    return sum(
        (summarised(statistic, part.nodes, part.weights, count) for part in parts), np.zeros(count)
    )


def of_neighbourhoods(statistic: str, parts: Iterable[Edges], values: Column) -> Column:
    """Of each node's own value and those of its neighbours."""
    result = np.zeros(len(values)) if statistic == "standard_deviation" else values.astype(float)
    for part in parts:
        own = np.unique(part.nodes)
        gathered = values[np.r_[own, part.others]].astype(float)
        result[own] = summarised(
            statistic, np.searchsorted(own, np.concatenate([own, part.nodes])), gathered, len(own)
        )
    return result
