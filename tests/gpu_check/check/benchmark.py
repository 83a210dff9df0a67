"""The benchmark in passes, the most wanted first, with its figures saved after each case.

Cases run in another process. If that dies, stalls or loses its device, the case is tried again
without the peers, and a new process takes the rest.
"""

import argparse
import json
import os
import select
import subprocess
from typing import NamedTuple

from check.session import WORK, Target, Verdict, append, python
from gpuimg._tools.bench import cases, report
from gpuimg._tools.commands import bench

# Even a uint8 scene is then more than twice an H100's cache of 50 MB.
_RESIDENT_MEGAPIXELS = 128
_BYTES_PER_PIXEL = 96
_STALL_SECONDS = 45
_SMALL_CASES = ["Gaussian 2D, σ=2", "adding", "labelling 2D"]


class Pass(NamedTuple):
    target: Target
    resident: bool
    megapixels: float
    peers: list[str]

    def __str__(self):
        mode = "on the device" if self.resident else "NumPy in and out"
        return f"{self.target.name}, {self.megapixels:g} M pixels, {mode}"


def parse(arguments):
    parser = argparse.ArgumentParser(prog="run", allow_abbrev=False)
    bench.add_arguments(parser)
    parser.set_defaults(megapixels=None, seconds=0.15)
    options = parser.parse_args(arguments)
    options.arguments = arguments
    return options


def run(session):
    options = session.options.benchmark
    if options.all or options.large or options.device:
        return _run_as_asked(session, options)
    figures, lines, passed = Figures(session), [], True
    for index, each in enumerate(_passes(session, options)):
        wanted = options.case or (_SMALL_CASES if session.is_small else None)
        names = [case.name for case in cases.choose(wanted, each.megapixels, each.resident)]
        failed, left = _run_pass(session, each, names, figures)
        # Later passes only use the time that the first leaves.
        passed = passed and not failed and not (left and index == 0)
        timed = f"{each}: {len(names) - len(failed) - len(left)} of {len(names)} cases timed"
        lines.append(timed + (", then out of time" if left else ""))
        lines += [f"  FAILED: {name}" for name in failed]
    return Verdict(passed, lines + figures.notes + report.verdicts(figures.rows))


def _run_as_asked(session, options):
    """These options choose for themselves what is timed."""
    saving = ["--json", session.results / "bench.json"]
    command = python("gpuimg", "bench", *saving, *options.arguments)
    jobs = {"gpuimg bench": (command, session.targets[0].environment)}
    (outcome,) = session.run_all(jobs, "bench.txt").values()
    return Verdict(outcome.status == 0, [f"gpuimg bench: {outcome}"])


def _passes(session, options):
    first, *others = session.targets
    fitting = min(_RESIDENT_MEGAPIXELS, first.device["memory"] // _BYTES_PER_PIXEL >> 20)
    megapixels = options.megapixels or (0.02 if session.is_small else fitting)
    peers = ["cupy", "cucim", *(options.peer or [])]
    yield Pass(first, True, megapixels, peers)
    # OpenCL tells more than a second NVRTC does.
    for target in reversed(others):
        yield Pass(target, True, megapixels, [])
    if not options.resident:
        yield Pass(first, False, min(megapixels, 16), peers)


def _run_pass(session, each, names, figures):
    """The cases that gpuimg failed, and those for which no time was left."""
    failed, left = [], list(names)
    while left and session.seconds_left:
        left = left[_time_cases(session, each, left, figures) :]
        if not (left and session.seconds_left):
            break
        if each.peers and _time_cases(session, each._replace(peers=[]), left[:1], figures):
            figures.note(f"{each}: {left[0]} broke off beside the peers, and was timed alone")
        elif session.seconds_left:
            failed.append(left[0])
        else:
            break
        left.pop(0)
    return failed, left


def _time_cases(session, each, names, figures):
    """How many of them were timed before one was not."""
    job = {"names": names, "seconds": session.options.benchmark.seconds, **each._asdict()}
    job["target"] = each.target.device["selector"]
    reading, writing = os.pipe()
    with figures.log.open("a") as log, os.fdopen(reading, "rb", buffering=0) as answers:
        worker = subprocess.Popen(
            python("check.benchmark_worker", json.dumps(job), str(writing)),
            env=os.environ | each.target.environment,
            stdout=log,
            stderr=log,
            pass_fds=[writing],
        )
        os.close(writing)
        try:
            for done, name in enumerate(names):
                patience = min(_STALL_SECONDS, session.seconds_left)
                line = answers.readline() if select.select([answers], [], [], patience)[0] else b""
                if not line.endswith(b"\n"):
                    append(figures.log, f"{each}: no answer for {name}\n")
                    return done
                row, absent = json.loads(line)
                figures.add(row | {"megapixels": each.megapixels}, absent)
                if report.has_failed(row):
                    return done
            return len(names)
        finally:
            worker.kill()
            worker.wait()
            figures.save()


class Figures:
    def __init__(self, session):
        self.session, self.log = session, WORK / "bench-log"
        self.log.write_text("")
        self.rows, self.absent, self.notes = [], {}, []
        self.save()

    def add(self, row, absent):
        """It replaces an earlier try."""
        keys = ("case", "driver", "resident")
        self.rows = [old for old in self.rows if any(old[key] != row[key] for key in keys)]
        self.rows.append(row)
        self.absent |= absent
        ours = row["timings"][0]
        print(f"{row['device']}, {row['case']}:", ours["failure"] or f"{ours['seconds']:.3g} s")
        self.save()

    def note(self, line):
        self.notes.append(line)
        self.save()

    def save(self):
        results, asked = self.session.results, self.session.options.benchmark.json
        for path in filter(None, [results / "bench.json", asked]):
            report.write_json(path, self.session.machine, self.rows, self.absent)
        text = "\n\n".join([report.as_text(self.rows, self.absent), *self.notes])
        printed = self.log.read_text(errors="replace")
        (results / "bench.txt").write_text(f"{text}\n\n== what the processes printed\n{printed}")
