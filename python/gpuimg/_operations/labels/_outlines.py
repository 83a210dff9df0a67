"""The size of each object's boundary."""

from __future__ import annotations

import functools
import itertools
import math

import numpy as np

from gpuimg._operations._footprints import pixel_sizes
from gpuimg._operations._objects import Column, Objects, ShapeTable


def boundary_table(objects: Objects) -> ShapeTable:
    """The one from which ``boundary`` follows."""
    _, y, x = pixel_sizes(objects.labels)
    return "perimeters" if objects.labels.ndim == 2 and math.isclose(y, x) else "self_overlaps"


def boundary(objects: Objects) -> Column:
    """The perimeter in 2D and the surface area in 3D, in the image's unit."""
    if boundary_table(objects) == "self_overlaps":
        return _crofton(objects)
    return np.asarray(objects.shape_table("perimeters") * pixel_sizes(objects.labels)[2])


def _crofton(objects: Objects) -> Column:
    """From how often the lines of the grid, along 4 or 13 directions, enter an object."""
    axes = max(objects.labels.ndim, 2)
    sizes = pixel_sizes(objects.labels)[-axes:]
    shadow = np.zeros(len(objects))
    # The columns follow the directions, of which those within a plane come first.
    overlaps = objects.shape_table("self_overlaps").T
    for (offset, share), overlap in zip(_directions(sizes), overlaps, strict=False):
        entries = objects.area - overlap
        shadow += share * entries * math.prod(sizes) / math.hypot(*np.multiply(offset, sizes))
    return shadow * (4 if axes == 3 else math.pi)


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
