"""Sorting what a workflow returns into images, labels and tables."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from gpuimg._array import Array, add_up, as_array
from gpuimg._array.transfer import array
from gpuimg._base.errors import ArgumentError
from gpuimg._engine.chunked.image import Lazy
from gpuimg._engine.frames import as_columns
from gpuimg._operations.labels._point_tables import centroid_columns
from gpuimg._tools.batch.opening import axes_in, is_in_chunks, lengths_in
from gpuimg._tools.batch.quality import as_stack
from gpuimg._tools.batch.records import Part

_PLAIN_NAME = r"\w[\w-]*"


class Outcome:
    def __init__(self, returned: Any, image: Array | Lazy) -> None:
        self.images: dict[str, Any] = {}
        """By the name of the folder that each goes to."""
        self.labels: list[str] = []
        """Which of those are labels."""
        self._image = image
        self._tables: dict[str, dict[str, Any]] = {}
        self._faults: list[str] = []
        for value in returned if isinstance(returned, tuple) else [returned]:
            self._sort(value, None, "")
        if not self.images and not self._tables:
            raise ArgumentError(
                "the workflow returned nothing; it must give images, tables or both"
            )

    def _sort(self, value: Any, key: str | None, table: str) -> None:
        """``table`` is the name of the one that a column belongs to."""
        if _is_image(value):
            self._add_image(value, key)
        elif hasattr(value, "keys") and not hasattr(value, "to_frame"):
            self._add_mapping(value, key, table)
        elif value is not None:
            columns, name = self._tables.setdefault(table, {}), key or "value"
            if name in (*columns, "file"):
                self._faults.append(f"the column {name!r} is given twice")
            columns[name] = value

    def _add_mapping(self, mapping: Any, key: str | None, table: str) -> None:
        entries = {str(name): mapping[name] for name in mapping.keys()}  # noqa: SIM118, for pandas
        is_taken = not entries.keys().isdisjoint(self._tables.get(table, {}))
        if key not in (None, "table") and (is_taken or any(map(_is_column, entries.values()))):
            table = re.sub(r"[^\w-]+", "_", "_".join(filter(None, [table, key])))
        elif is_taken:
            table = f"table_{len(self._tables) + 1}"
        for name, value in entries.items():
            self._sort(value, name, table)

    def _add_image(self, value: Any, key: str | None) -> None:
        image, points = self._image, _as_points(value, self._image)
        if points is not None:
            self._add_mapping(points, key or "points", "")
            # Floats have been saved as an image since the first release.
            if value.dtype.kind != "f" or not value.size:
                return
        is_wide = value.dtype.kind in "iu" and value.dtype.itemsize >= 4
        kind = key or ("labels" if is_wide and not _is_list(value, image) else "images")
        if kind in self.images or not re.fullmatch(_PLAIN_NAME, kind):
            raise ArgumentError(
                f"each image needs a plain name of its own, not {kind!r}; return a dict"
            )
        if isinstance(value, np.ndarray) and isinstance(image, Array):
            value = _with_axes_of(image, value)
        self.images[kind] = value
        is_named_so = kind == "labels" or ("label" in kind.lower() and value.dtype.kind in "iu")
        if (is_named_so or (is_wide and _lies_in_patches(value))) and not _is_list(value, image):
            self.labels.append(kind)

    def parts(self) -> list[Part]:
        """Asked for last, so that the images are kept if a table is at fault."""
        if self._faults:
            raise ArgumentError(self._faults[0])
        parts = []
        for name, columns in self._tables.items():
            if deep := [key for key, value in columns.items() if np.ndim(value) > 1]:
                raise ArgumentError(f"the column {deep[0]!r} is not flat")
            has_rows = any(np.ndim(value) for value in columns.values())
            parts.append(
                Part(name, "returned" if has_rows else "single values", as_columns(columns))
            )
        return parts

    def single_values(self) -> dict[str, Any]:
        """Those that describe the image as a whole."""
        return {
            f"{table}{'_' * bool(table)}{name}": _plain(value)
            for table, columns in self._tables.items()
            if not table or not any(map(_is_column, columns.values()))
            for name, value in columns.items()
            if not _is_column(value)
        }

    def unmeasured(self) -> list[str]:
        """The labels that come without a table."""
        tables = [name for name, own in self._tables.items() if any(map(_is_column, own.values()))]
        of_objects = [name for name in tables if not name or "label" in self._tables[name]]
        if len(of_objects) >= len(self.labels):
            return []
        return [name for name in self.labels if name not in tables]


def _is_image(value: Any) -> bool:
    is_in_memory = isinstance(value, Array | np.ndarray) and value.ndim > 1
    return is_in_memory or is_in_chunks(value)


def _is_column(value: Any) -> bool:
    if _is_image(value) or (hasattr(value, "keys") and not hasattr(value, "to_frame")):
        return False
    return isinstance(value, list | tuple | range) or getattr(value, "ndim", 0) > 0


def _plain(value: Any) -> Any:
    held = np.asarray(value)
    return held.item() if held.dtype.kind in "biuf" else str(value)


def _space_of(image: Array | Lazy) -> dict[str, int]:
    return {name: length for name, length in lengths_in(image).items() if name in "zyx"}


def _with_axes_of(image: Array, pixels: Any) -> Any:
    """NumPy's arrays have lost them. One without the channels keeps the others."""
    grey = [(name, n) for name, n in zip(image.axes, image.shape, strict=True) if name not in "cs"]
    for axes in (list(zip(image.axes, image.shape, strict=True)), grey):
        if pixels.shape == tuple(length for _, length in axes):
            names = "".join(name for name, _ in axes)
            return array(pixels, axes=names, spacing=image.spacing, unit=image.unit)
    return pixels


def _is_list(value: Any, image: Array | Lazy) -> bool:
    """Whether it has a few numbers for each of some things, and not the image's rows or columns."""
    space = list(_space_of(image).values())
    is_flat = len(value.shape) == 2 and min(value.shape) <= 4
    return is_flat and not is_in_chunks(value) and list(value.shape) != space[-2:]


def _as_points(value: Any, image: Array | Lazy) -> Mapping[str, Any] | None:
    """clEsperanto's lists have a row for each of x, y and z; NumPy's a column for each axis."""
    if not _is_list(value, image) or value.dtype.kind == "b":
        return None
    space, places = _space_of(image), np.asarray(value)
    by_rows, by_columns = (length in (2, 3) for length in places.shape)
    if by_rows and by_columns:
        by_rows, by_columns = (length == len(space) for length in places.shape)
        by_rows = isinstance(value, Array) if by_rows == by_columns else by_rows
    elif not by_rows and not by_columns:
        return None
    places = places[::-1].T if by_rows else places
    if ((places < -1) | (places > [1, 1, *space.values()][-places.shape[1] :])).any():
        return None
    axes, places = axes_in(image), places[:, -len(space) :]
    axes = axes._replace(spacing=axes.spacing and axes.spacing[-places.shape[1] :])
    unit = {"unit": np.full(len(places), axes.unit)} if axes.unit and axes.spacing else {}
    return centroid_columns(places, axes) | unit


def _lies_in_patches(value: Any) -> bool:
    """As labels do, and sums of intensities do not. Lazy ones are not computed to find out."""
    if is_in_chunks(value):
        return bool(value.dtype == np.uint32)
    pixels = as_stack(as_array(value))
    alike = add_up("a == neighbour(a, 1, 0, 0)", None, a=pixels).value
    return bool(pixels.size and pixels.min() >= 0 and 2 * alike >= pixels.size)
