"""The columns of ``measure``, from a table of objects."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from gpuimg._array import Array, as_array
from gpuimg._base.arguments import number, sequence
from gpuimg._base.errors import ArgumentError, ArgumentTypeError
from gpuimg._engine import ImageLike
from gpuimg._operations._footprints import pixel_sizes
from gpuimg._operations._objects import Column, Objects, quotient
from gpuimg._operations.labels._ranks import percentiles_within
from gpuimg._operations.labels._shapes import Shapes, shape_tables

_FROM_SUMS = ["sum", "mean", "std", "min", "max"]
_WEIGHTED = "centroid_weighted"
_PERCENTILE = re.compile(r"p(\d+(?:\.\d+)?)")


def named_channels(intensity: Any) -> dict[str, Any]:
    if isinstance(intensity, Mapping):
        return {str(name): image for name, image in intensity.items()}
    return {} if intensity is None else {"": intensity}


def unit_column(image: Array, rows: int) -> dict[str, Column]:
    return {"unit": np.full(rows, image.unit)} if image.unit and image.spacing else {}


def measured(
    objects: Objects,
    channels: Mapping[str, ImageLike],
    properties: Sequence[str] | None,
    percentiles: Sequence[float],
) -> dict[str, Column]:
    percentiles = sequence(percentiles, "percentiles")
    if properties is not None:
        properties = sequence(properties, "properties")
        if not all(isinstance(name, str) for name in properties):
            raise ArgumentTypeError("properties must be the names of columns")
    shapes = Shapes(objects)
    makers = shapes.usual()
    shares = [f"p{number(share, 'each percentile'):.12g}" for share in percentiles]
    asked = [name.partition("-")[0].removeprefix("intensity_") for name in properties or []]
    statistics = [*_FROM_SUMS, "median", *shares, *filter(_PERCENTILE.fullmatch, asked)]
    of_channels = {
        f"intensity_{statistic}{'-' * bool(channel)}{channel}": (channel, statistic)
        for channel in channels
        for statistic in statistics
    }
    offered = [*makers, *of_channels]
    makers |= shapes.on_request()
    of_channels |= {
        f"{_WEIGHTED}-{n}{'-' * bool(channel)}{channel}": (channel, f"{_WEIGHTED}-{n}")
        for channel in channels
        for n in range(shapes.axes)
    }
    known = list(dict.fromkeys([*offered, *makers, *of_channels]))
    wanted = [*(offered if properties is None else properties), *(f"intensity_{s}" for s in shares)]
    names = _matching(wanted, known, bool(channels))

    needed: dict[str, list[str]] = {}
    for channel, statistic in (of_channels[name] for name in names if name in of_channels):
        needed.setdefault(channel, []).append(statistic)
    images = {channel: as_array(channels[channel], objects.labels.device) for channel in needed}
    shapes.wants_diameters = "feret_diameter_max" in names
    # The sums of a weighted centroid come with its moments, later.
    is_weighted = any(name.startswith(_WEIGHTED) for name in names)
    objects.fetch(*shape_tables(objects, names), images=() if is_weighted else images.values())
    found = {
        (channel, statistic): column
        for channel, image in images.items()
        for statistic, column in _intensity_columns(objects, image, needed[channel]).items()
    }
    return {name: makers[name]() if name in makers else found[of_channels[name]] for name in names}


def _matching(properties: Sequence[str], known: Sequence[str], has_channels: bool) -> list[str]:
    """The columns that the properties name, each once."""
    names = []
    for wanted in properties:
        matches = [name for name in known if wanted in (name, name.partition("-")[0])]
        if not matches and wanted != "unit":
            hint = " Intensities need an intensity image." * (not has_channels)
            raise ArgumentError(f"there is no property {wanted!r}, only {', '.join(known)}.{hint}")
        names += matches
    return list(dict.fromkeys(names))


def _intensity_columns(
    objects: Objects, image: Array, statistics: Sequence[str]
) -> dict[str, Column]:
    shares = {
        name: 50 if name == "median" else float(name[1:])
        for name in statistics
        if name not in _FROM_SUMS and not name.startswith(_WEIGHTED)
    }
    for share in shares.values():
        if not 0 <= share <= 100:
            raise ArgumentError(f"percentiles must be between 0 and 100, not {share}")
    is_weighted = any(name.startswith(_WEIGHTED) for name in statistics)
    sums = objects.intensities(image, moments=is_weighted)
    columns = {name: np.array(getattr(sums, name)) for name in statistics if name in _FROM_SUMS}
    if is_weighted and sums.moments is not None:
        axes = max(objects.labels.ndim, 1)
        for n, size in enumerate(pixel_sizes(objects.labels)[-axes:]):
            columns[f"{_WEIGHTED}-{n}"] = quotient(sums.moments[:, axes - 1 - n], sums.sum) * size
    if shares:
        columns |= zip(shares, percentiles_within(objects, image, [*shares.values()]), strict=True)
    return columns
