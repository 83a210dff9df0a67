"""Distances, flooding, and skeletons."""

import numpy as np
import pytest
from scipy import ndimage
from support.images import as_on_cpu, assert_same_bits, noise, odd_shapes, spiral
from support.nuclei import SPACING, touching_nuclei
from support.rows import skimage
from support.samples import cells

import gpuimg

pytestmark = pytest.mark.filterwarnings("ignore:an image of shape")


def blobs(shape, seed=0):
    return ndimage.gaussian_filter(noise(shape, "float32", seed), 2) > 19


def on_grid(function, image, spacing, **options):
    return function(gpuimg.array(image, spacing=spacing), **options)


def test_distances_are_scipys_with_any_spacing(device):
    for index, shape in enumerate(odd_shapes(3, 24 if device.backend == "cpu" else 6, 5000)):
        mask, spacing = (
            noise(shape, "uint8", index) > [3, 60][index % 2],
            (2.1, 0.37, 0.5)[-len(shape) :],
        )
        mask.flat[-1] = False
        result = as_on_cpu(on_grid, gpuimg.distance_transform, mask, spacing)
        np.testing.assert_allclose(result, ndimage.distance_transform_edt(mask, spacing), 3e-7)
    assert np.isinf(gpuimg.distance_transform(np.ones((3, 20)))).all()


def test_distances_over_many_tasks():
    for shape in [(700, 1500), (30, 130, 170)]:
        mask = noise(shape, "uint16") > 20
        np.testing.assert_allclose(
            gpuimg.distance_transform(mask), ndimage.distance_transform_edt(mask), 2e-7
        )


def test_expansion_goes_to_the_nearest_and_then_the_larger_id(device):
    labels = np.where(noise((5, 12, 37), "uint8") < 4, noise((5, 12, 37), "uint32", 1), 0)
    sources = np.argwhere(labels)
    squares = (
        ((np.moveaxis(np.indices(labels.shape), 0, -1)[..., None, :] - sources) * [4, 1, 1]) ** 2
    ).sum(-1)
    expected = np.where(squares == squares.min(-1, keepdims=True), labels[labels > 0], 0).max(-1)
    stack = gpuimg.array(labels, spacing=(2, 0.5, 0.5), unit="um")
    assert_same_bits(
        gpuimg.expand_labels(stack, distance=2.5, unit="um"), expected * (squares.min(-1) <= 25)
    )


@pytest.mark.parametrize("shape", [(45, 70), (11, 19, 40)])
def test_growth_takes_box_and_cross_steps_in_turn(device, shape):
    mask = blobs(shape) | blobs(shape, 1)
    seeds = mask & (noise(shape, "uint16", 2) < 100)
    expected = ndimage.label(seeds, np.ones((3,) * len(shape)), np.uint32)[0]
    for step in range(120):
        footprint = ndimage.generate_binary_structure(len(shape), 1 if step % 2 else 3)
        expected = np.where(
            mask & (expected == 0), ndimage.maximum_filter(expected, footprint=footprint), expected
        )
    assert_same_bits(gpuimg.masked_voronoi_labeling(seeds, mask), expected)


def test_a_flood_follows_a_long_winding_path(device):
    path = spiral(75 if device.backend == "cpu" else 35)
    seed = np.zeros_like(path)
    seed[0, 0] = 1
    assert_same_bits(gpuimg.masked_voronoi_labeling(seed, path, dtype="u1"), path)
    assert_same_bits(gpuimg.reconstruction(seed, path, dtype="u1"), path)
    assert_same_bits(gpuimg.watershed(path, seed, mask=path, dtype="u1"), path)


@pytest.mark.parametrize("connectivity", ["diamond", "box"])
def test_the_watershed_breaks_ties_alike_on_every_device(gpu, connectivity):
    for shape in [(30, 70), (9, 11, 35), (50,)]:
        seeds = np.where(noise(shape, "uint8") < 3, noise(shape, "uint32", 1), 0)
        for heights in (noise(shape, "uint8", 2) % 3, noise(shape, "float32")):
            as_on_cpu(
                gpuimg.watershed,
                heights,
                seeds,
                mask=noise(shape, "uint8", 3) > 30,
                connectivity=connectivity,
            )


def agreement_with_scikit_image(heights, seeds, mask):
    heights, seeds, mask = map(np.asarray, (heights, seeds, mask))
    expected = skimage("segmentation").watershed(heights, seeds, mask=mask)
    return (gpuimg.watershed(heights, seeds, mask=mask).get() == expected)[mask > 0].mean()


def split(image, min_distance):
    mask = gpuimg.threshold_otsu(gpuimg.gaussian_blur(image, None, 1, 1))
    depth = gpuimg.distance_transform(mask)
    return -depth, gpuimg.find_peaks(depth, min_distance=min_distance, as_labels=True), mask


def test_the_watershed_agrees_with_scikit_image():
    image = gpuimg.array(touching_nuclei()[0], spacing=SPACING)
    assert agreement_with_scikit_image(*split(image, 10)) >= 0.98
    heights = noise((60, 70), "float32")
    assert (
        agreement_with_scikit_image(
            heights, gpuimg.find_peaks(-heights, min_distance=9, as_labels=True), np.ones((60, 70))
        )
        >= 0.98
    )


