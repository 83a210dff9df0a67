"""A table with a row for each object, in physical units."""

from __future__ import annotations

import functools
import itertools
import math
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, cast

import numpy as np

from gpuimg._arguments import number
from gpuimg._array import Array
from gpuimg._axes import common_axes
from gpuimg._errors import ArgumentError
from gpuimg._footprints import pixel_sizes
from gpuimg._frames import colour_as_channels, frame_by_frame, map_frames
from gpuimg._inputs import ImageLike, as_array, device_of
from gpuimg._methods.shapes import viewed
from gpuimg._operation import entry
from gpuimg._operations._objects import Column, Objects, ShapeTable, paired, quotient
from gpuimg._operations.labels._outlines import boundary, boundary_table
from gpuimg._operations.labels._ranks import percentiles_within

__all__ = ["measure", "neighbor_graph"]

_FROM_SUMS = ["sum", "mean", "std", "min", "max"]
_PERCENTILE = re.compile(r"p(\d+(?:\.\d+)?)")


@entry
def measure(
    labels: ImageLike,
    intensity: ImageLike | Mapping[str, ImageLike] | None = None,
    *,
    properties: Sequence[str] | None = None,
    percentiles: Sequence[float] = (),
) -> dict[str, Column]:
    """A dict of NumPy columns with a row for each object, which ``pandas.DataFrame`` takes as it
    is.

    Lengths, areas and volumes follow the spacing of the labels or the intensities. Columns that
    scikit-image's ``regionprops_table`` has too carry its names and values.

    - ``label``: the ids that exist, in rising order.
    - ``area`` in 2D, ``volume`` in 3D; ``centroid-0``, ``-1`` and so on, in array order.
    - ``bbox-0`` and so on: the first index along each axis, then the one after the last.
    - ``axis_major_length``, ``axis_minor_length`` and in 3D ``axis_middle_length``, of the
      ellipse or ellipsoid with the same second moments.
    - ``perimeter`` in 2D, ``surface_area`` in 3D. The area, and the perimeter of pixels that are
      not square, are estimated from how often the grid's lines enter the object.
    - ``touches_border``, and ``unit`` if the image has one.
    - ``intensity_sum``, ``_mean``, ``_std``, ``_min``, ``_max`` and ``_median``, and ``_p90`` and
      the like for ``percentiles``. If ``intensity`` is a dict of channels, each name follows, as in
      ``intensity_mean-dapi``. A NaN makes its object's values NaN.

    Time points are measured one by one, and a first column ``frame`` tells them apart; so does
    ``channel`` if the labels have channels. If only ``intensity`` has, they are named by number.

    ``properties`` names the columns to compute, with or without the part after the dash; it may
    also ask for ``num_pixels``. ``label`` and ``unit`` always come along.

    Examples
    --------
    >>> table = gpuimg.measure([0, 2, 2, 9], [1, 4, 6, 8], properties=["area", "intensity_mean"])
    >>> {name: column.tolist() for name, column in table.items()}
    {'label': [2, 9], 'area': [2.0, 1.0], 'intensity_mean': [5.0, 8.0]}
    """
    given = named_channels(intensity)
    device = device_of([labels, *given.values()])
    found = as_array(labels, device)
    images = {name: as_array(image, device) for name, image in given.items()}
    wanted = [properties] if isinstance(properties, str) else properties

    def table(frames: dict[str | None, Array]) -> dict[str, Column]:
        ids, channels = frames[None], {}
        for name in stacks:
            if name is not None:
                ids, channels[name] = paired(ids, frames[name])
        objects = Objects(ids)
        columns = _measured(objects, channels, wanted, percentiles)
        return {"label": objects.ids} | columns | _unit(objects, len(objects))

    stacks = _stacks(found, images)
    if not any(stack._axes.has_frames for stack in stacks.values()):
        return table(stacks)
    leader = max(stacks, key=lambda name: stacks[name]._axes.frame_axes)
    return cast(
        "dict[str, Column]", frame_by_frame(table, {leader: stacks[leader]} | stacks, "measure")
    )


def named_channels(intensity: Any) -> dict[str, Any]:
    if isinstance(intensity, Mapping):
        return {str(name): image for name, image in intensity.items()}
    return {} if intensity is None else {"": intensity}


def _stacks(labels: Array, images: dict[str, Array]) -> dict[str | None, Array]:
    """The labels under ``None``, and each channel that they do not have under a name of its own."""
    for image in images.values():
        if image.shape == labels.shape and image._axes.frame_axes > labels._axes.frame_axes:
            labels = viewed(labels, labels.shape, common_axes([labels._axes, image._axes]))
    stacks: dict[str | None, Array] = {None: colour_as_channels(labels)}
    for name, image in images.items():
        image = colour_as_channels(image)
        if "c" in image.axes and "c" not in stacks[None].axes:
            before = (slice(None),) * image.axes.index("c")
            stacks |= {f"{name}{n}": image[(*before, n)] for n in range(image.shape[len(before)])}
        else:
            stacks[name] = image
    return stacks


def _unit(objects: Objects, rows: int) -> dict[str, Column]:
    unit = objects.labels.unit
    return {"unit": np.full(rows, unit)} if unit and objects.labels.spacing else {}


def _measured(
    objects: Objects,
    channels: Mapping[str, ImageLike],
    properties: Sequence[str] | None,
    percentiles: Sequence[float],
) -> dict[str, Column]:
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
        moments = objects.shape_table("second_moments")[:, :axes, :axes]
        spreads = _eigenvalues(moments * np.outer(sizes, sizes) / objects.area[:, None, None])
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


@entry
def neighbor_graph(labels: ImageLike) -> dict[str, Column]:
    """The pairs of objects that share a face, as a dict of NumPy columns with a row for each.

    ``label_a`` is below ``label_b``. ``contact_area`` is the area of their shared faces, or the
    length in 2D, by the image's spacing; a column ``unit`` names that if there is one.

    Examples
    --------
    >>> {n: column.tolist() for n, column in gpuimg.neighbor_graph([[1, 7], [1, 7]]).items()}
    {'label_a': [1], 'label_b': [7], 'contact_area': [2.0]}
    """
    return cast("dict[str, Column]", map_frames(_contacts, labels))


def _contacts(labels: Array) -> dict[str, Column]:
    objects = Objects(labels)
    first, second, faces, _ = objects.contacts()
    axes, sizes = objects.labels.ndim, pixel_sizes(objects.labels)
    areas = (faces * np.divide(math.prod(sizes[3 - axes :]), sizes)).sum(axis=1)
    return {
        "label_a": objects.ids[first],
        "label_b": objects.ids[second],
        "contact_area": areas,
    } | _unit(objects, len(areas))
