"""Clearing and uploading on OpenCL, while the queue is busy too."""

import textwrap
from pathlib import Path

import numpy as np
import pytest
from support.processes import run_code

import gpuimg

# Nothing that is queued after `hold()` starts before `let_go()`.
HELD_QUEUE = """
    import ctypes, os, signal, threading
    from ctypes import byref, c_size_t, c_void_p

    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.alarm(120)
    one = gpuimg.push([1])
    (one + 1).get()
    opencl, layer = ctypes.CDLL("libOpenCL.so.1"), ctypes.CDLL(os.environ["OPENCL_LAYERS"])
    queue, context = c_void_p.in_dll(layer, "last_flushed_queue"), c_void_p()
    QUEUE_CONTEXT, COMPLETE = 0x1090, 0
    opencl.clGetCommandQueueInfo(queue, QUEUE_CONTEXT, c_size_t(8), byref(context), None)
    opencl.clCreateUserEvent.restype = c_void_p
    gate = c_void_p(opencl.clCreateUserEvent(context, None))

    def hold():
        assert opencl.clEnqueueBarrierWithWaitList(queue, 1, byref(gate), None) == 0
        return one + 1

    def let_go():
        assert opencl.clSetUserEventStatus(gate, COMPLETE) == 0
"""


@pytest.fixture
def with_held_queue(opencl_gpus):
    machine = opencl_gpus("A GPU,1002,0") | {"GPUIMG_DEVICE": "opencl"}
    return lambda code: (
        run_code(textwrap.dedent(HELD_QUEUE) + textwrap.dedent(code), machine).stdout
    )


def test_an_upload_waits_for_no_kernel_and_its_source_is_free_at_once(with_held_queue):
    code = """
        two, arrays, lengths = hold(), [], [1, 77, 4 << 20, (9 << 20) + 3]
        for length in lengths:
            pixels = (np.arange(length) % 251).astype("u1")
            arrays.append(gpuimg.array(pixels))
            pixels[:] = 255
        let_go()
        print(two, [np.array_equal(a, np.arange(a.size) % 251) for a in arrays])
    """
    assert with_held_queue(code) == "[2.] [True, True, True, True]\n"


def test_only_so_much_is_staged_and_ctrl_c_ends_the_wait_for_more(with_held_queue):
    code = """
        pixels = np.resize(np.arange(251, dtype="u1"), 80 << 20)
        hold()
        threading.Timer(1, os.kill, [os.getpid(), signal.SIGINT]).start()
        try:
            gpuimg.array(pixels)
        except KeyboardInterrupt:
            print("stopped")
        threading.Timer(0.3, let_go).start()
        print(np.array_equal(gpuimg.array(pixels), pixels))
    """
    assert with_held_queue(code) == "stopped\nTrue\n"


@pytest.mark.parametrize("length", [2**15, 2**15 + 1, 2**16 - 1, 2**16, 2**16 + 15, 10**6 + 7])
def test_a_reused_buffer_is_cleared_to_its_last_byte(gpu, length):
    gpuimg.array(np.full(length, 255, np.uint8))
    assert not gpuimg.create(length, np.uint8).get().any()


def test_oclgrind_has_no_finding_in_clearing(tmp_path):
    """The families' images are so small that they are cleared by a write."""
    drivers = list(Path("/usr/lib").glob("*/**/liboclgrind-rt-icd.so"))
    if not drivers:
        pytest.skip("missing: Oclgrind")
    (tmp_path / "oclgrind.icd").write_text(str(drivers[0]))
    env = {f"OCLGRIND_{check}": 1 for check in ("DATA_RACES", "UNINITIALIZED", "CHECK_API")}
    env |= {"OCL_ICD_VENDORS": tmp_path, "GPUIMG_DEVICE": "Oclgrind", "GPUIMG_POOL_MB": 0}
    env |= {"OCLGRIND_BUILD_OPTIONS": "-cl-opt-disable", "GPUIMG_CACHE_DIR": tmp_path / "cache"}
    env["OCLGRIND_LOG"] = tmp_path / "findings"
    done = run_code("print(gpuimg.maximum_of_all_pixels(gpuimg.create(2**16 + 7, 'u1')))", env)
    assert (float(done.stdout), (tmp_path / "findings").read_text()) == (0, "")


@pytest.mark.slow
def test_more_than_two_gibibytes_are_cleared(gpu):
    length = 2**31 + 2**20 + 5
    if "simulated" in gpu.name or gpu.memory < 4 * length:
        pytest.skip("the device is too small")
    used = gpuimg.create(length, np.uint8)
    used.fill(255)
    del used
    assert gpuimg.maximum_of_all_pixels(gpuimg.create(length, np.uint8)) == 0
