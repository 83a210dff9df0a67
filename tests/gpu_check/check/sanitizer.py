"""Every kernel under NVIDIA's compute-sanitizer.

As a program, it runs one family's kernels: python -m check.sanitizer FAMILY DTYPE...
"""

import importlib
import os
import shutil
import sys

import gpuimg
from check.session import Unavailable, Verdict, python

_TOOLS = {
    # gpuimg asks whether work is finished, and "not yet" is an error code.
    "memcheck": ["--report-api-errors", "no"],
    "racecheck": [],
    "initcheck": [],
    "synccheck": [],
}
_HAS_FINDINGS = 86


def run(session):
    folders = [os.environ["PATH"], f"{os.environ.get('CUDA_HOME', '/usr/local/cuda')}/bin"]
    program = shutil.which("compute-sanitizer", path=":".join(folders))
    target = next((target for target in session.targets if target.backend == "cuda"), None)
    if not (program and target):
        raise Unavailable("there is no CUDA device" if program else "there is no compute-sanitizer")
    families = ["layout"] if session.is_small else list(_exercise().EXERCISES)
    dtypes = ["uint16"] if session.is_small else ["uint16", "float32"]
    # A reused or rounded-up buffer would hide overruns and stale reads.
    environment = target.environment | {"GPUIMG_POOL_MB": "0", "GPUIMG_NUM_THREADS": "2"}
    jobs = {}
    for tool, own_options in _TOOLS.items():
        options = ["--tool", tool, "--error-exitcode", _HAS_FINDINGS, "--print-limit", 20]
        for family in families:
            command = [program, *options, *own_options, *python("check.sanitizer", family, *dtypes)]
            jobs[f"{tool} of {family}"] = command, environment
    outcomes = session.run_all(jobs, "sanitizer.txt")
    if all("Device not supported" in outcome.output for outcome in outcomes.values()):
        raise Unavailable("compute-sanitizer does not support this device")
    faults = [
        f"{title}: {'FINDINGS' if outcome.status == _HAS_FINDINGS else outcome}"
        for title, outcome in outcomes.items()
        if outcome.status != 0
    ]
    clean = f"{target.name}: {len(jobs) - len(faults)} of {len(jobs)} runs are clean"
    return Verdict(not faults, [clean, *faults])


def _exercise():
    """Its tables may make images as they are imported, which must not open the GPU."""
    with gpuimg.device("cpu"):
        return importlib.import_module("support.exercise")


def main(family, *dtypes):
    exercise = _exercise()
    with gpuimg.device("cpu"):
        expected = exercise.digest([family], dtypes)
    with gpuimg.device("cuda", strict=True):
        return 0 if exercise.digest([family], dtypes) == expected else "not the CPU's bits"


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
