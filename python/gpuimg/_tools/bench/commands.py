"""Whole commands, from the start of their process to its end."""

from __future__ import annotations

import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from gpuimg._io import imwrite
from gpuimg._tools.samples import sample_nuclei

_SIDE, _NUCLEI, _FILES_IN_A_GIGABYTE = 2048, (1500, 3000, 6000, 3000), 128
_BLOCK, _NUCLEI_IN_A_BLOCK = (128, 256, 256), 1000
_REPEATS = 5
_BARE_LOOP = """import pathlib, gpuimg
for path in pathlib.Path("plate").iterdir():
    blurred = gpuimg.gaussian_blur(gpuimg.imread(path), sigma_x=1, sigma_y=1)
    gpuimg.connected_components_labeling_box(gpuimg.threshold_otsu(blurred))"""


def run(folder: Path, gigabytes: float) -> None:
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        _plate(Path(scratch), max(round(gigabytes * _FILES_IN_A_GIGABYTE), 1))
        _volume(Path(scratch), gigabytes)


def _medians(folder: Path, *commands: list[str], before: Callable[[], object]) -> list[float]:
    """The commands take turns, so that a busy moment of the machine falls on all."""
    times: list[list[float]] = [[] for _ in commands]
    for _ in range(_REPEATS):
        before()
        for own, command in zip(times, commands, strict=True):
            start = time.perf_counter()
            subprocess.run([sys.executable, *command], cwd=folder, check=True, capture_output=True)
            own.append(time.perf_counter() - start)
    return list(map(statistics.median, times))


def _size(folder: Path) -> str:
    return f"{sum(path.stat().st_size for path in folder.iterdir()) / 1e6:.0f} MB"


def _plate(folder: Path, files: int) -> None:
    (folder / "plate").mkdir()
    fields = [sample_nuclei((_SIDE, _SIDE), count) for count in _NUCLEI[:files]]
    for number in range(files):
        imwrite(
            folder / f"plate/{number}.tif", np.roll(fields[number % len(fields)], 37 * number, 0)
        )
    segment = ["-m", "gpuimg", "segment", "plate", "-o", "out"]
    bare, batch, resume = _medians(
        folder,
        ["-c", _BARE_LOOP],
        segment,
        segment,
        before=lambda: shutil.rmtree(folder / "out", ignore_errors=True),
    )
    print(
        f"{files} files of {_SIDE}²: {bare:.2f} s to read and segment, {batch:.2f} s as a batch, "
        f"{batch / bare:.1f}×; {resume:.2f} s to resume; labels of {_size(folder / 'out/labels')} "
        f"from {_size(folder / 'plate')}",
        flush=True,
    )


def _volume(folder: Path, gigabytes: float) -> None:
    import tifffile  # Slow to import.

    block = np.roll(sample_nuclei(_BLOCK, _NUCLEI_IN_A_BLOCK), 10, (0, 1, 2))
    depth = max(round(gigabytes * 2**30 / (16 * block[0].nbytes)), 1)
    volume = np.tile(block, (1, 4, 4))[np.arange(depth) % len(block)]
    imwrite(folder / "volume.zarr", volume, axes="zyx")
    tifffile.imwrite(folder / "volume.tif", volume, compression="zlib", photometric="minisblack")
    for name in ("volume.zarr", "volume.tif"):
        segment = ["-m", "gpuimg", "segment", name, "-o", "labels.zarr", "--table", "table.csv"]
        whole, lazy = _medians(folder, segment, [*segment, "--lazy"], before=lambda: None)
        print(
            f"{name} {volume.shape}: {whole:.1f} s in memory, {lazy:.1f} s with --lazy, "
            f"{lazy / whole:.1f}×",
            flush=True,
        )
