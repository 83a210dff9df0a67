"""Peaks, and what spreads from seeds through a grey image or a mask."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from gpuimg._array import (
    Array,
    as_array,
    axes_of,
    compute,
    converted,
    pixels_of,
    viewed,
    with_axes,
    with_pixels,
)
from gpuimg._base.arguments import limit, number, pixel_type
from gpuimg._base.errors import ArgumentError, warn
from gpuimg._core import fused, segment
from gpuimg._engine import (
    SAME_VALUES,
    Destination,
    ImageLike,
    LabelsLike,
    MaskLike,
    Reach,
    operation,
)
from gpuimg._operations._footprints import in_pixels, pixel_sizes
from gpuimg._operations._objects import Column, Objects, as_labels, one_frame
from gpuimg._operations._order_keys import from_keys, reconstructed, to_keys
from gpuimg._operations.labels._choosing import keep_objects
from gpuimg._operations.labels._connecting import Connectivity, connected, has_diagonals
from gpuimg._operations.labels._summits import seeds_at, spaced, summits
from gpuimg._operations.pointwise.logic import binary_not
from gpuimg._operations.statistics._levels import finite_range

__all__ = ["fill_holes", "find_peaks", "h_maxima", "reconstruction", "skeletonize", "watershed"]


@operation(result="uint32", reach=Reach.FRAME, gives_ids=True, categories=["combine", "label"])
def watershed(
    image: ImageLike,
    seeds: LabelsLike,
    destination: Destination = None,
    *,
    mask: MaskLike | None = None,
    connectivity: Connectivity = "diamond",
    dtype: DTypeLike | None = None,
) -> Array:
    """Flood an image from labelled seeds, lowest pixels first.

    To split touching objects, flood their negated ``distance_transform``. Each pixel takes the id
    of the neighbour that was flooded first. On a plateau the water advances one pixel at a time
    from all sides; of neighbours flooded together, the first in row-major order counts.

    Parameters
    ----------
    image : array_like
        The heights. NaN is flooded last.
    seeds : array_like
        The labels from which the water starts, such as those of ``find_peaks``.
    destination : array, optional
        An array to write the result into.
    mask : array_like, optional
        Only its non-zero pixels are flooded. Seeds outside of it are dropped.
    connectivity : {"diamond", "box"}, optional
        Whether the water crosses only faces, or edges and corners too.
    dtype : dtype, optional
        The result's type, instead of uint32. It must be able to hold every id.

    Returns
    -------
    Array
        Labels with the seeds' ids. Pixels that no seed reaches are 0.

    See Also
    --------
    segment_nuclei : Finds the mask and the seeds too.

    Examples
    --------
    >>> print(gpuimg.watershed([0, 1, 2, 9, 3, 0], [7, 0, 0, 0, 0, 42]))
    [ 7  7  7  7 42 42]
    """
    heights = as_array(image)
    inside = None if mask is None else converted(as_array(mask), "bool")
    _warn_of_a_mask(as_array(seeds))
    starts = as_labels(seeds)
    whole = heights if inside is None else inside
    if starts.shape != whole.shape:
        starts = compute("a", "uint32", whole, a=starts)
    flooded = segment.watershed(
        pixels_of(to_keys(heights)),
        pixels_of(starts),
        None if inside is None else pixels_of(inside),
        has_diagonals(connectivity),
    )
    return with_pixels(heights, flooded)


def _warn_of_a_mask(seeds: Array) -> None:
    """Labels are uint32, and those are spared the look."""
    if seeds.dtype == np.uint32 or not seeds.size:
        return
    top = pixels_of(seeds).extremes()[1]
    if top in (1, 255, 65535) and not compute("0 < a < b", None, a=seeds, b=top).any():
        count = int(connected(seeds, diagonals=True).max())
        if count > 1:
            warn(
                f"all {count} seeds have the id {top:g}, so they give one object. If they are a "
                "mask, number them first, with gpuimg.label(seeds)"
            )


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
    """Spread the high values of a seed image to their neighbours, but never above a second image.

    This is morphological reconstruction. Peaks of ``mask`` that hold no seed are cut off, and all
    else keeps its outline. Neither image may hold NaN.

    Parameters
    ----------
    seed : array_like
        The values to spread. For a dilation they must nowhere be above ``mask``, and for an erosion
        nowhere below.
    mask : array_like
        The limit at each pixel. It may be a grey image.
    destination : array, optional
        An array to write the result into.
    method : {"dilation", "erosion"}, optional
        With "erosion", the low values spread, but never below ``mask``.
    connectivity : {"box", "diamond"}, optional
        Whether values cross faces, edges and corners, or only faces.
    dtype : dtype, optional
        The result's type, instead of float32.

    Returns
    -------
    Array
        The image once nothing spreads any further.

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
    spread = reconstructed(first, ceiling, has_diagonals(connectivity))
    return converted(from_keys(spread if method == "dilation" else ~spread, shared), dtype)


