"""Joining objects, and combining or comparing two label images."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import DTypeLike

from gpuimg._array import Array, add_up, as_array, compute, pixels_of
from gpuimg._base.arguments import limit
from gpuimg._base.errors import ArgumentError
from gpuimg._engine import Destination, ImageLike, Reach, TableLike, operation
from gpuimg._operations._objects import Objects, as_labels
from gpuimg._operations.labels.reshaping import _renumbered, _within

__all__ = [
    "combine_labels",
    "jaccard_index",
    "merge_annotated_touching_labels",
    "merge_labels_according_to_touch_matrix",
    "merge_labels_with_border_intensity_within_range",
    "merge_touching_labels",
    "sorensen_dice_coefficient",
    "subtract_labels",
]

_LARGEST = float(np.finfo(np.float32).max)


@operation(result="uint32", reach=Reach.FRAME, gives_ids=True, categories=["label processing"])
def merge_touching_labels(
    labels_input: ImageLike,
    labels_destination: Destination = None,
    *,
    relabel: bool = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """Join the objects that share a face, and renumber. With ``relabel=False`` the largest id
    stays.

    Examples
    --------
    >>> print(gpuimg.merge_touching_labels([1, 2, 0, 3]))
    [1 1 0 2]
    """
    objects = Objects(labels_input)
    return objects.merged(*objects.contacts()[:2], relabel)


@operation(result="uint32", reach=Reach.FRAME, gives_ids=True, categories=["label processing"])
def merge_labels_according_to_touch_matrix(
    labels: ImageLike,
    touch_matrix: TableLike,
    labels_destination: Destination = None,
    *,
    relabel: bool = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """As ``merge_touching_labels``, for the pairs of ids with a non-zero entry in a matrix."""
    objects, matrix = Objects(labels), as_array(touch_matrix)
    if matrix.ndim != 2 or min(matrix.shape) <= objects.largest:
        raise ArgumentError(f"a matrix of shape {matrix.shape} lacks ids up to {objects.largest}")
    pairs = np.array([axis.get() for axis in matrix.nonzero()])
    first, second = np.searchsorted(objects.ids, pairs[:, np.isin(pairs, objects.ids).all(axis=0)])
    return objects.merged(first, second, relabel)


@operation(
    result="uint32", reach=Reach.FRAME, gives_ids=True, categories=["combine", "label processing"]
)
def merge_annotated_touching_labels(
    labels: ImageLike,
    annotation_binary_mask: ImageLike,
    destination_labels: Destination = None,
    *,
    relabel: bool = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """As ``merge_touching_labels``, for the objects that touch within the mask."""
    objects = Objects(labels)
    marked = Objects(_within(objects.labels, as_array(annotation_binary_mask)))
    first, second = (
        np.searchsorted(objects.ids, marked.ids[rows]) for rows in marked.contacts()[:2]
    )
    return objects.merged(first, second, relabel)


@operation(
    result="uint32", reach=Reach.FRAME, gives_ids=True, categories=["combine", "label processing"]
)
def merge_labels_with_border_intensity_within_range(
    image: ImageLike,
    labels: ImageLike,
    labels_destination: Destination = None,
    minimum_intensity: float = 0,
    maximum_intensity: float = _LARGEST,
    *,
    relabel: bool = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """As ``merge_touching_labels``, where the mean on both sides of the shared faces is in the
    range.
    """
    objects = Objects(labels)
    first, second, faces, total = objects.contacts(as_array(image))
    mean = total / (2 * faces.sum(axis=1))
    low, high = (
        limit(minimum_intensity, "minimum_intensity"),
        limit(maximum_intensity, "maximum_intensity"),
    )
    chosen = (mean >= low) & (mean <= high)
    return objects.merged(first[chosen], second[chosen], relabel)


@operation(
    result="uint32",
    reach=Reach.FRAME,
    gives_ids=True,
    categories=["combine", "combine labels", "label processing"],
)
def combine_labels(
    labels_input1: ImageLike,
    labels_input2: ImageLike,
    labels_destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Lay the objects of the second image over those of the first, and number them after those."""
    upper = _renumbered(as_labels(labels_input2))
    lower = _renumbered(_within(as_labels(labels_input1), upper == 0))
    count = pixels_of(lower).extremes()[1] if lower.size else 0
    return compute("where(b, saturating_add(b, n), a)", "uint32", a=lower, b=upper, n=count)


@operation(
    result="uint32",
    reach=Reach.FRAME,
    gives_ids=True,
    categories=["combine", "combine labels", "label processing"],
)
def subtract_labels(
    labels_input1: ImageLike,
    labels_input2: ImageLike,
    labels_destination: Destination = None,
    *,
    relabel: bool = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """Remove the first image's objects that share any pixel with one of the second.

    The others are renumbered, unless ``relabel`` is false.
    """
    objects = Objects(labels_input1)
    return objects.keep(objects.intensities(as_array(labels_input2) != 0).max == 0, relabel)


@operation(
    result=None, reach=Reach.ARRAY, categories=["combine", "label comparison", "label processing"]
)
def jaccard_index(source1: ImageLike, source2: ImageLike) -> float:
    """The pixels that are non-zero in both images, as a share of those in either; NaN if none is.

    Examples
    --------
    >>> gpuimg.jaccard_index([1, 1, 0], [0, 5, 0])
    0.5
    """
    both, either = (
        add_up(f"a {word} b", None, a=source1, b=source2).value for word in ("and", "or")
    )
    return both / either if either else math.nan


@operation(result=None, reach=Reach.ARRAY, as_given=True)
def sorensen_dice_coefficient(source1: ImageLike, source2: ImageLike) -> float:
    """Twice the pixels that are non-zero in both images, over the sum of those in each."""
    index = jaccard_index(source1, source2)
    return 2 * index / (1 + index)
