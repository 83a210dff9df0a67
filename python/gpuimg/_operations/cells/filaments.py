"""A skeleton's branches and junctions."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from gpuimg._array import Array, axes_of, compute, converted
from gpuimg._array.indexing import true_places
from gpuimg._base.errors import warn
from gpuimg._core import regions
from gpuimg._engine import STEP_BY_STEP, Destination, MaskLike, Reach, model_of, operation
from gpuimg._engine.chunked.boxes import lie_in
from gpuimg._engine.each_frame import for_each_frame
from gpuimg._engine.windows import Window, at_once, by_windows, surveyed
from gpuimg._operations._footprints import in_pixels, pixel_sizes
from gpuimg._operations._objects import Column
from gpuimg._operations.labels._measures import unit_column
from gpuimg._operations.labels._point_tables import centroid_columns

__all__ = ["measure_skeleton", "prune_skeleton", "skeleton_branches", "skeleton_junctions"]


# In a skeleton far less than a third of the pixels are junctions, unless it is tiny.
_FORKS_BY_CHANCE = 10


class _Graph(NamedTuple):
    """``src/algorithm/skeleton.rs`` describes all but the first."""

    places: Column
    parts: Column
    branches: Column
    junctions: Column
    ends: Column
    lengths: Column

    @property
    def end_junctions(self) -> Column:
        """For both ends of each branch, or -1."""
        return np.asarray(self.junctions[self.ends])

    @property
    def free_ends(self) -> Column:
        """How many each branch has."""
        is_loop = self.ends[:, 0] == self.ends[:, 1]
        return np.asarray((self.end_junctions < 0).sum(axis=1) * ~is_loop)


def _graph(skeleton: Any, then: Callable[[_Graph], Any] = lambda graph: graph) -> Any:
    """A survey's table."""
    sizes = pixel_sizes(model_of(skeleton))

    def traced(parts: list[Column]) -> _Graph:
        places = np.concatenate(parts)
        places = places[np.lexsort(places.T[::-1])] if len(parts) > 1 else places
        in_space = np.pad(places, [(0, 0), (3 - places.shape[1], 0)])
        graph = _Graph(places, **regions.traced_skeleton(in_space, sizes))
        if np.count_nonzero(graph.junctions >= 0) > len(places) / 3 + _FORKS_BY_CHANCE:
            warn(
                "these lines are over one pixel wide, so their branches are false; skeletonize them"
            )
        return graph

    def look(window: Window, part: Array) -> list[Column]:
        return [true_places(part) + np.array(window.corner or [0], np.int64)]

    return surveyed(skeleton, look=look, finish=lambda parts: then(traced(parts)))


def _table(skeleton: Any, columns: Any) -> dict[str, Column]:
    def of_frame(skeleton: Array) -> dict[str, Column]:
        model = model_of(skeleton)
        table: dict[str, Column] = columns(at_once(_graph(skeleton), skeleton), axes_of(model))
        rows = len(next(iter(table.values())))
        return {"label": np.arange(rows) + 1} | table | unit_column(model, rows)

    found: dict[str, Column] = for_each_frame(of_frame, skeleton=skeleton)
    return found


