"""Peaks, and what spreads from seeds through a grey image or a mask."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from gpuimg._array import Array, as_array, compute, converted, pixels_of, with_axes, with_pixels
from gpuimg._base.arguments import limit, number, pixel_type
from gpuimg._base.errors import ArgumentError
from gpuimg._core import fused, regions, segment
from gpuimg._engine import (
    SAME_VALUES,
    Destination,
    ImageLike,
    MaskLike,
    Reach,
    operation,
)
from gpuimg._operations._filtering import filtered
from gpuimg._operations._footprints import in_pixels, pixel_sizes, radii
from gpuimg._operations._objects import Column, Objects, as_labels, one_frame
from gpuimg._operations._order_keys import from_keys, to_keys
from gpuimg._operations.labels._choosing import keep_objects
from gpuimg._operations.labels._connecting import connected
from gpuimg._operations.labels.components import Connectivity, _has_diagonals
from gpuimg._operations.pointwise.logic import binary_not
from gpuimg._operations.statistics._levels import finite_range

__all__ = ["fill_holes", "find_peaks", "h_maxima", "reconstruction", "skeletonize", "watershed"]


@operation(result="uint32", reach=Reach.FRAME, gives_ids=True, categories=["combine", "label"])
def watershed(
    image: ImageLike,
    seeds: ImageLike,
    destination: Destination = None,
    *,
    mask: ImageLike | None = None,
    connectivity: Connectivity = "diamond",
    dtype: DTypeLike | None = None,
) -> Array:
    """Flood an image from labelled seeds, lowest pixels first, within the non-zero pixels of
    ``mask``.

    To split touching objects, flood their negated ``distance_transform``. Each pixel takes the id
    of the neighbour that was flooded first. On a plateau the water advances one pixel at a time
    from all sides; of neighbours flooded together, the first in row-major order counts. NaN is
    flooded last. Seeds outside of the mask are dropped, and pixels that no seed reaches are 0.

    Examples
    --------
    >>> print(gpuimg.watershed([0, 1, 2, 9, 3, 0], [7, 0, 0, 0, 0, 42]))
    [ 7  7  7  7 42 42]
    """
    heights = as_array(image)
    inside = None if mask is None else converted(as_array(mask), "bool")
    starts = as_labels(seeds)
    whole = heights if inside is None else inside
    if starts.shape != whole.shape:
        starts = compute("a", "uint32", whole, a=starts)
    flooded = segment.watershed(
        pixels_of(to_keys(heights)),
        pixels_of(starts),
        None if inside is None else pixels_of(inside),
        _has_diagonals(connectivity),
    )
    return with_pixels(heights, flooded)


def _reconstructed(seed: Array, ceiling: Array, diagonals: bool) -> Array:
    """Of keys."""
    return with_pixels(seed, segment.reconstruct(pixels_of(seed), pixels_of(ceiling), diagonals))


@operation(result=SAME_VALUES, reach=Reach.FRAME, categories=["combine"])
def reconstruction(
    seed: ImageLike,
    mask: ImageLike,
    destination: Destination = None,
    *,
    method: str = "dilation",
    connectivity: Connectivity = "box",
    dtype: DTypeLike | None = None,
) -> Array:
    """Spread the high values of ``seed`` to their neighbours, but never above ``mask``.

    With ``method="erosion"``, the low values spread, but never below it.

    Examples
    --------
    >>> print(gpuimg.reconstruction([0, 4, 0, 0, 0], [2, 5, 5, 1, 9]))
    [2. 4. 4. 1. 1.]
    """
    if method not in ("dilation", "erosion"):
        raise ArgumentError(f"method must be 'dilation' or 'erosion', not {method!r}")
    start, limit = as_array(seed), as_array(mask)
    if not (start <= limit if method == "dilation" else start >= limit).all():
        side = "above" if method == "dilation" else "below"
        raise ArgumentError(f"for a {method}, seed must nowhere be {side} mask, and neither be NaN")
    shared = limit.dtype if start.dtype == limit.dtype else np.dtype(str(dtype))
    keys = [to_keys(converted(image, shared)) for image in (start, limit)]
    first, ceiling = keys if method == "dilation" else [~image for image in keys]
    spread = _reconstructed(first, ceiling, _has_diagonals(connectivity))
    return converted(from_keys(spread if method == "dilation" else ~spread, shared), dtype)


@operation(result="uint8", reach=Reach.FRAME, categories=["binarize"])
def h_maxima(
    image: ImageLike, destination: Destination = None, *, h: float, dtype: DTypeLike | None = None
) -> Array:
    """A uint8 mask of the maxima from which every way to a higher pixel descends by ``h`` or more.

    All pixels of a flat maximum are marked. NaN counts as lower than anything.

    Examples
    --------
    >>> print(gpuimg.h_maxima([0, 5, 4, 9, 0, 3, 0], h=2))
    [0 0 0 1 0 1 0]
    """
    source, depth = as_array(image), number(h, "h")
    if not depth > 0:
        raise ArgumentError(f"h must be positive, not {h}")
    low, high = finite_range(source)
    if depth > high - low:
        return compute("0", dtype, source)
    heights = compute("where(a == a, a - b, -inf)", "float32", a=source, b=0)
    lowered = to_keys(compute("a - b", None, a=heights, b=depth))
    spread = _reconstructed(lowered, to_keys(heights), diagonals=True)
    return compute("a == b and c > -inf", dtype, a=spread, b=lowered, c=heights)


@operation(result=None, reach=Reach.ARRAY, categories=["combine"])
def find_peaks(
    image: ImageLike,
    *,
    min_distance: float = 1,
    unit: str | None = None,
    threshold: float | None = None,
    mask: ImageLike | None = None,
    as_labels: bool = False,
) -> Any:
    """The local maxima above ``threshold``, from the highest down, at least ``min_distance`` apart.

    A peak is dropped if a higher one that stays is closer than that. The distance is Euclidean,
    follows the spacing, and counts pixels along x unless ``unit`` is given. A flat maximum counts
    once, at its pixel nearest to its centre. ``threshold`` defaults to the image's lowest value,
    and only peaks within ``mask`` count.

    The result is a NumPy array with a row of indices for each peak. With ``as_labels`` it is a
    uint32 image in which the peaks are numbered, as seeds for ``watershed``.

    Examples
    --------
    >>> gpuimg.find_peaks([0, 5, 0, 9, 0, 0, 3, 0], min_distance=3).tolist()
    [[3], [6]]
    """
    source = with_axes(one_frame(as_array(image)), 1)
    reach = in_pixels(source, min_distance, unit, "min_distance")[2]
    level = finite_range(source)[0] if threshold is None else limit(threshold, "threshold")
    peaks = spaced(summits(source, level, mask, (0,) * source.ndim), pixel_sizes(source), reach)
    return seeds_at(source, peaks, np.arange(1, len(peaks) + 1)) if as_labels else peaks


class Summits(NamedTuple):
    """A row for each maximum, however many pixels it has."""

    places: Column
    heights: Column
    firsts: Column
    """The first pixel of each, which breaks ties."""


def summits(image: Array, level: float, mask: ImageLike | None, origin: Sequence[int]) -> Summits:
    """``origin`` is where the image lies in a larger one."""
    known = compute("where(a == a, a, -inf)", None, a=image) if image.dtype.kind == "f" else image
    tops = filtered(known, "maximum", radii(image, 1, 1, 1))
    found = compute(
        "a == b and a > c and d", None, a=known, b=tops, c=level, d=1 if mask is None else mask
    )
    places = np.transpose([axis.get() for axis in found.nonzero()]) + np.array(origin, np.int64)
    points = _points(places, pixel_sizes(image))
    plateaus = connected(found, diagonals=True)[found].get()
    sums = np.transpose([np.bincount(plateaus, axis) for axis in points.T])
    offsets = points - sums[plateaus] / np.bincount(plateaus)[plateaus, None]
    order = np.lexsort(((offsets**2).sum(axis=1), plateaus))
    chosen = order[np.diff(plateaus[order], prepend=0) > 0]
    firsts = places[np.unique(plateaus, return_index=True)[1]]
    return Summits(places[chosen], image[found].get()[chosen].astype(float), firsts)


def _points(places: Column, sizes: Sequence[float]) -> Column:
    return np.asarray(
        np.pad(places, [(0, 0), (3 - places.shape[1], 0)]) * np.divide(sizes, sizes[2])
    )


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


def _filled_by_labelling(binary: MaskLike, *, dtype: DTypeLike | None) -> Array:
    gaps = connected(binary_not(binary, dtype="bool"), diagonals=False)
    return binary_not(keep_objects(gaps, Objects.touch_border, relabel=False), dtype=dtype)


@operation(
    result="uint8", reach=Reach.FRAME, chunks=_filled_by_labelling, categories=["binary processing"]
)
def fill_holes(
    binary: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """A uint8 mask of the non-zero pixels, and of all background that they cut off from the border.

    Background is connected across faces, as in ``scipy.ndimage.binary_fill_holes``.

    Examples
    --------
    >>> print(gpuimg.fill_holes([0, 1, 0, 0, 1, 0]))
    [0 1 1 1 1 0]
    """
    mask = as_array(binary)
    if filled := fused.fill_holes(pixels_of(mask), mask.ndim, pixel_type(dtype)):
        return with_pixels(mask, filled)
    return _filled_by_labelling(mask, dtype=dtype)


@operation(result="uint8", reach=Reach.FRAME, categories=["binary processing"])
def skeletonize(
    binary: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """A uint8 mask of the objects' centre lines, one pixel thin, in 2D or 3D.

    Pixels are peeled from each side in turn. Objects, holes and cavities keep their number, and
    lines keep their ends. Pixels are counted, whatever the spacing.

    Examples
    --------
    >>> print(gpuimg.skeletonize(np.ones((3, 7)))[:, 3])
    [0 1 0]
    """
    mask = converted(as_array(binary), "bool")
    return converted(with_pixels(mask, segment.thin(pixels_of(mask))), dtype)
