"""The local maxima of an image, as a table that chunks can each add to."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gpuimg._array import Array, compute, pixels_of
from gpuimg._array.keys import check_indexable
from gpuimg._base.axes import plain_axes
from gpuimg._core import layout, regions
from gpuimg._engine import MaskLike
from gpuimg._operations._filtering import filtered
from gpuimg._operations._footprints import pixel_sizes, radii
from gpuimg._operations._objects import Column
from gpuimg._operations.labels._connecting import connected


class Summits(NamedTuple):
    """A row for each maximum, however many pixels it has."""

    places: Column
    heights: Column
    firsts: Column
    """The first pixel of each, which breaks ties."""


def summits(image: Array, level: float, mask: MaskLike | None, origin: Sequence[int]) -> Summits:
    """``origin`` is where the image lies in a larger one."""
    known = image
    if image.dtype.kind == "f" and image.size and math.isnan(pixels_of(image).extremes()[0]):
        known = compute("where(a == a, a, -inf)", None, a=image)
    tops = filtered(known, "maximum", radii(image, 1, 1, 1))
    found = compute(
        "a == b and a > c and d", None, a=known, b=tops, c=level, d=1 if mask is None else mask
    )
    check_indexable(found)
    listed, count = layout.nonzero(pixels_of(found))
    indices = Array(listed, (count,), plain_axes(1))
    places = np.transpose(np.unravel_index(indices.get(), found.shape)) + np.array(origin, np.int64)
    heights = compute("a[b]", None, a=image, b=indices).get().astype(float)
    if not _may_touch(places, heights):
        return Summits(places, heights, places)
    plateaus = compute("a[b]", None, a=connected(found, diagonals=True), b=indices).get()
    points = _points(places, pixel_sizes(image))
    sums = np.transpose([np.bincount(plateaus, axis) for axis in points.T])
    offsets = points - sums[plateaus] / np.bincount(plateaus)[plateaus, None]
    order = np.lexsort(((offsets**2).sum(axis=1), plateaus))
    chosen = order[np.diff(plateaus[order], prepend=0) > 0]
    firsts = places[np.unique(plateaus, return_index=True)[1]]
    return Summits(places[chosen], heights[chosen], firsts)


def _may_touch(places: Column, heights: Column) -> bool:
    """Maxima that touch are equally high, and at most a step apart along the first axis."""
    order = np.argsort(heights, kind="stable")
    heights, levels = heights[order], places[order, 0]
    return bool(((heights[1:] == heights[:-1]) & (levels[1:] - levels[:-1] <= 1)).any())


def _points(places: Column, sizes: Sequence[float]) -> Column:
    points, lacking = np.zeros((len(places), 3)), 3 - places.shape[1]
    points[:, lacking:] = places * np.divide(sizes, sizes[2])[lacking:]
    return points


def spaced(found: Summits, sizes: Sequence[float], distance: float) -> Column:
    """From the highest down, without those that a higher one is too close to."""
    places = found.places[np.lexsort((*found.firsts.T[::-1], -found.heights))]
    if distance <= min(sizes) / sizes[2]:  # No two pixels are closer.
        return places
    return np.asarray(places[regions.spaced_out(_points(places, sizes), distance)])


def seeds_at(like: Array, places: Column, ids: Column) -> Array:
    seeds = compute("0", "uint32", like)
    seeds[tuple(places.T)] = ids
    return seeds