@operation(result=None, reach=Reach.ARRAY, chunks=STEP_BY_STEP, as_given=True)
def skeleton_branches(skeleton: MaskLike) -> dict[str, Column]:
    """List the branches of a skeleton, with their lengths and ends.

    A branch runs between two end points or junctions, or around a loop. Its length adds up the
    steps between its pixels' centres, by the spacing. That is exact along the axes and diagonals,
    and up to 8% too long between them.

    Parameters
    ----------
    skeleton : array_like
        Lines one pixel wide, such as those of ``skeletonize``. Time points and channels are told
        apart as in ``measure``.

    Returns
    -------
    dict
        NumPy columns with a row for each branch, which ``label`` counts from 1.

        - ``skeleton``: the id of its connected skeleton, as ``label`` would number that.
        - ``length``; ``chord``, the straight distance between its ends; and ``unit``, if any.
        - ``free_ends``: 2 for a line on its own, 1 for a side branch, and else 0.
        - ``start_junction``, ``end_junction``: labels of ``skeleton_junctions``, or 0.
        - ``start-0``, ``end-0`` and so on: where its ends lie, by the spacing.

    Examples
    --------
    >>> fork = [[1, 1, 1, 1, 1, 1], [0, 0, 1, 0, 0, 0]]
    >>> print(gpuimg.skeleton_branches(fork)["length"])
    [2. 3. 1.]
    """

    def columns(graph: _Graph, axes: Any) -> dict[str, Column]:
        starts, ends = graph.places[graph.ends[:, 0]], graph.places[graph.ends[:, 1]]
        chords = (ends - starts) * np.array(axes.spacing or 1.0)
        return {
            "skeleton": graph.parts[graph.ends[:, 0]] + 1,
            "length": graph.lengths,
            "chord": np.sqrt(np.square(chords).sum(axis=1)),
            "free_ends": graph.free_ends,
            "start_junction": graph.end_junctions[:, 0] + 1,
            "end_junction": graph.end_junctions[:, 1] + 1,
            **centroid_columns(starts, axes, "start"),
            **centroid_columns(ends, axes, "end"),
        }

    return _table(skeleton, columns)


def _counted(indices: Column, length: int, weights: Column | None = None) -> Column:
    """Without those that are -1."""
    return np.bincount(indices.ravel() + 1, weights, length + 1)[1:]


def _parts_of_junctions(graph: _Graph) -> Column:
    parts = np.zeros(graph.junctions.max(initial=-1) + 1, np.int64)
    parts[graph.junctions[graph.junctions >= 0]] = graph.parts[graph.junctions >= 0]
    return parts


@operation(result=None, reach=Reach.ARRAY, chunks=STEP_BY_STEP, as_given=True)
def skeleton_junctions(skeleton: MaskLike) -> dict[str, Column]:
    """List the places where the branches of a skeleton meet.

    Pixels that touch and each have three or more arms are one junction. A corner is none.

    Parameters
    ----------
    skeleton : array_like
        Lines one pixel wide, such as those of ``skeletonize``. Time points and channels are told
        apart as in ``measure``.

    Returns
    -------
    dict
        NumPy columns with a row for each junction, which ``label`` counts from 1: its ``skeleton``
        as in ``skeleton_branches``, the number of ``branches`` that leave it, and ``centroid-0``
        and so on, as in ``measure``.

    Examples
    --------
    >>> cross = gpuimg.skeleton_junctions([[0, 1, 0], [1, 1, 1], [0, 1, 0]])
    >>> print(cross["branches"], cross["centroid-0"], cross["centroid-1"])
    [4] [1.] [1.]
    """

    def columns(graph: _Graph, axes: Any) -> dict[str, Column]:
        parts = _parts_of_junctions(graph)
        sums = np.transpose(
            [_counted(graph.junctions, len(parts), axis) for axis in graph.places.T]
        )
        return {
            "skeleton": parts + 1,
            "branches": _counted(graph.end_junctions, len(parts)),
            **centroid_columns(sums / _counted(graph.junctions, len(parts))[:, None], axes),
        }

    return _table(skeleton, columns)


