"""Indexing, assignment and changes of shape, against NumPy."""

import copy
import itertools
import pickle

import numpy as np
import pytest
from numpy import s_
from support.images import assert_same_bits, noise

import gpuimg
from gpuimg._array import pixels_of, with_pixels
from gpuimg._core import layout

STACK = noise((4, 7, 70), "uint16")
KEYS = [
    *(s_[1], s_[-1, 2], s_[1, 2, -3], s_[...], s_[()], s_[1, 2, 3, ...], s_[None, :, None, 2]),
    *(s_[::-1], s_[:, 1::2, ::-3], s_[..., 5], s_[3:1], s_[-99:99, :: 10**30], s_[:, :, 69:0:-1]),
    *(STACK > 30000, STACK[..., 0] > 30000, STACK > 70000, s_[:, STACK[0] > 9000], s_[True]),
    *(s_[[2, 0, -1]], s_[[]], s_[:, [[1, 2], [3, -7]]], s_[[0, 1], [2, 3]], s_[::-1, [6], ::-2]),
    *(s_[[0, 1], :, [5, 6]], s_[1, :, [5, 6]], s_[:, 1, [5, 6]], s_[:, [1], ..., [5, 6]]),
    *(
        np.ix_([0, 3], [1, 5], [2, 9, 4]),
        s_[[True, False, True, False], 2, None],
        s_[[1, 1], 0, [3, 3]],
    ),
]


def on_device(key):
    return gpuimg.array(key) if isinstance(key, np.ndarray) else key


@pytest.mark.parametrize("key", KEYS, ids=range(len(KEYS)))
def test_reading_and_assigning(device, key):
    array, expected = gpuimg.array(STACK), STACK.copy()
    assert_same_bits(array[on_device(key)], expected[key])
    assert isinstance(array[key], gpuimg.Array) == isinstance(expected[key], np.ndarray)
    shape = expected[key].shape
    for value in [7, noise(shape, "uint16", 1), noise(shape[-1:], "uint16", 2)]:
        array[on_device(key)] = expected[key] = value
        assert_same_bits(array, expected)


@pytest.mark.parametrize("dtype", ["uint8", "uint16", "float32"])
def test_every_order_of_axes(device, dtype):
    for shape, axes in [((171, 197), "yx"), ((5, 37, 70), "zyx"), ((41, 33, 3), "zyx")]:
        pixels = noise(shape, dtype)
        image = gpuimg.array(pixels, axes=axes)
        for order in itertools.permutations(range(len(shape))):
            assert_same_bits(image.transpose(*order), pixels.transpose(order))
    pixels = noise((3, 2, 5, 11, 13), dtype)
    image = gpuimg.array(pixels, axes="tczyx")
    for order in [(4, 2, 0, 3, 1), (1, 0, 4, 3, 2), (3, 4, 1, 2, 0)]:
        assert_same_bits(image.transpose(*order), pixels.transpose(order))


def test_a_transpose_may_run_backward_on_either_side(device):
    pixels, target = noise((70, 131), "float32"), gpuimg.create((131, 70))
    source = pixels_of(gpuimg.array(pixels))
    turned = layout.read(source, (130, [-1, 131]), (131, 70))
    assert_same_bits(with_pixels(target, turned), np.rot90(pixels))
    layout.write(source, (0, [131, 1]), pixels_of(target), (69, [-1, 70]), (70, 131))
    assert_same_bits(target, np.rot90(pixels, -1))


@pytest.mark.parametrize("share", [0, 0.001, 0.5, 1])
def test_a_mask_over_several_groups(device, share):
    mask = np.random.default_rng(0).random(3 * 8192 + 37) < share
    indices = gpuimg.array(np.arange(mask.size, dtype=np.uint32))
    assert_same_bits(indices[gpuimg.array(mask)], np.flatnonzero(mask).astype(np.uint32))


@pytest.mark.slow
def test_a_mask_whose_counts_take_several_groups(device):
    if device.backend == "cuda" and "simulated" in device.name:
        pytest.skip("too large for the stand-in driver")
    mask, places = np.zeros(17000 * 8192, bool), np.arange(5, 17000 * 8192, 5003)
    mask[places] = True
    assert np.array_equal(gpuimg.array(mask).nonzero()[0], places)


@pytest.mark.parametrize("dtype", ["uint8", "float32"])
def test_transposes_of_many_tiles(dtype):
    pixels = noise((2, 70, 130, 67), dtype)
    array = gpuimg.array(pixels, axes="czyx")
    for order in [(0, 3, 2, 1), (0, 1, 3, 2), (3, 2, 1, 0), (0, 2, 1, 3), (2, 0, 3, 1)]:
        assert_same_bits(array.transpose(order), pixels.transpose(order))


