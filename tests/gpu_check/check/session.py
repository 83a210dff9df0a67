"""What the stages share: the devices to check, the time that is left, and running programs.

This process never opens a GPU itself, so no fault of a driver can end it.
"""

import contextlib
import importlib.metadata
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

WORK = Path(os.environ.get("GPU_CHECK_WORK", "."))
CORES = len(os.sched_getaffinity(0))
_PACKAGES = ("numpy", "scipy", "scikit-image", "pytest", "torch", "cupy", "cucim", "nvidia-cuda")
_PROBE_SECONDS = 60


class Unavailable(Exception):
    """The machine lacks what a stage needs."""


class Verdict(NamedTuple):
    passed: bool
    lines: list[str]
    was_run: bool = True


class Target(NamedTuple):
    """A backend with one compiler."""

    name: str
    backend: str
    environment: dict[str, str]
    device: dict
    """As `gpuimg info --json` gives it."""


class Outcome(NamedTuple):
    status: int | None
    """None if it ran out of time."""
    output: str

    def __str__(self):
        names = {0: "passed", None: "OUT OF TIME"}
        return names.get(self.status, f"FAILED with status {self.status}")


class Session:
    def __init__(self, options):
        self.options, self.results, self.is_small = options, options.results, options.small
        self.backends = options.backend or ["cuda", "opencl"]
        self.deadline = time.monotonic() + _PROBE_SECONDS
        self.results.mkdir(parents=True, exist_ok=True)
        self.machine, self.targets = {}, []
        self._find_targets()

    @property
    def seconds_left(self):
        return max(self.deadline - time.monotonic(), 0)

    @property
    def absent(self):
        """A line for each backend that should be checked, but has no device."""
        found = {target.backend for target in self.targets}
        missing = [backend for backend in self.backends if backend not in found]
        return [f"{backend}: FAILED, as it has no device; see machine.txt" for backend in missing]

    def run(self, command, environment=None):
        """Until it ends or the stage's time does. Its output is kept either way."""
        if not self.seconds_left:
            return Outcome(None, "")
        with tempfile.TemporaryFile("w+", errors="replace") as output:
            process = subprocess.Popen(
                list(map(str, command)),
                env=os.environ | (environment or {}),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
            try:
                status = process.wait(self.seconds_left)
            except subprocess.TimeoutExpired:
                status = None
            finally:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
            output.seek(0)
            return Outcome(status, output.read())

    def run_all(self, jobs, log_name):
        """Side by side. `jobs` gives the command and the environment of each title."""
        log = self.new_file(log_name)

        def run(title):
            outcome = self.run(*jobs[title])
            append(log, f"== {title}: {outcome}\n{outcome.output}\n")
            print(f"{title}: {outcome}")
            return outcome

        with ThreadPoolExecutor(CORES) as pool:
            return dict(zip(jobs, pool.map(run, jobs), strict=True))

    def new_file(self, name):
        (self.results / name).write_text("")
        return self.results / name

    def summarise(self, line):
        """Runs into one folder add to its summary."""
        append(self.results / "summary.txt", f"{line}\n")
        print(line)
        return line

    def describe(self):
        yield f"== {time.strftime('%Y-%m-%d %H:%M')}, gpuimg {self.machine.get('version')}"
        for target in self.targets:
            yield f"{target.name}: {target.device['name']} ({target.device['driver']})"

    def _find_targets(self):
        compilers = {
            "own NVRTC": {},
            "bundled NVRTC": {"GPUIMG_NVRTC_PATH": str(WORK / "nvidia/cuda_nvrtc/lib")},
        }
        log, found = self.new_file("machine.txt"), {}
        with contextlib.suppress(OSError):
            append(log, self.run(["nvidia-smi"]).output)
        append(log, "".join(f"{name}\n" for name in _installed_packages()))
        for compiler, environment in compilers.items():
            output = self.run(python("gpuimg", "info", "--json"), environment).output
            append(log, f"\n== with the {compiler}\n{output}")
            facts = _json_in(output)
            self.machine = self.machine or facts
            for device in facts.get("devices", []):
                backend = device["backend"]
                if backend in self.backends and device["selector"].endswith(":0"):
                    name = f"cuda, {compiler}" if backend == "cuda" else backend
                    found.setdefault(device["driver"], Target(name, backend, environment, device))
        self.targets = sorted(found.values(), key=lambda target: target.backend)


def python(module, *arguments):
    return [sys.executable, "-X", "faulthandler", "-m", module, *arguments]


def append(path, text):
    with path.open("a") as file:
        file.write(text)


def _installed_packages():
    found = {f"{each.name} {each.version}" for each in importlib.metadata.distributions()}
    return sorted(name for name in found if name.startswith(_PACKAGES))


def _json_in(output):
    """Drivers may print around it."""
    try:
        return json.JSONDecoder().raw_decode(output[output.index("{\n") :])[0]
    except ValueError:
        return {}
