"""Maps: images in which each object has one value."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.typing import DTypeLike

from gpuimg._array import Array, as_array, compute, holding_type, table
from gpuimg._base.arguments import number
from gpuimg._base.errors import ArgumentError
from gpuimg._engine import (
    SAME_VALUES,
    Destination,
    ImageLike,
    Reach,
    TableLike,
    operation,
)
from gpuimg._operations._family import member, publish
from gpuimg._operations._objects import Column, Objects, as_labels, mapping, paired, quotient
from gpuimg._operations.pointwise.logic import equal_constant

__all__ = [
    "euclidean_distance_from_label_centroid_map",
    "extension_ratio_map",
    "flag_existing_intensities",
    "flag_existing_labels",
    "label_maximum_extension_map",
    "label_maximum_extension_ratio_map",
    "label_maximum_intensity_map",
    "label_mean_extension_map",
    "label_mean_intensity_map",
    "label_minimum_intensity_map",
    "label_nonzero_pixel_count_map",
    "label_nonzero_pixel_count_ratio_map",
    "label_overlap_count_map",
    "label_pixel_count_map",
    "label_standard_deviation_intensity_map",
    "label_to_mask",
    "map_array",
    "mask_label",
    "maximum_extension_map",
    "maximum_intensity_map",
    "mean_extension_map",
    "mean_intensity_map",
    "minimum_intensity_map",
    "pixel_count_map",
    "read_intensities_from_map",
    "replace_intensities",
    "replace_intensity",
    "standard_deviation_intensity_map",
]

label_to_mask = equal_constant


def _table_type(new_values_vector: Array, **_: object) -> str:
    return holding_type(new_values_vector)


@operation(result=_table_type, reach=Reach.POINT, categories=["label measurement"])
def replace_intensities(
    source: ImageLike,
    new_values_vector: TableLike,
    destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Replace each id by its entry in a vector, whose entry 0 is for the background.

    Ids beyond the vector get its last entry.

    Examples
    --------
    >>> print(gpuimg.replace_intensities([0, 2, 1, 2], [0, 10, 2.5]))
    [ 0.   2.5 10.   2.5]
    """
    values = as_array(new_values_vector)
    if not values.size:
        raise ArgumentError("new_values_vector is empty")
    return compute(
        "values[minimum(uint32(a), last)]", dtype, a=source, values=values, last=values.size - 1
    )


map_array = replace_intensities


