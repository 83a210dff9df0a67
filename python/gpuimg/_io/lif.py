"""Leica's LIF, LOF and XLEF, through liffile."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from gpuimg._base.extras import optional
from gpuimg._io.planes import PlaneReader, Planes
from gpuimg._io.stored import Box, Opener, Stored, each_position, letters_for

_LETTERS = {
    **{name: name.lower() for name in "TCZYXS"},
    # Scans through the wavelengths of emission and of excitation.
    "\N{GREEK SMALL LETTER LAMDA}": "c",
    "\N{GREEK CAPITAL LETTER LAMDA}": "c",
}


def _open(path: Path) -> Any:
    return optional("liffile", "lif", f"reading {path}").LifFile(path)


def images_in(path: Path) -> list[Opener]:
    with _open(path) as file:
        return [
            opener
            for number, image in enumerate(file.images)
            # Raw photon counts are no pixels; the images made from them follow as their own.
            if not image.is_flim
            for opener in _tiles(image, _described(path, number, image))
        ]


def _described(path: Path, number: int, image: Any) -> Stored:
    plane = image.frames.frame_sizes
    outer = [length for name, length in image.sizes.items() if name not in plane]
    opened = functools.partial(_planes, path, number)
    pixels = Planes(outer, list(plane.values()), image.dtype, opened)
    steps = {
        name: abs(float(places[-1] - places[0])) / (len(places) - 1)
        for name, places in image.coords.items()
        if name in "TZYX" and len(places) > 1
    }
    channels = image.xml_element.iterfind("Data/Image/ImageDescription/Channels/ChannelDescription")
    return Stored(
        pixels,
        letters_for(image.sizes, _LETTERS),
        {name.lower(): (1e6 * steps[name], "um") for name in "ZYX" if name in steps},
        pixels.chunks,
        title=image.path,
        frame_interval=steps.get("T"),
        channel_names=[each.get("LUTName", "") for each in channels] if "C" in image.sizes else (),
    )


def _tiles(image: Any, stored: Stored) -> list[Opener]:
    """Tiles overlap, so each is an image, which lies where the stage stood."""
    openers = each_position(stored)
    if image.tilescan is None or not len(image.tilescan) == image.sizes.get("M") == len(openers):
        return openers

    def placed(opener: Opener, tile: Any) -> Stored:
        return replace(opener(), origin={n: (float(tile[f"pos_{n}"]), "m") for n in "yx"})

    tiles = zip(openers, image.tilescan.tiles, strict=True)
    return [functools.partial(placed, opener, tile) for opener, tile in tiles]


@contextmanager
def _planes(path: Path, number: int) -> Iterator[PlaneReader]:
    with _open(path) as file:
        image = file.images[number]

        def read(index: tuple[int, ...], box: Box) -> Any:
            return image.frame(**dict(zip(image.sizes, index, strict=False)))[box]

        yield read
