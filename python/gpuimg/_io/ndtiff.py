"""Micro-Manager's NDTiff: an index that says where in its TIFF files each plane lies."""

from __future__ import annotations

import functools
import json
import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import tifffile

from gpuimg._base.errors import warn
from gpuimg._io import micro_manager
from gpuimg._io.planes import PlaneReader, Planes
from gpuimg._io.stored import POSITION, Box, Length, Opener, Stored

INDEX = "NDTiff.index"
_LETTERS = {"time": "t", "channel": "c", "z": "z"}
_GREY_BYTES, _COLOUR_BYTES, _KNOWN_TYPES = 0, 2, range(7)

Value: TypeAlias = int | str


class _Plane(NamedTuple):
    """An entry of the index."""

    place: dict[str, Value]
    file: str
    offset: int
    width: int
    height: int
    pixel_type: int
    compression: int
    metadata_offset: int
    metadata_length: int
    metadata_compression: int

    @property
    def shape(self) -> tuple[int, ...]:
        return self.height, self.width, *[3] * (self.pixel_type == _COLOUR_BYTES)

    @property
    def dtype(self) -> str:
        return "u1" if self.pixel_type in (_GREY_BYTES, _COLOUR_BYTES) else "<u2"


def images_in(path: Path) -> list[Opener]:
    """An image for each position or tile that was taken; a grid may have gaps."""
    folder = path if (path / INDEX).exists() else path / "Full resolution"
    planes = [_Plane(*entry) for entry in tifffile.read_ndtiff_index(folder / INDEX)]
    if not planes:
        return []
    if any(plane.compression or plane.pixel_type not in _KNOWN_TYPES for plane in planes):
        raise ValueError("its pixels are compressed or of an unknown type")
    with tifffile.TiffFile(folder / planes[0].file) as tiff:
        summary = (tiff.micromanager_metadata or {}).get("Summary", {})
    others = {name: values for name, values in _axes(planes).items() if name not in _LETTERS}
    images: dict[tuple[Any, ...], list[_Plane]] = defaultdict(list)
    for plane in planes:
        index = tuple(values.get(plane.place.get(name, 0), 0) for name, values in others.items())
        images[index, plane.shape, plane.dtype].append(plane)
    is_uniform = len({(plane.shape, plane.dtype) for plane in planes}) == 1
    together = _described(folder, summary, planes) if is_uniform and len(images) > 1 else None
    return [
        functools.partial(_position, folder, summary, images[key], together)
        for key in sorted(images)
    ]


def _axes(planes: Sequence[_Plane]) -> dict[str, dict[Value, int]]:
    """The index of each value along each axis. Numbers are sorted; names keep their order."""
    found: dict[str, dict[Value, None]] = defaultdict(dict)
    for plane in planes:
        for name, value in plane.place.items():
            found[name][value] = None
    axes = {}
    for name in sorted(found, key=lambda name: (name != "row", name)):
        are_numbers = all(isinstance(value, int) for value in found[name])
        values = sorted(found[name]) if are_numbers else found[name]
        axes[name] = {value: index for index, value in enumerate(values)}
    return axes


def _described(folder: Path, summary: Mapping[str, Any], planes: Sequence[_Plane]) -> Stored:
    first, found = planes[0], _axes(planes)
    order = ["time", *(name for name in found if name not in _LETTERS), "channel", "z"]
    axes = {name: found[name] for name in order if len(found.get(name, ())) > 1}
    places = {
        tuple(values.get(plane.place.get(name, 0), 0) for name, values in axes.items()): plane
        for plane in planes
    }
    opened = functools.partial(_planes, folder, places, first)
    pixels = Planes([len(values) for values in axes.values()], first.shape, first.dtype, opened)
    facts = micro_manager.calibration_of(summary, _metadata(folder, first))
    sizes, channels = dict(facts.sizes), list(found.get("channel", ()))
    if depth := _step(folder, planes, "z", "ZPosition_um_Intended"):
        sizes["z"] = depth, "um"
    return Stored(
        pixels,
        "".join(_LETTERS.get(name, POSITION) for name in axes) + "yxs"[: len(first.shape)],
        sizes,
        pixels.chunks,
        frame_interval=_step(folder, planes, "time", "ElapsedTime-ms") / 1000
        or facts.frame_interval,
        channel_names=[name for name in channels if isinstance(name, str)] or facts.channel_names,
        files=[folder / name for name in {INDEX, *(plane.file for plane in planes)}],
    )


def _position(
    folder: Path, summary: Mapping[str, Any], planes: Sequence[_Plane], together: Stored | None
) -> Stored:
    stored, first = _described(folder, summary, planes), planes[0]
    promised = math.prod(stored.pixels.shape) // math.prod(first.shape)
    if len(planes) < promised:
        warn(
            f"{folder} holds only {len(planes)} of an image's {promised} planes; the rest are zeros"
        )
    place = sorted(item for item in first.place.items() if item[0] not in _LETTERS)
    title = " ".join(v if isinstance(v, str) else f"{name} {v}" for name, v in place)
    origin = _tile_origin(summary, first, stored.sizes)
    return replace(stored, title=title, origin=origin, fuller=together)


def _tile_origin(
    summary: Mapping[str, Any], tile: _Plane, sizes: Mapping[str, Length]
) -> dict[str, Length]:
    origin = {}
    for name, axis, length in (("y", "row", tile.height), ("x", "column", tile.width)):
        index, overlap = tile.place.get(axis), summary.get(f"GridPixelOverlap{name.upper()}")
        if isinstance(index, int) and overlap is not None and name in sizes:
            size, unit = sizes[name]
            origin[name] = index * (length - overlap) * size, unit
    return origin


def _step(folder: Path, planes: Sequence[_Plane], axis: str, key: str) -> float:
    """How much a value in the planes' metadata grows from one plane to the next, or 0."""

    def elsewhere(plane: _Plane) -> dict[str, Value]:
        return plane.place | {axis: 0}

    line = [p for p in planes if axis in p.place and elsewhere(p) == elsewhere(planes[0])]
    if len(line) < 2:
        return 0
    line.sort(key=lambda plane: plane.place[axis])
    first, last = (_metadata(folder, plane).get(key) for plane in (line[0], line[-1]))
    return 0 if None in (first, last) else abs(float(last) - float(first)) / (len(line) - 1)


def _metadata(folder: Path, plane: _Plane) -> Any:
    with (folder / plane.file).open("rb") as file:
        file.seek(plane.metadata_offset)
        text = file.read(plane.metadata_length)
    if len(text) < plane.metadata_length:
        raise ValueError(f"{plane.file} is cut short")
    return json.loads(text or "{}")


@contextmanager
def _planes(
    folder: Path, places: Mapping[tuple[int, ...], _Plane], first: _Plane
) -> Iterator[PlaneReader]:
    def read(index: tuple[int, ...], box: Box) -> Any:
        if (plane := places.get(index)) is None:
            return np.zeros(first.shape, first.dtype)[box]
        pixels = np.fromfile(
            folder / plane.file, plane.dtype, math.prod(plane.shape), offset=plane.offset
        )
        if pixels.size < math.prod(plane.shape):
            raise ValueError(f"{plane.file} is cut short")
        return pixels.reshape(plane.shape)[box]

    yield read
