"""What ``gpuimg segment`` and ``gpuimg run`` share."""

from __future__ import annotations

import argparse
import os
import re
import signal
import sys
import threading
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from gpuimg._base.errors import ArgumentError, FileError, GpuimgError
from gpuimg._core import __version__
from gpuimg._io.tables import check_table_name
from gpuimg._tools.batch import patterns
from gpuimg._tools.batch.jobs import Task
from gpuimg._tools.batch.manifest import Manifest
from gpuimg._tools.batch.opening import Reading
from gpuimg._tools.batch.results import Shard
from gpuimg._tools.batch.runner import Request, run_batch
from gpuimg._tools.batch.segmenting import Segmentation
from gpuimg._tools.batch.workflow import Workflow

SHARD_VARIABLE = "GPUIMG_SHARD"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("inputs", nargs="+", metavar="INPUT", help="images, folders, patterns or tar archives")
    add("--table", type=Path, help="a .csv or .parquet file (default for many: OUTPUT/table.csv)")
    add(
        "--pattern",
        help="make one image of each site's files: imagexpress, opera, cellvoyager, none, or a "
        "name such as '{well}_s{site}_w{channel}.tif'",
    )
    add("--channel", type=_channel, help="which channel or colour to use: a name, or from 0 up")
    add(
        "--measure-channels",
        nargs="+",
        action="extend",
        metavar="CHANNEL",
        help="those whose intensities are measured, or all (default: the one that is segmented)",
    )
    add(
        "--properties",
        nargs="+",
        action="extend",
        metavar="NAME",
        help="the columns to measure, such as area intensity_mean (default: those of measure)",
    )
    add("--axes", help="what a file's axes are, such as tyx, if it does not say or is wrong")
    add(
        "--spacing",
        type=float,
        nargs="+",
        metavar="SIZE",
        help="of a pixel along (z,) y and x (default: the file's)",
    )
    add("--unit", help="of --spacing, of lengths and of the table, such as um")
    add("--lazy", action="store_true", help="work chunk by chunk, and write OME-Zarr")
    add(
        "--device",
        help="a part of a name, an index, cpu, opencl, cuda, cuda:1 or a UUID (default: every GPU)",
    )
    add("--restart", action="store_true", help="discard the results that OUTPUT already holds")
    add("--shard", metavar="I/N", help="take every N-th image from the I-th, counting from 0")


def _channel(text: str) -> int | str:
    return int(text) if re.fullmatch(r"-?[0-9]{1,9}", text) else text


def _listed(words: list[str] | None) -> list[str] | None:
    """They may be parted by commas too."""
    return words and [name.strip() for word in words for name in word.split(",") if name.strip()]


def task_of(options: argparse.Namespace, work: Segmentation | Workflow) -> Task:
    channels = _listed(options.measure_channels)
    return Task(
        work=work,
        reading=Reading(*(getattr(options, name) for name in Reading._fields)),
        properties=_listed(options.properties),
        measured_channels=list(map(_channel, channels)) if channels else None,
        device=options.device,
        output=options.output,
    )


def run_many(options: argparse.Namespace, task: Task, parameters: Mapping[str, Any]) -> int:
    shard = _shard(options.shard or os.environ.get(SHARD_VARIABLE) or "0/1")
    if options.restart and shard.total > 1:
        raise ArgumentError(
            "--restart would let the shards discard each other's work; remove the folder instead"
        )
    table = options.table or options.output / "table.csv"
    check_table_name(table)
    if table.parent != options.output and not table.parent.is_dir():
        raise ArgumentError(f"cannot write {table}: there is no folder {table.parent}")
    if options.pattern and options.pattern.lower() != "none":
        patterns.compiled(options.pattern)
    measuring = {"properties": task.properties, "measure_channels": task.measured_channels}
    settings = {"version": __version__, **parameters, **task.reading._asdict(), **measuring}
    request = Request(
        options.inputs, task, settings, table, options.pattern, shard, options.restart
    )
    with writing_to(options.output), _unwinding_at_the_time_limit():
        manifest, failures = run_batch(request)
    summarise(manifest, options.output)
    return int(failures > 0)


@contextmanager
def writing_to(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if isinstance(error, GpuimgError):
            raise
        raise FileError(f"cannot write to {folder}: {error.strerror or error}") from error


@contextmanager
def _unwinding_at_the_time_limit() -> Iterator[None]:
    """So that the scratch is cleared."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    earlier = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, earlier)


def _shard(text: str) -> Shard:
    found = re.fullmatch(r"([0-9]{1,9})/([0-9]{1,9})", text)
    if not found or int(found[1]) >= int(found[2]):
        raise ArgumentError(f"a shard is I/N with I from 0 to N - 1, not {text!r}")
    return Shard(int(found[1]), int(found[2]))


def summarise(manifest: Manifest, folder: Path) -> None:
    files = manifest["files"]
    counts = Counter(file["status"] for file in files)
    states = ("done", "failed", "pending", "removed")
    listed = ", ".join(f"{counts[state]} {state}" for state in states if counts[state])
    rows = sum(file.get("rows", 0) for file in files if file["status"] == "done")
    print(f"{folder}: {listed}; {rows} rows")
    tables = [claim["path"] for claim in manifest["tables"].values() if claim.get("is_current")]
    if tables and tables != [manifest["table"], f"images{Path(manifest['table']).suffix}"]:
        print(f"The tables are {', '.join(tables)}.", file=sys.stderr)
