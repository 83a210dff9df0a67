"""The columns of ``measure``, from a table of objects."""

from __future__ import annotations

import functools
import itertools
import math
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from gpuimg._array import Array, as_array
from gpuimg._base.arguments import number, sequence
from gpuimg._base.errors import ArgumentError, ArgumentTypeError
from gpuimg._engine import ImageLike
from gpuimg._operations._footprints import pixel_sizes
from gpuimg._operations._objects import Column, Objects, ShapeTable, quotient
from gpuimg._operations.labels._outlines import boundary, boundary_table
from gpuimg._operations.labels._ranks import percentiles_within

_FROM_SUMS = ["sum", "mean", "std", "min", "max"]
_PERCENTILE = re.compile(r"p(\d+(?:\.\d+)?)")


def named_channels(intensity: Any) -> dict[str, Any]:
    if isinstance(intensity, Mapping):
        return {str(name): image for name, image in intensity.items()}
    return {} if intensity is None else {"": intensity}


def unit_column(objects: Objects, rows: int) -> dict[str, Column]:
    unit = objects.labels.unit
    return {"unit": np.full(rows, unit)} if unit and objects.labels.spacing else {}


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
    makers = _shape_columns(objects)
    shares = [f"p{number(share, 'each percentile'):.12g}" for share in percentiles]
    asked = [name.partition("-")[0].removeprefix("intensity_") for name in properties or []]
    statistics = [*_FROM_SUMS, "median", *shares, *filter(_PERCENTILE.fullmatch, asked)]
    of_channels = {
        f"intensity_{statistic}{'-' * bool(channel)}{channel}": (channel, statistic)
        for channel in channels
        for statistic in statistics
    }
    offered = [*makers, *of_channels]
    makers |= {"label": lambda: objects.ids, "num_pixels": lambda: objects.area.astype(np.int64)}
    makers.setdefault("area", makers.get("volume", makers["num_pixels"]))
    known = list(dict.fromkeys([*offered, *makers]))
    wanted = [*(offered if properties is None else properties), *(f"intensity_{s}" for s in shares)]
    names = _matching(wanted, known, bool(channels))

    needed: dict[str, list[str]] = {}
    for channel, statistic in (of_channels[name] for name in names if name in of_channels):
        needed.setdefault(channel, []).append(statistic)
    images = {channel: as_array(channels[channel], objects.labels.device) for channel in needed}
    objects.fetch(*_shape_tables(objects, names), images=images.values())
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


def _shape_tables(objects: Objects, names: Sequence[str]) -> list[ShapeTable]:
    """Those from which the columns follow."""
    tables: list[ShapeTable] = ["extents"]
    if any(name.startswith("axis_") for name in names):
        tables.append("second_moments")
    if "perimeter" in names or "surface_area" in names:
        tables.append(boundary_table(objects))
    return tables


def _shape_columns(objects: Objects) -> dict[str, Callable[[], Column]]:
    axes = max(objects.labels.ndim, 1)
    sizes = np.array(pixel_sizes(objects.labels)[::-1][:axes])

    @functools.cache
    def lengths() -> Column:
        spreads = _eigenvalues(_covariances(objects, sizes))
        return np.asarray(np.sqrt(spreads.clip(0) * (20 if axes == 3 else 16)))

    def length(rank: int) -> Column:
        return lengths()[:, rank].copy()

    def centroid(axis: int) -> Column:
        return np.asarray(quotient(objects.sums[:, axis], objects.area) * sizes[axis])

    def start(axis: int) -> Column:
        return objects.lowest[:, axis].astype(np.int64)

    def end(axis: int) -> Column:
        return objects.highest[:, axis].astype(np.int64) + 1

    makers: dict[str, Callable[[], Column]] = {
        "volume" if axes == 3 else "area": lambda: objects.area * math.prod(sizes)
    }
    for n, axis in enumerate(reversed(range(axes))):
        makers[f"centroid-{n}"] = functools.partial(centroid, axis)
    for n, (side, axis) in enumerate(itertools.product((start, end), reversed(range(axes)))):
        makers[f"bbox-{n}"] = functools.partial(side, axis)
    if axes > 1:
        ranks = {"major": -1, "middle": 1, "minor": 0} if axes == 3 else {"major": -1, "minor": 0}
        makers |= {
            f"axis_{name}_length": functools.partial(length, index) for name, index in ranks.items()
        }
        makers["surface_area" if axes == 3 else "perimeter"] = functools.partial(boundary, objects)
    return makers | {"touches_border": objects.touch_border}


def _covariances(objects: Objects, sizes: Column) -> Column:
    """Entry by entry: broadcasting needs buffers, and NumPy crashes if ``ulimit -v`` denies one."""
    moments, area = objects.shape_table("second_moments"), objects.area.astype(float)
    matrices = np.empty((len(objects), len(sizes), len(sizes)))
    for row, column in np.ndindex(matrices.shape[1:]):
        matrices[:, row, column] = moments[:, row, column] * (sizes[row] * sizes[column]) / area
    return matrices


def _eigenvalues(matrices: Column) -> Column:
    """Of symmetric matrices, in rising order. In 2D a formula is many times faster than LAPACK."""
    if matrices.shape[1] != 2:
        return np.asarray(np.linalg.eigvalsh(matrices))
    xx, xy, yy = matrices[:, 0, 0], matrices[:, 0, 1], matrices[:, 1, 1]
    larger = (xx + yy) / 2 + np.hypot((xx - yy) / 2, xy)
    smaller = (xx * yy - xy * xy) / np.where(larger > 0, larger, 1)
    return np.stack([np.minimum(smaller, larger), larger], axis=1)


def _intensity_columns(
    objects: Objects, image: Array, statistics: Sequence[str]
) -> dict[str, Column]:
    shares = {
        name: 50 if name == "median" else float(name[1:])
        for name in statistics
        if name not in _FROM_SUMS
    }
    for share in shares.values():
        if not 0 <= share <= 100:
            raise ArgumentError(f"percentiles must be between 0 and 100, not {share}")
    sums = objects.intensities(image)
    columns = {name: np.array(getattr(sums, name)) for name in statistics if name in _FROM_SUMS}
    if shares:
        columns |= zip(shares, percentiles_within(objects, image, [*shares.values()]), strict=True)
    return columns
