"""What release b5273fa stored still works, although it names private modules.

write_files.py wrote the files, from an environment in /srv/lab/env.
"""

import json
import os
import pickle
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from jupyter_client.manager import start_new_kernel
from support.images import assert_same_bits
from support.processes import run

import gpuimg

FILES = Path(__file__).with_name("b5273fa")
KERNEL = "jupyter/kernels/gpuimg-0.2.1"


def unpickled(name):
    return pickle.loads((FILES / f"pickles/{name}.pickle").read_bytes())


def test_a_pickled_array():
    array = unpickled("array")
    assert_same_bits(array, np.arange(24, dtype=np.uint16).reshape(2, 3, 4))
    assert (array.axes, array.spacing, array.unit) == ("cyx", (2, 0.5), "um")


@pytest.mark.parametrize(("kind", "count"), [("functions", 520), ("classes", 16)])
def test_pickled_functions_and_classes_are_todays(kind, count):
    found = unpickled(kind)
    assert len(found) == count
    assert [name for name, value in found.items() if value is not getattr(gpuimg, name)] == []


def test_pickled_errors():
    for name, error in unpickled("errors").items():
        assert (type(error), str(error)) == (getattr(gpuimg, name), "what happened")


def test_other_pickles():
    assert unpickled("partial")([0, 7, 0, 0]).tolist() == [7, 7, 7, 0]
    assert unpickled("method")(gpuimg.array([3, 9])) == 9
    assert unpickled("profile").table["operation"][0] == "gaussian_blur"
    image = np.arange(120).reshape(4, 5, 6)
    moved = gpuimg.affine_transform(image, transform=unpickled("transform"))
    assert_same_bits(moved, gpuimg.translate(image, None, 1, 2, 3))


def test_a_pickle_opens_before_gpuimg_is_imported():
    code = "import pickle, sys; print(pickle.load(open(sys.argv[1], 'rb'))['push']([4]))"
    assert run("-c", code, FILES / "pickles/functions.pickle").stdout == "[4.]\n"


@pytest.fixture
def moved_here(tmp_path):
    """Copies a stored file, with this environment and folder in place of those that it names."""

    def copy(name):
        text = (FILES / name).read_text()
        for old, new in {
            "/srv/lab/env/lib/python3.11/site-packages": Path(np.__file__).parents[1],
            "/srv/lab/env": sys.prefix,
            "/srv/lab/files": tmp_path,
            "/srv/lab": tmp_path,
        }.items():
            text = text.replace(old, str(new))
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return copy


@pytest.mark.parametrize("command", ["gpuimg", "gpuimg-kernel"])
def test_the_scripts_that_pip_wrote(command):
    assert run(FILES / command, "--version").stdout == f"{command} {gpuimg.__version__}\n"


def test_a_job_script(moved_here, tmp_path, monkeypatch):
    monkeypatch.setenv("GPUIMG_DEVICE", "cpu")
    gpuimg.imwrite(tmp_path / "nuclei.tif", gpuimg.sample_nuclei((90, 90), count=7))
    subprocess.run(["bash", moved_here("segment_job.sh")], cwd=tmp_path, check=True)
    assert gpuimg.imread(tmp_path / "labels.tif").max() == 7


@pytest.mark.programs
def test_a_notebooks_job_script(moved_here, tmp_path):
    command = ["bash", moved_here("notebook_job.sh")]
    with subprocess.Popen(command, cwd=tmp_path, start_new_session=True) as job:
        try:
            deadline = time.monotonic() + 120
            while not (notes := list(tmp_path.glob(".gpuimg-notebook-*.json"))):
                assert job.poll() is None and time.monotonic() < deadline
                time.sleep(0.2)
        finally:
            if job.poll() is None:
                os.killpg(job.pid, signal.SIGKILL)
    assert json.loads(notes[0].read_text()).keys() == {"host", "port", "token"}


@pytest.mark.programs
def test_a_kernel_spec(moved_here, tmp_path, monkeypatch):
    for file in (FILES / KERNEL).iterdir():
        moved_here(file.relative_to(FILES))
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))
    assert "0.2.1" in run(FILES / "gpuimg-kernel", "list").stdout
    manager, client = start_new_kernel(kernel_name="gpuimg-0.2.1", startup_timeout=120)
    try:
        asked = {"sum": "gpuimg.sum_of_all_pixels([1, 2])"}
        reply = client.execute("import gpuimg", user_expressions=asked, reply=True, timeout=120)
    finally:
        manager.shutdown_kernel(now=True)
    assert reply["content"]["user_expressions"]["sum"]["data"]["text/plain"] == "3"
