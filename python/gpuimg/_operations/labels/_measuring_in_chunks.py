"""``measure``, computed at once: one pass for what merges exactly, and one for whole objects."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from gpuimg._array import Array
from gpuimg._array.devices import device
from gpuimg._base.errors import ArgumentError
from gpuimg._engine import step
from gpuimg._engine.chunked import graphs
from gpuimg._engine.chunked.boxes import Box, Index, corner_of, lengths_of
from gpuimg._engine.chunked.image import Lazy, alike, derive, ready, survey
from gpuimg._engine.chunked.nodes import Part
from gpuimg._engine.chunked.sources import CHUNK_PIXELS, as_lazy
from gpuimg._engine.frames import COLUMNS, joined_tables
from gpuimg._operations._objects import Column, Objects, paired
from gpuimg._operations.labels._measures import measured, named_channels, unit_column
from gpuimg._operations.labels._tallies import MergedObjects, Tally, is_by_place, tallies

# Floats are rounded to a unit for each run, and runs end at multiples of this along x.
_LONGEST_RUN = 256

_Measure: TypeAlias = Callable[..., dict[str, Column]]


def measured_in_chunks(
    labels: Lazy,
    channels: Mapping[str, Lazy],
    names: Sequence[str],
    tallied: Sequence[Tally] | None = None,
) -> dict[str, Column]:
    """The columns of these names. ``tallied`` is each frame's tally of the labels, if known."""
    labels, *images = ready(labels, *channels.values())
    channels = dict(zip(channels, images, strict=True))
    frames = list(np.ndindex(*labels.frames))
    # The intensities are read once: with the tallies if that is enough, or else object by object.
    of_pixels = {name for name in names if not is_by_place(name)} - {"unit"}
    merged = channels if of_pixels and of_pixels <= _that_merge(channels).keys() else {}
    if merged or tallied is None:
        tallied = graphs.computed(tallies(labels, list(merged.values())))
    found = [MergedObjects(tally, labels) for tally in tallied]
    tables = [_merged_columns(objects, names, merged) for objects in found]
    if rest := [name for name in names if name not in tables[0]]:

        def of_rest(objects: Objects, *pixels: Array) -> dict[str, Column]:
            return measured(objects, dict(zip(channels, pixels, strict=True)), rest, ())

        pieces = _by_object(labels, images, dict(zip(frames, found, strict=True)), of_rest)
        tables = [table | more for table, more in zip(tables, pieces, strict=True)]
    columns = [COLUMNS[name] for name in labels.axes.names[: len(labels.frames)]]
    keyed = zip(frames, tables, strict=True)
    return joined_tables(
        (dict(zip(columns, frame, strict=True)), {n: table[n] for n in names})
        for frame, table in keyed
    )


def lazy_channels(labels: Lazy, intensity: Any) -> tuple[Lazy, dict[str, Lazy]]:
    channels: dict[str, Lazy] = {}
    for name, given in named_channels(intensity).items():
        image = as_lazy(given)
        if "c" in image.axes.names and "c" not in labels.axes.names and image.shape != labels.shape:
            place = image.axes.names.index("c")
            channels |= {
                f"{name}{n}": image.picked(place, (n,)) for n in range(image.frames[place])
            }
        else:
            channels[name] = image
    labels, *images = alike([labels, *channels.values()])
    return labels, dict(zip(channels, images, strict=True))


def _merged_columns(
    objects: MergedObjects, names: Sequence[str], channels: Mapping[str, Lazy]
) -> dict[str, Column]:
    by_place = [name for name in names if is_by_place(name)]
    columns = measured(objects, {}, by_place, ()) | unit_column(objects.labels, len(objects))
    tally = objects.tally
    known = {
        "min": tally.intensity_minima,
        "max": tally.intensity_maxima,
        "sum": tally.intensity_sums.astype(float),
        "mean": tally.intensity_sums / objects.area[:, None],
    }
    return columns | {
        name: known[statistic][:, n] for name, (statistic, n) in _that_merge(channels).items()
    }


def _that_merge(channels: Mapping[str, Lazy]) -> dict[str, tuple[str, int]]:
    """For each such column, its statistic and the number of its channel."""
    return {
        f"intensity_{statistic}{'-' * bool(channel)}{channel}": (statistic, n)
        for n, (channel, image) in enumerate(channels.items())
        for statistic in ["min", "max", *["sum", "mean"] * (image.dtype.itemsize < 4)]
    }


