"""Time gpuimg beside the other libraries that are installed."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from gpuimg._array.devices import device
from gpuimg._base.errors import ArgumentError
from gpuimg._tools import info
from gpuimg._tools.batch import ownership


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--device", action="append", help="may be repeated (default: the best of each backend)")
    add("--case", action="append", help="only the cases whose name holds this; may be repeated")
    add("--peer", action="append", help="only the peers whose name holds this; may be repeated")
    add("--megapixels", type=float, default=16, help="of the scenes, in 2²⁰ pixels (default: 16)")
    add("--seconds", type=float, default=1, help="spent on each timing (default: 1)")
    add("--primitives", action="store_true", help="add cases for the GPU's other algorithms")
    add("--resident", action="store_true", help="only with the data on the device")
    add(
        "--large",
        type=Path,
        metavar="FOLDER",
        help="instead, time a lazy volume that is written here",
    )
    add(
        "--commands",
        type=Path,
        metavar="FOLDER",
        help="instead, time gpuimg segment on a plate and a volume that are written here",
    )
    add("--races", action="store_true", help="instead, race each family against its fastest peer")
    add("--all", action="store_true", help="as --races, and time every function against a copy")
    add("--gigabytes", type=float, help="of what is written (default: 8, or 0.5 for --commands)")
    add("--json", type=Path, metavar="FILE", help="also write the figures here, after each case")


def run(options: argparse.Namespace) -> int:
    # The benchmark loads every operation, which the other commands must not wait for.
    from gpuimg._tools.bench import cases, commands, contenders, large, report, timing

    if folder := options.large or options.commands:
        usual = 8 if options.large else 0.5
        gigabytes = usual if options.gigabytes is None else options.gigabytes
        if not 0.01 <= gigabytes <= 10_000 or not folder.is_dir():
            raise ArgumentError(f"{folder} must be a folder, and --gigabytes from 0.01 to 10000")
        (large if options.large else commands).run(folder, gigabytes)
        return 0
    if not 0.01 <= options.megapixels <= 4096 or not 0 <= options.seconds <= 600:
        raise ArgumentError("--megapixels must be from 0.01 to 4096, and --seconds from 0 to 600")
    if options.json and not options.json.parent.is_dir():
        raise ArgumentError(
            f"cannot write {options.json}: there is no folder {options.json.parent}"
        )
    if options.json and not (ownership.is_vacant(options.json) or report.is_json(options.json)):
        raise ownership.not_ours(options.json)
    if options.all or options.races:
        with device((options.device or [None])[0], strict=True):
            return _survey(options)
    chosen = cases.choose(options.case, options.megapixels, options.primitives)
    leagues, absent = contenders.gather(options.device, options.peer, options.resident)
    machine = info.gather() if options.json else {}
    rows: list[report.Row] = []
    try:
        for case in chosen:
            print(f"timing {case.name}", file=sys.stderr, flush=True)
            rows += map(report.as_row, timing.run_case(case, leagues, options.seconds))
            if options.json:
                report.write_json(options.json, machine, rows, absent)
    finally:
        print(report.as_text(rows, absent))
    return int(any(map(report.has_failed, rows)))


def _survey(options: argparse.Namespace) -> int:
    from gpuimg._tools.bench import report, survey
    from gpuimg._tools.bench.races import running

    def is_wanted(name: str) -> bool:
        return any(part in name for part in options.case or [""])

    races = [race for race in running.RACES if is_wanted(race.name)]
    records = [each for each in survey.operations() if options.all and is_wanted(each.name)]
    if not races and not records:
        raise ArgumentError(f"no function's name holds any of {options.case}")
    if records:
        survey.run(records, options.megapixels)
        print()
    if not races:
        return 0
    peers, done = running.installed_peers(options.peer), []
    machine = info.gather() if options.json else {}
    print(running.HEADING)
    try:
        for row in running.rows(races, peers, options.megapixels, options.seconds):
            print(running.as_line(row), flush=True)
            done.append(row)
            if options.json:
                report.write_json(options.json, machine, [each.figures() for each in done], {})
    finally:
        print(f"\n{running.summary(done)}")
    return int(any(row.seconds is None for row in done))