def test_real_nuclei(test_data):
    tifffile = pytest.importorskip("tifffile")
    nuclei = tifffile.imread(test_data / "bbbc022.tif")[0]
    for image in (nuclei, tifffile.imread(test_data / "blobs.tif")):
        depth, seeds, mask = split(image, 8)
        assert agreement_with_scikit_image(depth, seeds, mask) >= 0.98
        assert (
            agreement_with_scikit_image(-gpuimg.gaussian_blur(image, None, 2, 2), seeds, mask)
            >= 0.98
        )
    assert (
        gpuimg.segment_nuclei(nuclei, diameter=28).max() > gpuimg.gauss_otsu_labeling(nuclei).max()
    )


def test_peaks_keep_their_distance_in_physical_units():
    image = np.zeros((9, 9, 30))
    image[2, 4, 3], image[5, 4, 3], image[2, 4, 9], image[6, 3:6, 20:25] = 9, 8, 7, 5
    stack = gpuimg.array(image, spacing=(2, 0.5, 0.5), unit="um")
    assert gpuimg.find_peaks(stack, min_distance=4, unit="um").tolist() == [
        [2, 4, 3],
        [5, 4, 3],
        [6, 4, 22],
    ]
    assert gpuimg.find_peaks(stack, min_distance=6, threshold=6).tolist() == [
        [2, 4, 3],
        [5, 4, 3],
        [2, 4, 9],
    ]
    assert gpuimg.find_peaks(np.ones((4, 5))).shape == (0, 2)


def test_holes_in_a_stack_and_a_bad_seed():
    mask = ~blobs((12, 30, 40))
    assert_same_bits(gpuimg.fill_holes(mask, dtype=bool), ndimage.binary_fill_holes(mask))
    with pytest.raises(gpuimg.ArgumentError, match="nowhere be above"):
        gpuimg.reconstruction([2], [1])
    with pytest.raises(gpuimg.ArgumentError, match="connectivity"):
        gpuimg.connected_component_labeling(mask, connectivity="star")


@pytest.mark.parametrize("shape", [(40, 45), (12, 14, 35)])
def test_a_skeleton_is_thin_and_keeps_the_topology(device, shape):
    mask = blobs(shape) if device.backend != "cuda" else blobs(shape)[..., :9, :12]
    skeleton = as_on_cpu(gpuimg.skeletonize, mask) > 0

    def topology(image):
        objects, gaps = (
            ndimage.label(image, np.ones((3,) * image.ndim))[1],
            ndimage.label(~np.pad(image, 1))[1],
        )
        return objects, gaps, skimage("measure").euler_number(image, image.ndim)

    assert topology(skeleton) == topology(mask)
    assert not (skeleton & ~mask).any()
    assert not ndimage.binary_erosion(skeleton, np.ones((2,) * len(shape))).any()
    assert skeleton.sum() <= 2 * skimage("morphology").skeletonize(mask).sum() + 2


def test_a_tube_becomes_its_axis():
    z, y, x = np.indices((21, 21, 60))
    line = gpuimg.skeletonize(((z - 10) ** 2 + (y - 10) ** 2 < 40) & (x > 2) & (x < 57)).get()
    assert line[10, 10, 12:48].all()
    assert line[:, :, 12:48].sum() == 36


def test_a_large_image_of_dots_has_a_label_for_each():
    dots = np.zeros((4200, 4200), np.uint8)
    dots[50::105, 50::105] = 200
    for labels in (
        gpuimg.label(dots),
        gpuimg.label_spots(dots),
        gpuimg.voronoi_otsu_labeling(dots),
    ):
        assert gpuimg.measure(labels, properties=[])["label"].tolist() == list(range(1, 1601))


BIG = 2**24 + 1
KEEPS_IDS = {
    **{
        name: {}
        for name in [
            "dilate_labels",
            "expand_labels",
            "extend_labeling_via_voronoi",
            "filter_labels",
            "reduce_labels_to_centroids",
            "reduce_labels_to_label_edges",
            "replace_intensity",
        ]
    },
    **{
        name: {"radius": 1, "relabel": False}
        for name in [
            "erode_labels",
            "erode_connected_labels",
            "opening_labels",
            "closing_labels",
            "smooth_labels",
        ]
    },
    **{
        name: {"relabel": False}
        for name in ["exclude_labels_on_edges", "exclude_small_labels", "merge_touching_labels"]
    },
    "watershed": {"image": np.zeros((30, 40))},
}


@pytest.mark.parametrize("name", KEEPS_IDS)
def test_an_id_beyond_float32_survives(device, name):
    labels = np.zeros((30, 40), np.uint32)
    labels[2:16, 2:16], labels[9:25, 20:35] = BIG, BIG - 1
    options = KEEPS_IDS[name]
    result = (
        gpuimg.watershed(seeds=labels, **options)
        if name == "watershed"
        else getattr(gpuimg, name)(labels, **options)
    )
    assert {BIG - 1, BIG} <= set(np.unique(result).tolist())
    assert gpuimg.relabel_sequential(labels)[[9, 9], [9, 30]].tolist() == [2, 1]


def test_erosion_keeps_ids_when_asked(device):
    labels = np.uint32([0, 7, 42])[cells((20, 20), 2, 9)]
    assert np.unique(gpuimg.erode_labels(labels, relabel=False)).tolist() == [0, 7, 42]
    assert np.unique(gpuimg.erode_labels(labels)).tolist() == [0, 1, 2]
