"""The size of each object's boundary."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Iterable

import numpy as np

from gpuimg._operations._footprints import pixel_sizes
from gpuimg._operations._objects import Column, Contacts, Objects, ShapeTable, pair_keys

# The two methods differ by a few percent, which a rounded pixel size must not bring about.
_NEARLY_SQUARE = 0.01


def boundary_table(objects: Objects) -> ShapeTable:
    """The one from which ``boundary`` follows."""
    _, y, x = pixel_sizes(objects.labels)
    is_square = math.isclose(y, x, rel_tol=_NEARLY_SQUARE)
    return "perimeters" if objects.labels.ndim == 2 and is_square else "self_overlaps"


def boundary(objects: Objects) -> Column:
    """The perimeter in 2D and the surface area in 3D, in the image's unit."""
    if boundary_table(objects) == "self_overlaps":
        return _crofton(objects)
    _, y, x = pixel_sizes(objects.labels)
    return np.asarray(objects.shape_table("perimeters") * ((y + x) / 2))


def contact_sizes(objects: Objects, contacts: Contacts) -> Column:
    """By Crofton's formula too."""
    pairs = pair_keys(contacts.first, contacts.second)

    def crossings(offset: tuple[int, ...]) -> Column:
        step = (0, *offset)[-3:]
        if np.count_nonzero(step) == 1:
            return contacts.faces[:, step.index(1)]
        met = objects.overlaps(objects, step)
        keys = pair_keys(met.first, met.second)
        listed = np.isin(keys, pairs)
        return np.bincount(np.searchsorted(pairs, keys[listed]), met.pixels[listed], len(pairs))

    # A line that enters an object crosses its boundary twice.
    return _from_crossings(objects, (crossings(o) / 2 for o, _ in _directions(_sizes(objects))))


def _sizes(objects: Objects) -> tuple[float, ...]:
    return pixel_sizes(objects.labels)[-max(objects.labels.ndim, 2) :]


def _crofton(objects: Objects) -> Column:
    """From how often the lines of the grid, along 4 or 13 directions, enter an object."""
    # The columns follow the directions, of which those within a plane come first.
    overlaps = objects.shape_table("self_overlaps").T
    # Of one type: NumPy crashes if ``ulimit -v`` denies it the buffers to cast.
    area = objects.area.astype(float)
    return _from_crossings(objects, (area - overlap.astype(float) for overlap in overlaps))


def _from_crossings(objects: Objects, each_direction: Iterable[Column]) -> Column:
    sizes = _sizes(objects)
    shadow = sum(
        share * entries * math.prod(sizes) / math.hypot(*np.multiply(offset, sizes))
        for (offset, share), entries in zip(_directions(sizes), each_direction, strict=False)
    )
    return np.asarray(shadow * (4 if len(sizes) == 3 else math.pi))


@functools.lru_cache(maxsize=16)
def _directions(sizes: tuple[float, ...]) -> list[tuple[tuple[int, ...], float]]:
    """Each step between neighbours, with the share of all directions that lie nearest to it."""
    offsets = [o for o in itertools.product((-1, 0, 1), repeat=len(sizes)) if o > (0,) * len(sizes)]
    steps = np.multiply(offsets, sizes)
    evenly = (np.arange(20_000) + 0.5) / 20_000
    if len(sizes) == 2:
        samples = np.stack([np.sin(math.pi * evenly), np.cos(math.pi * evenly)], axis=1)
    else:
        turns, radii = np.arange(len(evenly)) * math.pi * (3 - math.sqrt(5)), np.sqrt(1 - evenly**2)
        samples = np.stack([evenly, radii * np.sin(turns), radii * np.cos(turns)], axis=1)
    nearest = (np.abs(samples @ steps.T) / np.linalg.norm(steps, axis=1)).argmax(axis=1)
    return list(
        zip(offsets, np.bincount(nearest, minlength=len(offsets)) / len(samples), strict=True)
    )
