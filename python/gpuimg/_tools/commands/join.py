"""Write the tables and the manifest of a run from the images that it has done so far."""

from __future__ import annotations

import argparse
from pathlib import Path

from gpuimg._base.errors import warn
from gpuimg._tools.batch import entries
from gpuimg._tools.batch.inputs import some_of
from gpuimg._tools.batch.joining import join
from gpuimg._tools.batch.manifest import read_manifest
from gpuimg._tools.batch.results import Results
from gpuimg._tools.commands import batch


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("output", type=Path, help="the run's folder")
    parser.add_argument(
        "--with-removed", action="store_true", help="include the rows of images that are gone"
    )


def run(options: argparse.Namespace) -> int:
    results, root = Results(options.output), Path(read_manifest(options.output)["root"])
    with batch.writing_to(options.output):
        manifest = join(results, with_removed=options.with_removed)
    batch.summarise(manifest, options.output)
    records = results.records.all()
    done = (file["name"] for file in manifest["files"] if file["status"] == "done")
    if gone := [name for name in done if entries.is_gone(records[name], root)]:
        warn(f"the tables have rows of images that are no longer in {root}: {some_of(gone)}")
    return int(not manifest["complete"])
