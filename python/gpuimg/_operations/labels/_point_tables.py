"""Points as rows of a table, with the columns that ``measure`` gives to centroids."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from gpuimg._array import Array, as_array, axes_of, compute, table
from gpuimg._array.keys import check_indexable
from gpuimg._base import units
from gpuimg._base.axes import Axes
from gpuimg._base.errors import ArgumentError
from gpuimg._engine.chunked.image import Lazy
from gpuimg._engine.frames import COLUMNS
from gpuimg._operations._objects import Column, as_labels


def centroid_columns(places: Column, axes: Axes, prefix: str = "centroid") -> dict[str, Column]:
    """From a row of indices for each point."""
    sizes = axes.spacing or [1.0] * places.shape[1]
    return {f"{prefix}-{n}": places[:, n] * size for n, size in enumerate(sizes)}


def places_in(points: Mapping[str, Any], axes: Axes) -> Column:
    """A row of indices for each point, along the image's spatial axes. They need not be whole."""
    names = [f"centroid-{n}" for n in range(len(axes.spatial))]
    if not all(name in points for name in names) or f"centroid-{len(names)}" in points:
        raise ArgumentError(
            f"points in an image with the axes {axes.spatial!r} need the columns "
            f"{', '.join(names)}, but the table has {', '.join(map(str, points))}"
        )
    unit = next(iter(points["unit"]), None) if "unit" in points else None
    scale = units.factor(unit, axes.unit) if unit and axes.unit else None
    if unit and not scale:
        raise ArgumentError(
            f"the points are in {unit}, but the image is in {axes.unit or 'pixels'}; give it its "
            "pixel size with gpuimg.array(image, spacing=…, unit=…)"
        )
    places = np.transpose([np.asarray(points[name], float) for name in names])
    return np.asarray(places * (scale or 1) / np.array(axes.spacing or 1))


def values_at(image: Array, places: Column) -> Column:
    """The pixels at these indices, or at the nearest within the image. The last axis holds them."""
    check_indexable(image)
    flat = np.ravel_multi_index(tuple(np.moveaxis(places, -1, 0)), image.shape, mode="clip")
    indices = table(np.ravel(flat), "uint32", image.device)
    return compute("a[b]", None, a=image, b=indices).get().reshape(places.shape[:-1])


def ids_at_points(labels: Any, points: Mapping[str, Column]) -> Column:
    """0 for a point outside of the image."""
    image = labels if isinstance(labels, Lazy) else as_labels(as_array(labels))
    axes = image.axes if isinstance(image, Lazy) else axes_of(image)
    frames = [COLUMNS[name] for name in axes.names[: axes.frame_axes]]
    if missing := [name for name in frames if name not in points]:
        raise ArgumentError(f"the labels have the axes {axes.names!r}, so points need {missing}")
    places = np.column_stack([*map(points.__getitem__, frames), np.rint(places_in(points, axes))])
    inside = ((places >= 0) & (places < image.shape)).all(axis=1)
    ids, wanted = np.zeros(len(places), np.int64), places[inside].astype(np.int64)
    if len(wanted) and isinstance(image, Lazy):
        ids[inside] = image.array().vindex[tuple(wanted.T)].compute()
    elif len(wanted):
        ids[inside] = values_at(image, wanted)  # type: ignore[arg-type]
    return ids
