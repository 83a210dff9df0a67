"""Imaris's layout of an HDF5 file: a padded volume for each time point and channel."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from gpuimg._io.formats import natural_order
from gpuimg._io.planes import PlaneReader, Planes
from gpuimg._io.stored import Box, Length, Opener, Stored

_FINEST = "ResolutionLevel 0"


def is_imaris(file: Any) -> bool:
    return f"DataSet/{_FINEST}" in file and "DataSetInfo/Image" in file


def images_of(file: Any, reopen: Callable[[], Any]) -> list[Opener]:
    """A file with several images has DataSet, DataSet1 and so on."""
    names = [name for name in file if name.startswith("DataSet") and _FINEST in file[name]]
    return [_described(file, name, reopen).opener for name in sorted(names, key=natural_order)]


def _described(file: Any, name: str, reopen: Callable[[], Any]) -> Stored:
    level, info = file[name][_FINEST], file[name.replace("DataSet", "DataSetInfo")]
    first = level["TimePoint 0/Channel 0"]
    outer = len(level), len(first.parent)
    shape = [int(_text(first, f"ImageSize{n}") or _text(info["Image"], n)) for n in "ZYX"]
    sizes: dict[str, Length] = {}
    origin: dict[str, Length] = {}
    unit = _text(info["Image"], "Unit") or "um"
    for number, (axis, length) in enumerate(zip("xyz", reversed(shape), strict=True)):
        low, high = (
            float(_text(info["Image"], f"Ext{end}{number}") or 0) for end in ("Min", "Max")
        )
        sizes[axis] = abs(high - low) / length, unit
        origin[axis] = low + (high - low) / length / 2, unit
    opened = functools.partial(_volumes, reopen, level.name, shape)
    return Stored(
        Planes(outer, shape, first["Data"].dtype, opened),
        "tczyx",
        sizes,
        (1, 1, *map(int, np.minimum(first["Data"].chunks or 1, shape))),
        title=name,
        origin=origin,
        frame_interval=_interval(info.get("TimeInfo"), outer[0]),
        channel_names=[_text(info.get(f"Channel {c}"), "Name") for c in range(outer[1])],
    )


def _text(group: Any, name: str) -> str:
    """Imaris stores every value as an array of single characters."""
    if group is None or name not in group.attrs:
        return ""
    return np.asarray(group.attrs[name], bytes).tobytes().decode(errors="replace").strip("\0")


def _interval(times: Any, count: int) -> float | None:
    first, last = (np.datetime64(_text(times, f"TimePoint{n}")) for n in (1, count))
    return float((last - first) / np.timedelta64(1, "s")) / (count - 1) if count > 1 else None


@contextmanager
def _volumes(reopen: Callable[[], Any], level: str, shape: Sequence[int]) -> Iterator[PlaneReader]:
    with reopen() as file:

        def read(index: tuple[int, ...], box: Box) -> Any:
            data = file[f"{level}/TimePoint {index[0]}/Channel {index[1]}/Data"]
            return data[tuple(slice(*part.indices(n)) for part, n in zip(box, shape, strict=True))]

        yield read
