"""Long work goes to a GPU in slabs, which together give the whole."""

import numpy as np
import pytest
from support import standin
from support.images import assert_same_bits, noise
from support.processes import run_code

import gpuimg
from gpuimg import _core

pytestmark = pytest.mark.kernels

# The shape, a call that is long for a CPU, and its launches if it were not.
LONG = {
    "convolve": ((600, 600), lambda a: gpuimg.convolve(a, noise((31, 31), "float32")), 1),
    "sphere": ((900, 900), lambda a: gpuimg.maximum_sphere(a, None, 100, 100), 1),
    "gaussian": ((1000, 1000), lambda a: gpuimg.gaussian_blur(a, None, 200, 0), 1),
    "network": ((1800, 1800), lambda a: gpuimg.median_box(a, None, 3, 3), 1),
    "sorted tiles": ((1100, 1100), lambda a: gpuimg.median_box(a, None, 15, 15), 4),
}


def launches():
    return _core.activity.totals().launches


@pytest.fixture
def opencl_cpu():
    found = [device for device in _core.matching_devices("opencl") if not device.is_gpu]
    if not found:
        pytest.skip("missing: PoCL")
    return found[0]


@pytest.mark.parametrize("name", LONG)
def test_slabs_give_the_whole(opencl_cpu, name):
    shape, call, unsplit = LONG[name]
    image = noise(shape, "float32")
    with gpuimg.device(opencl_cpu):
        before = launches()
        result = np.asarray(call(image))
        assert launches() - before > unsplit
    assert_same_bits(result, call(image))


def test_ctrl_c_leaves_most_of_a_wide_filter_unlaunched():
    code = """
        import os, signal, threading, time
        from gpuimg import _core

        def launches():
            return _core.activity.totals().launches

        def interrupt(after):
            while launches() < after:
                time.sleep(0.01)
            os.kill(os.getpid(), signal.SIGINT)

        signal.signal(signal.SIGINT, signal.default_int_handler)
        image, weights = gpuimg.array(np.ones((4000, 4000), "f4")), np.ones((301, 301), "f4")
        threading.Thread(target=interrupt, args=[launches() + 2]).start()
        try:
            gpuimg.convolve(image, weights)
        except KeyboardInterrupt:
            # The whole filter would outlast the test's time limit.
            print((image + 1).get()[0, 0])
    """
    if not _core.matching_devices("opencl"):
        pytest.skip("missing: OpenCL")
    assert run_code(code, {"GPUIMG_DEVICE": "opencl"}).stdout == "2.0\n"


def test_a_small_gpu_sorts_a_few_tiles_at_a_time():
    code = """
        image = np.random.default_rng(0).integers(0, 60000, (70, 130)).astype("u2")
        result = gpuimg.median_box(image, None, 4, 5).get()
        with gpuimg.device("cpu"):
            print(np.array_equal(result, gpuimg.median_box(image, None, 4, 5).get()))
    """
    # All lists at once would take over 100 kB, beside the 55 kB of the image and the result.
    machine = standin.environment(devices=[{"memory": 120_000}]) | {"GPUIMG_DEVICE": "cuda"}
    assert run_code(code, machine | {"GPUIMG_STRICT_DEVICE": 1}).stdout == "True\n"
