"""Keeping some objects of a label image, in memory or across chunks."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gpuimg._array import Array, pixels_of, with_pixels
from gpuimg._base.arguments import pixel_type
from gpuimg._base.errors import ArgumentError
from gpuimg._core import fused
from gpuimg._engine import LabelsLike, step
from gpuimg._engine.chunked.image import Lazy, derive
from gpuimg._engine.chunked.nodes import Part
from gpuimg._engine.windows import pointwise
from gpuimg._operations._objects import Column, Objects
from gpuimg._operations.labels._connecting import connected
from gpuimg._operations.labels._tallies import MergedObjects, tallies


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
    return _kept_in_chunks(labels, [], choose, relabel)


def _kept_in_chunks(
    labels: Lazy, channels: list[Lazy], choose: Callable[[MergedObjects], Column], relabel: bool
) -> Lazy:
    def renumbering(objects: MergedObjects) -> _Renumbering:
        return _Renumbering(objects.ids, objects.ids_of_kept(choose(objects), relabel))

    def paint(part: Part, ids: _Renumbering) -> Array:
        objects = Objects(part.image())
        return objects.paint(ids.new[np.searchsorted(ids.old, objects.ids)], "uint32")

    return derive(paint, [labels], np.uint32, tables=[tallies(labels, channels, renumbering)])


@step(chunks=_in_chunks)
def keep_objects(
    labels: LabelsLike, choose: Callable[[Objects], Column], relabel: bool, *, by_place: bool = True
) -> Array:
    """The labels with only those objects for which ``choose`` is true.

    ``by_place`` promises that it looks at nothing but ids, sizes and places, which chunks can tell.
    """
    objects = Objects(labels)
    return objects.keep(choose(objects), relabel)


class Brightness(NamedTuple):
    """Of each object."""

    min: Column
    max: Column
    sum: Column
    """Only of an image of up to 16 bits."""


def _by_intensity_in_chunks(
    labels: Lazy, image: Lazy, choose: Callable[[Objects, Brightness], Column], relabel: bool
) -> Lazy:
    def chosen(objects: MergedObjects) -> Column:
        rows = objects.tally
        columns = rows.intensity_minima, rows.intensity_maxima, rows.intensity_sums
        return choose(objects, Brightness(*(column[:, 0] for column in columns)))

    return _kept_in_chunks(labels, [image], chosen, relabel)


@step(chunks=_by_intensity_in_chunks)
def keep_by_intensity(
    labels: Array, image: Array, choose: Callable[[Objects, Brightness], Column], relabel: bool
) -> Array:
    """As ``keep_objects``, for a choice that looks at an image too."""
    objects = Objects(labels)
    found = objects.intensities(image)
    return objects.keep(choose(objects, Brightness(found.min, found.max, found.sum)), relabel)


def _parts_by_labelling(codes: Array, least: int, diagonals: bool, dtype: object) -> Array:
    parts = connected(codes, diagonals=diagonals)
    kept = keep_by_intensity(parts, codes, lambda _, found: found.max >= least, relabel=False)
    return pointwise("a > 0", dtype, a=kept)


@step(chunks=_parts_by_labelling)
def parts_that_reach(codes: Array, least: int, diagonals: bool, dtype: object) -> Array:
    """A mask of the connected parts, of the pixels that are not 0, with a code of at least this."""
    if whole := fused.parts_that_reach(pixels_of(codes), least, diagonals, pixel_type(dtype)):
        return with_pixels(codes, whole)
    return _parts_by_labelling(codes, least, diagonals, dtype)


def renumbered(labels: LabelsLike) -> Array:
    """From 1 without gaps, in the order of the ids."""
    return keep_objects(labels, lambda objects: objects.ids > 0, relabel=True)
