"""A table with a row for each object, in physical units."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, cast

import numpy as np

from gpuimg._array import Array, as_array, axes_of, device_of, viewed
from gpuimg._array.devices import device
from gpuimg._base.axes import common_axes
from gpuimg._engine import LabelsLike, NamedImages, Reach, operation
from gpuimg._engine.chunked.image import Lazy
from gpuimg._engine.frames import colour_as_channels, frame_by_frame, map_frames
from gpuimg._operations._footprints import pixel_sizes
from gpuimg._operations._objects import Column, Objects, paired
from gpuimg._operations.labels._measures import measured, named_channels, unit_column
from gpuimg._operations.labels._measuring_in_chunks import lazy_channels, measured_in_chunks
from gpuimg._operations.labels._outlines import contact_sizes
from gpuimg._operations.labels._tallies import Tally

__all__ = ["measure", "neighbor_graph"]


def measure_lazily(
    labels: Lazy, intensity: Any, tallied: Sequence[Tally] | None = None, **options: Any
) -> dict[str, Column]:
    labels, channels = lazy_channels(labels, intensity)
    with device("cpu"):
        probes = {name: image.probe() for name, image in channels.items()}
        names = list(measure(labels.probe(), probes, **options))
    return measured_in_chunks(labels, channels, names, tallied)


@operation(result=None, reach=Reach.ARRAY, chunks=measure_lazily, as_given=True)
def measure(
    labels: LabelsLike,
    intensity: NamedImages | None = None,
    *,
    properties: Sequence[str] | None = None,
    percentiles: Sequence[float] = (),
) -> dict[str, Column]:
    """Measure the size, shape, place and intensities of each object, as a table.

    Lengths, areas and volumes follow the spacing of the labels or the intensities. Columns that
    scikit-image's ``regionprops_table`` has too carry its names and values.

    - ``label``: the ids that exist, in rising order.
    - ``area`` in 2D, ``volume`` in 3D; ``centroid-0``, ``-1`` and so on, in array order.
    - ``bbox-0`` and so on: the first index along each axis, then the one after the last.
    - ``axis_major_length``, ``axis_minor_length`` and in 3D ``axis_middle_length``, of the ellipse
      or ellipsoid with the same second moments.
    - ``perimeter`` in 2D, ``surface_area`` in 3D. The surface area, and the perimeter of pixels
      that are not square, are estimated from how often the grid's lines enter the object.
    - ``touches_border``, and ``unit`` if the image has one.
    - ``intensity_sum``, ``_mean``, ``_std``, ``_min``, ``_max`` and ``_median``. A NaN makes its
      object's values NaN.

    These come only if ``properties`` names them:

    - ``num_pixels``; ``equivalent_diameter_area``, of the disc or ball of the same size.
    - ``eccentricity``, from 0 for a disc toward 1 for a line, and ``orientation``, the angle in
      radians from the y axis to the major axis, from -π/2 to π/2. Both are for 2D.
    - ``area_bbox``, and ``extent``: the share of that box which the object fills.
    - ``area_convex``, of the pixels in the convex hull; ``solidity``, the share of those which the
      object fills; ``feret_diameter_max``, the longest distance across them.
    - ``euler_number``: the object's parts less its holes, or in 3D less its tunnels and plus its
      cavities. Pixels that touch by a corner are connected.
    - ``circularity`` in 2D, ``4π area / perimeter²``: about 0.9 for a large disc, whose perimeter
      follows the pixels, and above 1 for a very small one. ``sphericity`` in 3D: the surface of a
      ball of the same volume, over ``surface_area``.
    - ``centroid_weighted-0`` and so on: the centre of the intensities.

    Time points are measured one by one, and a first column ``frame`` tells them apart; so does
    ``channel`` if the labels have channels.

    Parameters
    ----------
    labels : array_like
        The label image.
    intensity : array_like or dict, optional
        The image to measure in the objects. For a dict of channels, each name follows that of the
        column, as in ``intensity_mean-dapi``. Channels that the image has and the labels lack are
        named by number.
    properties : sequence of str, optional
        The columns to compute, with or without the part after the dash; by default those of the
        first list. ``label`` and ``unit`` always come along.
    percentiles : sequence of float, optional
        From 0 to 100. Each adds a column such as ``intensity_p90``.

    Returns
    -------
    dict
        NumPy columns with a row for each object, which ``pandas.DataFrame`` takes as they are.

    See Also
    --------
    filter_labels : Keeps objects by these columns.

    Examples
    --------
    >>> table = gpuimg.measure([0, 2, 2, 9], [1, 4, 6, 8], properties=["area", "intensity_mean"])
    >>> {name: column.tolist() for name, column in table.items()}
    {'label': [2, 9], 'area': [2.0, 1.0], 'intensity_mean': [5.0, 8.0]}
    """
    given = named_channels(intensity)
    place = device_of([labels, *given.values()])
    found = as_array(labels, place)
    images = {name: as_array(image, place) for name, image in given.items()}
    wanted = [properties] if isinstance(properties, str) else properties

    def table(frames: dict[str | None, Array]) -> dict[str, Column]:
        ids, channels = frames[None], {}
        for name in stacks:
            if name is not None:
                ids, channels[name] = paired(ids, frames[name])
        objects = Objects(ids)
        columns = measured(objects, channels, wanted, percentiles)
        return {"label": objects.ids} | columns | unit_column(objects.labels, len(objects))

    stacks = _stacks(found, images)
    if not any(axes_of(stack).has_frames for stack in stacks.values()):
        return table(stacks)
    leader = max(stacks, key=lambda name: axes_of(stacks[name]).frame_axes)
    return cast(
        "dict[str, Column]", frame_by_frame(table, {leader: stacks[leader]} | stacks, "measure")
    )


def _stacks(labels: Array, images: dict[str, Array]) -> dict[str | None, Array]:
    """The labels under ``None``, and each channel that they do not have under a name of its own."""
    for image in images.values():
        if image.shape == labels.shape and axes_of(image).frame_axes > axes_of(labels).frame_axes:
            labels = viewed(labels, labels.shape, common_axes([axes_of(labels), axes_of(image)]))
    stacks: dict[str | None, Array] = {None: colour_as_channels(labels)}
    for name, image in images.items():
        image = colour_as_channels(image)
        if "c" in image.axes and "c" not in stacks[None].axes:
            before = (slice(None),) * image.axes.index("c")
            stacks |= {f"{name}{n}": image[(*before, n)] for n in range(image.shape[len(before)])}
        else:
            stacks[name] = image
    return stacks


@operation(result=None, reach=Reach.ARRAY, as_given=True)
def neighbor_graph(labels: LabelsLike) -> dict[str, Column]:
    """List the pairs of objects that share a face, and how large each contact is.

    Objects that meet only at an edge or a corner are no pair. Time points and channels are taken
    one by one, and told apart as in ``measure``.

    Parameters
    ----------
    labels : array_like
        The label image.

    Returns
    -------
    dict
        NumPy columns with a row for each pair. ``label_a`` is below ``label_b``. ``contact_area``
        is the area of their shared faces, or the length in 2D, by the image's spacing. It
        counts the steps of a slanted contact, which makes a diagonal 41% too long.
        ``smooth_contact_area`` hardly depends on the direction: it is Crofton's estimate, as the
        ``surface_area`` of ``measure`` is. A column ``unit`` names the unit if there is one.

    Examples
    --------
    >>> pairs = gpuimg.neighbor_graph([[1, 7], [1, 7]])
    >>> print(pairs["label_a"], pairs["label_b"], pairs["contact_area"])
    [1] [7] [2.]
    """
    return cast("dict[str, Column]", map_frames(_contacts, labels))


def _contacts(labels: Array) -> dict[str, Column]:
    objects = Objects(labels)
    contacts = objects.contacts()
    axes, sizes = objects.labels.ndim, pixel_sizes(objects.labels)
    areas = (contacts.faces * np.divide(math.prod(sizes[3 - axes :]), sizes)).sum(axis=1)
    return {
        "label_a": objects.ids[contacts.first],
        "label_b": objects.ids[contacts.second],
        "contact_area": areas,
        "smooth_contact_area": contact_sizes(objects, contacts) if axes > 1 else areas,
    } | unit_column(objects.labels, len(areas))
