"""A batch loses nothing, counts each image once, and outlives its images."""

import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
import tifffile
from support.batches import counts, manifest, nuclei, put, snapshot, table
from support.processes import environment_with

import gpuimg
from gpuimg._tools.batch import runner

COUNTS = {f"i{count}.tif": count for count in range(1, 5)}
SEGMENT = ("segment", "plate", "-o", "out")
RUN = ("run", "flow.py", "plate", "-o", "out")


@pytest.fixture(autouse=True)
def _plate(gpuimg_command):
    for name, count in COUNTS.items():
        put(f"plate/{name}", count)


def write_workflow(body):
    Path("flow.py").write_text(
        "import ctypes, os, pathlib, sys, time, gpuimg\n"
        "def workflow(image):\n"
        "    labels = gpuimg.gauss_otsu_labeling(image, outline_sigma=1)\n"
        + "".join(f"    {line}\n" for line in body.splitlines())
        + "    return labels\n"
    )


def test_results_that_are_inputs_stay(gpuimg_command):
    gpuimg_command(*SEGMENT)
    Path("link").symlink_to("out")
    Path("one.tif").symlink_to("out/labels/i1.tif.labels.tif")
    before = snapshot("out/labels")
    for given in ["out/labels", "link/labels/i2.tif.labels.tif", "one.tif", "out/*/*.tif"]:
        for output in ["out", "link"]:
            said = gpuimg_command("segment", given, "-o", output, "--restart", status=1)
            assert "choose another output" in said
    assert snapshot("out/labels") == before and counts() == COUNTS
    assert "4 done" in gpuimg_command("segment", "out/labels", "-o", "second")
    assert "name their folder" in gpuimg_command("segment", "out", "-o", "third", status=1)


def test_one_image_replaces_only_its_own_results(gpuimg_command):
    gpuimg.imwrite("raw.zarr", nuclei(3))
    gpuimg.imwrite("mine.tif", np.ones((2, 2), np.uint32))
    Path("mine.csv").write_text("a,b\n")
    Path("link.zarr").symlink_to("raw.zarr")
    before = snapshot(".")
    for arguments, cause in [
        ("raw.zarr/0 -o raw.zarr", "holds the input"),
        ("link.zarr/0 -o raw.zarr", "holds the input"),
        ("raw.zarr -o link.zarr", "is the input"),
        ("raw.zarr -o raw.zarr/0/in.zarr", "lies in the input"),
        ("raw.zarr -o raw.zarr/results", "lies in the input"),
        ("plate/i1.tif -o raw.zarr", "no run of gpuimg made it"),
        ("plate/i1.tif -o plate/i2.tif", "no run of gpuimg made it"),
        ("plate/i1.tif -o mine.tif", "no run of gpuimg made it"),
        ("plate/i1.tif -o new.tif --table mine.csv", "no run of gpuimg made it"),
    ]:
        assert cause in gpuimg_command("segment", *arguments.split(), status=1)
    assert snapshot(".") == before
    for output in ["a.tif", "a.zarr", "a.png", "raw.zarr/labels/nuclei"] * 2:
        assert gpuimg_command("segment", "raw.zarr", "-o", output, "--table", "a.parquet") == "3\n"


def test_files_that_come_later_are_not_overwritten(gpuimg_command):
    gpuimg_command(*SEGMENT)
    put("plate/new.tif", 1)
    mine = ["out/labels/new.tif.labels.tif", "out/labels/i1.tif.labels.tif", "out/images.csv"]
    for name in [*mine, "mine.csv", "out/.notes.0123abcd.tmp"]:
        Path(name).write_text("mine")
    assert "no run of gpuimg" in gpuimg_command(*SEGMENT, "--table", "mine.csv", status=1)
    assert "4 done, 1 failed" in gpuimg_command(*SEGMENT, status=1)
    assert "3 done, 2 failed" in gpuimg_command(*SEGMENT, "--restart", status=1)
    assert {Path(name).read_text() for name in [*mine, "mine.csv"]} == {"mine"}
    assert len(table("out/images-2.csv")) == 5 and Path("out/.notes.0123abcd.tmp").exists()
    with Path("out/table.csv").open("a") as file:
        file.write("a note of mine\n")
    assert "as it is" in gpuimg_command(*SEGMENT, "--restart", status=1)


