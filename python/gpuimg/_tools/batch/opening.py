"""Reading an item's image, or one of its channels."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from gpuimg._array import Array, axes_of
from gpuimg._array.host import is_lazy
from gpuimg._base.axes import Axes
from gpuimg._base.errors import ArgumentError, FileError
from gpuimg._engine.chunked.image import Lazy
from gpuimg._engine.chunked.sources import from_file
from gpuimg._io.arranged import Arranged, index_of
from gpuimg._io.reading import chosen, loaded, local_images
from gpuimg._io.slices import open_grid
from gpuimg._io.stored import Opener, Stored, reading, stamp_of
from gpuimg._tools.batch.items import Stack

ALL_CHANNELS = "all"


class Reading(NamedTuple):
    """As the options of ``imread``."""

    channel: int | str | None
    axes: str | None
    spacing: Sequence[float] | None
    unit: str | None
    lazy: bool


class Source(NamedTuple):
    paths: Sequence[Path]
    options: Reading
    series: int | None = None
    stacks: Sequence[Stack] = ()

    def image(self) -> Any:
        """An ``Array`` on the current device, or a ``Lazy``."""
        return self.channel(self.options.channel)

    def channel(self, channel: int | str | None) -> Any:
        with reading(self.paths[0]):
            image = self._arranged(channel)
            meaning = image.axes(self.options.spacing, self.options.unit)
            if self.options.lazy:
                return from_file(image, meaning, None)
            return loaded(image, meaning, None)

    def channels(self, wanted: Sequence[int | str]) -> dict[str, Any]:
        """By the names or numbers with which they were asked for."""
        every = range(self._channel_count()) if ALL_CHANNELS in wanted else dict.fromkeys(wanted)
        return {str(channel): self.channel(channel) for channel in every}

    def _channel_count(self) -> int:
        if len(self.stacks) > 1:
            return len(self.stacks)
        with reading(self.paths[0]):
            image = self._arranged(None)
            lengths = dict(zip(image.axes(None, None).names, image.shape, strict=True))
        return lengths.get("c") or lengths.get("s") or 1

    def _arranged(self, channel: int | str | None) -> Arranged:
        name, axes = str(self.paths[0]), self.options.axes
        if not self.stacks:
            path = self.paths[0]
            openers = (
                local_images(path) if self.series is None else _series_in(path, stamp_of(path))
            )
            return Arranged(
                name, chosen(name, openers, self.series, axes, channel), axes, channel, None
            )
        if channel is None or not self.stacks[0].channel:
            return Arranged(name, self._site(self.stacks), axes, channel, None)
        if isinstance(channel, str):
            channel = index_of(channel, [each.channel for each in self.stacks], "it", "channel")
        if not -len(self.stacks) <= channel < len(self.stacks):
            raise ArgumentError(f"it has no channel {channel}, only 0 to {len(self.stacks) - 1}")
        return Arranged(name, self._site([self.stacks[channel]]), axes, None, None)

    def _site(self, stacks: Sequence[Stack]) -> Stored:
        if faults := [stack.fault for stack in stacks if stack.fault]:
            raise FileError(faults[0])
        if any(stack.lengths != stacks[0].lengths for stack in stacks):
            raise ArgumentError(
                "its channels differ in their planes or time points; choose one with --channel"
            )
        lengths = {"c": len(stacks), **stacks[0].lengths}
        paths = [self.paths[number] for stack in stacks for number in stack.files]
        image = open_grid(paths, {name: count for name, count in lengths.items() if count > 1})
        names = [stack.channel for stack in stacks]
        return replace(image, channel_names=names) if len(stacks) > 1 else image


@functools.lru_cache(maxsize=2)
def _series_in(path: Path, _stamp: object) -> Sequence[Opener]:
    """Listing them for each would take a time that grows with the square of their number."""
    return local_images(path)


def is_in_chunks(image: object) -> bool:
    return isinstance(image, Lazy) or is_lazy(image)


def axes_in(image: Array | Lazy) -> Axes:
    return image.axes if isinstance(image, Lazy) else axes_of(image)


def lengths_in(image: Array | Lazy) -> dict[str, int]:
    return dict(zip(axes_in(image).names, image.shape, strict=True))
