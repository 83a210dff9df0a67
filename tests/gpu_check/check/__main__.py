"""Checks gpuimg on an NVIDIA GPU.

usage: run [RESULTS_FOLDER] [STAGE...] [OPTION...] [BENCHMARK_OPTION...]

The stages are smoke, tests, sanitizer and benchmark, or else all. Each ends within 5 minutes.
Options that are not listed here are those of `gpuimg bench`.
"""

import argparse
import sys
import time
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from check import benchmark, sanitizer, smoke, testing
from check.session import Session, Unavailable, Verdict

STAGE_SECONDS = 280


class Stage(NamedTuple):
    run: Callable[[Session], Verdict]
    least_share: float
    """Of the whole time: what earlier stages must leave for this one."""


STAGES = {
    "smoke": Stage(smoke.run, 0.1),
    "tests": Stage(testing.run, 0.3),
    "sanitizer": Stage(sanitizer.run, 0.1),
    "benchmark": Stage(benchmark.run, 0.35),
}


def parse(arguments):
    parser = argparse.ArgumentParser(
        usage=argparse.SUPPRESS,
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("--backend", action="append", choices=["cuda", "opencl"], help="check only this one")
    add("--minutes", type=float, default=9.3, help="for all stages together (default: 9.3)")
    add("--small", action="store_true", help="a little of each stage, to try the check itself")
    results = "gpu-check-results"
    if arguments and arguments[0] not in STAGES and not arguments[0].startswith("-"):
        results, *arguments = arguments
    named = []
    while arguments and arguments[0] in STAGES:
        named.append(arguments.pop(0))
    options, others = parser.parse_known_args(arguments)
    options.results, options.stages = Path(results).resolve(), named
    options.benchmark = benchmark.parse(others)
    return options


def run_stage(name, session, options):
    try:
        return STAGES[name].run(session)
    except Unavailable as reason:
        # Only what was asked for by name must be there.
        return Verdict(name not in options.stages, [f"not run: {reason}"], was_run=False)
    except Exception:
        return Verdict(False, traceback.format_exc().splitlines())


def main():
    options, start = parse(sys.argv[1:]), time.monotonic()
    total = 60 * options.minutes
    session = Session(options)
    summary = [session.summarise(line) for line in session.describe()]
    if not session.targets:
        session.summarise("FAILED: there is no device to check; see machine.txt.")
        return 1
    names, failed = [name for name in STAGES if name in (options.stages or STAGES)], []
    for index, name in enumerate(names):
        began = time.monotonic()
        reserved = total * sum(STAGES[later].least_share for later in names[index + 1 :])
        session.deadline = min(began + STAGE_SECONDS, start + total - reserved)
        verdict = run_stage(name, session, options)
        failed += [] if verdict.passed else [name]
        word = "FAILED" if not verdict.passed else "passed" if verdict.was_run else "skipped"
        lines = [f"{name}: {word} after {time.monotonic() - began:.0f} s"]
        summary += map(session.summarise, lines + [f"  {line}" for line in verdict.lines])
    # The end of the output may be all that its reader gets.
    print("", *summary, f"The output is in {options.results}.", sep="\n")
    print(f"FAILED: {', '.join(failed)}" if failed else "Passed.")
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())
