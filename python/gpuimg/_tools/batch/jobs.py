"""What a run and its worker tell each other."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from gpuimg._tools.batch.items import Stack
from gpuimg._tools.batch.opening import Reading
from gpuimg._tools.batch.segmenting import Segmentation
from gpuimg._tools.batch.workflow import Modules, Workflow


class Task(NamedTuple):
    """What is to be done with every image."""

    work: Segmentation | Workflow
    reading: Reading
    properties: Sequence[str] | None
    measured_channels: Sequence[int | str] | None
    device: str | None
    output: Path


class Ready(NamedTuple):
    devices: Sequence[str]
    seats: int
    """How many jobs it takes at a time."""
    modules: Modules


class Look(NamedTuple):
    """Asks for a file's ``Contents``."""

    path: Path


class Job(NamedTuple):
    """Asks for an image to be done. The answer is ``Done``."""

    name: str
    paths: Sequence[Path]
    sources: Sequence[Path]
    """What messages call those."""
    series: int | None
    stacks: Sequence[Stack]
    fault: str | None
    record: Mapping[str, object]
    """What its record begins with."""
    earlier_outputs: Sequence[str]


class Done(NamedTuple):
    error: str | None
    modules: Modules


class Crash(NamedTuple):
    """In place of an answer, for a job that ends the worker or spoils its device."""

    cause: str
