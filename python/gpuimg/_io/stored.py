"""An image as its file has it: what each format's module gives."""

from __future__ import annotations

import functools
import json
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gpuimg._array.provenance import provenance
from gpuimg._base import units
from gpuimg._base.axes import UNKNOWN, Axes
from gpuimg._base.errors import FileError, GpuimgError, MissingFileError

FORMAT_VERSION = 1
ORDER = "tczyxs"
POSITION = "p"
"""Names an axis along which lie separate images, such as stage positions or tiles."""
Box: TypeAlias = tuple[slice, ...]
Length: TypeAlias = tuple[float, str | None]

# In micrometres. The largest is that of a binned camera behind a 1x lens.
_MICROSCOPES_PIXELS = 1e-5, 40
_PRINTERS_DPI = (720, 800, 900, 1000, 1200, 1440, 2400)


class Pixels(Protocol):
    """Reads only when indexed. It can be pickled, so that workers read their own parts."""

    @property
    def shape(self) -> tuple[int, ...]: ...
    @property
    def dtype(self) -> np.dtype[Any]: ...
    def __getitem__(self, box: Box, /) -> Any: ...


class Calibration(NamedTuple):
    """What one source of metadata says, in the terms of ``Stored``."""

    sizes: Mapping[str, Length] = MappingProxyType({})
    origin: Mapping[str, Length] = MappingProxyType({})
    frame_interval: float | None = None
    channel_names: Sequence[str] = ()


UNCALIBRATED: Mapping[str, Length] = dict.fromkeys("yx", (0.0, None))
"""The sizes from a source which says that there are none, and so overrules lesser sources."""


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
    title: str = ""
    """The image's name within its file."""
    origin: dict[str, Length] = field(default_factory=dict)
    """Of the first pixel's centre, along the axes for which the file gives it."""
    frame_interval: float | None = None
    """In seconds."""
    channel_names: Sequence[str] = ()
    files: Sequence[Path] = ()
    """Those beside the one that was named, which must not change while the image is lazy."""
    members: Sequence[Path] = ()
    """Those that hold the planes of a TIFF series. They may be many, so ``pixels`` watch them."""
    doubt: str = ""
    """What the file says of an ``UNKNOWN`` axis, if that is a reason to doubt that it is z."""
    fuller: Stored | None = None
    """With further axes, which ``axes=`` can ask for: all positions, or a palette's colours."""
    means_fuller: bool = False
    """Whether that is what the file most likely means."""

    def with_calibration(self, known: Calibration) -> Stored:
        return replace(
            self,
            sizes=dict(known.sizes),
            origin=dict(known.origin),
            frame_interval=known.frame_interval,
            channel_names=known.channel_names,
        )

    def opener(self) -> Stored:
        """The ``Opener`` of an image that is described already."""
        return self


Opener: TypeAlias = Callable[[], Stored]
"""Describes one image of a file, and reads none of its pixels."""


def plain_names(count: int) -> str:
    """For the axes of an array that names none."""
    return "yx"[2 - min(count, 2) :].rjust(count, UNKNOWN)


def letters_for(lengths: Mapping[str, int], meanings: Mapping[str, str]) -> str:
    """For a reader's names of axes. One with no meaning, or a taken one, parts separate images."""
    letters = dict.fromkeys(lengths, POSITION)
    for name, letter in meanings.items():
        if name in letters and letter not in letters.values():
            letters[name] = letter
    return "".join(letters.values())


def box_shape(shape: Sequence[int], box: Box) -> list[int]:
    return [len(range(length)[part]) for length, part in zip(shape, box, strict=True)]


def each_position(stored: Stored) -> list[Opener]:
    """An image for each index of the axes named ``POSITION``."""
    axes = [axis for axis, name in enumerate(stored.names) if name == POSITION]
    places = list(np.ndindex(*(stored.pixels.shape[axis] for axis in axes)))

    def opened(number: int) -> Stored:
        chunks = stored.chunks or stored.pixels.shape
        return replace(
            stored,
            pixels=_Position(stored.pixels, dict(zip(axes, places[number], strict=True))),
            names=stored.names.replace(POSITION, ""),
            chunks=tuple(length for axis, length in enumerate(chunks) if axis not in axes),
            title=f"{stored.title} position {number}".strip() if len(places) > 1 else stored.title,
            fuller=stored if len(places) > 1 else None,
        )

    return [functools.partial(opened, n) for n in range(len(places))] if axes else [stored.opener]