def test_a_restart_is_checked_first_and_works_after_failures(gpuimg_command):
    gpuimg_command(*SEGMENT, "--table", "all.csv")
    Path("plate/i1.tif").write_text("junk")
    gpuimg_command(*SEGMENT, "--table", "all.csv", status=1)
    before = snapshot("out")
    for mistake in ["--sigma -1", "--properties aera", "--pattern {a}.png"]:
        gpuimg_command(*SEGMENT, "--restart", *mistake.split(), status=1)
    assert snapshot("out") == before
    Path("plate/i1.tif").unlink()
    assert "3 done" in gpuimg_command(*SEGMENT, "--table", "all.csv", "--restart", "--sigma", 2)
    assert len(list(Path("out/labels").iterdir())) == len(counts("all.csv")) == 3


def test_results_are_no_images_wherever_they_lie(gpuimg_command):
    gpuimg_command("segment", "plate", "-o", "plate/first")
    gpuimg_command("segment", "plate/i1.tif", "-o", "plate/i1_labels.tif")
    shutil.copytree("plate/first/labels", "plate/copied")
    Path("plate/latest").symlink_to(".")
    Path("plate/same.tif").symlink_to("i2.tif")
    assert "same.tif" in gpuimg_command(*SEGMENT)
    assert counts() == COUNTS
    gpuimg_command("segment", *Path("plate").rglob("*.tif"), "-o", "named")
    assert counts("named/table.csv") == COUNTS
    for _ in range(2):
        assert "4 done" in gpuimg_command("segment", "plate", "-o", ".")


def test_rows_of_images_that_are_gone(gpuimg_command):
    gpuimg_command(*SEGMENT)
    Path("plate/i1.tif").rename("plate/renamed.tif")
    assert "'i1.tif'" in gpuimg_command("join", "out")
    said = gpuimg_command(*SEGMENT)
    assert "left out: 'i1.tif'" in said and "4 done, 1 removed; 10 rows" in said
    assert (
        counts().keys() == {"renamed.tif", *COUNTS} - {"i1.tif"} == counts("out/images.csv").keys()
    )
    gpuimg_command("join", "out", "--with-removed")
    assert len(counts()) == 5
    Path("plate/renamed.tif").rename("plate/i1.tif")
    assert "0 images to do" in gpuimg_command(*SEGMENT)
    assert counts() == COUNTS


def test_a_resume_with_nothing_to_do_writes_nothing(gpuimg_command, monkeypatch):
    gpuimg_command(*SEGMENT)
    times = {path: path.stat().st_mtime_ns for path in snapshot("out")}
    monkeypatch.setattr(subprocess, "Popen", None)
    gpuimg_command(*SEGMENT)
    assert {path: path.stat().st_mtime_ns for path in snapshot("out")} == times
    Path("out/table.csv").unlink()
    gpuimg_command(*SEGMENT)
    assert counts() == COUNTS


def test_changed_code_is_noticed(gpuimg_command, monkeypatch):
    Path("lab").mkdir()
    Path("lab/__init__.py").touch()
    Path("lab/sizes.py").write_text("SIZE = 1\n")
    write_workflow("from lab import sizes")
    gpuimg_command(*RUN)
    monkeypatch.setattr(runner, "source_revision", lambda: "0123abc")
    assert "another revision of gpuimg" in gpuimg_command(*RUN)
    Path("lab/sizes.py").write_text("SIZE = 22\n")
    assert "lab/sizes.py has changed" in gpuimg_command(*RUN, status=1)
    gpuimg_command(*RUN, "--restart")
    assert manifest()["modules"].keys() == {"lab", "lab.sizes"}


