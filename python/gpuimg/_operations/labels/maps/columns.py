"""Painting a table onto the objects that it describes."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from gpuimg._array import Array, as_array, axes_of, compute
from gpuimg._base.arguments import number, pixel_type
from gpuimg._base.axes import Axes
from gpuimg._base.errors import ArgumentError, ArgumentTypeError
from gpuimg._engine import LabelsLike, Reach, operation
from gpuimg._engine.chunked.image import Lazy, derive
from gpuimg._engine.frames import COLUMNS, frame_by_frame, frame_lengths
from gpuimg._operations._objects import Column, Objects

__all__ = ["map_column"]


class _Values:
    """A table's column, by frame and id."""

    def __init__(self, table: Any, column: str, axes: Axes, missing: float, dtype: object) -> None:
        if not hasattr(table, "keys") or not isinstance(column, str):
            raise ArgumentTypeError("map_column takes labels, a table, and the name of a column")
        if absent := [name for name in ("label", column) if name not in table]:
            raise ArgumentError(f"the table has no column {absent[0]!r}, only {list(table)}")
        self._missing, self.dtype = number(missing, "missing"), pixel_type(dtype or "float32")
        names = [COLUMNS[letter] for letter in axes.names[: axes.frame_axes]]
        self._places = {n: np.asarray(table[name]) for n, name in enumerate(names) if name in table}
        self._ids, self._values = np.asarray(table["label"]), np.asarray(table[column])
        if self._values.dtype.kind not in "buif" or self._values.shape != self._ids.shape:
            raise ArgumentError(f"the column {column!r} must have one number for each label")

    def painted(self, labels: Array, frame: tuple[int, ...]) -> Array:
        rows = np.arange(len(self._ids))
        for axis, places in self._places.items():
            rows = rows[places[rows] == frame[axis]]
        ids, firsts, counts = np.unique(self._ids[rows], return_index=True, return_counts=True)
        if len(ids) < len(rows):
            raise ArgumentError(
                f"the table has {counts.max()} rows for the label {ids[counts.argmax()]}; pick "
                "those of this image"
            )
        objects = Objects(labels)
        is_listed = np.isin(objects.ids, ids)
        values = np.full(len(objects), self._missing)
        values[is_listed] = self._values[rows[firsts[np.searchsorted(ids, objects.ids[is_listed])]]]
        return self._image(objects, values)

    def _image(self, objects: Objects, values: Column) -> Array:
        """Through each object's row, so that whole numbers pass through no float32."""
        rows = objects.paint(np.arange(1, len(objects) + 1, dtype=np.uint32), "uint32")
        if self.dtype != "float32":
            limits = np.iinfo("uint8" if self.dtype == "bool" else self.dtype)
            values = np.nan_to_num(values).clip(limits.min, limits.max)
        table = as_array(np.r_[0, values].astype(self.dtype), rows.device)
        return compute("values[a]", self.dtype, a=rows, values=table)


def _in_chunks(labels: Lazy, table: Any, column: str, missing: float, dtype: object) -> Lazy:
    values = _Values(table, column, labels.axes, missing, dtype)
    return derive(lambda part: values.painted(part.image(), part.frame), [labels], values.dtype)


@operation(result=None, reach=Reach.ARRAY, chunks=_in_chunks, as_given=True)
def map_column(
    labels: LabelsLike,
    table: Mapping[str, Any],
    column: str,
    *,
    missing: float = math.nan,
    dtype: DTypeLike | None = None,
) -> Array:
    """Paint each object with its value in a column of a table.

    Rows are matched by the column ``label``, so they may be sorted or filtered, and ids may have
    gaps. In a time-lapse they are matched by ``frame`` and ``channel`` too, if the table has those.

    Parameters
    ----------
    labels : array_like
        The label image.
    table : dict or pandas.DataFrame
        Columns with a row for each object, as ``measure`` gives them.
    column : str
        The name of the column to paint.
    missing : float, optional
        The value for objects that the table does not list. In an integer result, NaN becomes 0.
    dtype : dtype, optional
        The result's type, instead of float32.

    Returns
    -------
    Array
        An image in which each object has its value, and the background 0.

    Examples
    --------
    >>> labels = gpuimg.array([[0, 4, 9, 9, 9]])
    >>> print(gpuimg.map_column(labels, gpuimg.measure(labels), "area"))
    [[0. 1. 3. 3. 3.]]
    """
    image = as_array(labels)
    values = _Values(table, column, axes_of(image), missing, dtype)
    if not axes_of(image).has_frames:
        return values.painted(image, ())
    frames = np.ndindex(*frame_lengths(image).values())
    painted: Array = frame_by_frame(
        lambda frame: values.painted(frame["labels"], next(frames)), {"labels": image}, "map_column"
    )
    return painted