class _Position:
    def __init__(self, pixels: Pixels, indices: Mapping[int, int]) -> None:
        self._pixels, self._indices, self.dtype = pixels, indices, pixels.dtype
        self.shape = tuple(n for axis, n in enumerate(pixels.shape) if axis not in indices)

    def __getitem__(self, box: Box) -> NDArray[Any]:
        parts = list(box)
        for axis, index in sorted(self._indices.items()):
            parts.insert(axis, slice(index, index + 1))
        return np.asarray(self._pixels[tuple(parts)]).squeeze(tuple(self._indices))


def stacked(first: Stored, parts: Sequence[Pixels]) -> Stored:
    """Images of the first one's shape, along a new first axis."""
    chunks = (1, *(first.chunks or first.pixels.shape))
    return replace(first, pixels=_Stack(parts), names=UNKNOWN + first.names, chunks=chunks)


class _Stack:
    def __init__(self, parts: Sequence[Pixels]) -> None:
        self._parts = parts
        self.shape, self.dtype = (len(parts), *parts[0].shape), parts[0].dtype

    def __getitem__(self, box: Box) -> NDArray[Any]:
        stack = np.empty(box_shape(self.shape, box), self.dtype)
        for index, part in enumerate(self._parts[box[0]]):
            stack[index] = part[box[1:]]
        return stack


def stamp_of(path: Path) -> tuple[int, int]:
    """Changes when the file does."""
    facts = path.stat()
    return facts.st_size, facts.st_mtime_ns


class Unchanged:
    """A ``with`` block fails if the file is not as it was when this was made."""

    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self._stamp = stamp_of(self.path)

    def __enter__(self) -> None:
        try:
            change = "" if stamp_of(self.path) == self._stamp else "was changed or replaced"
        except FileNotFoundError:
            change = "was moved or deleted"
        if change:
            raise FileError(f"{self.path} {change} after imread opened it; read it again")

    def __exit__(self, *_: object) -> None:
        self.__enter__()


class Writing(NamedTuple):
    """What each format's writer gets."""

    pixels: Any
    """A NumPy array, or for Zarr a Dask array too."""
    names: str
    """Of the axes of ``pixels``, in which colours may have become channels."""
    axes: Axes
    is_result: bool = False
    """A command made it. So no batch takes it for an image, and a command may replace it."""
    are_labels: bool = False
    """They are worth compressing."""

    def record(self, **more: object) -> dict[str, Any]:
        """What gpuimg adds to each file that it writes."""
        record = {"format": FORMAT_VERSION, "axes": self.axes.names, "provenance": provenance()}
        return record | ({"is_result": True} if self.is_result else {}) | more

    def record_text(self, **more: object) -> str:
        return json.dumps({"gpuimg": self.record(**more)})


def record_in(text: object) -> dict[str, Any]:
    """Nothing, unless the text is what ``record_text`` made."""
    try:
        record = json.loads(text)["gpuimg"] if isinstance(text, str) else {}
    except (ValueError, TypeError, KeyError, RecursionError):
        return {}
    return record if isinstance(record, dict) else {}


def from_resolution(per_unit: Sequence[float], unit: str) -> dict[str, Length]:
    """Pixel sizes from the pixels to a unit along x and y, if a microscope could have meant them.

    Most programs write one for a screen or a printer, although nothing was measured.
    """
    if min(per_unit) <= 0 or tuple(per_unit) == (1, 1):
        return {}
    sizes = [units.NANOMETRES[unit] / 1000 / count for count in per_unit]
    smallest, largest = _MICROSCOPES_PIXELS
    dpi = units.NANOMETRES["inch"] / 1000 / sizes[0]
    is_for_print = any(math.isclose(dpi, usual, rel_tol=1e-4) for usual in _PRINTERS_DPI)
    if is_for_print or not all(smallest < size < largest for size in sizes):
        return {}
    return {name: (size, "um") for name, size in zip("xy", sizes, strict=True)}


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
