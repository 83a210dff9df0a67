"""Zeiss's CZI, through pylibCZIrw. A scene is an image, with its tiles laid where they belong."""

from __future__ import annotations

import functools
import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

import numpy as np

from gpuimg._base.errors import warn
from gpuimg._base.extras import optional
from gpuimg._io.planes import PlaneReader, Planes
from gpuimg._io.stored import Box, Length, Opener, Stored, each_position, letters_for

_LETTERS = {"T": "t", "C": "c", "Z": "z"}
_GREYS = {"Gray8": np.uint8, "Gray16": np.uint16, "Gray32Float": np.float32}
_COLOURS = {"Bgr24": np.uint8, "Bgr48": np.uint16, "Bgr96Float": np.float32}
_DIMENSIONS = "Metadata/Information/Image/Dimensions"


class _Block(NamedTuple):
    """A plane, or one tile of it."""

    place: dict[str, int]
    rows: range
    columns: range
    pixel_type: str


class _Scene(NamedTuple):
    number: int | None
    indices: dict[str, list[int]]
    """Those that the scene has, along each dimension but y and x."""
    rows: range
    columns: range


def _open(path: Path) -> Any:
    return optional("pylibCZIrw.czi", "czi", f"reading {path}").open_czi(str(path))


def images_in(path: Path) -> list[Opener]:
    scenes: dict[int | None, list[_Block]] = defaultdict(list)

    def note(_: int, block: Any) -> bool:
        place, area = block.coordinate.to_dict(), block.logicalRect
        rows, columns = range(area.y, area.y + area.h), range(area.x, area.x + area.w)
        scenes[place.pop("S", None)].append(_Block(place, rows, columns, block.pixelType.name))
        return True

    with _open(path) as file:
        file.enumerate_subblocks_subset(note, only_layer0=True)
        facts = ElementTree.fromstring(file.raw_metadata)
    return [
        opener
        for number in sorted(scenes, key=lambda number: number or 0)
        for blocks in _of_one_kind(scenes[number])
        for opener in each_position(_described(path, number, blocks, facts))
    ]


def _of_one_kind(blocks: Sequence[_Block]) -> list[list[_Block]]:
    """Grey channels and those of a colour camera cannot share an array."""
    greys = [block for block in blocks if block.pixel_type not in _COLOURS]
    colours = [block for block in blocks if block.pixel_type in _COLOURS]
    return [kind for kind in (greys, colours) if kind]


def _described(
    path: Path, number: int | None, blocks: Sequence[_Block], facts: ElementTree.Element
) -> Stored:
    scene = _scene(number, blocks)
    lengths = {name: len(indices) for name, indices in scene.indices.items()}
    planes = len({tuple(block.place.values()) for block in blocks})
    if planes < (promised := math.prod(lengths.values())):
        warn(f"{path} holds only {planes} of an image's {promised} planes; the rest are zeros")
    types, dtypes = {block.pixel_type for block in blocks}, _GREYS | _COLOURS
    if unknown := types - set(dtypes):
        raise ValueError(f"its pixels are of the type {unknown.pop()}, which is not supported")
    has_colour = types <= set(_COLOURS)
    pixels = Planes(
        list(lengths.values()),
        [len(scene.rows), len(scene.columns), *[3] * has_colour],
        np.result_type(*(dtypes[name] for name in types)),
        functools.partial(_planes, path, scene),
    )
    tile = len(blocks[0].rows), len(blocks[0].columns), *[3] * has_colour
    names = letters_for(lengths, _LETTERS) + "yx" + "s" * has_colour
    stored = Stored(pixels, names, _sizes(facts), (*[1] * len(lengths), *tile))
    return _with_names(stored, scene, facts)


def _scene(number: int | None, blocks: Sequence[_Block]) -> _Scene:
    def span(ranges: Sequence[range]) -> range:
        return range(min(each.start for each in ranges), max(each.stop for each in ranges))

    indices = {name: sorted({block.place[name] for block in blocks}) for name in blocks[0].place}
    rows, columns = [block.rows for block in blocks], [block.columns for block in blocks]
    return _Scene(number, indices, span(rows), span(columns))


def _sizes(facts: ElementTree.Element) -> dict[str, Length]:
    metres: Mapping[str, str | None] = {
        name: facts.findtext(f"Metadata/Scaling/Items/Distance[@Id='{name.upper()}']/Value")
        for name in "zyx"
    }
    return {name: (1e6 * size, "um") for name in metres if (size := abs(float(metres[name] or 0)))}


def _with_names(stored: Stored, scene: _Scene, facts: ElementTree.Element) -> Stored:
    channels = dict(enumerate(facts.iterfind(f"{_DIMENSIONS}/Channels/Channel")))
    named = facts.find(f"{_DIMENSIONS}/S/Scenes/Scene[@Index='{scene.number}']")
    return replace(
        stored,
        title="" if named is None else named.get("Name", ""),
        frame_interval=float(facts.findtext(f"{_DIMENSIONS}/T/Positions/Interval/Increment") or 0),
        channel_names=[
            channels[index].get("Name", "") if index in channels else ""
            for index in scene.indices.get("C", ())
        ],
    )


@contextmanager
def _planes(path: Path, scene: _Scene) -> Iterator[PlaneReader]:
    with _open(path) as file:

        def read(index: tuple[int, ...], box: Box) -> Any:
            places = zip(scene.indices.items(), index, strict=True)
            plane = {name: indices[n] for (name, indices), n in places}
            rows, columns = scene.rows[box[0]], scene.columns[box[1]]
            area = columns.start, rows.start, len(columns), len(rows)
            pixels = file.read(roi=area, plane=plane, scene=scene.number)
            # Colours are stored as blue, green, red.
            return pixels[..., ::-1][..., box[2]] if box[2:] else pixels[..., 0]

        yield read
