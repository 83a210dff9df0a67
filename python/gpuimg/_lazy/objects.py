"""Tables of objects that span chunks, and the filters that choose by them."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from gpuimg._array import Array
from gpuimg._errors import ArgumentError
from gpuimg._formula.compute import compute
from gpuimg._lazy.components import components
from gpuimg._lazy.image import Lazy, derive, survey
from gpuimg._lazy.local import rehearsed, split
from gpuimg._lazy.nodes import Part
from gpuimg._operation import ids_as
from gpuimg._operations._objects import Column, Extents, Objects


def is_by_place(column: str) -> bool:
    """Whether ``MergedObjects`` knows this column of ``measure``."""
    return column.partition("-")[0] in (
        "label",
        "area",
        "volume",
        "num_pixels",
        "centroid",
        "bbox",
        "touches_border",
    )


class Tally(NamedTuple):
    """A row for each id, with what merges exactly: by sum, by minimum and by maximum."""

    ids: Column
    sums: Column
    """Of 1, x, y and z, then of each channel if that holds integers."""
    lows: Column
    highs: Column
    """Of x, y and z, then of each channel."""


def _tally(part: Part) -> Tally:
    labels, *channels = part.images()
    objects = Objects(labels, origin=part.origin)
    objects.fetch("extents", images=channels)
    found = [objects.intensities(channel) for channel in channels]
    totals = [
        each.sum if channel.dtype.itemsize < 4 else 0 * objects.area
        for each, channel in zip(found, channels, strict=True)
    ]
    return Tally(
        objects.ids,
        np.column_stack([objects.area, objects.sums, *totals]).astype(np.int64),
        np.column_stack([objects.lowest, *(each.min for each in found)]),
        np.column_stack([objects.highest, *(each.max for each in found)]),
    )


def _merged(tallies: list[Tally]) -> Tally:
    ids, *columns = (np.concatenate(parts) for parts in zip(*tallies, strict=True))
    order = np.argsort(ids, kind="stable")
    distinct, starts = np.unique(ids[order], return_index=True)
    rules = zip((np.add, np.minimum, np.maximum), columns, strict=True)
    return Tally(distinct, *(rule.reduceat(values[order], starts) for rule, values in rules))


class MergedObjects(Objects):
    """Knows sizes and places, but has no pixels. ``paint`` gives its table back."""

    def __init__(self, tally: Tally, labels: Array) -> None:
        self.ids, self.labels, self.tally = tally.ids, labels, tally
        sums = tally.sums.astype(float)
        self.extents = Extents(sums[:, 0], tally.lows[:, :3], tally.highs[:, :3], sums[:, 1:4])
        self._shapes, self._intensities = {"extents": self.extents._asdict()}, {}

    def __len__(self) -> int:
        return len(self.ids)

    def paint(self, values: Column, dtype: object = "float32") -> Any:
        return self.ids, values


def tallies(
    labels: Lazy,
    channels: Sequence[Lazy] = (),
    finish: Callable[[MergedObjects], Any] | None = None,
) -> Any:
    """A survey that gives each frame's ``Tally``, or what ``finish`` makes of its objects."""
    found = derive(_tally, [labels, *channels])
    if finish is None:
        return survey(found, _merged)
    bare = labels.but(node=None, inputs={})
    return survey(found, _merged, lambda tally: finish(merged_objects(tally, bare)))


def merged_objects(tally: Tally, labels: Lazy) -> MergedObjects:
    return MergedObjects(tally, Array(labels.probe()._image, labels.grid.shape, labels.frame_axes))


def repainted(labels: Lazy, choose: Callable[[MergedObjects], Any], dtype: Any = np.uint32) -> Lazy:
    """``choose`` ends by painting the objects with their new ids."""
    name = np.dtype(dtype).name

    def paint(part: Part, table: tuple[Column, Column]) -> Array:
        objects, (ids, values) = Objects(part.image()), table
        made = objects.paint(values[np.searchsorted(ids, objects.ids)], "uint32")
        return made if name == "uint32" else ids_as(made, name)

    return derive(paint, [labels], dtype, tables=[tallies(labels, finish=choose)])


def filled(mask: Lazy, dtype: Any) -> Lazy:
    gaps = components(derive(lambda part: part.image() == 0, [mask], bool), diagonals=False)
    outside = repainted(gaps, lambda objects: objects.paint(objects.touch_border()))
    return derive(lambda part: compute("a == 0", dtype, a=part.image()), [outside], dtype)


def _filter(function: Any, arguments: Mapping[str, Any]) -> Lazy:
    images, others = split(arguments)
    (name, labels), *rest = images.items()
    dtype = rehearsed(function, arguments).dtype
    if rest or not all(map(is_by_place, others.get("where") or ())):
        raise ArgumentError(
            "lazy labels are filtered only by size, centroid, box and border; for more, use "
            "measure and exclude_labels"
        )
    return repainted(
        labels, lambda objects: inspect.unwrap(function)(**{name: objects}, **others), dtype
    )


def _relabel(function: Any, arguments: Mapping[str, Any]) -> Lazy:
    dtype = rehearsed(function, arguments).dtype
    return repainted(
        arguments["source"], lambda objects: objects.keep(objects.ids > 0, relabel=True), dtype
    )


_FILTERS = """exclude_labels exclude_labels_on_edges exclude_labels_outside_size_range filter_labels
exclude_large_labels exclude_small_labels remove_large_labels remove_small_labels"""
RULES = dict.fromkeys(_FILTERS.split(), _filter) | {
    "fill_holes": lambda function, arguments: filled(
        arguments["binary"], rehearsed(function, arguments).dtype
    ),
    "relabel_sequential": _relabel,
}
