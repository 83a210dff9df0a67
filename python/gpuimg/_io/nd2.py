"""Nikon's ND2, through the nd2 package."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from gpuimg._base.errors import warn
from gpuimg._base.extras import optional
from gpuimg._io.planes import PlaneReader, Planes
from gpuimg._io.stored import Box, Length, Opener, Stored, each_position, letters_for

_LETTERS = {name: name.lower() for name in "TCZYXS"}
_WITHIN_A_FRAME = ("C", "Y", "X", "S")


def _open(path: Path) -> Any:
    return optional("nd2", "nd2", f"reading {path}").ND2File(path)


def _lengths(file: Any) -> tuple[list[int], list[int]]:
    """Of the experiment's loops, and of a frame."""
    loops = [length for name, length in file.sizes.items() if name not in _WITHIN_A_FRAME]
    return loops, list(file.shape[len(loops) :])


def images_in(path: Path) -> list[Opener]:
    with _open(path) as file:
        loops, frame = _lengths(file)
        if (count := file.attributes.sequenceCount) < math.prod(loops):
            warn(f"{path} ends after {count} of its {math.prod(loops)} frames; the rest are zeros")
        pixels = Planes(loops, frame, file.dtype, functools.partial(_frames, path))
        channels = file.metadata.channels or []
        stored = Stored(
            pixels,
            letters_for(file.sizes, _LETTERS),
            _sizes(channels[0].volume) if channels else {},
            pixels.chunks,
            frame_interval=_interval(file.experiment),
            channel_names=[each.channel.name for each in channels],
        )
    return each_position(stored)


def _sizes(volume: Any) -> dict[str, Length]:
    facts = zip("xyz", volume.axesCalibration, volume.axesCalibrated, strict=True)
    return {name: (abs(size), "um") for name, size, is_calibrated in facts if is_calibrated}


def _interval(experiment: Any) -> float | None:
    """The one that was measured, since a microscope may not keep up with the one that was set."""
    periods = [loop.parameters for loop in experiment if loop.type == "TimeLoop"]
    for loop in experiment:
        if loop.type == "NETimeLoop":
            periods += loop.parameters.periods
    if len(periods) != 1:
        return None
    return float(periods[0].periodDiff.avg or periods[0].periodMs) / 1000


@contextmanager
def _frames(path: Path) -> Iterator[PlaneReader]:
    with _open(path) as file:
        loops, frame = _lengths(file)

        def read(index: tuple[int, ...], box: Box) -> Any:
            number = int(np.ravel_multi_index(index, loops)) if loops else 0
            if number >= file.attributes.sequenceCount:
                return np.zeros(frame, file.dtype)[box]
            # A copy, since the frame lies in a mapping that is closed with the file.
            return np.array(file.read_frame(number).reshape(frame)[box])

        yield read
