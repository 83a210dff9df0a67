"""A stored image in gpuimg's order of axes, with its calibration in one unit."""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpuimg._array.devices import find_device
from gpuimg._base import units
from gpuimg._base.arguments import whole_number
from gpuimg._base.axes import UNKNOWN, Axes, checked_axes
from gpuimg._base.errors import ArgumentError, FileError, warn
from gpuimg._io.stored import ORDER, Box, Stored, Unchanged, box_shape, reading

_COLOURS = ("red", "green", "blue", "alpha")


class Arranged:
    """One channel and time point or all, with the axes in ``ORDER`` and without idle ones."""

    def __init__(
        self,
        name: str,
        stored: Stored,
        axes: str | None,
        channel: int | str | None,
        time: int | None,
    ) -> None:
        self.name, self._pixels = name, stored.pixels
        lengths, recorded = stored.pixels.shape, str(stored.record.get("axes", ""))
        self._names = names = _file_axes(name, stored, axes, wants_channel=channel is not None)
        long = {letter for letter, length in zip(names, lengths, strict=True) if length != 1}
        colours = "s" if "s" in names and "c" not in long | set(recorded) else "c"
        if isinstance(channel, str):
            known = _COLOURS if colours == "s" else stored.channel_names
            channel = index_of(channel, known, name, "channel")
        self._picks: dict[str, int] = {}
        for letter, option, index in ((colours, "channel", channel), ("t", "time", time)):
            length = lengths[names.index(letter)] if letter in names else 1
            if index is not None:
                if not -length <= whole_number(index, option) < length:
                    raise ArgumentError(f"{name} has no {option} {index}, only 0 to {length - 1}")
                self._picks[letter] = int(index) % length
        # Formats drop axes of length 1, but our own record still lists them.
        kept = (
            set(recorded) if not axes and long <= set(recorded) else long | set(names) & set("yx")
        )
        kept |= set((axes or "").lower())
        # A scan along x and z is a stack of single rows.
        has_no_rows = "z" in kept and "y" not in kept
        kept |= {"y"} if has_no_rows else set()
        self._kept = "".join(n for n in ORDER if n in kept and n not in self._picks)
        self.shape, self.dtype = self._in_order(lengths), stored.pixels.dtype.newbyteorder("=")
        self.ndim, self.chunks = len(self.shape), self._in_order(stored.chunks or lengths)
        self._sizes, self._origin = stored.sizes, stored.origin
        if has_no_rows and "x" in stored.sizes:
            self._sizes = {"y": stored.sizes["x"]} | stored.sizes
        self._interval, self._channel_names = stored.frame_interval, tuple(stored.channel_names)
        self._watched = [Unchanged(path) for path in stored.files]

    def _in_order(self, values: Sequence[int]) -> tuple[int, ...]:
        return tuple(values[self._names.index(n)] if n in self._names else 1 for n in self._kept)

    def axes(self, spacing: Sequence[float] | None, unit: str | None) -> Axes:
        """With the file's spacing, unless one is given."""
        sizes = [self._sizes.get(name) for name in self._kept if name in "zyx"]
        sizes = [size if size and 0 < size[0] < math.inf else None for size in sizes]
        known = [size for size in sizes if size]
        if spacing is None and known:
            wanted = units.short_name(known[-1][1]) if unit is None else unit
            factors = [units.factor(own or wanted, wanted) for _, own in known]
            if len(known) < len(sizes) or None in factors:
                warn(
                    f"{self.name} gives a usable pixel size for only some of its axes "
                    f"({self._sizes}), so the image has none; pass spacing= and unit="
                )
            else:
                scaled = zip(known, factors, strict=True)
                spacing = [
                    size if f == 1 else units.rounded(size * (f or 1)) for (size, _), f in scaled
                ]
                unit = wanted
        axes = checked_axes(self.shape, self._kept, spacing, unit)
        lengths = dict(zip(self._kept, self.shape, strict=True))
        is_timed = "t" in lengths and 0 < (self._interval or 0) < math.inf
        is_named = any(self._channel_names) and len(self._channel_names) == lengths.get("c")
        return axes._replace(
            origin=self._origin_in(axes),
            frame_interval=self._interval if is_timed else None,
            channel_names=self._channel_names if is_named else None,
        )

    def _origin_in(self, axes: Axes) -> tuple[float, ...] | None:
        places = [self._origin.get(name, (0.0, axes.unit)) for name in axes.spatial]
        origin = tuple(
            units.rounded(place * (units.factor(own or axes.unit, axes.unit) or math.nan))
            for place, own in places
        )
        return origin if axes.spacing and any(origin) and all(map(math.isfinite, origin)) else None

    def __getitem__(self, box: Box) -> NDArray[Any]:
        parts = dict(zip(self._kept, box, strict=True))
        parts |= {letter: slice(index, index + 1) for letter, index in self._picks.items()}
        with reading(self.name), ExitStack() as checks:
            for file in self._watched:
                checks.enter_context(file)
            pixels = np.asarray(self._pixels[tuple(parts.get(n, slice(0, 1)) for n in self._names)])
        order = sorted(range(pixels.ndim), key=lambda axis: ORDER.find(self._names[axis]))
        shape = box_shape(self.shape, box)
        return pixels.transpose(order).reshape(shape).astype(self.dtype, copy=False)

    def whole(self) -> NDArray[Any]:
        needed, room = math.prod(self.shape) * self.dtype.itemsize, find_device("cpu").memory
        if needed > room:
            raise FileError(
                f"cannot read {self.name}: its header gives the shape {self.shape}, which is "
                f"{needed / 1e9:.1f} GB, but this process may use {room / 1e9:.1f} GB. If the "
                "header is right, pass lazy=True, channel= or time=."
            )
        return self[(slice(None),) * self.ndim]


