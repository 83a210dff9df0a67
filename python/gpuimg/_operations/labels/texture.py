"""Haralick's texture features of each object."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np

from gpuimg._array import Array, compute, pixels_of
from gpuimg._array.indexing import read
from gpuimg._base.arguments import finite, sequence, whole_number
from gpuimg._base.errors import ArgumentError
from gpuimg._core import histogram, regions
from gpuimg._engine import STEP_BY_STEP, ImageLike, LabelsLike, Reach, model_of, operation
from gpuimg._engine.each_frame import for_each_frame
from gpuimg._operations._footprints import in_pixels
from gpuimg._operations._objects import Column, Objects, quotient
from gpuimg._operations.labels._measuring_in_chunks import table_of_objects
from gpuimg._operations.statistics._thresholding import range_without_outliers

__all__ = ["measure_texture"]

_LEVEL_BITS = 8
# A table of all pairs of levels may have so many entries for each pixel; else those that occur are
# listed.
_DENSE_ENTRIES_PER_PIXEL = 2


@operation(result=None, reach=Reach.ARRAY, chunks=STEP_BY_STEP, as_given=True)
def measure_texture(
    labels: LabelsLike,
    image: ImageLike,
    *,
    distance: float = 1,
    unit: str | None = None,
    levels: int = 32,
    limits: Sequence[float] | None = None,
) -> dict[str, Column]:
    """Measure how smooth or grainy each object is, by Haralick's features.

    The image is reduced to a few grey levels. For each direction (4 in 2D, 13 in 3D), a symmetric
    matrix counts how often two levels lie ``distance`` apart within the object. Each feature is the
    mean over the directions that have such pairs, or NaN if none has. Levels count from 0, and
    logarithms are natural, as in scikit-image's ``graycoprops``.

    - ``texture_contrast``, ``_dissimilarity``: the mean squared and absolute difference of a pair.
    - ``texture_homogeneity``, ``_asm``: high for an even object.
    - ``texture_correlation``: from -1 to 1, and 1 for a constant object.
    - ``texture_variance``, ``_entropy``: of the levels, and of the pairs.
    - ``texture_sum_average``, ``_sum_variance``, ``_sum_entropy``: of the sum of a pair.
    - ``texture_difference_variance``, ``_difference_entropy``: of its absolute difference.
    - ``texture_information_correlation_1`` and ``_2``: what one level tells of the other.

    Parameters
    ----------
    labels : array_like
        The label image. Time points and channels are told apart as in ``measure``.
    image : array_like
        The intensities. NaN pixels are in no pair.
    distance : float, optional
        How far apart a pair lies along each axis that its direction takes. It counts pixels along x
        unless ``unit`` is given, follows the spacing, and is rounded to at least one pixel.
    unit : str, optional
        The unit of ``distance``, such as "um". The image must then have a spacing and a unit.
    levels : int, optional
        How many grey levels, from 2 to 256. Small objects cannot fill the matrix of many.
    limits : pair of float, optional
        The intensities that the levels divide evenly; the first and the last level take all beyond.
        The default is the frame's range without a few hot or dead pixels. Give the same limits to
        all images that you compare.

    Returns
    -------
    dict
        NumPy columns with a row for each object: ``label``, and those above.

    Examples
    --------
    >>> table = gpuimg.measure_texture([1, 1, 1, 2, 2, 2], [0, 0, 0, 0, 3, 0], levels=4)
    >>> print(table["texture_contrast"])
    [0. 9.]
    """
    count = whole_number(levels, "levels")
    if not 2 <= count <= 2**_LEVEL_BITS:
        raise ArgumentError(f"levels must be from 2 to {2**_LEVEL_BITS}, not {levels}")
    ends = None if limits is None else [finite(n, "each limit") for n in sequence(limits, "limits")]
    if ends is not None and not (len(ends) == 2 and ends[0] < ends[1]):
        raise ArgumentError(f"limits must be a low and a higher intensity, not {limits}")

    def of_frame(labels: Array, image: Array) -> dict[str, Column]:
        lengths = in_pixels(model_of(image), distance, unit, "distance")
        steps = [max(round(length), 1) for length in lengths]
        low, high = ends or range_without_outliers(image)

        def columns(objects: Objects, pixels: Array) -> dict[str, Column]:
            return _features(objects, _coded(objects, pixels, count, low, high), count, steps)

        return table_of_objects(labels, image, columns=columns)

    table: dict[str, Column] = for_each_frame(of_frame, labels=labels, image=image)
    return table


def _coded(objects: Objects, image: Array, levels: int, low: float, high: float) -> Array:
    """Each pixel's level, below its object's row counted from 1; or 0."""
    most = min(2 ** (32 - _LEVEL_BITS), 2**32 // levels**2) - 2
    if len(objects) > most:
        raise ArgumentError(
            f"with levels={levels} there may be {most} objects, not {len(objects)}; take fewer "
            "levels, or the image in parts"
        )
    formula = f"""level = uint32(minimum((a - low) * levels / span, levels - 1))
        where(row > 0 and a == a, row << {_LEVEL_BITS} | level, 0)"""
    rows = objects.paint(np.arange(len(objects)) + 1, "uint32")
    scale = {"low": low, "span": high - low} if low < high else {"low": 0, "span": np.inf}
    return compute(formula, "uint32", a=image, row=rows, levels=levels, **scale)


def _features(objects: Objects, codes: Array, levels: int, steps: list[int]) -> dict[str, Column]:
    axes, count = codes.ndim, len(objects)
    directions = [d for d in itertools.product((-1, 0, 1), repeat=axes) if d > (0,) * axes]
    sums = regions.texture_features(np.zeros((0, 2), np.uint64), count, levels)
    sums, used = {name: np.zeros(count) for name in sums}, np.zeros(count)
    for direction in directions:
        offset = np.multiply(direction, steps[3 - axes :]).tolist()
        found = regions.texture_features(_pairs(codes, offset, count, levels), count, levels)
        has_pairs = ~np.isnan(found["asm"])
        used += has_pairs
        for name, column in found.items():
            sums[name] += np.where(has_pairs, column, 0)
    return {f"texture_{name}": quotient(column, used) for name, column in sums.items()}


def _pairs(codes: Array, offset: list[int], objects: int, levels: int) -> Any:
    """Rows of a cell and its count, as ``regions.texture_features`` takes them."""
    if not objects or any(abs(step) >= n for step, n in zip(offset, codes.shape, strict=True)):
        return np.zeros((0, 2), np.uint64)
    here, there = (
        read(codes, tuple(slice(step, None) if step >= 0 else slice(step) for step in steps))
        for steps in (np.negative(offset).tolist(), offset)
    )
    formula = f"""lower = minimum(a, b)
        row = saturating_multiply(lower >> {_LEVEL_BITS}, levels)
        cell = saturating_multiply(saturating_add(row, lower & level), levels)
        where(a ^ b <= level, saturating_add(cell, maximum(a, b) & level), 0)"""
    cells = compute(formula, "uint32", a=here, b=there, levels=levels, level=2**_LEVEL_BITS - 1)
    first, length = levels**2, (objects + 1) * levels**2
    if length <= _DENSE_ENTRIES_PER_PIXEL * cells.size:
        counts = histogram.tally(pixels_of(cells), length).to_numpy((length,), False)[first:]
        used = np.flatnonzero(counts)
        return np.stack([used, counts[used]], axis=1).astype(np.uint64)
    listed = Objects(cells)
    return np.stack([listed.area, listed.ids - first][::-1], axis=1).astype(np.uint64)