@pytest.mark.parametrize(
    "key",
    [
        4,
        -5,
        s_[0, 0, 0, 0],
        [4],
        [0.5],
        1.0,
        "a",
        s_[..., ...],
        s_[::0],
        s_[1.5:],
        [True],
        s_[[0, 1], [0, 1, 2]],
    ],
    ids=repr,
)
def test_a_bad_index_is_an_index_error(key):
    with pytest.raises(IndexError):
        gpuimg.array(STACK)[key]


@pytest.mark.parametrize(
    "value", [-1, 65536, 0.5, np.nan, 1e30, [1, 2.5], np.float32([-3, 1])], ids=repr
)
def test_a_value_that_does_not_fit_is_refused_and_nothing_changes(device, value):
    array = gpuimg.array(STACK)
    with pytest.raises(gpuimg.ArgumentError, match="uint16 cannot hold"):
        array[0, 0, :2] = value
    with pytest.raises(gpuimg.ArgumentError, match=r"\(3,\) do not fit"):
        array[0] = [1, 2, 3]
    assert_same_bits(array, STACK)


def test_a_large_id_is_assigned_exactly():
    array = gpuimg.create(3, "uint32")
    array[0], array[1:] = 2**24 + 1, [2.0**24 + 3, 2**32 - 1]
    assert array.tolist() == [2**24 + 1, 2**24 + 3, 2**32 - 1]


def test_an_array_may_be_assigned_to_itself():
    array = gpuimg.array(np.arange(5, dtype=np.uint32))
    array[::-1] = array
    array[::-1] = array.numpy(copy=False)
    array[array] = [5, 6, 7, 8, 9]
    assert array.tolist() == [5, 6, 7, 8, 9]


def test_an_assignment_changes_the_statistics():
    blurred = gpuimg.gaussian_blur(STACK, sigma_x=1)
    blurred[0, 0, 0] = -5
    assert blurred.min() == -5


@pytest.mark.parametrize(
    "change",
    [
        lambda a: a.T,
        lambda a: a.reshape(-1, 7),
        lambda a: a.reshape((70, 28), order="F"),
        lambda a: np.reshape(a, (2, 2, 7, 7, 10)),
        lambda a: np.swapaxes(a, 0, -2),
        lambda a: np.moveaxis(a, 0, 2),
        lambda a: a[:1, :, :1].squeeze(),
        lambda a: a.ravel(),
        lambda a: a[:],
        lambda a: a.astype("int32"),
        lambda a: a.clip(100, 9000),
        copy.copy,
        copy.deepcopy,
        lambda a: pickle.loads(pickle.dumps(a)),
    ],
)
def test_changes_of_shape_are_numpys_and_share_nothing(device, change):
    array = gpuimg.array(STACK)
    result = change(array)
    assert_same_bits(result, change(STACK))
    assert result.device == device
    result.fill(0)
    assert_same_bits(array, STACK)


def test_axes_and_spacing_follow_slices_and_pickles():
    array = gpuimg.array(np.zeros((2, 4, 6, 8)), axes="czyx", spacing=(3, 2, 1), unit="um")
    for result, axes, spacing in [
        (array[0], "zyx", (3, 2, 1)),
        (array[:, ::2, 0, ::-4], "cyx", (6, 4)),
        (array[1].T, "zyx", (1, 2, 3)),
        (array.max(axis=1), "cyx", (2, 1)),
        (gpuimg.maximum_x_projection(array), "cyx", (2, 3)),
        (gpuimg.resample(array, factor_z=3, factor_x=0.5), "czyx", (1, 2, 2)),
        (pickle.loads(pickle.dumps(array)), "czyx", (3, 2, 1)),
    ]:
        assert (result.axes, result.spacing, result.unit) == (axes, spacing, "um")


def test_pickles_name_their_format():
    restore, (version, *content) = gpuimg.push([1]).__reduce__()
    assert restore(1, np.uint8([3]), "x", (0.5,), "um").spacing == (0.5,)
    with pytest.raises(gpuimg.ArgumentError, match="newer gpuimg"):
        restore(version + 1, *content)


def test_python_sees_a_sequence_of_numbers():
    array = gpuimg.array(STACK)
    assert [plane.tolist() for plane in array] == STACK.tolist()
    assert list(array[0, 0]) == list(STACK[0, 0])
    assert (int(array[0, 0, :1]), STACK[1, 1, 1] in array, -1 in array) == (
        STACK[0, 0, 0],
        True,
        False,
    )
