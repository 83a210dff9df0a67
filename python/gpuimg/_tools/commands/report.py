"""Write one HTML page on a run: a map of the plate, outlines, outliers and failures."""

from __future__ import annotations

import argparse
from pathlib import Path

from gpuimg._array.devices import device
from gpuimg._base.errors import ArgumentError
from gpuimg._tools.commands import batch


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, help="the run's folder")
    parser.add_argument("-o", "--output", type=Path, help="the page (default: FOLDER/report.html)")


def run(options: argparse.Namespace) -> int:
    # It loads operations, which the other commands must not wait for.
    from gpuimg._tools.report.page import write_report

    page = options.output or options.folder / "report.html"
    if options.output and not page.parent.is_dir():
        raise ArgumentError(f"cannot write {page}: there is no folder {page.parent}")
    with batch.writing_to(page), device("cpu"):
        write_report(options.folder, page)
    print(page)
    return 0
