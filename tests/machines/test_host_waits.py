"""Arguments from other libraries, and 32-bit integers, do not make the host wait for a GPU."""

import ctypes
import gc
import sys
import weakref
from contextlib import contextmanager, nullcontext
from types import SimpleNamespace

import numpy as np
import pytest
from support import standin
from support.images import assert_same_bits, noise
from support.processes import run_code

import gpuimg
from gpuimg._core import exchange


@pytest.fixture
def cuda():
    standin.count("launches")
    with gpuimg.device("cuda", strict=True) as device:
        gpuimg.release_memory()
        yield device


@pytest.fixture
def their_stream(cuda):
    driver, context, stream = ctypes.CDLL("libcuda.so.1"), ctypes.c_void_p(), ctypes.c_void_p()
    assert driver.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0) == 0
    assert driver.cuCtxPushCurrent_v2(context) == 0
    assert driver.cuStreamCreate(ctypes.byref(stream), 1) == 0
    yield stream.value
    popped = ctypes.c_void_p()
    assert (driver.cuCtxPopCurrent_v2(ctypes.byref(popped)), popped.value) == (0, context.value)


@contextmanager
def waits(expected):
    gpuimg.get_device().synchronize()
    before = standin.count("synchronisations")
    yield
    assert standin.count("synchronisations") - before == expected


def last_order():
    """The stream that was last told to wait, and the one that it waits for."""
    return standin.count("waiting_stream"), standin.count("awaited_stream")


class ByInterface:
    def __init__(self, array, stream=None):
        self.array = array
        self.__cuda_array_interface__ = array.__cuda_array_interface__ | {"stream": stream}


class ByDlpack:
    def __init__(self, array):
        self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__


@pytest.mark.parametrize("foreign", [ByInterface, ByDlpack])
def test_a_foreign_argument_costs_no_wait(cuda, foreign):
    pixels = noise((9, 20), "float32")
    theirs = foreign(gpuimg.array(pixels))
    with waits(0):
        results = [gpuimg.add_images(theirs, theirs) for _ in range(20)]
    assert_same_bits(results[-1], 2 * pixels)


@pytest.mark.parametrize(
    "finish",
    [gpuimg.pull, lambda result: result.device.synchronize(), lambda _: gpuimg.release_memory()],
)
def test_a_lender_lives_until_our_work_on_it_is_done(cuda, finish):
    theirs = ByInterface(gpuimg.push([1, 2]))
    alive, result = weakref.ref(theirs), gpuimg.absolute(theirs)
    del theirs
    gpuimg.absolute(result)
    gc.collect()
    assert alive() is not None
    finish(result)
    assert alive() is None


def test_the_lenders_stream_and_ours_follow_each_other(cuda, their_stream):
    ours, borrowed = (
        exchange.stream(cuda),
        gpuimg.from_dlpack(ByInterface(gpuimg.push([1]), their_stream)),
    )
    assert last_order() == (ours, their_stream)
    del borrowed
    assert last_order() == (their_stream, ours)


@pytest.mark.parametrize("library", ["torch", "cupy"])
def test_the_current_stream_of_pytorch_or_cupy_follows_our_reading(
    cuda, their_stream, library, monkeypatch
):
    stream = SimpleNamespace(cuda_stream=their_stream, ptr=their_stream)
    streams = SimpleNamespace(
        current_stream=lambda ordinal: stream,
        get_current_stream=lambda: stream,
    )
    monkeypatch.setitem(sys.modules, library, SimpleNamespace(cuda=streams))
    kind = type("Tensor", (ByDlpack,), {"__module__": library, "device": nullcontext()})
    theirs = kind(gpuimg.push([1]))
    with waits(0):
        gpuimg.absolute(theirs)
    assert last_order() == (their_stream, exchange.stream(cuda))


def test_lending_orders_streams_and_costs_no_wait(cuda, their_stream):
    source, ours = gpuimg.push([1, 2]), exchange.stream(cuda)
    with waits(0):
        for asked, waiting in [(their_stream,) * 2, (-1, their_stream), (None, 1), (2, 2)]:
            (source + 1).__dlpack__(stream=asked)
            assert last_order() == (waiting, ours)


def test_a_reader_of_the_interface_needs_no_stream(cuda):
    source = gpuimg.push([1, 2])
    with waits(1):
        assert (source + 1).__cuda_array_interface__["stream"] is None


