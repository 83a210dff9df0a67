"""Nuclei in real images, and in the fields that a screen throws up."""

import numpy as np
import pytest
from scipy import ndimage
from support.images import as_on_cpu
from support.nuclei import DIAMETER, SPACING, discs, matched_share, touching_nuclei
from support.processes import need

import gpuimg

GRID = [(28 + 44 * (n // 5) + n % 3, 28 + 44 * (n % 5) + n % 4) for n in range(25)]
Y, X = np.indices((280, 300)) / 280


def photographed(light):
    return np.random.default_rng(0).normal(light + 100, 10).clip(0, 65535).astype("u2")


def assert_found(image, truth, iou=0.75, strays=0, **options):
    score = gpuimg.match_labels(gpuimg.segment_nuclei(image, **options), truth, iou=iou)
    assert (score["recall"], score["false_positives"] <= strays) == (1, True), score


def test_real_nuclei_on_which_nothing_was_tuned(test_data):
    read, scores = need("tifffile").imread, []
    for path in sorted((test_data / "dsb2018").glob("*_labels.tif"))[1::2]:
        image, truth = read(str(path).replace("_labels", "")), read(path)
        diameter = 2 * np.sqrt(np.median(gpuimg.measure(truth, properties="area")["area"]) / np.pi)
        given, estimated = (gpuimg.segment_nuclei(image, diameter=d) for d in (diameter, None))
        tried = [(given, 0.5), (given, 0.75), (estimated, 0.5)]
        scores.append([gpuimg.match_labels(labels, truth, iou=iou)["f1"] for labels, iou in tried])
    assert (np.mean(scores, axis=0) >= [0.895, 0.75, 0.87]).all(), np.mean(scores, axis=0)


EMPTY = {
    "normal": lambda random: random.normal(400, 20, Y.shape),
    "few photons": lambda random: random.poisson(2, Y.shape),
    "clipped": lambda random: random.normal(0, 5, Y.shape).clip(0).astype("u1"),
    "ramp": lambda random: random.normal(400 + 300 * X, 10),
    "vignette": lambda random: random.poisson(3000 * np.exp(-((X - 0.6) ** 2) - (Y - 0.5) ** 2)),
    "smoothed": lambda random: ndimage.gaussian_filter(random.normal(400, 50, Y.shape), 1),
    "hot pixels": lambda random: (
        random.normal(400, 20, Y.shape) + 6e4 * (random.random(Y.shape) < 2e-4)
    ),
    "padded": lambda random: random.normal(400, 20, Y.shape) * (X > 0.7),
    "stack": lambda random: random.normal(400, 20, (24, 80, 80)),
}


@pytest.mark.parametrize("diameter", [6, 9, 25, 60, None])
@pytest.mark.parametrize("kind", EMPTY)
def test_an_empty_field_has_no_nuclei(kind, diameter):
    image = EMPTY[kind](np.random.default_rng(0))
    assert gpuimg.segment_nuclei(image, diameter=diameter).max() == 0


@pytest.mark.parametrize("brightness", [8000, 60_000])
@pytest.mark.parametrize("width", [1, 4, 16, 28])
def test_a_bright_speck_hides_no_nuclei(width, brightness):
    light, truth = discs(Y.shape, GRID, 22, [400, 500, 600])
    speck = discs(Y.shape, [(255, 140)], width, brightness)[0]
    assert_found(photographed(light + speck), truth, strays=1, diameter=22)


@pytest.mark.parametrize("count", [4, 5, 6, 12])
def test_a_ring_of_nuclei_is_not_one(count):
    angles, radius = np.arange(count) * 2 * np.pi / count + 0.2, 11.3 / np.sin(np.pi / count)
    light, truth = discs((140, 140), 70 + radius * np.c_[np.sin(angles), np.cos(angles)], 24, 800)
    assert gpuimg.label(truth).max() == 1
    assert_found(photographed(light), truth, diameter=24)


@pytest.mark.parametrize(("width", "depth"), [(9, 600), (16, 800)], ids=["nucleolus", "hollow"])
def test_a_nucleus_with_a_hole_is_whole(width, depth):
    light, truth = discs(Y.shape, GRID, 26, 800)
    assert_found(photographed(light - discs(Y.shape, GRID, width, depth)[0]), truth, diameter=26)


@pytest.mark.parametrize("count", [1, 25])
@pytest.mark.parametrize("beside", ["cytoplasm", "shading", "offset", "nan"])
def test_what_lies_beside_nuclei_does_not_move_their_outlines(beside, count):
    light, truth = discs(Y.shape, GRID[:count], 20, 1000)
    image = {
        "cytoplasm": light + discs(Y.shape, GRID[:count], 40, 150)[0],
        "shading": light + 1000 * X,
        "offset": light + 40_000,
        "nan": np.where((X > 0.95) | (Y == 0.5), np.nan, light),
    }[beside]
    truth[np.isnan(image)] = 0
    assert_found(np.random.default_rng(0).normal(image, 10), truth, diameter=20)


def test_nuclei_that_fill_the_field_and_a_mask_of_them():
    packed = [(10 + 19 * row, 10 + 22 * n + 11 * (row % 2)) for row in range(9) for n in range(8)]
    light, truth = discs((172, 186), packed, 21, [400, 550, 700])
    assert_found(photographed(light), truth, diameter=21)
    apart = discs(Y.shape, GRID, 22, 1)[1]
    assert_found(apart > 0, apart, diameter=22)
    assert_found(np.uint8(apart > 0), apart)


def test_a_threshold_overrules_the_level():
    light, truth = discs(Y.shape, GRID, 22, [3000, 300])
    image, is_bright = photographed(light + 1000), truth % 2 == 1
    assert_found(image, truth * is_bright, diameter=22)
    assert_found(image, truth, diameter=22, threshold=1250)
    assert_found(image, truth, diameter=22, threshold=0)
    assert_found(image, truth * is_bright, diameter=22, threshold=1600)
    assert gpuimg.segment_nuclei(image, diameter=22, threshold=5000).max() == 0


@pytest.mark.parametrize("diameter", [8, 20, 45, 110])
def test_the_diameter_is_estimated(diameter):
    light = discs(
        (3 * diameter, 5 * diameter),
        np.array([[1.2, 1], [1.6, 1.9], [1.5, 3.8]]) * diameter,
        diameter,
        600,
    )[0]
    movie = gpuimg.array(
        [photographed(light), photographed(0 * light)], axes="tyx", spacing=(2, 2), unit="um"
    )
    found = gpuimg.estimate_diameter(movie, unit="um")
    assert found[0] == pytest.approx(2 * diameter, rel=0.1) and np.isnan(found[1])


def test_a_few_nuclei_in_a_corner_of_a_large_field_are_found():
    light = np.pad(discs((100, 100), GRID[:2], 22, 300)[0], [(0, 1200), (1200, 0)])
    assert gpuimg.segment_nuclei(photographed(light)).max() == 2


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_touching_nuclei_are_split_better_than_by_a_tuned_voronoi_otsu(seed):
    image, truth = touching_nuclei(seed=seed)
    assert ndimage.label(truth)[1] < truth.max() / 2
    labels = gpuimg.segment_nuclei(
        gpuimg.array(image, spacing=SPACING, unit="um"), diameter=DIAMETER, unit="um"
    )
    tried = [
        gpuimg.voronoi_otsu_labeling(image, None, spot, outline)
        for spot in (1, 2, 3, 4, 6)
        for outline in (0, 1, 2)
    ]
    assert matched_share(labels, truth) >= 0.95
    assert matched_share(labels, truth) > max(matched_share(other, truth) for other in tried)
    assert (labels.spacing, labels.unit) == (SPACING, "um")


def test_nuclei_get_the_same_labels_on_every_device(gpu):
    image = touching_nuclei((12, 40, 50), 3)[0]
    labels = as_on_cpu(
        lambda: gpuimg.segment_nuclei(gpuimg.array(image, spacing=SPACING), diameter=20)
    )
    assert labels.max() == 3


@pytest.mark.parametrize("planes", [1, 3])
def test_a_thin_stack_holds_only_slices_of_large_nuclei(planes):
    light, truth = discs((260, 400), [(120, 90), (130, 290)], 110, 500)
    stack = photographed(np.array([light] * planes))
    assert_found(stack, np.array([truth] * planes), diameter=110)
    assert gpuimg.estimate_diameter(stack) == pytest.approx(110, rel=0.05)
