"""Thresholds of images with hot and dead pixels."""

import numpy as np
import pytest
from scipy import ndimage
from support.images import as_on_cpu, assert_same_bits
from support.processes import need

import gpuimg

METHODS = ["otsu", "isodata", "li", "triangle", "yen"]
Y, X = np.indices((97, 131))
DISCS = (Y % 32 - 16) ** 2 + (X % 32 - 16) ** 2 < 80
NOISE = np.random.default_rng(0).normal(0, 5, DISCS.shape)

# The type, the background, the objects' contrast and the outliers.
SPOILT = [
    ("uint16", 100, 2000, [65535]),
    ("uint16", 100, 60, [65535, 65535, 40_000]),
    ("uint16", 30_000, 60, [0]),
    ("uint16", 30_000, 60, [0, 65535]),
    ("int16", -50, 60, [-32768]),
    ("uint32", 100, 60, [2**32 - 1]),
    ("int32", 2**30, 60, [-(2**31)]),
    ("float32", 100, 60, [1e30, np.inf]),
    ("float32", 100, 60, [-9999, np.nan]),
    ("float32", 100, 60, [3e38, -3e38]),
]


def spoilt(dtype, background, contrast, outliers):
    image = (background + NOISE + contrast * DISCS).astype(dtype)
    with_outliers = image.copy()
    with_outliers[0, : len(outliers)] = outliers
    return image, with_outliers


@pytest.mark.parametrize("case", SPOILT, ids=str)
def test_otsu_finds_the_objects(device, case):
    clean, image = spoilt(*case)
    mask = as_on_cpu(gpuimg.threshold_otsu, image)
    assert_same_bits(mask[1:], gpuimg.threshold_otsu(clean)[1:])
    assert np.mean(mask != DISCS) < 0.002


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("case", SPOILT, ids=str)
def test_every_method_in_memory_and_in_chunks(method, case):
    threshold, (clean, image) = getattr(gpuimg, f"threshold_{method}"), spoilt(*case)
    mask = threshold(image).get()
    assert np.mean(mask != threshold(clean).get()) < 0.01
    lazy = need("dask.array").from_array(image, (50, 70))
    assert_same_bits(threshold(lazy).compute(), mask)


@pytest.mark.parametrize("method", METHODS[1:])
@pytest.mark.parametrize("case", [SPOILT[3], SPOILT[5], SPOILT[7]], ids=str)
def test_the_other_methods_on_a_gpu(gpu, method, case):
    as_on_cpu(getattr(gpuimg, f"threshold_{method}"), spoilt(*case)[1])


@pytest.mark.parametrize("dtype", ["uint16", "float32"])
def test_a_background_within_one_bin_is_not_cut(device, dtype):
    _, image = spoilt(dtype, 100, 20_000, [0])
    np.testing.assert_array_equal(as_on_cpu(gpuimg.threshold_otsu, image), DISCS)


@pytest.mark.parametrize(
    "background",
    [100 + NOISE, 100 + NOISE % 1 * 20, 0 * NOISE, np.random.default_rng(1).poisson(0.3, X.shape)],
    ids=["normal", "uniform", "black", "photons"],
)
def test_a_few_bright_spots_are_objects_if_there_are_no_others(device, background):
    spots = (Y % 40 == 9) & (X % 50 == 9)
    image = (background + 50_000 * spots).astype("u2")
    np.testing.assert_array_equal(as_on_cpu(gpuimg.threshold_otsu, image), spots)


def test_a_small_blurred_object_keeps_its_outline(device):
    image = ndimage.gaussian_filter(np.pad(np.float32([[1000]]), 90), 1.5)
    np.testing.assert_array_equal(
        as_on_cpu(gpuimg.threshold_otsu, image), np.pad(np.ones((5, 5)), 88)
    )


def test_each_frame_of_a_lazy_movie_has_its_own_outliers():
    frames = np.stack([*spoilt(*SPOILT[1]), spoilt(*SPOILT[2])[1]])
    lazy = need("xarray").DataArray(frames, dims=list("tyx")).chunk({"t": 1, "y": 50})
    expected = gpuimg.threshold_otsu(gpuimg.array(frames, axes="tyx"))
    assert_same_bits(gpuimg.threshold_otsu(lazy).values, expected)


@pytest.mark.parametrize("count", [12, pytest.param(400, marks=pytest.mark.slow)])
def test_all_devices_agree_near_the_rules_limits(gpu, count):
    random = np.random.default_rng(count)
    for _ in range(count):
        image = 1000 + NOISE * random.choice([0.2, 1, 5]) + DISCS * random.choice([0, 8, 15, 99])
        places = random.integers(0, image.size, random.integers(0, 16))
        image.flat[places] += random.choice([-900, 300, 1500, 50_000], len(places))
        as_on_cpu(gpuimg.threshold_otsu, image.astype(random.choice(["u2", "i4", "f4"])))
