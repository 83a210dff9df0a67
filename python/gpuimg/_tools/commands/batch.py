"""What ``gpuimg segment`` and ``gpuimg run`` share."""

from __future__ import annotations

import argparse
import os
import re
import sys
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from gpuimg._array.devices import find_device, get_device, granted_gpus
from gpuimg._base.errors import ArgumentError, FileError, GpuimgError
from gpuimg._core import __version__
from gpuimg._io.tables import check_table_name
from gpuimg._tools.batch import inputs
from gpuimg._tools.batch.results import Results
from gpuimg._tools.batch.runner import Outcome, Runner

SHARD_VARIABLE = "GPUIMG_SHARD"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("inputs", nargs="+", metavar="INPUT", help="images, folders, patterns or tar archives")
    add("--table", type=Path, help="a .csv or .parquet file (default for many: OUTPUT/table.csv)")
    add("--channel", type=int, help="which channel or colour to use, counting from 0")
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


def reading_options(options: argparse.Namespace) -> dict[str, Any]:
    return {name: getattr(options, name) for name in ("channel", "axes", "spacing", "unit", "lazy")}


def run_many(
    options: argparse.Namespace, work: Callable[[Any], Outcome], parameters: Mapping[str, Any]
) -> int:
    index, count = _shard(options.shard or os.environ.get(SHARD_VARIABLE) or "0/1")
    if options.restart and count > 1:
        raise ArgumentError(
            "--restart would let the shards discard each other's work; remove the folder instead"
        )
    table = options.table or options.output / "table.csv"
    check_table_name(table)
    if table.parent != options.output and not table.parent.is_dir():
        raise ArgumentError(f"cannot write {table}: there is no folder {table.parent}")
    devices = [find_device(options.device)] if options.device else granted_gpus() or [get_device()]
    items, root = inputs.find(options.inputs, options.output)
    results, reading = Results(options.output), reading_options(options)
    try:
        settings = {"version": __version__, **parameters, **reading}
        root = results.begin(
            settings, root, [item.source for item in items], table, options.restart
        )
        if count == 1:
            results.remove_drafts()
        named = {str(item.source.relative_to(root)): item for item in items[index::count]}
        left = {
            name: item
            for name, item in named.items()
            if item.fault or not results.is_done(name, item.stamp)
        }
        on = ", ".join(device.selector for device in devices)
        print(
            f"{len(left)} images to do on {on}; {len(named) - len(left)} were done before.",
            file=sys.stderr,
            flush=True,
        )
        failures = Runner(work, reading, results, devices).run(left)
        report(results.join(only_if_finished=count > 1), options.output)
    except OSError as error:
        if isinstance(error, GpuimgError):
            raise
        raise FileError(f"cannot write to {options.output}: {error.strerror or error}") from error
    return int(failures > 0)


def _shard(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"([0-9]{1,9})/([0-9]{1,9})", text)
    if not found or int(found[1]) >= int(found[2]):
        raise ArgumentError(f"a shard is I/N with I from 0 to N - 1, not {text!r}")
    return int(found[1]), int(found[2])


def report(files: Sequence[Mapping[str, Any]], folder: Path) -> None:
    counts = Counter(file["status"] for file in files)
    states = ", ".join(
        f"{counts[state]} {state}" for state in ("done", "failed", "pending") if counts[state]
    )
    print(f"{folder}: {states}; {sum(file.get('rows', 0) for file in files)} rows")
