"""The output folders of release b5273fa still join, resume and restart."""

import json
import os
import shutil
from pathlib import Path

import pytest
from support.batches import counts, manifest, table

RUNS = Path(__file__).with_name("b5273fa") / "runs"
COUNTS = {"a.tif": 1, "b.tif": 2, "two.ome.tif/0": 3, "two.ome.tif/1": 4}


@pytest.fixture(autouse=True)
def _runs(gpuimg_command, tmp_path):
    """As if they had been made here. Git keeps no times of files."""
    shutil.copytree(RUNS, tmp_path, dirs_exist_ok=True)
    for name in ("finished", "half"):
        stored = manifest(name) | {"root": str(tmp_path / "plate")}
        Path(name, "manifest.json").write_text(json.dumps(stored))
    for file in manifest("finished")["files"]:
        os.utime(f"plate/{file['name']}", ns=(file["stamp"][1],) * 2)


def test_joining_gives_the_same_table_even_without_the_images(gpuimg_command):
    shutil.rmtree("plate")
    Path("finished/table.csv").unlink()
    gpuimg_command("join", "finished")
    assert Path("finished/table.csv").read_bytes() == (RUNS / "finished/table.csv").read_bytes()
    assert [row["count"] for row in table("finished/images.csv")] == ["1", "2", "3"]


@pytest.mark.parametrize(
    ("command", "left"), [("segment plate -o finished", 2), ("run workflow.py plate -o half", 3)]
)
def test_a_resume_adds_what_is_missing(gpuimg_command, command, left):
    said, folder = gpuimg_command(*command.split()), command.split()[-1]
    assert f"{left} images to do" in said and "another revision" in said
    assert counts(f"{folder}/table.csv") == COUNTS
    assert sorted(path.name for path in Path(folder).glob("*.csv")) == ["images.csv", "table.csv"]
    gpuimg_command("report", folder)
    assert Path(folder, "report.html").read_text().count("/9j/4") == len(COUNTS)


def test_its_results_are_known_as_such(gpuimg_command):
    assert "4 done" in gpuimg_command("segment", "plate", "-o", "finished", "--restart")
    assert not Path("finished/labels/two.ome.tif.labels.tif").exists()
    again = ["segment", "plate/b.tif", "-o", "labels.tif", "--table", "labels.csv"]
    assert gpuimg_command(*again) == "2\n"
    assert "no run of gpuimg" in gpuimg_command(
        "segment", "plate/b.tif", "-o", "plate/a.tif", status=1
    )
