"""Lists of points, and the pixels at their places."""

from __future__ import annotations

from typing import Any

import numpy as np

from gpuimg._array import Array, with_axes
from gpuimg._base.errors import ArgumentError
from gpuimg._engine import TableLike
from gpuimg._operations._objects import Column


def as_points(pointlist: TableLike) -> Column:
    """With a row of x, y and z for each."""
    points = np.asarray(pointlist, float)
    if points.ndim != 2 or not 1 <= len(points) <= 3:
        raise ArgumentError(
            f"a list of points has rows for x, y and perhaps z, not the shape {points.shape}"
        )
    return np.pad(points.T, [(0, 0), (0, 3 - len(points))])


def write_at(image: Array, points: Column, values: Any) -> Array:
    """At truncated coordinates; points outside are left out, and the last of several stays."""
    sides = with_axes(image, 3).shape[::-1]
    inside = ((points > -1) & (points < sides))[:, : image.ndim].all(axis=1)
    image[tuple(points[inside].astype(np.int64).T[: image.ndim][::-1])] = np.broadcast_to(
        values, len(points)
    )[inside]
    return image


def read_at(image: Array, points: Column) -> Column:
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
