"""From an image to labels in one call."""

from __future__ import annotations

import math

from numpy.typing import DTypeLike

from gpuimg._array import Array, as_array
from gpuimg._base.errors import ArgumentError
from gpuimg._engine import STEP_BY_STEP, Destination, ImageLike, Reach, model_of, operation, reused
from gpuimg._operations._footprints import in_pixels, pixel_sizes
from gpuimg._operations.labels._choosing import keep_objects
from gpuimg._operations.labels._connecting import connected
from gpuimg._operations.labels._splitting import Splitting, grow_within_clumps, split_clumps
from gpuimg._operations.labels.flooding import fill_holes
from gpuimg._operations.labels.reshaping import _grown, _shrunk, _steps, _within
from gpuimg._operations.linear.gaussian import gaussian_blur
from gpuimg._operations.morphology.background import subtract_background
from gpuimg._operations.morphology.peaks import detect_maxima_box
from gpuimg._operations.pointwise.logic import binary_and
from gpuimg._operations.statistics.thresholds import threshold_otsu

__all__ = [
    "eroded_otsu_labeling",
    "gauss_otsu_labeling",
    "masked_voronoi_labeling",
    "segment_nuclei",
    "voronoi_labeling",
    "voronoi_otsu_labeling",
]

_DIAMETERS_IN_A_CLUMP = 5


def _blurred(image: ImageLike, sigma: float) -> Array:
    return gaussian_blur(image, None, sigma, sigma, sigma)


def _voronoi(seeds: Array, mask: Array) -> Array:
    return _grown(_within(connected(seeds, diagonals=True), mask), mask)


@operation(result="uint32", reach=Reach.FRAME, gives_ids=True, categories=["label"])
def voronoi_labeling(
    binary_source: ImageLike,
    labeling_destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Label the objects of a mask, and grow them as ``dilate_labels`` does until they fill the
    image.
    """
    return _grown(connected(binary_source, diagonals=True))


@operation(result="uint32", reach=Reach.FRAME, gives_ids=True, categories=["combine", "label"])
def masked_voronoi_labeling(
    binary_source: ImageLike,
    mask_image: ImageLike,
    labeling_destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """As ``voronoi_labeling``, but growing only through the non-zero pixels of ``mask_image``."""
    return _voronoi(as_array(binary_source), as_array(mask_image))


@operation(
    result="uint32", reach=Reach.FRAME, gives_ids=True, categories=["label"], chunks=STEP_BY_STEP
)
def gauss_otsu_labeling(
    source: ImageLike,
    label_image_destination: Destination = None,
    outline_sigma: float = 2,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Blur, apply Otsu's threshold, and label. Objects that touch stay one."""
    return connected(threshold_otsu(_blurred(source, outline_sigma)), diagonals=True)


@operation(
    result="uint32", reach=Reach.FRAME, gives_ids=True, categories=["label"], chunks=STEP_BY_STEP
)
def voronoi_otsu_labeling(
    source: ImageLike,
    label_image_destination: Destination = None,
    spot_sigma: float = 2,
    outline_sigma: float = 2,
    *,
    max_extent: float = 100,
    dtype: DTypeLike | None = None,
) -> Array:
    """Label bright objects, with one for each maximum.

    Otsu's threshold of the image blurred by ``outline_sigma`` gives the outlines. The maxima of the
    image blurred by ``spot_sigma`` then grow within those; raise it if objects are split too often.
    Sigmas count pixels along every axis, whatever the spacing; ``segment_nuclei`` follows that.

    In a lazy image, a clump of touching objects longer than ``max_extent`` pixels is an error.

    Examples
    --------
    >>> int(gpuimg.voronoi_otsu_labeling(gpuimg.sample_nuclei(count=60), spot_sigma=10).max())
    60
    """
    outlines = _blurred(source, outline_sigma)
    mask = reused(threshold_otsu(outlines, dtype="bool"))
    spots = detect_maxima_box(
        outlines if spot_sigma == outline_sigma else _blurred(source, spot_sigma), dtype="bool"
    )
    seeds = connected(binary_and(spots, mask, dtype="bool"), diagonals=True)
    return grow_within_clumps(seeds, mask, max_extent)


@operation(result="uint32", reach=Reach.FRAME, gives_ids=True, categories=["label"])
def eroded_otsu_labeling(
    image: ImageLike,
    labels_destination: Destination = None,
    number_of_erosions: int = 5,
    outline_sigma: float = 2,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Label bright objects, split where ``number_of_erosions`` steps of erosion part them.

    The outlines are those of ``gauss_otsu_labeling``. Objects that erode away are lost.
    """
    mask = threshold_otsu(_blurred(image, outline_sigma), dtype="bool")
    steps = _steps(number_of_erosions, "number_of_erosions")
    return _voronoi(_shrunk(mask, 0, steps), mask)


@operation(
    result="uint32", reach=Reach.FRAME, gives_ids=True, categories=["label"], chunks=STEP_BY_STEP
)
def segment_nuclei(
    image: ImageLike,
    destination: Destination = None,
    *,
    diameter: float,
    unit: str | None = None,
    max_extent: float | None = None,
    dtype: DTypeLike | None = None,
) -> Array:
    """Label bright, roundish objects of about this ``diameter``, and split those that touch.

    The diameter counts pixels along x unless ``unit`` is given. All steps follow the image's
    spacing, so a stack is segmented on its own grid. They are: blur, ``subtract_background``,
    Otsu's threshold, ``fill_holes``, and a ``watershed`` from the peaks of the smoothed distance to
    the background. Specks under a quarter of the diameter are dropped. Ids run from 1 without gaps.

    Otsu's threshold always finds some foreground, so an image without objects gives false ones.

    In a lazy image, a clump of touching nuclei longer than ``max_extent`` is an error. It is in the
    unit of the diameter, and five times that by default.

    Examples
    --------
    >>> int(gpuimg.segment_nuclei(gpuimg.sample_nuclei(count=60), diameter=36).max())
    60
    """
    model = model_of(image)
    z, y, x = widths = in_pixels(model, diameter, unit, "diameter")
    if x < 2:
        raise ArgumentError(f"diameter={diameter} is only {x:.3g} pixels; it must be at least 2")
    how = Splitting(
        sigmas=(x / 16, y / 16, z / 16),
        deepest=10 * x * pixel_sizes(model)[2],
        least_distance=0.5 * x,
    )
    ball = [1, 1, math.pi / 4, math.pi / 6][model.ndim]
    smallest = ball * math.prod(width / 4 for width in widths[3 - model.ndim :])
    extent = _DIAMETERS_IN_A_CLUMP * diameter if max_extent is None else max_extent

    signal = subtract_background(gaussian_blur(image, None, *how.sigmas), radius=1.5 * x)
    mask = fill_holes(threshold_otsu(signal), dtype="bool")
    labels = split_clumps(mask, how, extent, unit)
    return keep_objects(labels, lambda objects: objects.area >= smallest, relabel=True)