@pytest.mark.parametrize(
    ("crash", "cause"),
    [("ctypes.string_at(0)", "Segmentation fault"), ("os.kill(os.getpid(), 9)", "lack of memory")],
)
def test_an_image_that_crashes_is_named_and_the_rest_go_on(gpuimg_command, crash, cause):
    write_workflow(f"if labels.max() == 2: {crash}")
    said = gpuimg_command(*RUN, status=1)
    assert "3 done, 1 failed" in said and cause in said.partition("'i2.tif': ")[2]
    assert counts() == {name: count for name, count in COUNTS.items() if count != 2}


def test_a_pipe_is_not_waited_for(gpuimg_command):
    os.mkfifo("plate/pipe.tif")
    assert "not a plain file" in gpuimg_command(*SEGMENT, status=1)


@pytest.fixture
def stalled():
    """A run whose last image waits in C code."""
    write_workflow(
        "if labels.max() == 4 and os.path.exists('stall'):\n"
        "    while len(list(pathlib.Path('out/.records').glob('*.npz'))) < 1: time.sleep(0.01)\n"
        "    library = ctypes.PyDLL if open('stall').read() else ctypes.CDLL\n"
        "    print(os.getpid(), flush=True)\n"
        "    library(None).sleep(60)"
    )

    def start(*, holds_the_gil):
        Path("stall").write_text("1" * holds_the_gil)
        runs.append(
            subprocess.Popen(
                [sys.executable, "-m", "gpuimg", *RUN],
                env=environment_with({}),
                stdout=subprocess.PIPE,
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
            )
        )
        worker = int(runs[-1].stdout.readline())
        Path("stall").unlink()
        return runs[-1], worker

    runs = []
    yield start
    for run in runs:
        run.kill()
        run.communicate()


def has_ended(process):
    for _ in range(3000):
        try:
            if Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[0] == "Z":
                return True
        except (FileNotFoundError, ProcessLookupError):
            return True
        time.sleep(0.01)
    return False


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_ends_the_run_and_the_same_command_goes_on(gpuimg_command, stalled, number):
    run, worker = stalled(holds_the_gil=number != signal.SIGKILL)
    assert "another run is at work" in gpuimg_command(*RUN, status=1)
    run.send_signal(number)
    assert run.wait(30) in (128 + number, -signal.SIGKILL) and has_ended(worker)
    Path("out/labels/.x.0123abcd.tmp").touch()
    assert " 0 were done before" not in gpuimg_command(*RUN)
    assert counts() == COUNTS and not list(Path("out").rglob("*.tmp"))


def test_shards_that_start_together_share_the_folder():
    command = [sys.executable, "-m", "gpuimg", *SEGMENT, "--shard"]
    shards = [subprocess.Popen([*command, f"{n}/3"], env=environment_with({})) for n in range(3)]
    assert [shard.wait() for shard in shards] == [0, 0, 0]
    assert counts() == COUNTS and manifest()["complete"]


def test_labels_are_kept_when_their_table_fails(gpuimg_command):
    write_workflow("if labels.max() == 2: return labels, {'a': [1], 'b': [1, 2]}")
    assert "equally long" in gpuimg_command(*RUN, status=1)
    assert gpuimg.imread("out/labels/i2.tif.labels.tif").max() == 2
    assert "no property 'volume'" in gpuimg_command(
        *SEGMENT, "--restart", "--properties", "volume", status=1
    )
    assert len(list(Path("out/labels").iterdir())) == 4


def test_mixed_units_are_told(gpuimg_command):
    tifffile.imwrite("plate/bare.tif", nuclei(1))
    put("plate/fine.tif", 1, spacing=(500, 500), unit="nm")
    for _ in range(2):
        assert "pixel for 'bare.tif'; nm for 'fine.tif'; um for" in gpuimg_command(*SEGMENT)
    assert [row["unit"] for row in table()[:3]] == ["pixel", "nm", "um"]
    write_workflow("return {'size': gpuimg.measure(labels)['area']}")
    assert "differ in their units" in gpuimg_command(*RUN, "--restart")
    assert [row["unit"] for row in table()[:3]] == ["pixel", "nm", "um"]