def _file_axes(name: str, stored: Stored, axes: str | None, *, wants_channel: bool) -> str:
    """Distinct letters, but for axes of length 1, which may stay ``UNKNOWN``."""
    shape, names = stored.pixels.shape, stored.names
    long = [axis for axis, n in enumerate(shape) if n != 1 or names[axis] in "yx"]
    if axes is None:
        if str(stored.record.get("axes", "")).endswith("s") and "s" not in names:
            names = names.replace("c", "s")
        guess = "c" if stored.doubt and wants_channel and "c" not in names else "z"
        names = "".join(guess if n == UNKNOWN and a in long else n for a, n in enumerate(names))
    elif isinstance(axes, str) and len(axes) in (len(shape), len(long)):
        given = dict(
            zip(range(len(shape)) if len(axes) == len(shape) else long, axes.lower(), strict=True)
        )
        names = "".join(given.get(axis, UNKNOWN) for axis in range(len(shape)))
    else:
        names = "!"
    named = names.replace(UNKNOWN, "")
    if len(set(named)) < len(named) or not set(named) <= set(ORDER) or UNKNOWN in (axes or ""):
        raise ArgumentError(
            f"the axes of {name} are unclear: give axes= a different letter of {ORDER!r} for each "
            f"axis of {tuple(shape[axis] for axis in long)}"
        )
    if stored.doubt and axes is None and "z" in names and "z" not in stored.names:
        warn(f"{name} has {stored.doubt}, read here as z; if that is wrong, pass axes=")
    return names


def index_of(wanted: str, names: Sequence[str], file: str, option: str) -> int:
    """The place of a name, whose case matters only if that leaves a choice."""
    places = [n for n, name in enumerate(names) if name == wanted] or [
        n for n, name in enumerate(names) if name.casefold() == wanted.casefold()
    ]
    if len(places) > 1:
        raise ArgumentError(f"{file} has {wanted!r} as {option} {places}; give one of the numbers")
    if not places:
        known = ", ".join(map(repr, names[:20])) + ", …" * (len(names) > 20)
        hint = f"only {known}" if any(names) else "and names none; give a number"
        raise ArgumentError(f"{file} has no {option} {wanted!r}, {hint}")
    return places[0]