@operation(result="uint8", reach=Reach.FRAME, categories=["binarize"])
def h_maxima(
    image: ImageLike, destination: Destination = None, *, h: float, dtype: DTypeLike | None = None
) -> Array:
    """Mark the maxima that stand out from their surroundings by at least a given height.

    A maximum counts if every way from it to a higher pixel descends by ``h`` or more, so ripples of
    noise do not. All pixels of a flat maximum are marked.

    Parameters
    ----------
    image : array_like
        The image to search. NaN counts as lower than anything.
    destination : array, optional
        An array to write the result into.
    h : float
        The least height, in the image's intensities. It must be positive.
    dtype : dtype, optional
        The result's type, instead of uint8.

    Returns
    -------
    Array
        A mask with 1 on those maxima.

    See Also
    --------
    find_peaks : Chooses maxima by their distance from each other.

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
    spread = reconstructed(lowered, to_keys(heights), diagonals=True)
    return compute("a == b and c > -inf", dtype, a=spread, b=lowered, c=heights)


@operation(result=None, reach=Reach.ARRAY, categories=["combine"])
def find_peaks(
    image: ImageLike,
    *,
    min_distance: float = 1,
    unit: str | None = None,
    threshold: float | None = None,
    mask: MaskLike | None = None,
    as_labels: bool = False,
) -> Any:
    """Find the local maxima that are at least a given distance apart, from the highest down.

    A peak is dropped if a higher one that stays is too close. A flat maximum counts once, at its
    pixel nearest to its centre.

    Parameters
    ----------
    image : array_like
        The image to search: one time point and channel. Blur it first if it is noisy.
    min_distance : float, optional
        The least distance between two peaks. It is Euclidean, follows the spacing, and counts
        pixels along x unless ``unit`` is given.
    unit : str, optional
        The unit of ``min_distance``, such as "um". The image must then have a spacing and a unit.
    threshold : float, optional
        Only peaks above this count. The default is the image's lowest value.
    mask : array_like, optional
        Only peaks on its non-zero pixels count.
    as_labels : bool, optional
        Return an image, as seeds for ``watershed``.

    Returns
    -------
    numpy.ndarray or Array
        A row of indices for each peak, in array order. With ``as_labels``, a uint32 image in which
        the peaks are numbered from 1.

    See Also
    --------
    h_maxima : Chooses maxima by how far they stand out.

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


def _filled_by_labelling(binary: MaskLike, *, dtype: DTypeLike | None) -> Array:
    gaps = connected(binary_not(binary, dtype="bool"), diagonals=False)
    return binary_not(keep_objects(gaps, _are_open, relabel=False), dtype=dtype)


def _closing_shape(shape: tuple[int, ...]) -> tuple[int, ...]:
    """A stack of one plane is that plane, but a single row of a plane closes nothing."""
    long = tuple(length for length in shape if length != 1)
    return long if len(long) > 1 else shape


def _are_open(gaps: Objects) -> Column:
    return gaps.touch_border() | (1 in _closing_shape(gaps.labels.shape))


@operation(
    result="uint8", reach=Reach.FRAME, chunks=_filled_by_labelling, categories=["binary processing"]
)
def fill_holes(
    binary: MaskLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """Fill all background that objects cut off from the image's border.

    Background is connected across faces, as in ``scipy.ndimage.binary_fill_holes``. In a stack, a
    hole must be closed along z too, unless the stack is a single plane.

    Parameters
    ----------
    binary : array_like
        The mask. Any non-zero pixel is foreground.
    destination : array, optional
        An array to write the result into.
    dtype : dtype, optional
        The result's type, instead of uint8.

    Returns
    -------
    Array
        A mask with 1 on the objects and on their holes.

    Examples
    --------
    >>> print(gpuimg.fill_holes([0, 1, 0, 0, 1, 0]))
    [0 1 1 1 1 0]
    """
    mask = as_array(binary)
    plain = viewed(mask, _closing_shape(mask.shape))
    if filled := fused.fill_holes(pixels_of(plain), plain.ndim, pixel_type(dtype)):
        return viewed(with_pixels(plain, filled), mask.shape, axes_of(mask))
    return _filled_by_labelling(mask, dtype=dtype)


@operation(result="uint8", reach=Reach.FRAME, categories=["binary processing"])
def skeletonize(
    binary: MaskLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """Thin objects to their centre lines, one pixel wide, in 2D or 3D.

    Pixels are peeled from each side in turn. Objects, holes and cavities keep their number, and
    lines keep their ends. Pixels are counted, whatever the spacing.

    Parameters
    ----------
    binary : array_like
        The mask. Any non-zero pixel is foreground.
    destination : array, optional
        An array to write the result into.
    dtype : dtype, optional
        The result's type, instead of uint8.

    Returns
    -------
    Array
        A mask with 1 on the centre lines.

    Examples
    --------
    >>> print(gpuimg.skeletonize(np.ones((3, 7))))
    [[0 0 0 0 0 0 0]
     [1 1 1 1 1 1 1]
     [0 0 0 0 0 0 0]]
    """
    mask = converted(as_array(binary), "bool")
    return converted(with_pixels(mask, segment.thin(pixels_of(mask))), dtype)
