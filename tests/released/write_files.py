"""Writes a release's files for test_stored.py: `PYTHON write_files.py FOLDER`.

PYTHON is that of an environment with the release installed, and its place is recorded in them.
"""

import functools
import inspect
import os
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import tifffile

import gpuimg


def public(has_kind):
    return {name: value for name, value in inspect.getmembers(gpuimg, has_kind) if name[0] != "_"}


def pickled():
    with gpuimg.profile() as profile:
        gpuimg.gaussian_blur([1, 2, 3], sigma_x=1)
    pixels = np.arange(24, dtype=np.uint16).reshape(2, 3, 4)
    errors = public(lambda value: inspect.isclass(value) and issubclass(value, Exception))
    return {
        "array": gpuimg.array(pixels, axes="cyx", spacing=(2, 0.5), unit="um"),
        "classes": public(inspect.isclass),
        "errors": {name: kind("what happened") for name, kind in errors.items()},
        "functions": public(inspect.isfunction),
        "method": gpuimg.Array.max,
        "partial": functools.partial(gpuimg.maximum_box, radius_x=1),
        "profile": profile,
        "transform": gpuimg.AffineTransform3D().translate(1, 2, 3),
    }


def output_of(command, *arguments, **variables):
    program = Path(sys.executable).with_name(command)
    return subprocess.check_output([program, *arguments], env=os.environ | variables, text=True)


WORKFLOW = """import gpuimg


def workflow(image):
    return gpuimg.gauss_otsu_labeling(image, outline_sigma=1)
"""


def write_runs(folder):
    """A finished run, half of one, and the results of one image."""
    (folder / "plate").mkdir(parents=True)
    nuclei = [np.asarray(gpuimg.sample_nuclei((40, 44), count)) for count in range(1, 5)]
    for name, pixels in zip("ab", nuclei, strict=False):
        gpuimg.imwrite(folder / f"plate/{name}.tif", pixels)
    with tifffile.TiffWriter(folder / "plate/two.ome.tif") as file:
        for pixels in nuclei[2:]:
            file.write(pixels)
    (folder / "workflow.py").write_text(WORKFLOW)
    for command in [
        "segment plate -o finished",
        "run workflow.py plate -o half --shard 0/2",
        "segment plate/a.tif -o labels.tif --table labels.csv",
    ]:
        subprocess.run([sys.executable, "-m", "gpuimg", *command.split()], cwd=folder, check=True)


def write(folder):
    write_runs(folder / "runs")
    (folder / "pickles").mkdir(parents=True)
    for name, value in pickled().items():
        (folder / f"pickles/{name}.pickle").write_bytes(pickle.dumps(value))
    job = ("--gpus", "0", "--dry-run")
    segment = ("--", "gpuimg", "segment", "nuclei.tif", "-o", "labels.tif")
    (folder / "segment_job.sh").write_text(output_of("gpuimg", "submit", *job, *segment))
    (folder / "notebook_job.sh").write_text(output_of("gpuimg", "notebook", *job))
    output_of("gpuimg-kernel", "install", "--native", JUPYTER_DATA_DIR=str(folder / "jupyter"))
    for command in ("gpuimg", "gpuimg-kernel"):
        (folder / command).write_text(Path(sys.executable).with_name(command).read_text())


if __name__ == "__main__":
    write(Path(sys.argv[1]).absolute())
