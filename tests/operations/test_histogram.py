"""Histograms, and Otsu's threshold over them."""

from fractions import Fraction

import numpy as np
import pytest
from support.images import DTYPES, as_on_cpu, assert_same_bits, noise, odd_shapes
from support.processes import need

import gpuimg


def expected_counts(image, bins, low=None, high=None):
    values = image.ravel().astype(np.float32 if image.dtype.kind == "f" else np.int64)
    low, high = (values.min(), values.max()) if low is None else (low, high)
    with np.errstate(invalid="ignore"):
        share = np.nan_to_num((values - low).astype("f4") / np.float32(high - low))
    positions = np.floor(share * np.float32(bins - 1) + np.float32(0.5))
    return np.bincount(positions.clip(0, bins - 1).astype(int), minlength=bins)


def expected_mask(image):
    counts = [int(count) for count in expected_counts(image, 256)]

    def variance(last):
        dark, bright = sum(counts[: last + 1]), sum(counts[last + 1 :])
        if not dark or not bright:
            return 0
        totals = [index * count for index, count in enumerate(counts)]
        gap = Fraction(sum(totals[: last + 1]), dark) - Fraction(sum(totals[last + 1 :]), bright)
        return dark * bright * gap**2

    best, low, high = max(range(256), key=variance), image.min(), image.max()
    if image.dtype.kind == "f":
        return image > low + np.float32(best) * (high - low) / np.float32(255)
    return (image.astype(np.int64) - int(low)) * 255 > best * (int(high) - int(low))


def histogram(image, bins, low=None, high=None):
    counts = gpuimg.histogram(image, None, bins, low, high, low is None)
    assert counts.dtype == np.float32
    return counts.get().tolist()


def otsu(image):
    mask = as_on_cpu(gpuimg.threshold_otsu, image)
    assert mask.dtype == np.uint8
    return mask


def test_counts_are_those_of_clesperanto(device):
    image = np.uint8([[0, 1, 2], [3, 4, 10]])
    assert histogram(image, 4) == [2, 3, 0, 1]
    assert histogram(image, 4, 0, 20) == [4, 1, 1, 0]
    assert otsu(image).tolist() == [[0, 0, 0], [0, 0, 1]]


def test_values_out_of_range_go_to_the_end_bins(device):
    assert histogram(np.int16([-500, 0, 1, 2, 900, 901]), 3, 0, 2) == [2, 1, 3]


@pytest.mark.parametrize("dtype", DTYPES)
def test_every_type(device, dtype):
    image = noise((3, 101, 131), dtype)
    for bins in [1, 7, 256, 257, 2048, 2049, 70_000]:
        assert histogram(image, bins) == expected_counts(image, bins).tolist()
    assert histogram(image, 50, -20, 120) == expected_counts(image, 50, -20, 120).tolist()
    np.testing.assert_array_equal(otsu(image), expected_mask(image))


def test_many_bins_of_which_a_few_are_crowded(device):
    image = noise((130, 131), "uint16")
    image[20:90], image[:, ::3] = 7, 65535
    assert histogram(image, 65536) == expected_counts(image, 65536).tolist()


@pytest.mark.parametrize("dtype", DTYPES)
def test_images_large_enough_for_the_cpus_tables(dtype):
    for image in [noise(4_200_003, dtype), np.sort(noise(4_200_003, dtype)[:99]).repeat(42_425)]:
        for bins in (100, 256, 1000):
            assert histogram(image, bins) == expected_counts(image, bins).tolist()
        np.testing.assert_array_equal(otsu(image), expected_mask(image))


@pytest.mark.parametrize("count", [30, pytest.param(600, marks=pytest.mark.slow)])
def test_otsu_on_odd_shapes(device, count):
    random = np.random.default_rng(count)
    for shape in odd_shapes(count, count):
        spread = random.choice([1, 5, 60, 3000])
        image = (random.gamma(2, spread, shape) + 100).astype(random.choice(["u2", "i4", "f4"]))
        np.testing.assert_array_equal(otsu(image), expected_mask(image))


def test_otsu_is_close_to_scikit_images(device):
    image = gpuimg.sample_nuclei((200, 200), 20)
    theirs = image > need("skimage.filters").threshold_otsu(image)
    assert np.mean(otsu(image) != theirs) < 0.001


def test_the_lowest_of_equally_good_levels_wins(device):
    # A cut after the first value is exactly as good as one before the last.
    image = np.repeat(np.uint8([0, 127, 128, 255]), [10, 50, 50, 10])
    assert otsu(image).tolist() == (image > 0).tolist()


@pytest.mark.parametrize("value", [np.uint8(7), np.int32(-5), np.float32(0), np.float32(1e30)])
def test_a_constant_image_is_background(device, value):
    image = np.full((5, 6), value)
    assert not otsu(image).any()
    assert histogram(image, 3) == [30, 0, 0]


def test_close_large_integers_stay_apart(device):
    image = np.uint32([2**32 - 2, 2**32 - 1, 2**32 - 2])
    assert otsu(image).tolist() == [0, 1, 0]
    assert histogram(image, 2) == [2, 1]
    assert histogram(image, 3, 2**32 - 3, 2**32 - 1) == [0, 2, 1]


@pytest.mark.parametrize("scale", [1e-44, 1e-30, 1e30, 3e38])
def test_extreme_floats(device, scale):
    image = np.float32([-1, -1, 1, 1, -1]) * np.float32(scale)
    assert otsu(image).tolist() == [0, 0, 1, 1, 0]
    assert histogram(image, 3) == [3, 0, 2]


def test_nan_is_background_and_infinities_do_not_stretch_the_range(device):
    image = np.float32([np.nan, 1, 1, 9, np.inf, -np.inf, -np.nan])
    assert otsu(image).tolist() == [0, 0, 0, 1, 1, 0, 0]
    assert histogram(image, 3) == histogram(image, 3, 1, 9) == [3, 0, 2]
    assert_same_bits(otsu(np.full(4, np.nan, "f4")), np.zeros(4, np.uint8))
    assert histogram(np.full(4, np.nan, "f4"), 2) == [0, 0]


def test_large_counts_are_exact_as_integers():
    image = np.zeros(2**24 + 1, np.uint8)
    assert gpuimg.histogram(image, num_bins=2, dtype="uint32").get().tolist() == [2**24 + 1, 0]
    with pytest.raises(gpuimg.ArgumentError, match="uint16 cannot hold a count of 16777217"):
        gpuimg.histogram(image, dtype="uint16")


def test_limits_that_clesperanto_would_ignore_give_a_warning():
    with pytest.warns(gpuimg.GpuimgWarning, match="determine_min_max=False"):
        counts = gpuimg.histogram([0, 10], None, 2, 0, 1000)
    assert counts.get().tolist() == [1, 1]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((0,), "num_bins"),
        ((2.5,), "num_bins"),
        ((10**30,), "num_bins"),
        ((4, 5, 5), "minimum_intensity"),
        ((4, 0, np.inf), "maximum_intensity"),
        ((4, np.nan, 1), "minimum_intensity"),
    ],
)
def test_bad_arguments_are_named(arguments, cause):
    with pytest.raises(gpuimg.ArgumentError, match=cause):
        histogram([1, 2], *arguments)
