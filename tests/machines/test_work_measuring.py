"""The work of measuring objects and of counting pixels on a GPU, as counts."""

import numpy as np
import pytest
from support import standin
from support.work import work_of

import gpuimg

pytestmark = pytest.mark.kernels

SMALL, LARGE = (128, 256), (256, 512)
BASIC = ["area", "centroid", "bbox", "intensity_mean", "intensity_std", "intensity_max"]
each_shape = pytest.mark.parametrize("shape", [SMALL, pytest.param(LARGE, marks=pytest.mark.slow)])


@pytest.fixture(autouse=True)
def _on_the_stand_in():
    standin.count("launches")
    with gpuimg.device("cuda", strict=True):
        yield


def work(function, *images, **options):
    resident = [gpuimg.array(image) for image in images]
    return work_of(lambda: function(*resident, **options), images[0].size)


def noisy(shape):
    return np.random.default_rng(0).normal(1000, 100, shape).astype(np.float32)


def sixteen_discs(shape):
    y, x = np.indices(shape) * 4 / np.reshape(shape, (2, 1, 1))
    inside = (y % 1 - 0.5) ** 2 + (x % 1 - 0.5) ** 2 < 0.08
    return ((y // 1 * 4 + x // 1 + 1) * inside).astype(np.uint32)


def specks_in_one_object(shape):
    y, x = np.indices(shape)
    return np.where((y + x) % 2, 1, y * shape[1] + x + 2).astype(np.uint32)


FEW_OBJECTS = {
    "discs": sixteen_discs,
    "huge ids": lambda shape: sixteen_discs(shape) * np.uint32(2**27 + 1),
    "one giant": lambda shape: np.ones(shape, np.uint32),
    "chessboard": lambda shape: (np.indices(shape).sum(axis=0) % 2 + 1).astype(np.uint32),
}

# The call, then the most waits and bytes for each object.
CALLS = {
    "basic columns": (lambda ids, image: gpuimg.measure(ids, image, properties=BASIC), 2, 100),
    "default columns": (gpuimg.measure, 3, 220),
    "statistics": (lambda ids, image: gpuimg.statistics_of_labelled_pixels(image, ids), 3, 190),
    "map": (lambda ids, image: gpuimg.mean_intensity_map(image, ids), 2, 100),
    "size filter": (lambda ids, _: gpuimg.exclude_small_labels(ids, None, 9), 2, 60),
    "edge filter": (lambda ids, _: gpuimg.exclude_labels_on_edges(ids), 2, 60),
    "relabelling": (lambda ids, _: gpuimg.relabel_sequential(ids), 2, 4),
}


@each_shape
@pytest.mark.parametrize("name", CALLS)
def test_only_rows_reach_the_host(name, shape):
    call, most_waits, bytes_per_object = CALLS[name]
    found = work(call, sixteen_discs(shape), noisy(shape))
    assert found.waits <= most_waits
    assert found.bytes_to_host <= 32 + 16 * bytes_per_object


@each_shape
@pytest.mark.parametrize("picture", ["huge ids", "one giant", "chessboard"])
def test_no_object_makes_a_hot_address_or_a_long_thread(picture, shape):
    labels = FEW_OBJECTS[picture](shape)
    found = work(gpuimg.measure, labels, noisy(shape))
    assert found.waits <= 3 and found.bytes_to_host <= 32 + 16 * 220
    assert found.hottest_atomics < 0.01
    assert found.longest_thread < 20_000


def test_a_surface_area_stays_on_the_device():
    labels = np.stack([sixteen_discs((32, 64))] * 6)
    found = work(gpuimg.measure, labels)
    assert found.waits == 2 and found.bytes_to_host <= 32 + 16 * 260


def test_a_median_among_specks():
    labels = specks_in_one_object((64, 256))
    found = work(gpuimg.measure, labels, noisy(labels.shape), properties=["intensity_median"])
    assert found.hottest_atomics < 0.01
    assert found.waits <= 4 and found.bytes_to_host <= 110 * len(np.unique(labels))


PICTURES = {
    "flat": lambda shape: np.full(shape, 0.3, np.float32),
    "sparse": lambda shape: noisy(shape) * (noisy(shape) > 1200),
    "noisy": noisy,
    "noise on a level": lambda shape: np.where(specks_in_one_object(shape) == 1, 900, noisy(shape)),
}
COUNTING = {
    "percentiles": lambda image: gpuimg.percentile(image, [1, 50, 99.8]),
    "many bins": lambda image: gpuimg.histogram(image, num_bins=100_000),
    "CLAHE": lambda image: gpuimg.clahe(image, None, 128, 0.01, 0, 2000),
}


@each_shape
@pytest.mark.parametrize("picture", PICTURES)
@pytest.mark.parametrize("name", COUNTING)
def test_no_bin_is_hot(name, picture, shape):
    assert work(COUNTING[name], PICTURES[picture](shape)).hottest_atomics < 0.01
