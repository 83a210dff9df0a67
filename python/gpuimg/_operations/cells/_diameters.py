"""The diameter of nuclei: that which best explains an image when it is segmented with it."""

from __future__ import annotations

import math
import statistics
from collections.abc import Iterator

import numpy as np

from gpuimg._array import Array
from gpuimg._engine.chunked.boxes import Box, Grid, corner_of, lengths_of
from gpuimg._engine.chunked.image import Lazy
from gpuimg._engine.windows import part_of
from gpuimg._operations._objects import Column, Objects
from gpuimg._operations.cells._segmenting import nuclei_of_size
from gpuimg._operations.cells._sizes import Diameter

_TRIED = (7, 14, 28, 56, 112, 224)
# Objects within this factor of a tried diameter speak for it.
_TOLERANCE = 1.6
# What is left of shading lies at the border. In an image of fewer diameters it may be all there is.
_WEIGHT_AT_BORDER = 0.25
_DIAMETERS_ACROSS = 4
_PREFERENCE_FOR_SMALL = 0.3
_REFINEMENTS = 2
_SMALLEST = 6
_SAMPLE_PIXELS = {2: 1 << 20, 3: 1 << 22}
_ENOUGH_NUCLEI = 20


def estimated_diameter(frame: Array | Lazy, threshold: float | None) -> float:
    """In pixels along x, or NaN if there are no nuclei. Of a large frame, a few parts will do."""
    found: list[float] = []
    for box in _from_the_middle(frame.shape):
        found += _diameters_in(part_of(frame, box), threshold)
        if len(found) >= _ENOUGH_NUCLEI:
            break
    return max(statistics.median(found), _SMALLEST) if found else math.nan


def _from_the_middle(shape: tuple[int, ...]) -> Iterator[Box]:
    if not math.prod(shape) or not shape:
        return iter(())
    pixels, ones = _SAMPLE_PIXELS[max(len(shape), 2)], [1] * len(shape)
    counts = Grid.of_about(pixels, shape, ones).counts
    grid = Grid.regular(
        shape, [math.ceil(n / count) for n, count in zip(shape, counts, strict=True)]
    )

    def off_centre(box: Box) -> float:
        return math.dist(np.add(corner_of(box), np.divide(lengths_of(box), 2)), np.divide(shape, 2))

    return iter(sorted(map(grid.box, grid), key=off_centre))


def _diameters_in(image: Array, threshold: float | None) -> list[float]:
    """The median, once for each nucleus."""

    def objects_with(diameter: float) -> Objects:
        size = Diameter.of(image, max(diameter, _SMALLEST), None)
        return Objects(nuclei_of_size(image, size, threshold, math.inf))

    most = max(min(image.shape[-2:]) / 2, _TRIED[0])
    support, areas = max(
        (_support(objects_with(each), each) for each in _TRIED if each <= most),
        key=lambda found: found[0],
    )
    for _ in range(_REFINEMENTS * bool(support)):
        refined = objects_with(_median_diameter(areas, image))
        areas = refined.area if len(refined) else areas
    return [_median_diameter(areas, image)] * len(areas) if len(areas) else []


def _median_diameter(areas: Column, image: Array) -> float:
    return Diameter.of(image, 1, None).holding(float(np.median(areas))).x


def _support(objects: Objects, diameter: float) -> tuple[float, Column]:
    """How well objects speak for the diameter that found them, and their areas.

    A clump has as many pixels as its nuclei, so those of smaller objects count for more.
    """
    size = Diameter.of(objects.labels, diameter, None)
    fits = (objects.area > size.pixels(1 / _TOLERANCE)) & (objects.area < size.pixels(_TOLERANCE))
    is_small = _DIAMETERS_ACROSS * diameter <= min(objects.labels.shape[-2:])
    at_border = objects.touch_border((True, True, False))
    pixels = np.where(at_border, _WEIGHT_AT_BORDER * is_small, 1) * objects.area
    return float(pixels[fits].sum() / diameter**_PREFERENCE_FOR_SMALL), objects.area