def _by_object(
    labels: Lazy,
    channels: Sequence[Lazy],
    found: Mapping[Index, MergedObjects],
    measure: _Measure,
) -> list[dict[str, Column]]:
    """Each object is measured whole, by a chunk that holds a corner of its box."""
    with device("cpu"):
        empty = _with_ids(Objects(labels.probe()), [image.probe() for image in channels], measure)
    names = list(empty)[1:]
    shares = {
        (frame, corner): share
        for frame, objects in found.items()
        for corner, share in _shared_out(objects, labels, names).items()
    }

    def window(frame: Index, box: Box) -> Box | None:
        share = shares.get((frame, corner_of(box)))
        return share[0] if share else None

    def columns_of(part: Part) -> list[dict[str, Column]]:
        if (part.frame, corner_of(part.box)) not in shares:
            return []
        ids, *images = part.images()
        objects = Objects(ids, origin=part.origin)
        columns = _with_ids(objects, images, measure)
        rows = np.searchsorted(objects.ids, shares[part.frame, corner_of(part.box)][1])
        return [{name: column[rows] for name, column in columns.items()}]

    def in_order(pieces: list[dict[str, Column]]) -> dict[str, Column]:
        table = joined_tables(({}, piece) for piece in pieces) or empty
        order = np.argsort(table["label"])
        return {name: column[order] for name, column in table.items()}

    return graphs.computed(
        survey(derive(columns_of, [labels, *channels], window=window), finish=in_order)
    )


def _with_ids(objects: Objects, images: Sequence[Array], measure: _Measure) -> dict[str, Column]:
    columns = measure(objects, *images)
    return {"label": objects.ids} | columns


def _table_in_chunks(labels: Lazy, *images: Lazy, columns: _Measure) -> dict[str, Column]:
    (tally,) = graphs.computed(tallies(labels))
    return _by_object(labels, images, {(): MergedObjects(tally, labels)}, columns)[0]


@step(chunks=_table_in_chunks)
def table_of_objects(labels: Array, *images: Array, columns: _Measure) -> dict[str, Column]:
    """For one frame: the ids, and what ``columns(objects, *images)`` finds within each object."""
    for image in images:
        labels, _ = paired(labels, image)
    return _with_ids(Objects(labels), images, columns)


def _shared_out(
    objects: MergedObjects, labels: Lazy, names: list[str]
) -> dict[Index, tuple[Box, Column]]:
    """By a chunk's corner: the ids that it measures, and a box around those objects."""
    grid, count = labels.grid, labels.ndim
    lows, highs = (
        ends[:, count - 1 :: -1].astype(np.int64) for ends in (objects.lowest, objects.highest)
    )
    # Windows then reach back into layers that were decoded already, and begin with a run.
    corners = [*highs.T[:-1], lows[:, -1]]
    homes = [
        np.searchsorted(np.cumsum(sides), corner, "right")
        for sides, corner in zip(grid.chunks, corners, strict=True)
    ]
    owners = np.asarray(np.ravel_multi_index(homes, grid.counts))
    order, shares = np.argsort(owners, kind="stable"), {}
    for rows in np.split(order, np.flatnonzero(np.diff(owners[order])) + 1) if len(order) else []:
        low, high = lows[rows].min(axis=0), highs[rows].max(axis=0) + 1
        low[-1] -= low[-1] % _LONGEST_RUN
        box = tuple(map(slice, low.tolist(), high.tolist()))
        if math.prod(lengths_of(box)) > 8 * max(grid.largest, CHUNK_PIXELS):
            largest = rows[np.prod(highs[rows] - lows[rows] + 1.0, axis=1).argmax()]
            raise ArgumentError(
                f"object {objects.ids[largest]} spans {(highs - lows + 1)[largest].tolist()} "
                f"pixels, too much to load, and {', '.join(names)} cannot be merged exactly from "
                "its parts. Leave those out with properties=, or remove the object with "
                "filter_labels."
            )
        shares[corner_of(grid.box([home[rows[0]] for home in homes]))] = box, objects.ids[rows]
    return shares
