"""DLPack and __cuda_array_interface__."""

import gc
import weakref
from types import SimpleNamespace

import numpy as np
import pytest
from support.images import DTYPES, assert_same_bits, noise

import gpuimg
from gpuimg._array import pixels_of


@pytest.fixture
def cuda():
    if not gpuimg._core.matching_devices("cuda"):
        pytest.skip("missing: CUDA")
    with gpuimg.device("cuda") as device:
        yield device


def interface(array, **changes):
    return SimpleNamespace(
        __cuda_array_interface__=array.__cuda_array_interface__ | changes, owner=array
    )


@pytest.mark.parametrize("dtype", DTYPES)
def test_memory_is_shared_and_outlives_its_first_owner(device, dtype):
    pixels = noise((3, 5), dtype)
    ours = gpuimg.array(pixels)
    if device.backend == "opencl":
        with pytest.raises(BufferError, match="pull"):
            gpuimg.from_dlpack(ours)
        assert_same_bits(gpuimg.from_dlpack(ours.__dlpack__(dl_device=(1, 0))), pixels)
        return
    for version in (None, (1, 0)):
        twin = gpuimg.from_dlpack(ours.__dlpack__(max_version=version), copy=False)
        twin[0] = pixels[0] = pixels[1 + bool(version)]
        assert_same_bits(ours, pixels)
    gpuimg.copy(pixels[::-1], ours)
    del ours
    gpuimg.array(np.zeros_like(pixels))
    assert twin.device == device
    assert_same_bits(twin, pixels[::-1])


def test_numpy_in_both_directions():
    ours = gpuimg.gaussian_blur(np.ones((4, 4)))
    theirs = np.from_dlpack(ours)
    ours[0, 0] = 9
    assert theirs[0, 0] == gpuimg.maximum_of_all_pixels(ours) == 9
    pixels = noise((4, 6), "uint16")
    for other in (pixels[:, ::-2], pixels.astype("i8"), pixels[:0]):
        np.testing.assert_array_equal(gpuimg.from_dlpack(other), other)
        np.testing.assert_array_equal(gpuimg.from_dlpack(other.__dlpack__()), other)
    with pytest.raises(BufferError, match="must be copied"):
        gpuimg.from_dlpack(pixels.T, copy=False)
    assert not np.shares_memory(gpuimg.from_dlpack(pixels, copy=True).numpy(copy=False), pixels)


def test_a_lender_is_kept_then_released_and_a_capsule_is_used_once():
    pixels = np.ones(5, np.uint8)
    alive, capsule = weakref.ref(pixels), pixels.__dlpack__()
    ours = gpuimg.from_dlpack(capsule)
    with pytest.raises(BufferError, match="unused"):
        gpuimg.from_dlpack(capsule)
    del pixels, capsule
    assert alive() is not None
    del ours
    gc.collect()
    gpuimg.push([1])
    assert alive() is None
    unused = gpuimg.push([1])
    unused.__dlpack__()
    assert not pixels_of(unused).is_shared


def test_read_only_memory_is_never_written():
    pixels = np.broadcast_to(np.ones(4, np.float32), (4,))
    ours = gpuimg.from_dlpack(pixels)
    for change in (
        lambda: ours.fill(2),
        lambda: gpuimg.copy([2] * 4, ours),
        lambda: ours.__setitem__([0], 2),
    ):
        with pytest.raises(gpuimg.ArgumentError, match="read-only"):
            change()
    assert not ours.numpy(copy=False).flags.writeable
    assert pixels.tolist() == [1] * 4


def test_jax():
    jax = pytest.importorskip("jax", reason="missing: JAX")
    ours = gpuimg.array(noise((4, 6), "float32"))
    theirs = jax.dlpack.from_dlpack(ours)
    assert theirs.unsafe_buffer_pointer() == ours.numpy(copy=False).ctypes.data
    assert (
        gpuimg.from_dlpack(theirs).numpy(copy=False).ctypes.data == theirs.unsafe_buffer_pointer()
    )
    assert_same_bits(gpuimg.absolute(theirs), abs(ours))


@pytest.mark.parametrize("name", ["torch", "cupy"])
def test_pytorch_and_cupy_where_they_are_installed(device, name):
    library = pytest.importorskip(name)
    has_cuda = (
        device.backend == "cuda" and "simulated" not in device.name and library.cuda.is_available()
    )
    if not has_cuda and (name, device.backend) != ("torch", "cpu"):
        pytest.skip(f"{name} has no such device")
    ours = gpuimg.gaussian_blur(np.ones((900, 900)), sigma_x=9)
    expected, theirs = ours.get(), library.from_dlpack(ours)
    theirs *= 2
    assert_same_bits(ours, 2 * expected)
    assert_same_bits(gpuimg.absolute(theirs[::2, 1:]), 2 * expected[::2, 1:])
    gpuimg.from_dlpack(theirs)[0, 0] = 5
    assert float(theirs[0, 0]) == 5


def test_the_cuda_array_interface(cuda):
    pixels = noise((6, 8), "uint16")
    ours = gpuimg.array(pixels)
    address = ours.__cuda_array_interface__["data"][0]
    assert not hasattr(ours.to("cpu"), "__cuda_array_interface__")
    gpuimg.copy(pixels, ours)
    assert gpuimg.from_dlpack(interface(ours)).__cuda_array_interface__["data"][0] == address
    backward = interface(ours, shape=(6, 4), strides=(-16, 4), data=(address + 82, False))
    unaligned = interface(ours, shape=(40,), data=(address + 2, False))
    with gpuimg.device("cpu"):
        for other, expected in [(backward, pixels[::-1, 1::2]), (unaligned, pixels.ravel()[1:41])]:
            result = gpuimg.add_images(other, expected)
            assert result.device == cuda
            assert_same_bits(result, 2 * expected.astype("f4"))
    with pytest.raises(gpuimg.ArgumentTypeError, match="float64"):
        gpuimg.array(interface(ours, typestr="<f8", shape=(2,)))