@operation(result=SAME_VALUES, reach=Reach.POINT, categories=["label measurement"])
def replace_intensity(
    source: ImageLike,
    destination: Destination = None,
    value_to_replace: float = 0,
    value_replacement: float = 1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Replace one value by another."""
    old, new = (
        number(value_to_replace, "value_to_replace"),
        number(value_replacement, "value_replacement"),
    )
    return compute("where(a == b, c, a)", dtype, a=source, b=old, c=new)


def _source_type(source: Array, **_: object) -> str:
    return holding_type(source)


@operation(
    result=_source_type, reach=Reach.POINT, categories=["binarize", "combine", "label measurement"]
)
def mask_label(
    source: ImageLike,
    label_map: ImageLike,
    destination: Destination = None,
    label_index: int = 1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """``source`` within the object ``label_index``, and 0 elsewhere."""
    return compute(
        "where(b == c, a, 0)", dtype, a=source, b=label_map, c=number(label_index, "label_index")
    )


def _intensity_map(statistic: str, words: str, parameters: str) -> Callable[..., Array]:
    def body(
        source: ImageLike,
        labels: ImageLike,
        destination: Destination = None,
        *,
        dtype: DTypeLike | None = None,
    ) -> Array:
        found, image = paired(labels, source)
        objects = Objects(found)
        return objects.paint(getattr(objects.intensities(image), statistic), dtype)

    return mapping(
        member(
            body,
            f"Each object with the {words} of its intensities; the background is 0.",
            parameters,
        )
    )


def _shape_map(
    measure: Callable[[Objects], Column], words: str, parameters: str = ""
) -> Callable[..., Array]:
    def body(
        labels: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
    ) -> Array:
        objects = Objects(labels)
        return objects.paint(measure(objects), dtype)

    return mapping(member(body, f"Each object with {words}; the background is 0.", parameters))


def _overlap_map(
    measure: Callable[[Objects, Column, Column], Column], words: str
) -> Callable[..., Array]:
    def body(
        label_map1: ImageLike,
        label_map2: ImageLike,
        overlap_count_map_destination: Destination = None,
        *,
        dtype: DTypeLike | None = None,
    ) -> Array:
        objects = Objects(label_map1)
        pairs = objects.overlaps(Objects(label_map2))
        partners, pixels = (
            np.bincount(pairs.first, weights, len(objects)) for weights in (None, pairs.pixels)
        )
        return objects.paint(measure(objects, partners, pixels), dtype)

    return mapping(member(body, f"Each object of the first image with {words} the second."))


def _extensions(objects: Objects) -> tuple[Column, Column]:
    (distances,) = objects.distances(objects.centroids)
    return distances.sum / objects.area, distances.largest


mean_intensity_map = label_mean_intensity_map = _intensity_map("mean", "mean", "source label_map")
minimum_intensity_map = label_minimum_intensity_map = _intensity_map(
    "min", "smallest", "intensity_image labels minimum_intensity_map"
)
maximum_intensity_map = label_maximum_intensity_map = _intensity_map(
    "max", "largest", "intensity_image labels maximum_intensity_map"
)
standard_deviation_intensity_map = label_standard_deviation_intensity_map = _intensity_map(
    "std",
    "population standard deviation",
    "intensity_image labels standard_deviation_intensity_map",
)
pixel_count_map = label_pixel_count_map = _shape_map(
    lambda objects: objects.area.astype(np.int64), "its number of pixels", "source"
)
mean_extension_map = label_mean_extension_map = _shape_map(
    lambda objects: _extensions(objects)[0], "its pixels' mean distance from its centroid"
)
maximum_extension_map = label_maximum_extension_map = _shape_map(
    lambda objects: _extensions(objects)[1], "its pixels' largest distance from its centroid"
)
extension_ratio_map = label_maximum_extension_ratio_map = _shape_map(
    lambda objects: quotient(*_extensions(objects)[::-1]),
    "the largest over the mean distance from its centroid",
)
label_overlap_count_map = _overlap_map(
    lambda _, partners, __: partners, "how many objects it overlaps in"
)
label_nonzero_pixel_count_map = _overlap_map(
    lambda _, __, pixels: pixels, "how many of its pixels are not 0 in"
)
label_nonzero_pixel_count_ratio_map = _overlap_map(
    lambda objects, _, pixels: pixels / objects.area, "the share of its pixels that are not 0 in"
)


@operation(result="float32", reach=Reach.FRAME, categories=["label measurement", "map"])
def euclidean_distance_from_label_centroid_map(
    labels: ImageLike,
    centroids_pointlist: TableLike | None = None,
    distance_map_destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Each pixel's distance from the centroid of its object; the background is 0.

    Other centres can be given as by ``centroids_of_background_and_labels``.
    """
    objects = Objects(labels)
    centres = np.vstack([np.zeros(3), objects.centroids]).T
    if centroids_pointlist is not None:
        for axis, row in enumerate(np.atleast_2d(np.asarray(centroids_pointlist))[:3]):
            centres[axis, 1:] = objects.look_up(row)
    x, y, z = (table(row, "float32", objects.labels.device) for row in centres)
    formula = """dx = ramp_x() - x[a]; dy = ramp_y() - y[a]; dz = ramp_z() - z[a]
    where(a, sqrt(dx * dx + dy * dy + dz * dz), 0)"""
    return compute(formula, dtype, a=objects.keep(objects.ids > 0, relabel=True), x=x, y=y, z=z)


@operation(result="float32", reach=Reach.FRAME, categories=["combine", "label measurement", "map"])
def read_intensities_from_map(
    labels: ImageLike,
    map_image: ImageLike,
    values_destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """One row with the map's value for each id, from 0 for the background to the largest.

    Where an object's pixels differ, its last one counts. Absent ids get 0.
    """
    objects = Objects(labels, background=True)
    return objects.vector(objects.read(map_image), dtype)


@operation(result="float32", reach=Reach.FRAME, categories=["label measurement"])
def flag_existing_labels(
    label_src: ImageLike,
    flag_vector_destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """One row with an entry for each id from 0 to the largest: 1 if it occurs, else 0."""
    objects = Objects(as_labels(label_src), background=True)
    return objects.vector(objects.area > 0, dtype)


flag_existing_intensities = flag_existing_labels

publish(globals())
