"""What an array's axes mean: their names, and the size of a pixel."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Sequence
from itertools import combinations, takewhile
from typing import NamedTuple, cast

import numpy as np

from gpuimg._base.arguments import number, whole_number
from gpuimg._base.errors import ArgumentError, ArgumentTypeError, AxisError
from gpuimg._base.units import short_name


class Axes(NamedTuple):
    names: str
    spacing: tuple[float, ...] | None = None
    unit: str | None = None

    @property
    def frame_axes(self) -> int:
        """How many leading axes are time or channels."""
        return len(self.names) - len(self.names.lstrip("tc"))

    @property
    def has_colour(self) -> bool:
        """Whether the last axis holds red, green and blue."""
        return self.names.endswith("s")

    @property
    def has_frames(self) -> bool:
        """Whether some axes are not spatial."""
        return self.names not in "zyx"  # Spatial axes alone are always a part of that.

    @property
    def spatial(self) -> str:
        return self.names.strip("tcs")

    def picked(self, sources: Iterable[int | None], scales: Iterable[float] = ()) -> Axes:
        """The axes of a result whose n-th axis runs along this array's axis ``sources[n]``.

        ``None`` is a new axis. ``scales`` say how many of this array's pixels each step covers.
        Spatial axes are named by their place, so a (z, x) projection has the axes "yx".
        """
        sources = list(sources)
        if self in _UNNAMED:
            return plain_axes(len(sources))
        split = self.frame_axes
        if self.has_colour:
            return self._picked_with_colour(sources, list(scales) or [1] * len(sources))
        kept = list(takewhile(lambda axis: axis is not None and axis < split, sources))
        names, spatial = (
            "".join(self.names[cast("int", axis)] for axis in kept),
            sources[len(kept) :],
        )
        moved = any(axis is not None and axis < split for axis in spatial)
        if moved or len(spatial) > 3 or names == "ct" or UNKNOWN in self.names:
            return plain_axes(len(sources))
        names += _UNNAMED[len(spatial)].names
        if self.spacing is None or not spatial:
            return Axes(names, None, self.unit)
        steps = (list(scales) or [1] * len(sources))[len(kept) :]
        sizes = [self.spacing[-1 if axis is None else axis - split] for axis in spatial]
        return Axes(names, tuple(a * abs(b) for a, b in zip(sizes, steps, strict=True)), self.unit)

    def _picked_with_colour(self, sources: list[int | None], scales: list[float]) -> Axes:
        grey, colour = self._replace(names=self.names[:-1]), len(self.names) - 1
        if colour not in sources:
            return grey.picked(sources, scales)
        at = sources.index(colour)
        rest = grey.picked(sources[:at] + sources[at + 1 :], scales[:at] + scales[at + 1 :])
        if rest.spatial.endswith("x") and at == len(rest.names):
            return rest._replace(names=rest.names + "s")
        if rest.spatial.endswith("x") and at == rest.frame_axes and "c" not in rest.names:
            return rest._replace(names=f"{rest.names[:at]}c{rest.spatial}")
        return plain_axes(len(sources))


UNKNOWN = "?"
"""The name of each of four or five axes whose meaning was lost, as by a transpose."""

_UNNAMED = [Axes(""), Axes("x"), Axes("yx"), Axes("zyx")]


def plain_axes(count: int) -> Axes:
    """For an array whose axes have no meaning that is known."""
    if count > 5:
        raise ArgumentError(f"an array has at most 5 axes, not {count}")
    return _UNNAMED[count] if count < len(_UNNAMED) else Axes(UNKNOWN * count)


def unnamed_axes(shape: tuple[int, ...]) -> Axes:
    if len(shape) >= len(_UNNAMED):
        raise ArgumentError(
            f"an image of shape {shape} has more than three axes, so say which are time and "
            "channels, as in gpuimg.array(image, axes='czyx'). For a colour image, pick one "
            "colour, as in image[..., 0]."
        )
    return _UNNAMED[len(shape)]


def checked_axes(
    shape: tuple[int, ...], names: str, spacing: Sequence[float] | None, unit: str | None
) -> Axes:
    if not isinstance(names, str) or not isinstance(unit, str | None):
        raise ArgumentTypeError("axes and unit must be text, such as 'zyx' and 'um'")
    names = names.lower()
    if len(names) != len(shape):
        raise ArgumentError(f"axes={names!r} does not name the {len(shape)} axes of shape {shape}")
    if not re.fullmatch("t?c?(z?y)?xs?|", names) or len(names) > 5:
        raise ArgumentError(
            f"axes={names!r} must be 't', 'c' or both if there are any, then 'x', 'yx' or 'zyx', "
            "then 's' for colours, and five at most; reorder the data with np.moveaxis if need be"
        )
    if spacing is None:
        return Axes(names, None, unit)
    spatial = names.strip("tcs")
    if not np.iterable(spacing):
        raise ArgumentTypeError(f"spacing must be a sequence with a size for each of {spatial!r}")
    sizes = tuple(number(size, "each size in spacing") for size in spacing)
    if len(sizes) != len(spatial) or not all(0 < size < math.inf for size in sizes):
        raise ArgumentError(f"spacing={sizes} must give a positive size for each of {spatial!r}")
    return Axes(names, sizes, unit)


def common_axes(all_axes: Sequence[Axes]) -> Axes:
    """What arrays that are combined pixel by pixel know together; they must not contradict."""
    if all_axes.count(all_axes[0]) == len(all_axes):
        return all_axes[0]
    fullest = max(
        all_axes, key=lambda a: (len(a.names), a.frame_axes, a.has_colour, a.spacing is not None)
    )
    calibrated = [axes for axes in all_axes if axes.spacing is not None]
    for one, other in combinations(calibrated, 2):
        pairs = zip(reversed(one.spacing or ()), reversed(other.spacing or ()), strict=False)
        units = {short_name(one.unit), short_name(other.unit)} - {None}
        if len(units) > 1 or not all(math.isclose(a, b, rel_tol=1e-6) for a, b in pairs):
            raise ArgumentError(
                f"the images have different spacings, {one.spacing} {one.unit or ''} and "
                f"{other.spacing} {other.unit or ''}".rstrip()
            )
    for axes in all_axes:
        if axes.frame_axes and not fullest.names.endswith(axes.names):
            raise ArgumentError(f"the images have different axes, {fullest.names} and {axes.names}")
    spatial = len(fullest.spatial)
    known = next((axes for axes in calibrated if len(axes.spacing or ()) == spatial), fullest)
    return Axes(fullest.names, known.spacing, known.unit)


def strides(shape: Sequence[int]) -> list[int]:
    """In pixels."""
    steps, step = [], 1
    for length in reversed(shape):
        steps.append(step)
        step *= length
    return steps[::-1]


def axis_indices(axis: int | Sequence[int], ndim: int) -> list[int]:
    if type(axis) is int and -ndim <= axis < ndim:
        return [axis % ndim]
    given = [whole_number(n, "axis") for n in (axis if np.iterable(axis) else [axis])]
    for index in given:
        if not -ndim <= index < ndim:
            raise AxisError(f"axis {index} does not exist in an array of {ndim} axes")
    indices = [index % ndim for index in given]
    if len(set(indices)) < len(indices):
        raise ArgumentError(f"an axis is named twice in {axis}")
    return indices
