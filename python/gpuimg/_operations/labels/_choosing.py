"""Keeping some objects of a label image, in memory or across chunks."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gpuimg._array import Array
from gpuimg._base.errors import ArgumentError
from gpuimg._engine import LabelsLike, step
from gpuimg._engine.chunked.image import Lazy, derive
from gpuimg._engine.chunked.nodes import Part
from gpuimg._operations._objects import Column, Objects
from gpuimg._operations.labels._tallies import tallies


class _Renumbering(NamedTuple):
    old: Column
    new: Column


def _in_chunks(
    labels: Lazy, choose: Callable[[Objects], Column], relabel: bool, *, by_place: bool = True
) -> Lazy:
    if not by_place:
        raise ArgumentError(
            "lazy labels are filtered only by size, centroid, box and border; for more, use "
            "measure and exclude_labels"
        )

    def renumbering(objects: Objects) -> _Renumbering:
        return _Renumbering(objects.ids, objects.ids_of_kept(choose(objects), relabel))

    def paint(part: Part, ids: _Renumbering) -> Array:
        objects = Objects(part.image())
        return objects.paint(ids.new[np.searchsorted(ids.old, objects.ids)], "uint32")

    return derive(paint, [labels], np.uint32, tables=[tallies(labels, finish=renumbering)])


@step(chunks=_in_chunks)
def keep_objects(
    labels: LabelsLike, choose: Callable[[Objects], Column], relabel: bool, *, by_place: bool = True
) -> Array:
    """The labels with only those objects for which ``choose`` is true.

    ``by_place`` promises that it looks at nothing but ids, sizes and places, which chunks can tell.
    """
    objects = Objects(labels)
    return objects.keep(choose(objects), relabel)


def renumbered(labels: LabelsLike) -> Array:
    """From 1 without gaps, in the order of the ids."""
    return keep_objects(labels, lambda objects: objects.ids > 0, relabel=True)
