"""Objects as points. A list of points has a column for each, and rows for x, y and perhaps z."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from gpuimg._array import Array, as_array, compute, converted, table, with_axes
from gpuimg._base.errors import ArgumentError
from gpuimg._engine import Canvas, Destination, ImageLike, Reach, TableLike, operation
from gpuimg._operations._objects import Column, Objects, dense
from gpuimg._operations.layout.creating import create_from_pointlist

__all__ = [
    "centroids_of_background_and_labels",
    "centroids_of_labels",
    "create_pointlist_from_labelmap",
    "create_vector_from_labelmap",
    "label_centroids_to_pointlist",
    "label_spots",
    "labelled_spots_to_pointlist",
    "pointlist_to_labelled_spots",
    "read_intensities_from_positions",
    "reduce_labels_to_centroids",
    "spots_to_pointlist",
]


def _as_points(pointlist: TableLike) -> Column:
    """With a row of x, y and z for each."""
    points = np.asarray(pointlist, float)
    if points.ndim != 2 or not 1 <= len(points) <= 3:
        raise ArgumentError(
            f"a list of points has rows for x, y and perhaps z, not the shape {points.shape}"
        )
    return np.pad(points.T, [(0, 0), (0, 3 - len(points))])


def _write(image: Array, points: Column, values: Any) -> Array:
    """At truncated coordinates; points outside are left out, and the last of several stays."""
    sides = with_axes(image, 3).shape[::-1]
    inside = ((points > -1) & (points < sides))[:, : image.ndim].all(axis=1)
    image[tuple(points[inside].astype(np.int64).T[: image.ndim][::-1])] = np.broadcast_to(
        values, len(points)
    )[inside]
    return image


def _sample(image: Array, points: Column) -> Column:
    """At truncated coordinates, or the nearest pixel to those; NaN for a point that is NaN."""
    if not image.size:
        raise ArgumentError("an empty image has no pixels to read")
    places = (
        np.nan_to_num(points)
        .clip(0, np.array(with_axes(image, 3).shape[::-1]) - 1)
        .astype(np.int64)
    )
    return np.where(
        np.isnan(points).any(axis=1), np.nan, with_axes(image, 3)[tuple(places.T[::-1])]
    )


@operation(result="float32", reach=Reach.FRAME)
def centroids_of_labels(
    labels: ImageLike,
    pointlist_destination: Destination = None,
    include_background: bool = False,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """The centroids as a list of points: a column of x, y and in 3D z for each id up to the
    largest.

    Absent ids are NaN. Coordinates count pixels.

    Examples
    --------
    >>> print(gpuimg.centroids_of_labels([[1, 1, 0], [0, 0, 2]]))
    [[0.5 2. ]
     [0.  1. ]]
    """
    objects = Objects(labels, background=bool(include_background))
    return converted(objects.pointlist(0 if include_background else 1), dtype)


label_centroids_to_pointlist = centroids_of_labels


@operation(result=None, reach=Reach.ARRAY, as_given=True)
def centroids_of_background_and_labels(
    source: ImageLike, pointlist_destination: Destination = None
) -> Array:
    """``centroids_of_labels``, with a first column for the background."""
    return centroids_of_labels(source, pointlist_destination, include_background=True)


@operation(result=None, reach=Reach.ARRAY, as_given=True)
def labelled_spots_to_pointlist(
    input_labelled_spots: ImageLike, destination_pointlist: Destination = None
) -> Array:
    """The places of objects of one pixel each, as ``centroids_of_labels`` gives them."""
    return centroids_of_labels(input_labelled_spots, destination_pointlist)


@operation(result="uint32", reach=Reach.FRAME, gives_ids=True, categories=["label"])
def label_spots(
    input_spots: ImageLike,
    labelled_spots_destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Give each non-zero pixel an id of its own, in row-major order."""
    spots = converted(as_array(input_spots), "bool")
    labels = compute("0", "uint32", spots)
    labels[spots] = compute("saturating_add(pixel_index(), 1)", "uint32", labels[spots])
    return labels


@operation(result=None, reach=Reach.ARRAY, as_given=True)
def spots_to_pointlist(input_spots: ImageLike, destination_pointlist: Destination = None) -> Array:
    """The non-zero pixels in row-major order, as a list of points like ``centroids_of_labels``."""
    return centroids_of_labels(label_spots(input_spots), destination_pointlist)


@operation(result="uint32", reach=Reach.FRAME, gives_ids=True)
def reduce_labels_to_centroids(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """Keep one pixel of each object, at its centroid rounded down. The larger id wins a tie."""
    objects = Objects(source)
    return _write(compute("0", "uint32", objects.labels), objects.centroids, objects.ids)


@operation(result="float32", reach=Reach.ARRAY)
def pointlist_to_labelled_spots(
    pointlist: TableLike, spots_destination: Canvas = None, *, dtype: DTypeLike | None = None
) -> Array:
    """Write each point's number, from 1, at its place.

    The other pixels of a destination stay; the default is zeros that just hold the points.
    """
    points = _as_points(pointlist)
    canvas = (
        create_from_pointlist(pointlist)
        if spots_destination is None
        else as_array(spots_destination)
    )
    return _write(canvas.astype(dtype or "float32"), points, np.arange(1, len(points) + 1))


@operation(result="float32", reach=Reach.FRAME)
def read_intensities_from_positions(
    pointlist: TableLike,
    intensity_image: ImageLike,
    values_destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """One row with the pixel at each point. Coordinates are truncated, and limited to the image."""
    image = as_array(intensity_image)
    return converted(table([_sample(image, _as_points(pointlist))], "float32", image.device), dtype)


def create_pointlist_from_labelmap(source: ImageLike, *args: Any) -> Array:
    """Float32 zeros with a row for each axis, and a column for each id from 1 to the largest."""
    objects = Objects(source)
    return dense((objects.labels.ndim, objects.largest), objects.labels.device)


def create_vector_from_labelmap(source: ImageLike, *args: Any) -> Array:
    """One row of float32 zeros, with an entry for each id from 0 to the largest."""
    objects = Objects(source)
    return dense((1, objects.largest + 1), objects.labels.device)
