"""The sizes and places of objects that span chunks."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from gpuimg._array import Array, pixels_of
from gpuimg._engine.chunked.image import Lazy, derive, survey
from gpuimg._engine.chunked.nodes import Part
from gpuimg._operations._objects import Column, Extents, Objects

_BY_PLACE = (
    "label",
    "area",
    "volume",
    "num_pixels",
    "centroid",
    "bbox",
    "touches_border",
    "area_bbox",
    "extent",
    "equivalent_diameter_area",
)


def is_by_place(column: str) -> bool:
    """Whether ``MergedObjects`` knows this column of ``measure``."""
    return column.partition("-")[0] in _BY_PLACE


class Tally(NamedTuple):
    """A row for each id, with what merges exactly."""

    ids: Column
    area: Column
    sums: Column
    lowest: Column
    highest: Column
    """These three have a column for each of x, y and z."""
    intensity_sums: Column
    """0 for 32-bit pixels, whose sums do not merge exactly."""
    intensity_minima: Column
    intensity_maxima: Column
    """These three have a column for each channel."""


def tally_of(part: Part, labels: Array, *channels: Array) -> Tally:
    objects = Objects(labels, origin=part.origin)
    objects.fetch("extents", images=channels)
    found = [objects.intensities(channel) for channel in channels]

    def side_by_side(columns: list[Column]) -> Column:
        return np.reshape(columns, (len(channels), len(objects))).T

    sums = [
        each.sum if channel.itemsize < 4 else np.zeros(len(objects))
        for each, channel in zip(found, channels, strict=True)
    ]
    return Tally(
        ids=objects.ids,
        area=objects.area.astype(np.int64),
        sums=objects.sums.astype(np.int64),
        lowest=objects.lowest,
        highest=objects.highest,
        intensity_sums=side_by_side(sums).astype(np.int64),
        intensity_minima=side_by_side([each.min for each in found]),
        intensity_maxima=side_by_side([each.max for each in found]),
    )


def merged_tally(tallies: list[Tally]) -> Tally:
    rows = Tally(*map(np.concatenate, zip(*tallies, strict=True)))
    order = np.argsort(rows.ids, kind="stable")
    ids, starts = np.unique(rows.ids[order], return_index=True)

    def by_id(rule: np.ufunc, column: Column) -> Column:
        return rule.reduceat(column[order], starts)

    return Tally(
        ids=ids,
        area=by_id(np.add, rows.area),
        sums=by_id(np.add, rows.sums),
        lowest=by_id(np.minimum, rows.lowest),
        highest=by_id(np.maximum, rows.highest),
        intensity_sums=by_id(np.add, rows.intensity_sums),
        intensity_minima=by_id(np.minimum, rows.intensity_minima),
        intensity_maxima=by_id(np.maximum, rows.intensity_maxima),
    )


class MergedObjects(Objects):
    """Knows sizes and places, but has no pixels."""

    def __init__(self, tally: Tally, labels: Lazy) -> None:
        self.ids, self.tally = tally.ids, tally
        self.labels = Array(pixels_of(labels.probe()), labels.grid.shape, labels.frame_axes)
        self.extents = Extents(
            area=tally.area.astype(float),
            lowest=tally.lowest,
            highest=tally.highest,
            sums=tally.sums.astype(float),
        )
        self._shapes, self._intensities = {"extents": self.extents._asdict()}, {}

    def __len__(self) -> int:
        return len(self.ids)


def tallies(
    labels: Lazy,
    channels: Sequence[Lazy] = (),
    finish: Callable[[MergedObjects], Any] | None = None,
) -> Any:
    """A survey that gives each frame's ``Tally``, or what ``finish`` makes of its objects."""
    found = derive(lambda part: tally_of(part, *part.images()), [labels, *channels])
    if finish is None:
        return survey(found, merged_tally)
    bare = labels.but(node=None, inputs={})
    return survey(found, merged_tally, lambda tally: finish(MergedObjects(tally, bare)))
