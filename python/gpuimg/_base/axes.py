"""What an array's axes mean: their names, a pixel's size and place, and times and channels."""

from __future__ import annotations

import functools
import math
import re
import sys
from collections.abc import Iterable, Sequence
from itertools import combinations, takewhile
from typing import NamedTuple, cast

import numpy as np

from gpuimg._base.arguments import number, whole_number
from gpuimg._base.errors import ArgumentError, ArgumentTypeError, AxisError
from gpuimg._base.units import factor, short_name


class Axes(NamedTuple):
    names: str
    spacing: tuple[float, ...] | None = None
    unit: str | None = None
    origin: tuple[float, ...] | None = None
    """Where the first pixel's centre lies along each spatial axis, in ``unit``. Needs a spacing."""
    frame_interval: float | None = None
    """In seconds. Needs a time axis."""
    channel_names: tuple[str, ...] | None = None
    """One for each index of the channel axis."""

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

    def channel_names_for(self, shape: Sequence[int]) -> tuple[str, ...] | None:
        """Unless they no longer fit, as after a sum over the channels that kept their axis."""
        count = dict(zip(self.names, shape, strict=True)).get("c")
        return self.channel_names if len(self.channel_names or ()) == count else None

    def moved(self, pixels: Sequence[float]) -> Axes:
        """Of an image that begins so many pixels further along each of the last axes."""
        if self.origin is None or self.spacing is None:
            return self
        steps = [*[0] * len(self.names), *pixels[: -1 if self.has_colour else None]]
        places = zip(self.origin, steps[-len(self.origin) :], self.spacing, strict=True)
        return self._replace(origin=tuple(place + n * size for place, n, size in places))

    def behind_frames_of(self, stack: Axes) -> Axes:
        """These axes of one frame, behind the time and channels of ``stack``."""
        return self._replace(
            names=stack.names[: stack.frame_axes] + self.names,
            frame_interval=stack.frame_interval,
            channel_names=stack.channel_names,
        )

    def with_facts_of(self, other: Axes) -> Axes:
        """With its origin, frame interval and channel names, as far as they suit these axes."""
        same_space = len(self.spacing or ()) == len(other.origin or ())
        scale = factor(other.unit or self.unit, self.unit) if same_space else None
        origin = tuple(place * scale for place in other.origin or ()) if scale else ()
        return self._replace(
            origin=self.origin or origin or None,
            frame_interval=self.frame_interval or other.frame_interval
            if "t" in self.names
            else None,
            channel_names=self.channel_names or other.channel_names if "c" in self.names else None,
        )

    def picked(self, sources: Iterable[int | None], spans: Sequence[range] = ()) -> Axes:
        """The axes of a result whose n-th axis runs along this array's axis ``sources[n]``.

        ``None`` is a new axis. ``spans`` are the indices that each takes, if not all.
        Spatial axes are named by their place, so a (z, x) projection has the axes "yx".
        """
        sources = list(sources)
        if self in _UNNAMED:
            return plain_axes(len(sources))
        split = self.frame_axes
        if self.has_colour:
            return self._picked_with_colour(sources, list(spans))
        kept = list(takewhile(lambda axis: axis is not None and axis < split, sources))
        names, spatial = (
            "".join(self.names[cast("int", axis)] for axis in kept),
            sources[len(kept) :],
        )
        moved = any(axis is not None and axis < split for axis in spatial)
        if moved or len(spatial) > 3 or names == "ct" or UNKNOWN in self.names:
            return plain_axes(len(sources))
        places = [None if axis is None else axis - split for axis in spatial]
        spacing, origin = self._space_along(places, spans[len(kept) :])
        interval, channels = self._frames_within(names, spans) if names else (None, None)
        names += _UNNAMED[len(spatial)].names
        return Axes(names, spacing, self.unit, origin, interval, channels)

    def _space_along(
        self, places: Sequence[int | None], spans: Sequence[range]
    ) -> tuple[tuple[float, ...] | None, tuple[float, ...] | None]:
        """The spacing and the origin. A reversed axis covers the same stretch as before."""
        if self.spacing is None or not places:
            return None, None
        spacing, origin = [], []
        for place, span in zip(places, spans or [_ALL] * len(places), strict=True):
            size = self.spacing[-1 if place is None else place]
            spacing.append(size * _stride(span))
            if self.origin:
                lowest = min(span[0], span[-1]) if span else 0
                origin.append(0.0 if place is None else self.origin[place] + size * lowest)
        return tuple(spacing), tuple(origin) or None

    def _frames_within(
        self, names: str, spans: Sequence[range]
    ) -> tuple[float | None, tuple[str, ...] | None]:
        """The frame interval and the channels' names."""
        taken = dict(zip(names, spans or [_ALL] * len(names), strict=False))
        interval, channels = None, None
        if "t" in taken and self.frame_interval:
            interval = self.frame_interval * _stride(taken["t"])
        if "c" in taken and (known := self.channel_names):
            channels = tuple(known[n] for n in taken["c"][: len(known)] if n < len(known))
        return interval, channels or None

    def _picked_with_colour(self, sources: list[int | None], spans: list[range]) -> Axes:
        grey, colour = self._replace(names=self.names[:-1]), len(self.names) - 1
        if colour not in sources:
            return grey.picked(sources, spans)
        at = sources.index(colour)
        rest = grey.picked(sources[:at] + sources[at + 1 :], spans[:at] + spans[at + 1 :])
        if rest.spatial.endswith("x") and at == len(rest.names):
            return rest._replace(names=rest.names + "s")
        if rest.spatial.endswith("x") and at == rest.frame_axes and "c" not in rest.names:
            return rest._replace(names=f"{rest.names[:at]}c{rest.spatial}")
        return plain_axes(len(sources))


_ALL = range(sys.maxsize)


def _stride(span: range) -> int:
    return abs(span.step) if len(span) > 1 else 1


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


def checked_facts(
    axes: Axes,
    shape: tuple[int, ...],
    origin: Sequence[float] | None,
    frame_interval: float | None,
    channel_names: Sequence[str] | None,
) -> Axes:
    """With those that a user gave."""
    if origin is not None:
        if not np.iterable(origin):
            raise ArgumentTypeError(f"origin must give a place for each of {axes.spatial!r}")
        places = tuple(number(place, "each place in origin") for place in origin)
        if len(places) != len(axes.spacing or ()) or not all(map(math.isfinite, places)):
            raise ArgumentError(
                f"origin={places} needs a spacing, and a finite place for each of {axes.spatial!r}"
            )
        axes = axes._replace(origin=places or None)
    if frame_interval is not None:
        seconds = number(frame_interval, "frame_interval")
        if "t" not in axes.names or not 0 < seconds < math.inf:
            raise ArgumentError(f"frame_interval={seconds} must be positive, and needs an axis 't'")
        axes = axes._replace(frame_interval=seconds)
    if channel_names is not None:
        is_listed = np.iterable(channel_names) and not isinstance(channel_names, str)
        if not is_listed or not all(isinstance(name, str) for name in channel_names):
            raise ArgumentTypeError("channel_names must be a list of texts")
        axes = axes._replace(channel_names=tuple(map(str, channel_names)))
        if axes.channel_names_for(shape) is None:
            raise ArgumentError(
                f"channel_names={axes.channel_names} must name each channel of the shape {shape} "
                f"{axes.names!r}"
            )
    return axes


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
    common = Axes(fullest.names, known.spacing, known.unit)
    return functools.reduce(Axes.with_facts_of, all_axes, common)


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
