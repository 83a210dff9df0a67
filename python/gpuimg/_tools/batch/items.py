"""An image of a batch: a file, one series of a file, or a site that several files make up."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from gpuimg._tools.batch.inputs import File


class Stack(NamedTuple):
    """The files of one of a site's channels."""

    channel: str
    lengths: Mapping[str, int]
    """Along "t" and "z", where the names have them."""
    files: tuple[int, ...]
    """Their places among the item's, in row-major order."""
    fault: str | None = None


class Item(NamedTuple):
    source: Path
    """What identifies it. A file with several series counts as a folder."""
    files: tuple[File, ...]
    stamp: tuple[int, int]
    """Changes when the image does."""
    series: int | None = None
    stacks: tuple[Stack, ...] = ()
    """Of a site."""
    fields: Mapping[str, str | int] = {}
    """Further columns for its rows, such as its well."""

    @classmethod
    def of(cls, file: File) -> Item:
        return cls(file.source, (file,), file.stamp)
