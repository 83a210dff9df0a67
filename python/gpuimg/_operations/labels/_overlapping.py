"""Which objects of two label images share pixels, in memory or across chunks."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from gpuimg._array import Array
from gpuimg._engine.windows import Window, at_once, surveyed
from gpuimg._operations._objects import Column, Objects


class Sizes(NamedTuple):
    ids: Column
    """In rising order."""
    pixels: Column


class Shared(NamedTuple):
    first: Sizes
    second: Sizes
    first_rows: Column
    second_rows: Column
    pixels: Column
    """These three have an entry for each pair, in rising order."""


def _sizes(objects: Objects) -> Sizes:
    pixels = objects.area
    return Sizes(objects.ids, pixels)


def _look(_: Window, first: Array, second: Array) -> list[Shared]:
    ours, theirs = Objects(first), Objects(second)
    sizes, met = (_sizes(ours), _sizes(theirs)), ours.overlaps(theirs)
    return [Shared(*sizes, met.first, met.second, met.pixels.astype(float))]


def _summed(keys: list[Column], pixels: list[Column]) -> Sizes:
    distinct, places = np.unique(np.concatenate(keys), return_inverse=True)
    return Sizes(distinct, np.bincount(places, np.concatenate(pixels), len(distinct)))


def merged_sizes(parts: list[Sizes]) -> Sizes:
    return _summed([part.ids for part in parts], [part.pixels for part in parts])


def _merged(parts: list[Shared]) -> Shared:
    if len(parts) == 1:
        return parts[0]
    first = merged_sizes([part.first for part in parts])
    second = merged_sizes([part.second for part in parts])
    keys = [
        np.searchsorted(first.ids, part.first.ids[part.first_rows]) * len(second.ids)
        + np.searchsorted(second.ids, part.second.ids[part.second_rows])
        for part in parts
    ]
    pairs = _summed(keys, [part.pixels for part in parts])
    return Shared(first, second, *np.divmod(pairs.ids, max(len(second.ids), 1)), pairs.pixels)


def shared_pixels(first: Array, second: Array) -> Shared:
    """Of one frame, computed now."""
    found: Shared = at_once(surveyed(first, second, look=_look, finish=_merged), first)
    return found


def sizes_of(labels: Array) -> Sizes:
    """Of one frame, computed now."""
    table = surveyed(labels, look=lambda _, part: [_sizes(Objects(part))], finish=merged_sizes)
    found: Sizes = at_once(table, labels)
    return found
