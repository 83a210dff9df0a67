"""Write the table and the manifest of a run from the images that it has done so far."""

from __future__ import annotations

import argparse
from pathlib import Path

from gpuimg._tools.batch.results import Results
from gpuimg._tools.commands import batch


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("output", type=Path, help="the run's folder")


def run(options: argparse.Namespace) -> int:
    files = Results(options.output).join()
    batch.report(files, options.output)
    return int(any(file["status"] != "done" for file in files))
