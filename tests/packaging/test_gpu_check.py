"""The bundle of `make gpu-check`, in its small form, on the stand-in driver and PoCL."""

import json
import shutil
import sys
from pathlib import Path

import pytest
from packaging_helpers import clean_environment, run
from support import standin

pytestmark = pytest.mark.packages

MOST_FILES = 8
POCL = "/etc/OpenCL/vendors/pocl.icd"

# It runs the program, and has a finding for the tool that FAULTY_TOOL names.
SANITIZER = """#!/bin/sh
tool=$2 status=$4
while [ "${1#--}" != "$1" ]; do shift 2; done
[ "$tool" != "${FAULTY_TOOL:-}" ] || exit "$status"
exec "$@"
"""

# NumPy and SciPy under CuPy's names. Labelling ends the process.
CUPY = """
import sys, types
import numpy, scipy.ndimage
from numpy import *
from unittest import mock

asnumpy, cuda, get_default_memory_pool = numpy.asarray, mock.MagicMock(), mock.MagicMock()
cuda.get_current_stream().ptr = 0
ndimage = types.ModuleType("cupyx.scipy.ndimage")
vars(ndimage).update(gaussian_filter=scipy.ndimage.gaussian_filter, label=lambda *_: sys.exit(1))
sys.modules[ndimage.__name__] = ndimage
"""


@pytest.fixture(scope="module")
def check(clone, wheel, tmp_path_factory):
    folder = tmp_path_factory.mktemp("gpu-check")
    run(clone / "tests/gpu_check/pack", wheel, folder / "bundle")
    # Its files may lose their modes on the way.
    shutil.copytree(folder / "bundle", folder / "moved", copy_function=shutil.copyfile)
    (folder / "compute-sanitizer").write_text(SANITIZER)
    (folder / "compute-sanitizer").chmod(0o755)
    (folder / "cupy.py").write_text(CUPY)
    machine = clean_environment() | standin.environment(driver_version=13000)
    machine |= {"PYTHON": sys.executable, "PYTHONPATH": str(folder), "OCL_ICD_VENDORS": POCL}
    machine |= {"PATH": f"{folder}:{machine['PATH']}", "POCL_CACHE_DIR": str(folder / "pocl")}
    machine |= {"POCL_WORK_GROUP_SPECIALIZATION": "0", "POCL_WORK_GROUP_METHOD": "loops"}
    # As on a real machine, the driver has only its versioned name.
    (folder / "libcuda.so.1").symlink_to(standin.LIBRARY)
    machine["LD_LIBRARY_PATH"] = str(folder)

    def check(results, *arguments, status=0, **variables):
        command = ["bash", folder / "moved/run", results, *arguments, "--small"]
        run(*command, status=status, env=machine | variables, cwd=folder)
        return Path(results, "summary.txt").read_text()

    return check


def test_all_stages_pass_and_a_peer_that_dies_is_harmless(check, tmp_path):
    summary = check(tmp_path, "--minutes", "20", "--seconds", "0", "--resident")
    for stage in ("smoke", "tests", "sanitizer", "benchmark"):
        assert f"\n{stage}: passed" in summary
    assert "opencl: passed" in summary
    assert "labelling 2D broke off beside the peers, and was timed alone" in summary
    assert "CuPy in the geometric mean of 2 cases" in summary
    assert len(list(tmp_path.rglob("*"))) <= MOST_FILES
    rows = json.loads((tmp_path / "bench.json").read_text())["results"]
    resident = [(row["device"], row["clock"]) for row in rows if row["bandwidth_share"]]
    assert resident == [("cuda:0", "device events")] * 3 + [("opencl:0", "host clock")] * 3


def test_a_backend_without_a_device_fails(check, tmp_path):
    summary = check(tmp_path, "tests", status=1, OCL_ICD_VENDORS=str(tmp_path))
    assert "opencl: FAILED" in summary
    assert " 0 failed" in summary


def test_a_finding_of_the_sanitizer_fails(check, tmp_path):
    summary = check(tmp_path, "sanitizer", status=1, FAULTY_TOOL="racecheck")
    assert "racecheck of layout: FINDINGS" in summary


def test_a_device_that_never_answers_ends_in_time(check, tmp_path):
    never = {"driver_version": 13000, "failures": {"cuEventQuery": {"code": 600}}}
    arguments = ["smoke", "--backend", "cuda", "--minutes", "0.15"]
    assert "OUT OF TIME" in check(tmp_path, *arguments, status=1, STANDIN_CUDA=json.dumps(never))
