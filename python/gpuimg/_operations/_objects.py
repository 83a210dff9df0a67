"""The objects of a label image as the rows of a table, and the way back to an image."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gpuimg._array import (
    Array,
    add_up,
    as_array,
    axes_of,
    converted,
    device_of,
    pixels_of,
    table,
    with_axes,
    with_pixels,
)
from gpuimg._base.axes import common_axes, plain_axes
from gpuimg._base.errors import ArgumentError, OutOfMemoryError
from gpuimg._core import Device, Image, regions
from gpuimg._engine import ImageLike

Column: TypeAlias = NDArray[Any]
ShapeTable: TypeAlias = Literal["extents", "ends", "second_moments", "perimeters", "self_overlaps"]


def as_labels(source: ImageLike, device: Device | None = None) -> Array:
    """As uint32, after checking that all pixels can be ids."""
    image = as_array(source, device)
    labels = converted(image, "uint32")
    if image.dtype.kind in "if" and add_up("a != b", None, a=image, b=labels).value:
        raise ArgumentError(
            "labels must be whole numbers from 0 up, but these are negative, fractional or NaN; "
            "is this the intensity image?"
        )
    return labels


def one_frame(image: Array) -> Array:
    if axes_of(image).has_frames:
        raise ArgumentError(
            f"the image has the axes {image.axes!r}; pick one time and channel, as in image[0], "
            "or take each with gpuimg.map_frames"
        )
    return image


def paired(labels: ImageLike, intensity: ImageLike) -> tuple[Array, Array]:
    """Labels and an image to measure in them, on one device and with what both know of spacing."""
    device = device_of([labels, intensity])
    given, image = one_frame(as_array(labels, device)), one_frame(as_array(intensity, device))
    if given.shape != image.shape:
        raise ArgumentError(
            f"the labels have shape {given.shape}, but the intensities {image.shape}"
        )
    may_be_swapped = given.dtype != np.uint32 and image.dtype.kind != "f" and image.size >= 256
    if may_be_swapped and _evenness(given) < 0.5 and _evenness(image) > 0.8:
        raise ArgumentError(
            "the labels look like intensities, and the intensities like labels; swap the two, or "
            "confirm with labels.astype('uint32')"
        )
    return Array(
        pixels_of(as_labels(given)), given.shape, common_axes([axes_of(given), axes_of(image)])
    ), image


def _evenness(image: Array) -> float:
    return add_up("a == neighbour(a, 1, 0, 0)", None, a=image).value / image.size


def dense(shape: tuple[int, ...], device: Device, dtype: str = "float32") -> Array:
    """Zeros with an entry for each id, or for each pair of ids."""
    needed = 4 * np.prod(shape, dtype=float)
    if needed > min(device.memory / 2, 4 * 2**32 - 4):
        raise OutOfMemoryError(
            f"a table of shape {shape} needs {needed / 1e9:.1f} GB, too much for "
            f"{device.selector}. "
            "relabel_sequential closes gaps between ids; measure, neighbor_graph and the functions "
            "that end in _map need no such table."
        )
    return Array(Image.zeros(device, shape, dtype), shape, plain_axes(len(shape)))


def quotient(dividend: Any, divisor: Any) -> Column:
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.asarray(np.divide(dividend, divisor))


class Extents(NamedTuple):
    area: Column
    lowest: Column
    highest: Column
    sums: Column
    """These three have a column for each of x, y and z."""


class Ends(NamedTuple):
    """The flat indices of each object's first and last pixel."""

    first: Column
    last: Column


class Intensities(NamedTuple):
    min: Column
    max: Column
    sum: Column
    squared_deviations: Column
    moments: Column | None
    """The sums of the pixels times x, y and z, if they were asked for."""
    area: Column

    @property
    def mean(self) -> Column:
        return quotient(self.sum, self.area)

    @property
    def std(self) -> Column:
        return np.asarray(np.sqrt(quotient(self.squared_deviations, self.area)))


class Distances(NamedTuple):
    """Of each object's pixels from a centre."""

    sum: Column
    largest: Column


