"""clEsperanto's table of statistics, with a row for every id up to the largest."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from gpuimg._array import Array, as_array, compute
from gpuimg._array.transfer import push
from gpuimg._base.arguments import sequence
from gpuimg._base.errors import ArgumentError, ArgumentTypeError, MissingExtraError
from gpuimg._engine import ImageLike, Reach, operation
from gpuimg._operations._objects import Column, Objects, as_labels, paired, quotient

__all__ = [
    "push_regionprops",
    "push_regionprops_column",
    "regionprops",
    "statistics_of_background_and_labelled_pixels",
    "statistics_of_image",
    "statistics_of_labelled_pixels",
]

_SIDES = ["width", "height", "depth"]


def _per_axis(*names: str) -> list[str]:
    return [f"{name}_{axis}" for name in names for axis in "xyz"]


def _about(centre: str) -> list[str]:
    return [
        *(f"{name}_distance_to_{centre}" for name in ("sum", "mean", "max")),
        f"mean_max_distance_to_{centre}_ratio",
    ]


# In the order of CLIJ's table.
_ROWS = [
    "label",
    *_per_axis("bbox_min", "bbox_max"),
    *(f"bbox_{side}" for side in _SIDES),
    *(f"{name}_intensity" for name in ("min", "max", "mean", "sum", "standard_deviation")),
    "area",
    *_per_axis("sum_intensity_times", "mass_center", "sum", "centroid"),
    *_about("mass_center"),
    *_about("centroid"),
]


def _statistics(labels: Array, image: Array, first: int) -> dict[str, Column]:
    objects = Objects(labels, background=first == 0)
    found = objects.intensities(image, moments=True)
    moments, area, present = np.asarray(found.moments), objects.area, objects.area[:, None] > 0
    low, high = (np.where(present, ends, np.nan) for ends in (objects.lowest, objects.highest))
    centres = {
        "centroid": objects.centroids,
        "mass_center": quotient(moments, found.sum[:, None]),
    }
    columns = dict(zip(_per_axis("bbox_min", "bbox_max"), [*low.T, *high.T], strict=True))
    columns |= {
        f"bbox_{side}": length for side, length in zip(_SIDES, (high - low + 1).T, strict=True)
    }
    columns |= {"min_intensity": found.min, "max_intensity": found.max, "sum_intensity": found.sum}
    columns |= {"area": area, "mean_intensity": found.mean}
    for sums, name, centre in [
        (moments, "sum_intensity_times", "mass_center"),
        (objects.sums, "sum", "centroid"),
    ]:
        for index, axis in enumerate("xyz"):
            columns |= {
                f"{name}_{axis}": sums[:, index],
                f"{centre}_{axis}": centres[centre][:, index],
            }
    distances = dict(zip(centres, objects.distances(*centres.values()), strict=True))
    for centre, (total, _) in distances.items():
        columns |= dict(zip(_about(centre), [total, quotient(total, area)], strict=False))
    columns["standard_deviation_intensity"] = found.std
    columns |= {_about(centre)[2]: largest for centre, (_, largest) in distances.items()}
    columns |= {
        _about(c)[3]: quotient(largest * area, total) for c, (total, largest) in distances.items()
    }
    filled = {
        name: objects.by_id(values, first, 0 if name == "area" else np.nan)
        for name, values in columns.items()
    }
    ids = np.arange(first, objects.largest + 1)
    return {"label": ids + 1 - first, "original_label": ids} | filled


def _inputs(intensity: ImageLike | None, labels: ImageLike | None) -> tuple[Array, Array]:
    if labels is not None:
        return (as_labels(labels),) * 2 if intensity is None else paired(labels, intensity)
    if intensity is None:
        raise ArgumentTypeError("give an intensity image, a label image, or both")
    image = as_array(intensity)
    return compute("1", "uint32", image), image


@operation(result=None, reach=Reach.ARRAY, as_given=True)
def statistics_of_labelled_pixels(
    intensity_image: ImageLike | None = None, label_image: ImageLike | None = None
) -> dict[str, Column]:
    """A dict of float32 columns, with a row for each id from 1 to the largest.

    They give the bounding box, whose maxima are included; the area; the intensities' smallest,
    largest, sum, mean and population standard deviation; the centroid and the centre of mass; and
    the pixels' distances from those. All count pixels. An absent id has the area 0, and NaN
    elsewhere. ``measure`` follows the spacing, and has rows only for ids that exist.

    Examples
    --------
    >>> gpuimg.statistics_of_labelled_pixels([5, 7, 1], [1, 1, 3])["mean_intensity"].tolist()
    [6.0, nan, 1.0]
    """
    return _statistics(*_inputs(intensity_image, label_image), first=1)


@operation(result=None, reach=Reach.ARRAY, as_given=True)
def statistics_of_background_and_labelled_pixels(
    source: ImageLike | None = None, labelmap: ImageLike | None = None
) -> dict[str, Column]:
    """As ``statistics_of_labelled_pixels``, with a first row for the background.

    ``original_label`` holds the ids, and ``label`` counts the rows from 1.
    """
    return _statistics(*_inputs(source, labelmap), first=0)


@operation(result=None, reach=Reach.ARRAY, as_given=True)
def statistics_of_image(image: ImageLike) -> dict[str, Column]:
    """``statistics_of_labelled_pixels`` for the whole image as one object."""
    return statistics_of_labelled_pixels(image)


@operation(result=None, reach=Reach.ARRAY, as_given=True)
def regionprops(
    labelmap: ImageLike,
    intensity_image: ImageLike | None = None,
    cache: bool = True,
    extra_properties: Sequence[Callable[..., Any]] = [],
) -> list[Any]:
    """Copy the images to the host, and return scikit-image's ``regionprops`` of them.

    That library must be installed, and measures on the CPU. ``measure`` works on the device.
    """
    try:
        from skimage import measure
    except ImportError:
        raise MissingExtraError(
            "regionprops needs scikit-image: pip install scikit-image"
        ) from None
    pixels = None if intensity_image is None else np.asarray(intensity_image)
    extras = extra_properties or None
    return list(
        measure.regionprops(as_labels(labelmap).numpy(), pixels, cache, extra_properties=extras)
    )


def _region_table(regions: Sequence[Any]) -> dict[str, Column]:
    """Of scikit-image's regions, with a first row of zeros for the background."""
    rows = []
    for region in regions:
        if not hasattr(region, "bbox"):
            raise ArgumentTypeError(f"props must hold regions, not {type(region).__name__}")
        corner = np.pad(
            np.array(region.bbox[: region.image.ndim])[::-1], (0, 3 - region.image.ndim)
        )
        row = {
            name: values[0]
            for name, values in statistics_of_labelled_pixels(
                region.image_intensity, region.image
            ).items()
        }
        for axis, offset in zip("xyz", corner, strict=True):
            weights = {"sum": row["area"], "sum_intensity_times": row["sum_intensity"]}
            for name in ("bbox_min", "bbox_max", "centroid", "mass_center", *weights):
                row[f"{name}_{axis}"] += offset * weights.get(name, 1)
        rows.append(row | {"label": region.label})
    return {name: np.array([0, *(row[name] for row in rows)]) for name in _ROWS}


def push_regionprops(props: Mapping[str, Any] | Sequence[Any], first_row_index: int = 0) -> Array:
    """A table from ``statistics_of_labelled_pixels`` or ``regionprops`` as an array.

    It has a column for each row of the table, and CLIJ's 36 statistics as its rows. Regions get a
    first column of zeros for the background. ``first_row_index`` is ignored.
    """
    columns = props if isinstance(props, Mapping) else _region_table(sequence(props, "props"))
    if missing := [name for name in _ROWS if name not in columns]:
        raise ArgumentError(f"props has no column {missing[0]!r}")
    return push(np.array([columns[name] for name in _ROWS], np.float32))


def push_regionprops_column(regionprops: Mapping[str, Any] | Sequence[Any], column: str) -> Array:
    """One column of a table as an array of one row. For ``regionprops``, a 0 goes first."""
    try:
        if isinstance(regionprops, Mapping):
            values = regionprops[column]
        else:
            values = [0, *(region[column] for region in regionprops)]
    except (KeyError, AttributeError, TypeError):
        raise ArgumentError(f"regionprops has no column {column!r}") from None
    return push(np.array([values]))
