"""Fewer pixels for a picture of labels, in which thin and small objects stay."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from gpuimg._array import Array, compute, table
from gpuimg._array.indexing import read
from gpuimg._operations._filtering import filtered
from gpuimg._operations._objects import Column, Objects


def picks(length: int, count: int) -> Column:
    """The pixel under the centre of each of so many."""
    return ((np.arange(count) + 0.5) * length / count).astype(int)


def gap_radius(length: int, count: int) -> int:
    """A box this large around each pick leaves no pixel out."""
    return math.ceil(length / count) // 2


class Shrinkable:
    """A plane of labels. A pixel of its picture shows the smallest object that it covers."""

    def __init__(self, labels: Array) -> None:
        self.labels = labels
        self._ranks: tuple[Array, Array] | None = None

    def to_shape(self, shape: Sequence[int]) -> Array:
        """It may be larger than the labels, too."""
        if tuple(shape) == self.labels.shape:
            return self.labels
        sides = list(zip(self.labels.shape, shape, strict=True))
        y, x = (gap_radius(*side) for side in sides)
        key = np.ix_(*(picks(*side) for side in sides))
        if not y and not x:
            return read(self.labels, key)
        ranks, ids = self._ranks = self._ranks or self._ranked()
        return compute("ids[a]", None, a=filtered(ranks, "maximum", (0, y, x))[key], ids=ids)

    def _ranked(self) -> tuple[Array, Array]:
        """An image in which smaller objects have higher numbers, and the id of each number."""
        objects = Objects(self.labels.astype("uint32"))
        order = np.argsort(-objects.area, kind="stable")
        ids = table([0, *objects.ids[order]], "uint32", self.labels.device)
        return objects.paint(np.argsort(order) + 1, "uint32"), ids
