"""Holds the main job on one backend to the CPU's bits.

Usage: python -m check.main_job BACKEND [CHECK_TO_LEAVE_OUT...]
"""

import logging
import os
import sys
import traceback
from importlib.util import find_spec
from logging.handlers import BufferingHandler
from pathlib import Path

import numpy as np
from support.images import as_on_cpu, assert_same_bits, dark_blobs, noise, script

import gpuimg

BEYOND_INT32 = 2**31 + 2**20 + 5


def real_image(name):
    path = Path(os.environ.get("GPUIMG_TEST_DATA", ""), name)
    if not (path.is_file() and find_spec("tifffile")):
        return None
    import tifffile

    return tifffile.imread(path)


def blobs_script():
    bright = real_image("blobs.tif")
    image = dark_blobs() if bright is None else 255 - bright
    with gpuimg.device("cpu"):
        expected = script(image)
    steps = script(image)
    for step, wanted in zip(steps, expected, strict=True):
        assert_same_bits(step, wanted)
    assert gpuimg.maximum_of_all_pixels(steps[-1]) == 62
    return f"62 objects in {'a generated image' if bright is None else 'blobs.tif'}"


def segment_and_measure(image, diameter):
    labels = as_on_cpu(gpuimg.segment_nuclei, image, diameter=diameter)
    table = gpuimg.measure(labels, image)
    with gpuimg.device("cpu"):
        expected = gpuimg.measure(labels, image)
    assert list(table) == list(expected)
    for column in expected:
        assert_same_bits(table[column], expected[column])
    assert len(table["label"]) > 0
    return f"{len(table['label'])} nuclei"


def nuclei_2d():
    # A simulated GPU would take minutes over the whole.
    part = np.s_[:96, 230:358] if is_simulated() else np.s_[:, :]
    channels = real_image("bbbc022.tif")
    if channels is None:
        image, name = gpuimg.sample_nuclei((400, 700), 120), "a generated image"
    else:
        image, name = channels[0], "bbbc022.tif"
    return f"{segment_and_measure(image[part], 25)} in {image[part].shape} of {name}"


def nuclei_3d():
    shape, count = ((14, 28, 30), 3) if is_simulated() else ((40, 200, 230), 150)
    return segment_and_measure(gpuimg.sample_nuclei(shape, count), 10)


def transfers_behind_kernels():
    pixels = noise((2**16 + 1 if is_simulated() else 2**25 + 3,), "uint8")
    sent, halves = pixels.copy(), []
    for _ in range(4):
        halves.append(gpuimg.evaluate("a // 2", a=gpuimg.array(sent), dtype="uint8"))
        sent += 1
    for step, half in enumerate(halves):
        assert np.array_equal(half, (pixels + step) // 2)
    return f"{pixels.nbytes} bytes"


def clearing():
    device = gpuimg.get_device()
    is_roomy = device.is_gpu and not is_simulated() and device.memory > 5 * BEYOND_INT32
    length = BEYOND_INT32 if is_roomy else 2**16 + 5
    gpuimg.create(length, np.uint8).fill(255)
    assert gpuimg.maximum_of_all_pixels(gpuimg.create(length, np.uint8)) == 0
    return f"{length} bytes"


def is_simulated():
    return "simulated" in gpuimg.get_device().name


def main(backend, *left_out):
    failures, warnings = [], BufferingHandler(capacity=1000)
    logging.getLogger("gpuimg").addHandler(warnings)
    print(gpuimg.select_device(backend, strict=True).driver)
    for check in (blobs_script, nuclei_2d, nuclei_3d, transfers_behind_kernels, clearing):
        if check.__name__ in left_out:
            continue
        try:
            print(f"{check.__name__}: {check()}")
        except Exception:
            failures.append(check)
            print(f"{check.__name__}: FAILED\n{traceback.format_exc()}")
    # Such as that the first choice of compiler did not work.
    for record in warnings.buffer:
        print(f"FAILED with a warning: {record.getMessage()}")
    return int(bool(failures or warnings.buffer))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