class Overlaps(NamedTuple):
    """Pairs of rows, in rising order."""

    first: Column
    second: Column
    pixels: Column
    intensity: Column
    """The sum over the pixels of both."""


class Contacts(NamedTuple):
    """Pairs of rows that share faces, with the lower row first."""

    first: Column
    second: Column
    faces: Column
    """How many lie across z, y and x."""
    intensity: Column
    """The sum over the pixels on both sides of each face."""


def pair_keys(first: Column, second: Column) -> Column:
    """One number for each pair of rows, in whichever order. They sort by the lower row."""
    lower, higher = (end(first, second).astype(np.uint64) for end in (np.minimum, np.maximum))
    return np.asarray(lower << np.uint64(32) | higher)


class Objects:
    """Rows follow the ids that exist, in rising order. Coordinates count pixels along x, y, z."""

    def __init__(
        self,
        labels: ImageLike,
        *,
        background: bool = False,
        origin: Sequence[int] = (0, 0, 0),
    ) -> None:
        """``origin`` is where the labels lie in a larger image."""
        self.labels = one_frame(as_labels(labels))
        self.core = regions.Objects(pixels_of(self.labels), background, origin)
        self._shapes: dict[str, Any] = {}
        self._intensities: dict[Image, Intensities] = {}

    def __len__(self) -> int:
        return len(self.core)

    @functools.cached_property
    def ids(self) -> Column:
        """They come with the first table, so asking for that first spares a GPU a round trip."""
        return self.core.ids()

    @property
    def largest(self) -> int:
        return int(self.ids.max(initial=0))

    def fetch(
        self, *shapes: ShapeTable, images: Iterable[Array] = (), moments: bool = False
    ) -> None:
        """Take these tables, and the intensities of the images, in one round trip to a GPU."""
        pixels = [pixels_of(image) for image in images]
        if not moments:
            pixels = [image for image in pixels if image not in self._intensities]
        names = list({*shapes, *(["extents"] if pixels else [])} - self._shapes.keys())
        if names or pixels:
            found = self.core.measure(names, pixels, moments, [])
            self._shapes |= {name: found[name] for name in names}
            for image, columns in zip(pixels, found["intensities"], strict=True):
                self._intensities[image] = Intensities(**columns, area=self.area)

    def shape_table(self, name: ShapeTable) -> Any:
        self.fetch(name)
        return self._shapes[name]

    @functools.cached_property
    def extents(self) -> Extents:
        return Extents(**self.shape_table("extents"))

    @property
    def ends(self) -> Ends:
        return Ends(**self.shape_table("ends"))

    @property
    def area(self) -> Column:
        return self.extents.area

    @property
    def lowest(self) -> Column:
        return self.extents.lowest

    @property
    def highest(self) -> Column:
        return self.extents.highest

    @property
    def sums(self) -> Column:
        return self.extents.sums

    @property
    def centroids(self) -> Column:
        return quotient(self.sums, self.area[:, None])

    def touch_border(self, axes: tuple[bool, bool, bool] = (True, True, True)) -> Column:
        """An axis of length 1 has none, so a stack of one plane is as that plane."""
        touches = np.full(len(self), math.prod(self.labels.shape) == 1 and any(axes))
        for axis, (length, counts) in enumerate(zip(self.labels.shape[::-1], axes, strict=False)):
            if counts and length > 1:
                touches |= (self.lowest[:, axis] == 0) | (self.highest[:, axis] == length - 1)
        return touches

    def intensities(self, image: ImageLike, *, moments: bool = False) -> Intensities:
        pixels = as_array(image, self.labels.device)
        self.fetch(images=[pixels], moments=moments)
        return self._intensities[pixels_of(pixels)]

    def distances(self, *centres: Column) -> list[Distances]:
        """For each list with a centre for each object."""
        lists = [places.astype(np.float32) for places in centres]
        return [Distances(**each) for each in self.core.measure([], [], False, lists)["distances"]]

    def read(self, image: ImageLike) -> Column:
        """Each object's value in a map: that at its last pixel, or 0 if it has none."""
        self.fetch("extents", "ends")
        pixels, found = with_axes(as_array(image, self.labels.device), 1), self.area > 0
        places = np.unravel_index(self.ends.last[found], pixels.shape)
        values = np.zeros(len(self))
        values[found] = pixels[places]
        return values

    def look_up(self, vector: ImageLike) -> Column:
        """Each object's value in a vector whose entry 0 is the background's."""
        values = np.asarray(vector).ravel()
        if len(values) <= self.largest:
            raise ArgumentError(
                f"the vector has {len(values)} entries, but needs one for the background and for "
                f"each id up to {self.largest}"
            )
        return values[self.ids]

    def overlaps(
        self, other: Objects, offset: Sequence[int] = (0, 0, 0), image: Array | None = None
    ) -> Overlaps:
        """Where a pixel of these objects has one of the others at the offset (z, y, x)."""
        pixels = None if image is None else pixels_of(image)
        return Overlaps(**self.core.overlaps(other.core, offset, pixels))

    def contacts(self, image: Array | None = None) -> Contacts:
        tables = [self.overlaps(self, offset, image) for offset in np.eye(3, dtype=int).tolist()]
        met = Overlaps(*map(np.concatenate, zip(*tables, strict=True)))
        pairs, places = np.unique(pair_keys(met.first, met.second), return_inverse=True)
        axes = np.repeat(range(3), [len(each.first) for each in tables])
        faces = np.bincount(3 * places + axes, met.pixels, 3 * len(pairs)).reshape(-1, 3)
        first, second = (part.astype(np.int64) for part in np.divmod(pairs, np.uint64(2**32)))
        return Contacts(first, second, faces, np.bincount(places, met.intensity, len(pairs)))

    def paint(self, values: Column, dtype: object = "float32") -> Array:
        """An image in which each object has its value."""
        held = "uint32" if np.dtype(dtype).kind == "u" and values.dtype.kind != "f" else "float32"  # type: ignore[call-overload]
        painted = self.core.paint(values.astype(held).view(np.uint32), held)
        return converted(with_pixels(self.labels, painted), dtype)

    def ids_of_kept(self, kept: Column, relabel: bool) -> Column:
        """Each object's new id, which is 0 unless it is kept."""
        kept = kept & (self.ids != 0)
        return np.asarray((np.cumsum(kept) if relabel else self.ids) * kept)

    def keep(self, kept: Column, relabel: bool) -> Array:
        """The labels without the other objects."""
        return self.paint(self.ids_of_kept(kept, relabel), "uint32")

    def merged(self, first: Column, second: Column, relabel: bool) -> Array:
        """The labels with these pairs of rows joined under their largest id."""
        counts = (self.ids[first] != 0) & (self.ids[second] != 0)
        groups = regions.groups(len(self), np.stack([first[counts], second[counts]], axis=1))
        largest = np.zeros(len(self), np.int64)
        np.maximum.at(largest, groups, self.ids)
        ids = largest[groups]
        return self.paint(np.searchsorted(np.union1d(ids, [0]), ids) if relabel else ids, "uint32")

    def vector(self, values: Column, dtype: object = "float32") -> Array:
        """One row with an entry for each id from 0 to the largest, which is 0 for absent ones."""
        result = dense((1, self.largest + 1), self.labels.device)
        result[0, self.ids] = values
        return converted(result, dtype)

    def by_id(self, values: Column, first: int, absent: float = np.nan) -> Column:
        """With a float32 row for each id from ``first`` to the largest."""
        if self.largest > 2**24 + 16 * len(self):
            raise OutOfMemoryError(
                f"a row for each id up to {self.largest} is too much for {len(self)} objects; use "
                "measure, or relabel_sequential first"
            )
        rows = np.full((self.largest + 1 - first, *values.shape[1:]), absent, np.float32)
        rows[self.ids - first] = values
        return rows

    def pointlist(self, first: int) -> Array:
        """The centroids as columns, for each id from ``first`` to the largest."""
        return table(
            self.by_id(self.centroids[:, : max(self.labels.ndim, 2)], first).T,
            "float32",
            self.labels.device,
        )
