"""How the objects of two label images belong together."""

from __future__ import annotations

import collections
import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from gpuimg._array import Array
from gpuimg._base.arguments import number
from gpuimg._base.errors import ArgumentError
from gpuimg._engine import STEP_BY_STEP, LabelsLike, NamedImages, Reach, operation
from gpuimg._engine.each_frame import for_each_frame
from gpuimg._engine.frames import COLUMNS, as_columns
from gpuimg._operations._objects import Column, quotient
from gpuimg._operations.labels._overlapping import shared_pixels, sizes_of
from gpuimg._operations.labels._point_tables import ids_at_points

__all__ = ["match_labels", "relate"]


@operation(result=None, reach=Reach.ARRAY, chunks=STEP_BY_STEP, as_given=True)
def relate(
    parents: LabelsLike, children: NamedImages
) -> tuple[dict[str, Column], dict[str, Column]]:
    """Find the parent of each child, such as the cell of each spot, and count each one's children.

    A child belongs to the parent that shares the most pixels with it; the lowest id wins a tie.
    Time points and channels are told apart as in ``measure``.

    Parameters
    ----------
    parents : array_like
        A label image.
    children : array_like or dict
        A label image of the same shape. Or a table of points, such as that of ``detect_spots``,
        with the columns ``centroid-0`` and so on in the unit of ``parents``.

    Returns
    -------
    parents : dict
        A row for each parent, as in ``measure``: its ``label``, and the ``count`` of its children,
        which may be 0.
    children : dict
        A row for each child: its ``label``, and that of its ``parent``, or 0 if it has none. The
        children of a label image also get the ``overlap``: the share of their pixels in the parent.

    Examples
    --------
    >>> cells, spots = gpuimg.relate([1, 1, 1, 2, 2, 0], [4, 0, 5, 0, 0, 6])
    >>> print(cells["label"], cells["count"])
    [1 2] [2 0]
    >>> print(spots["label"], spots["parent"])
    [4 5 6] [1 1 0]
    """
    if isinstance(children, Mapping) or hasattr(children, "columns"):
        return _relate_points(parents, as_columns(children))
    tables: tuple[Any, Any] = for_each_frame(_relate_labels, parents=parents, children=children)
    return tables


def _relate_labels(parents: Array, children: Array) -> tuple[dict[str, Column], dict[str, Column]]:
    found = shared_pixels(children, parents)
    order = np.lexsort((-found.pixels, found.first_rows))
    best = order[np.diff(found.first_rows[order], prepend=-1) > 0]
    rows, homes = found.first_rows[best], found.second_rows[best]
    parent, overlap = np.zeros_like(found.first.ids), np.zeros(len(found.first.ids))
    parent[rows], overlap[rows] = found.second.ids[homes], found.pixels[best]
    return (
        {"label": found.second.ids, "count": np.bincount(homes, minlength=len(found.second.ids))},
        {"label": found.first.ids, "parent": parent, "overlap": overlap / found.first.pixels},
    )


def _relate_points(
    labels: Any, points: dict[str, Column]
) -> tuple[dict[str, Column], dict[str, Column]]:
    parents = for_each_frame(lambda parents: {"label": sizes_of(parents).ids}, parents=labels)
    ids = ids_at_points(labels, points)
    keys = [name for name in COLUMNS.values() if name in parents]
    counts = collections.Counter(
        zip(*(points[k].tolist() for k in keys), ids.tolist(), strict=True)
    )
    rows = zip(*(parents[name].tolist() for name in (*keys, "label")), strict=True)
    children = {name: points[name] for name in COLUMNS.values() if name in points}
    return (
        parents | {"count": np.array([counts[row] for row in rows], np.int64)},
        children | {"label": points.get("label", np.arange(len(ids)) + 1), "parent": ids},
    )


@operation(result=None, reach=Reach.ARRAY, chunks=STEP_BY_STEP, as_given=True)
def match_labels(labels: LabelsLike, reference: LabelsLike, *, iou: float = 0.5) -> dict[str, Any]:
    """Score a segmentation against labels that you trust: precision, recall and F1.

    Two objects match if their intersection over union is at least ``iou``. Each is matched at most
    once, and as many are matched as can be. The ids themselves play no part.

    Parameters
    ----------
    labels : array_like
        The label image to score.
    reference : array_like
        The true labels.
    iou : float, optional
        The least intersection over union, above 0 and up to 1. With 0.5 the score tells whether
        objects were found, and with 0.75 whether their outlines are right too.

    Returns
    -------
    dict
        ``precision`` is the share of the objects that match, and ``recall`` that of the true ones.
        ``f1`` is twice the matches over the objects of both images. Each is 1 if there is nothing
        to divide by. ``true_positives``, ``false_positives`` and ``false_negatives`` are the
        counts, and ``mean_iou`` is the mean of the matches, or NaN. For time points or channels
        each is a column, as in ``measure``.

    Examples
    --------
    >>> score = gpuimg.match_labels([7, 7, 0, 0, 9, 0], [1, 1, 1, 0, 0, 2])
    >>> score["precision"], score["recall"], score["f1"]
    (0.5, 0.5, 0.5)
    """
    least = number(iou, "iou")
    if not 0 < least <= 1:
        raise ArgumentError(f"iou must be above 0 and at most 1, not {iou}")

    def score(labels: Array, reference: Array) -> dict[str, Any]:
        found = shared_pixels(labels, reference)
        both = found.first.pixels[found.first_rows] + found.second.pixels[found.second_rows]
        ratios = quotient(found.pixels, both - found.pixels)
        pairs = np.flatnonzero(ratios >= least)
        pairs = pairs[np.argsort(-ratios[pairs], kind="stable")]
        matched = ratios[pairs[_one_to_one(found.first_rows[pairs], found.second_rows[pairs])]]
        hits, ours, theirs = len(matched), len(found.first.ids), len(found.second.ids)
        return {
            "precision": hits / ours if ours else 1.0,
            "recall": hits / theirs if theirs else 1.0,
            "f1": 2 * hits / (ours + theirs) if ours + theirs else 1.0,
            "true_positives": hits,
            "false_positives": ours - hits,
            "false_negatives": theirs - hits,
            "mean_iou": math.fsum(matched) / hits if hits else math.nan,
        }

    scores: dict[str, Any] = for_each_frame(score, labels=labels, reference=reference)
    return scores


def _one_to_one(firsts: Column, seconds: Column) -> Column:
    """A mask of as many pairs as can be, of which no two share an object. Earlier ones go first."""
    kept = (np.bincount(firsts)[firsts] == 1) & (np.bincount(seconds)[seconds] == 1)
    choices = collections.defaultdict(list)
    for pair in np.flatnonzero(~kept).tolist():
        choices[firsts[pair]].append(pair)
    taken_by: dict[int, int] = {}
    for start in choices:
        # A search for a chain of objects, each of which hands its match on and takes another.
        queue, came_by = collections.deque([start]), {}
        handed_on: dict[int, int | None] = {start: None}
        while queue:
            for pair in choices[queue.popleft()]:
                if (second := seconds[pair]) in came_by:
                    continue
                came_by[second] = pair
                if second in taken_by:
                    handed_on[firsts[taken_by[second]]] = second
                    queue.append(firsts[taken_by[second]])
                    continue
                while second is not None:
                    taken_by[second] = came_by[second]
                    second = handed_on[firsts[came_by[second]]]
                queue.clear()
                break
    kept[list(taken_by.values())] = True
    return np.asarray(kept)
