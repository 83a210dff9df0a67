"""An image as its file has it, and the same in gpuimg's order of axes."""

from __future__ import annotations

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gpuimg._array.devices import find_device
from gpuimg._array.provenance import provenance
from gpuimg._base import units
from gpuimg._base.arguments import whole_number
from gpuimg._base.axes import UNKNOWN, Axes, checked_axes
from gpuimg._base.errors import ArgumentError, FileError, GpuimgError, MissingFileError, warn

FORMAT_VERSION = 1
ORDER = "tczyxs"
Box: TypeAlias = tuple[slice, ...]
Length: TypeAlias = tuple[float, str | None]

# What programs write when nobody measured anything.
_DEFAULT_DPI = (1, 72, 96, 100, 120, 144, 150, 192, 200, 300)


class Pixels(Protocol):
    """Reads only when indexed. It can be pickled, so that workers read their own parts."""

    @property
    def shape(self) -> tuple[int, ...]: ...
    @property
    def dtype(self) -> np.dtype[Any]: ...
    def __getitem__(self, box: Box, /) -> Any: ...


@dataclass
class Stored:
    pixels: Pixels
    names: str
    """A letter of ``ORDER`` for each axis, or ``UNKNOWN``."""
    sizes: dict[str, Length] = field(default_factory=dict)
    """Of a pixel, along the axes for which the file gives it."""
    chunks: tuple[int, ...] | None = None
    """The smallest part that is worth reading."""
    record: Mapping[str, Any] = field(default_factory=dict)


def record_for(axes: Axes, **more: object) -> dict[str, Any]:
    """What gpuimg adds to each file that it writes."""
    return {"format": FORMAT_VERSION, "axes": axes.names, "provenance": provenance(), **more}


def record_in(text: object) -> dict[str, Any]:
    """Nothing, unless the text is what ``record_text`` made."""
    try:
        record = json.loads(text)["gpuimg"] if isinstance(text, str) else {}
    except (ValueError, TypeError, KeyError, RecursionError):
        return {}
    return record if isinstance(record, dict) else {}


def record_text(axes: Axes, **more: object) -> str:
    return json.dumps({"gpuimg": record_for(axes, **more)})


def from_resolution(per_unit: Sequence[float], unit: str) -> dict[str, Length]:
    """Pixel sizes in micrometres, from the pixels to an inch or a centimetre along x and y."""
    micrometres = units.NANOMETRES[unit] / 1000
    dpi = [25_400 / micrometres * count for count in per_unit]
    if min(dpi) <= 0 or tuple(per_unit) == (1, 1):
        return {}
    if any(math.isclose(dpi[0], usual, rel_tol=0.02) for usual in _DEFAULT_DPI):
        return {}
    return {name: (micrometres / count, "um") for name, count in zip("xy", per_unit, strict=True)}


@contextmanager
def reading(name: object) -> Iterator[None]:
    """Decoders raise all kinds of errors on damaged files; this names the file and the cause."""
    try:
        yield
    except (GpuimgError, MemoryError):
        raise
    except Exception as error:
        cause = getattr(error, "strerror", None) or str(error).partition("\n")[0]
        kind = MissingFileError if isinstance(error, FileNotFoundError) else FileError
        raise kind(f"cannot read {name}: {cause or type(error).__name__}") from error


class Arranged:
    """One channel and time point or all, with the axes in ``ORDER`` and without idle ones."""

    def __init__(
        self, name: str, stored: Stored, axes: str | None, channel: int | None, time: int | None
    ) -> None:
        self.name, self._pixels = name, stored.pixels
        lengths, recorded = stored.pixels.shape, str(stored.record.get("axes", ""))
        self._names = names = _file_axes(name, stored, axes)
        colours = "s" if "s" in names and "c" not in names else "c"
        self._picks: dict[str, int] = {}
        for letter, option, index in ((colours, "channel", channel), ("t", "time", time)):
            length = lengths[names.index(letter)] if letter in names else 1
            if index is not None:
                if not -length <= whole_number(index, option) < length:
                    raise ArgumentError(f"{name} has no {option} {index}, only 0 to {length - 1}")
                self._picks[letter] = int(index) % length
        long = {letter for letter, length in zip(names, lengths, strict=True) if length != 1}
        # Formats drop axes of length 1, but our own record still lists them.
        kept = (
            set(recorded) if not axes and long <= set(recorded) else long | set(names) & set("yx")
        )
        kept |= set((axes or "").lower())
        self._kept = "".join(n for n in ORDER if n in kept and n not in self._picks)
        self.shape, self.dtype = self._in_order(lengths), stored.pixels.dtype.newbyteorder("=")
        self.ndim, self.chunks = len(self.shape), self._in_order(stored.chunks or lengths)
        self._sizes = stored.sizes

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
                    size if f == 1 else float(f"{size * (f or 1):.15g}") for (size, _), f in scaled
                ]
                unit = wanted
        return checked_axes(self.shape, self._kept, spacing, unit)

    def __getitem__(self, box: Box) -> NDArray[Any]:
        parts = dict(zip(self._kept, box, strict=True))
        parts |= {letter: slice(index, index + 1) for letter, index in self._picks.items()}
        with reading(self.name):
            pixels = np.asarray(self._pixels[tuple(parts.get(n, slice(0, 1)) for n in self._names)])
        order = sorted(range(pixels.ndim), key=lambda axis: ORDER.find(self._names[axis]))
        shape = [len(range(n)[part]) for n, part in zip(self.shape, box, strict=True)]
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


def _file_axes(name: str, stored: Stored, axes: str | None) -> str:
    """Distinct letters, but for axes of length 1, which may stay ``UNKNOWN``."""
    shape, names = stored.pixels.shape, stored.names
    long = [axis for axis, n in enumerate(shape) if n != 1 or names[axis] in "yx"]
    if axes is None:
        if str(stored.record.get("axes", "")).endswith("s") and "s" not in names:
            names = names.replace("c", "s")
        names = "".join("z" if n == UNKNOWN and a in long else n for a, n in enumerate(names))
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
    return names
