"""Shapes and counts at which 16-bit grids, float32 ids and 32-bit indices overflow."""

import numpy as np
import pytest
from scipy import ndimage

import gpuimg


def skip_if_simulated(device):
    if "simulated" in device.name:
        pytest.skip("the simulated CUDA device would take hours")


@pytest.mark.parametrize(
    "shape",
    [
        *(pytest.param(s, marks=pytest.mark.slow_on_gpu) for s in [(1, 1, 10**7), (10**6, 2, 2)]),
        pytest.param((1, 1, 66_000), marks=pytest.mark.slow_on_gpu),
        pytest.param((1, 66_000, 1), marks=pytest.mark.slow_on_gpu),
        (66_000, 1, 1),
    ],
    ids=str,
)
def test_long_axes(device, shape):
    if np.prod(shape) > 10**6:
        skip_if_simulated(device)
    image = np.zeros(shape, "u1")
    image.ravel()[[0, image.size // 2, -1]] = 200
    axis, weights = int(np.argmax(shape)), np.ones((3, 3, 3))
    labels, _ = ndimage.label(image, weights)
    np.testing.assert_array_equal(gpuimg.label(image), labels)
    np.testing.assert_array_equal(
        gpuimg.maximum_box(image, None, 1, 1, 1), ndimage.maximum_filter(image, 3)
    )
    blurred = ndimage.gaussian_filter(image, 1, mode="nearest", output="f4")
    np.testing.assert_allclose(gpuimg.gaussian_blur(image, None, 1, 1, 1), blurred, atol=1e-3)
    np.testing.assert_array_equal(gpuimg.maximum_z_projection(image), image.max(0))
    np.testing.assert_array_equal(gpuimg.push(image).T, image.T)
    centres = gpuimg.measure(labels, properties=["centroid"])[f"centroid-{axis}"]
    assert centres.tolist() == [0, shape[axis] // 2, shape[axis] - 1]


@pytest.mark.slow_on_gpu
def test_more_objects_than_a_float32_can_count(device):
    skip_if_simulated(device)
    image = np.zeros((4098, 8192), "u1")
    image[::2, ::2] = image[1::2, 1::2] = 1
    labels, count = gpuimg.connected_components_labeling_diamond(image), image.size // 2
    assert count > 2**24
    assert gpuimg.maximum_of_all_pixels(labels) == count
    np.testing.assert_array_equal(labels.get()[image > 0], np.arange(1, count + 1, dtype="u4"))
    last = labels[-3:]
    assert gpuimg.measure(last, properties=["area"])["label"].tolist() == [
        *range(count - 3 * 4096 + 1, count + 1)
    ]
    np.testing.assert_array_equal(gpuimg.flip(last, flip_x=True, flip_y=False), last.get()[:, ::-1])


@pytest.mark.slow
def test_the_last_of_over_two_billion_voxels_is_found(device):
    skip_if_simulated(device)
    if device.memory < 11 << 30:
        pytest.skip("the image and its labels need 11 GiB")
    image = gpuimg.create((2050, 1024, 1024), "uint8")
    image.fill(0)
    image[2049, 1000, 7] = 200
    assert np.argwhere(gpuimg.maximum_z_projection(image)).tolist() == [[1000, 7]]
    assert np.argwhere(gpuimg.maximum_x_projection(image)).tolist() == [[1000, 2049]]
    assert gpuimg.maximum_box(image, None, 1, 1, 1, dtype="uint8").sum() == 18 * 200
    try:
        gpuimg.create(image.shape, "uint32")
    except MemoryError as error:
        pytest.skip(f"projections and the maximum passed, but for the rest: {error}")
    corner = image[2040:, 990:1010, :20]
    for name in ("gaussian_blur", "median_box", "mean_box"):
        whole, part = (
            getattr(gpuimg, name)(i, None, 0, 0, 1, dtype="uint8") for i in (image, corner)
        )
        assert whole.sum() == part.sum() > 0
        np.testing.assert_array_equal(whole[2040:, 990:1010, :20], part)
        del whole
    table = gpuimg.measure(gpuimg.label(image), image, properties=["centroid", "intensity_mean"])
    assert [table[name].tolist() for name in ("centroid-0", "centroid-1", "intensity_mean")] == [
        [2049],
        [1000],
        [200],
    ]