@operation(result=None, reach=Reach.ARRAY, chunks=STEP_BY_STEP, as_given=True)
def measure_skeleton(skeleton: MaskLike) -> dict[str, Column]:
    """Measure the length of each connected skeleton, and count its branches, junctions and ends.

    Parameters
    ----------
    skeleton : array_like
        Lines one pixel wide, such as those of ``skeletonize``. Time points and channels are told
        apart as in ``measure``.

    Returns
    -------
    dict
        NumPy columns with a row for each skeleton, under the ``label`` that ``label`` would give
        it: the ``length`` of all its branches as ``skeleton_branches`` measures them, and its
        numbers of ``branches``, ``junctions`` and ``end_points``. A single pixel has none of them.

    Examples
    --------
    >>> found = gpuimg.measure_skeleton([[1, 1, 1, 1, 1, 1], [0, 0, 1, 0, 0, 0]])
    >>> print(found["length"], found["branches"], found["junctions"], found["end_points"])
    [6.] [3] [1] [3]
    """

    def columns(graph: _Graph, _: Any) -> dict[str, Column]:
        count, parts = graph.parts.max(initial=-1) + 1, graph.parts[graph.ends[:, 0]]
        return {
            "length": _counted(parts, count, graph.lengths).astype(float),
            "branches": _counted(parts, count),
            "junctions": _counted(_parts_of_junctions(graph), count),
            "end_points": _counted(parts, count, graph.free_ends).astype(np.int64),
        }

    return _table(skeleton, columns)


def _spurs(graph: _Graph, least: float) -> Column:
    """The places of their pixels."""
    homes = graph.end_junctions.max(axis=1, initial=-1)
    is_spur = (graph.free_ends == 1) & (graph.lengths < least)
    count = graph.junctions.max(initial=-1) + 1
    is_bare = _counted(graph.end_junctions[~is_spur], count) == 0
    rows = np.flatnonzero(is_spur)
    rows = rows[np.lexsort((-graph.lengths[rows], homes[rows]))]
    ranks = np.arange(len(rows)) - np.searchsorted(homes[rows], homes[rows])
    is_spur[rows[is_bare[homes[rows]] & (ranks < 2)]] = False
    return np.asarray(graph.places[np.append(is_spur, False)[graph.branches]])


@operation(result="uint8", reach=Reach.FRAME, categories=["binary processing"], chunks=STEP_BY_STEP)
def prune_skeleton(
    skeleton: MaskLike,
    destination: Destination = None,
    *,
    min_length: float,
    unit: str | None = None,
    dtype: DTypeLike | None = None,
) -> Array:
    """Remove the short side branches that a ragged outline leaves on a skeleton.

    Only branches from a junction to a free end go, so the others keep their whole length, and loops
    stay. A skeleton that is all short branches keeps its two longest. Call it again to remove the
    branches that have become side branches.

    Parameters
    ----------
    skeleton : array_like
        Lines one pixel wide, such as those of ``skeletonize``.
    destination : array, optional
        An array to write the result into.
    min_length : float
        Shorter side branches are removed. It is measured as by ``skeleton_branches``, and counts
        pixels along x unless ``unit`` is given.
    unit : str, optional
        The unit of ``min_length``, such as "um". The image must then have a spacing and a unit.
    dtype : dtype, optional
        The result's type, instead of uint8.

    Returns
    -------
    Array
        A mask with 1 on the lines that stay.

    Examples
    --------
    >>> print(gpuimg.prune_skeleton([[1, 1, 1, 1, 1, 1], [0, 0, 1, 0, 0, 0]], min_length=2))
    [[1 1 1 1 1 1]
     [0 0 0 0 0 0]]
    """
    model = model_of(skeleton)
    # A branch exactly as long must not be lost to rounding.
    least = in_pixels(model, min_length, unit, "min_length")[2] * pixel_sizes(model)[2] * (1 - 1e-9)

    def pruned(window: Window, part: Array, spurs: Column) -> Array:
        lines, places = compute("a != 0", None, a=part), spurs - (window.corner or 0)
        places = places[lie_in(places, window.own)] if part.ndim else places
        if len(places):
            lines[tuple(places.T)] = False
        return converted(lines, dtype)

    spurs = _graph(skeleton, lambda graph: _spurs(graph, least))
    return by_windows(skeleton, make=pruned, dtype=dtype, tables=[spurs])