ON_THE_STAND_IN = """
        import ctypes, types
        count = ctypes.CDLL("libcuda.so").standin_count
"""


@pytest.mark.parametrize(
    ("driver", "stream", "allocations", "context_waits"),
    [(12050, 2, 1, 0), (12040, 1, 1, 0), (12040, 2, 5, 4)],
)
def test_returned_memory_is_reused_only_behind_its_borrowers_work(
    no_opencl, driver, stream, allocations, context_waits
):
    """Where the driver cannot order that, a sixteenth of the memory is set aside between waits."""
    code = f"""{ON_THE_STAND_IN}
        for _ in range(20):
            gpuimg.create(1 << 20, "u1").__dlpack__(stream={stream})
        print(count(b"allocations"), count(b"context_synchronisations"))
        print(count(b"awaited_stream") != gpuimg._core.exchange.stream(gpuimg.get_device()))
    """
    node = standin.environment(devices=[{"memory": 64 << 20}], driver_version=driver)
    printed = run_code(code, no_opencl | node).stdout
    assert printed == f"{allocations} {context_waits}\n{driver >= 12050}\n"


def test_the_host_runs_only_so_far_ahead_of_its_lenders(no_opencl):
    code = f"""{ON_THE_STAND_IN}
        most = 0
        for _ in range(30):
            array = gpuimg.create(1 << 16, "u1")
            lender = {{name: getattr(array, name) for name in ("__dlpack__", "__dlpack_device__")}}
            gpuimg.from_dlpack(types.SimpleNamespace(**lender))
            most = max(most, count(b"bytes_allocated"))
        print(most >> 16)
    """
    node = standin.environment(devices=[{"memory": 4 << 20}], driver_version=13000)
    assert 4 < int(run_code(code, no_opencl | node).stdout) <= 7


@pytest.mark.parametrize("dtype", ["uint32", "int32"])
@pytest.mark.parametrize(("largest", "is_kept"), [(2**24, False), (2**24 + 1, True)])
def test_uploaded_integers_cost_no_wait(cuda, dtype, largest, is_kept):
    pixels = np.array([[1, largest if dtype == "uint32" else -largest], [0, 3]], dtype)
    with waits(0):
        resident = gpuimg.array(pixels)
        results = [gpuimg.copy(pixels), gpuimg.flip(resident), gpuimg.push(pixels)]
    assert {result.dtype for result in results} == {np.dtype(dtype if is_kept else "float32")}


def test_labels_and_widened_integers_cost_no_wait(cuda):
    mask = gpuimg.array(noise((9, 20), "uint8") // 200)
    with waits(0):
        labels = gpuimg.connected_components_labeling_box(mask)
        for image in (labels, labels.copy(), mask.astype("int32"), gpuimg.create((2, 2), "uint32")):
            assert gpuimg.maximum_box(image).dtype == "float32"


def test_computed_integers_are_looked_at_once(cuda):
    image = gpuimg.push([1, 2]).astype("uint32")
    with waits(1):
        assert gpuimg.copy(image).dtype == gpuimg.copy(image).dtype == "float32"


def _through_dlpack(image):
    if image.device.backend == "opencl":
        pytest.skip("OpenCL memory cannot be shared")
    gpuimg.from_dlpack(image)[0, 0] = 2**24 + 1


@pytest.mark.parametrize(
    "change",
    [
        lambda image: image.fill(2**24 + 1),
        lambda image: image.__setitem__((0, 0), 2**24 + 1),
        lambda image: image.__setitem__(([0], [0]), 2**24 + 1),
        lambda image: image.__setitem__(image < 9, 2**24 + 1),
        lambda image: gpuimg.copy(np.full((2, 2), 2**24 + 1, "u4"), image),
        lambda image: gpuimg.paste(np.uint32([[2**24 + 1]]), image),
        _through_dlpack,
    ],
)
def test_a_change_makes_us_look_again(device, change):
    for image in (gpuimg.array(np.ones((2, 2), "u4")), gpuimg.create((2, 2), "u4")):
        assert gpuimg.copy(image).dtype == "float32"
        change(image)
        assert gpuimg.copy(image)[0, 0] == gpuimg.copy(image.copy()).get().max() == 2**24 + 1
