"""A volume larger than the memory that it is given."""

from __future__ import annotations

import multiprocessing
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

import gpuimg
from gpuimg._base.errors import ArgumentError
from gpuimg._base.extras import optional

_BLOCK, _NUCLEI, _DIAMETER = (128, 256, 256), 1000, 12
_SIGMA, _LEVEL = 2, 1200
# dask-image would take most of an hour for the whole volume.
_PEER_GIGABYTES = 0.125


def run(folder: Path, gigabytes: float) -> None:
    if not 0.01 <= gigabytes <= 10_000 or not folder.is_dir():
        raise ArgumentError("--large needs a folder, and --gigabytes must be from 0.01 to 10000")
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        image, labels = Path(scratch, "image.zarr"), Path(scratch, "labels.zarr")
        _generate(image, min(gigabytes, _PEER_GIGABYTES))
        _against_dask_image(image)
        _generate(image, gigabytes)
        for method in ("gauss_otsu_labeling", "segment_nuclei"):
            # A process of its own, so that the peak is this job's.
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
                print(
                    process.submit(_segment_and_measure, method, image, labels).result(), flush=True
                )


def _generate(path: Path, gigabytes: float) -> None:
    """Blocks of nuclei, shifted so that the chunks cut through them."""
    array = optional("dask.array", "dask", "this benchmark")
    block = np.roll(gpuimg.sample_nuclei(_BLOCK, _NUCLEI), 10, (0, 1, 2))
    counts = [1, 1, 1]
    while np.prod(counts) * block.nbytes < gigabytes * 2**30:
        counts[2 - counts[::-1].index(min(counts))] *= 2
    gpuimg.imwrite(
        path, array.tile(array.from_array(block, _BLOCK), counts), spacing=(1, 1, 1), unit="um"
    )


def _segment_and_measure(method: str, source: Path, target: Path) -> str:
    start, image = time.perf_counter(), gpuimg.imread(source, lazy=True)
    options = {"diameter": _DIAMETER} if method == "segment_nuclei" else {}
    gpuimg.imwrite(target, gpuimg.operation(method)(image, **options))
    segmented = time.perf_counter()
    table = gpuimg.measure(gpuimg.imread(target, lazy=True), image)
    status = Path("/proc/self/status").read_text()
    peak = int(status.partition("VmHWM:")[2].split()[0]) / 2**20
    return (
        f"{method} of {image.nbytes / 2**30:.2g} GiB {image.shape}: {segmented - start:.0f} s to "
        f"segment and write, {time.perf_counter() - segmented:.0f} s to measure "
        f"{len(table['label'])} objects, {peak:.2f} GiB of memory at most"
    )


def _against_dask_image(path: Path) -> None:
    filters, measures = (
        optional(f"dask_image.{name}", "bench", "this benchmark")
        for name in ("ndfilters", "ndmeasure")
    )
    image = gpuimg.imread(path, lazy=True).data

    def ours() -> Any:
        return gpuimg.label(
            gpuimg.greater_constant(
                gpuimg.gaussian_blur(image, None, *[_SIGMA] * 3), constant=_LEVEL
            )
        )

    def theirs() -> Any:
        blurred = filters.gaussian_filter(image.astype(np.float32), _SIGMA, mode="nearest")
        return measures.label(blurred > _LEVEL, np.ones((3, 3, 3)))[0]

    def timed(labels: Callable[[], Any]) -> tuple[float, int]:
        start = time.perf_counter()
        count = int(labels().max().compute())
        return time.perf_counter() - start, count

    with gpuimg.cluster():
        timed(ours)  # The workers import their modules.
        (own, count), (other, their_count) = timed(ours), timed(theirs)
    if count != their_count:
        raise gpuimg.InternalError(f"gpuimg found {count} objects, but dask-image {their_count}")
    print(
        f"blur, threshold and label of {image.nbytes / 2**30:.2g} GiB: gpuimg {own:.1f} s, "
        f"dask-image {other:.1f} s, {other / own:.1f}×",
        flush=True,
    )
