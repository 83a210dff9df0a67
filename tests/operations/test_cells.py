"""Cells around nuclei, their spots, and filaments."""

import math

import numpy as np
import pytest
from scipy import ndimage
from support.images import as_on_cpu, assert_same_bits, noise
from support.nuclei import discs
from support.rows import skimage

import gpuimg


def f1(labels, truth, iou):
    return gpuimg.match_labels(labels, truth, iou=iou)["f1"]


@pytest.fixture(scope="module", params=[((300, 320), 40), ((30, 90, 90), 14)], ids=["2D", "3D"])
def sample(request):
    with gpuimg.device("cpu"):
        return gpuimg.sample_cells(*request.param)


def test_the_sample_tells_its_truth():
    image, nuclei, cells, spots = gpuimg.sample_cells((200, 240), 30, seed=3)
    assert_same_bits(image, gpuimg.sample_cells((200, 240), 30, seed=3).image)
    assert (image.axes, cells.spacing, cells.unit) == ("cyx", (0.5, 0.5), "um")
    assert gpuimg.label(nuclei).max() < nuclei.max() == 30
    assert_same_bits(cells.get()[nuclei.get() > 0], nuclei.get()[nuclei.get() > 0])
    assert_same_bits(gpuimg.relate(cells, spots)[1]["parent"], spots["parent"])
    brightness = gpuimg.measure(nuclei, image[0])["intensity_mean"]
    assert brightness.max() > 2 * brightness.min()


def test_from_the_stains_to_spots_in_cells(sample):
    image = sample.image
    nuclei = gpuimg.segment_nuclei(image[0])
    assert f1(nuclei, sample.nuclei, 0.75) > 0.95
    assert f1(gpuimg.segment_cells(nuclei, image[1]), sample.cells, 0.7) > 0.85
    assert f1(gpuimg.segment_cells(nuclei, membrane=image[2]), sample.cells, 0.7) > 0.9
    cells = gpuimg.segment_cells(nuclei, image[1], membrane=image[2])
    assert f1(cells, sample.cells, 0.8) > 0.95
    assert_same_bits(cells.get()[nuclei.get() > 0], nuclei.get()[nuclei.get() > 0])
    spots = gpuimg.detect_spots(image[3], sigma=0.65, unit="um")
    counts = gpuimg.relate(sample.cells, spots)[0]["count"]
    true_counts = np.bincount(sample.spots["parent"], minlength=len(counts) + 1)[1:]
    assert np.abs(counts - true_counts).sum() <= 0.03 * true_counts.sum()


def test_cells_that_fill_the_field_are_not_cut_by_a_threshold():
    seeds = np.zeros((90, 120), "u4")
    seeds[15::30, 15::30] = np.arange(12).reshape(3, 4) + 2**32 - 12
    nuclei, away = (
        gpuimg.expand_labels(seeds, distance=6),
        ndimage.distance_transform_edt(seeds == 0),
    )
    stain = np.random.default_rng(0).normal(500 - 5 * away, 10)
    cells = gpuimg.segment_cells(nuclei, stain)
    assert f1(cells, gpuimg.expand_labels(seeds, distance=99), 0.85) == 1
    assert set(np.unique(cells)) - {0} == set(np.unique(seeds)) - {0}
    near = gpuimg.segment_cells(nuclei, stain, threshold=0, max_distance=3)
    assert_same_bits(near, gpuimg.expand_labels(nuclei, distance=3))


def test_a_membrane_with_a_gap_holds_its_cell_wherever_the_nucleus_lies():
    walls = np.zeros((70, 140))
    walls[10:61:50, 10:131] = walls[10:61, [10, 40, 130]] = 300
    walls[10, 24:27] = walls[30:33, 40] = 0
    nuclei = discs(walls.shape, [(35, 25), (35, 95)], 18, 1)[1]
    stain = np.random.default_rng(0).normal(ndimage.gaussian_filter(walls, 1) + 1000, 5)
    cells = gpuimg.segment_cells(nuclei, membrane=stain, max_distance=60).get()
    assert (cells[13:58, 13:37] == 1).all() and (cells[13:58, 46:128] == 2).all()
    assert not cells[:5].any() and not cells[65:].any()


def test_rings_stay_in_their_cells():
    nuclei, cells = np.uint32([0, 0, 0, 4, 0, 0, 0, 0, 9]), np.uint32([0, 4, 4, 4, 4, 9, 9, 9, 9])
    assert gpuimg.ring_labels(nuclei, width=3).tolist() == [4, 4, 4, 0, 4, 4, 9, 9, 0]
    assert gpuimg.ring_labels(nuclei, width=3, within=cells).tolist() == [0, 4, 4, 0, 4, 0, 9, 9, 0]


def test_objects_of_any_size_are_split_at_their_necks_and_none_is_lost():
    y, x = np.indices((150, 330))
    centres = [
        (50, 50, 40),
        (50, 115, 40),
        (120, 20, 6),
        (120, 30, 6),
        (120, 100, 20),
        (120, 124, 9),
    ]
    mask = np.any([np.hypot(y - a, x - b) < radius for a, b, radius in centres], axis=0)
    mask |= np.hypot((y - 70 + 0.3 * (x - 245)) / 14, (x - 245) / 70) < 1
    mask[140, 300] = mask[141, 301] = True
    labels = gpuimg.split_objects(mask)
    assert labels.max() == 8
    assert_same_bits(labels > 0, mask)
    assert gpuimg.split_objects(mask, neck=0.3).max() == 5


def test_balls_are_split_on_their_own_grid():
    places = np.moveaxis(np.indices((16, 30, 30)), 0, -1) * [3, 1, 1]
    mask = np.any([np.linalg.norm(places - [z, 15, 15], axis=-1) < 11 for z in (14, 32)], axis=0)
    assert gpuimg.split_objects(gpuimg.array(mask, spacing=(3, 1, 1))).max() == 2


def scattered_spots(shape, sigmas, amplitude, seed=0):
    random = np.random.default_rng(seed)
    steps = [int(9 * sigma + 1) for sigma in sigmas]
    grid = np.mgrid[
        tuple(slice(step, n - step, step) for n, step in zip(shape, steps, strict=True))
    ]
    places = grid.reshape(len(shape), -1).T + random.random((grid[0].size, len(shape)))
    image = random.normal(500, 10, shape) + 0.5 * np.arange(shape[-1])
    for place in places:
        sides = zip(np.ogrid[tuple(map(slice, shape))], place, sigmas, strict=True)
        bells = (np.exp(-0.5 * ((along - at) / sigma) ** 2) for along, at, sigma in sides)
        image += math.prod(bells, start=amplitude)
    return image, places


@pytest.mark.parametrize("sigmas", [(1, 1), (1.5, 1.5), (3, 3), (1.2, 1.5, 1.5)])
def test_spots_are_placed_within_a_tenth_of_a_pixel(sigmas):
    shape, spacing = (
        ((330, 350), (0.1, 0.1)) if len(sigmas) == 2 else ((40, 90, 90), (0.3, 0.1, 0.1))
    )
    image, places = scattered_spots(shape, sigmas, 100)
    spots = gpuimg.detect_spots(
        gpuimg.array(image, spacing=spacing, unit="um"),
        sigma=np.multiply(sigmas, spacing) * 1000,
        unit="nm",
    )
    found = np.transpose([spots[f"centroid-{n}"] / size for n, size in enumerate(spacing)])
    assert len(found) == len(places)
    errors = found - places[np.linalg.norm(found[:, None] - places, axis=-1).argmin(axis=1)]
    assert np.sqrt(np.mean(errors**2)) < 0.09
    assert spots["amplitude"].mean() == pytest.approx(100, rel=0.04)
    assert set(spots["unit"]) == {"um"}


@pytest.mark.parametrize("kind", ["white", "shared", "photons", "rare photons", "hot", "edges"])
def test_noise_and_edges_give_no_spots(kind):
    random, (y, x) = np.random.default_rng(1), np.indices((400, 400))
    image = {
        "white": lambda: random.normal(100, 10, y.shape),
        "shared": lambda: ndimage.gaussian_filter(random.normal(100, 10, y.shape), 1),
        "photons": lambda: random.poisson(20 + 5 * x),
        "rare photons": lambda: random.poisson(0.05, y.shape),
        "hot": lambda: random.normal(100, 10, y.shape) + 5000 * (random.random(y.shape) < 2e-4),
        "edges": lambda: random.normal(1000.0 * (np.hypot(y - 200, x - 200) < 120), 10),
    }[kind]()
    image = ndimage.gaussian_filter(image, 0.6) if kind == "edges" else image
    assert len(gpuimg.detect_spots(image, sigma=1.5)["label"]) <= 1


def test_spots_by_amplitude_mask_and_frame():
    image = scattered_spots((60, 60), (1.5, 1.5), 100)[0]
    movie = gpuimg.array([image, 3 * image], axes="tyx")
    spots = gpuimg.detect_spots(
        movie, sigma=1.5, threshold=200, mask=np.indices(image.shape)[1] < 35
    )
    assert spots["frame"].tolist() == [1] * 6
    cells = gpuimg.array([np.ones((60, 60), "u4")] * 2, axes="tyx")
    assert gpuimg.relate(cells, spots)[0]["count"].tolist() == [0, 6]
    with pytest.raises(gpuimg.ArgumentError, match="points are in um, but the image is in pixels"):
        gpuimg.relate(cells, spots | {"unit": np.full(6, "um")})


@pytest.mark.parametrize("shape", [(90, 100), (20, 30, 30)])
def test_a_skeletons_graph_has_its_topology(shape):
    mask = ndimage.binary_fill_holes(ndimage.gaussian_filter(noise(shape, "float32"), 2) > 22)
    skeleton = gpuimg.skeletonize(mask if len(shape) == 3 else ~mask)
    found, labels = gpuimg.measure_skeleton(skeleton), gpuimg.label(skeleton)
    euler = gpuimg.measure(labels, properties="euler_number")["euler_number"]
    has_nodes = found["junctions"] + found["end_points"] > 0
    by_graph = found["junctions"] + found["end_points"] - found["branches"]
    assert found["junctions"].sum() > 10
    assert_same_bits(by_graph[has_nodes], euler[has_nodes])
    branches = gpuimg.skeleton_branches(skeleton)
    assert (branches["chord"] <= branches["length"] + 1e-9).all()
    assert gpuimg.skeleton_junctions(skeleton)["branches"].sum() == np.count_nonzero(
        [branches["start_junction"], branches["end_junction"]]
    )
    pruned = gpuimg.prune_skeleton(skeleton, min_length=6)
    assert pruned.sum() < skeleton.sum()
    after = gpuimg.measure(gpuimg.label(pruned), properties="euler_number")["euler_number"]
    assert sorted(after) == sorted(euler)


def test_corners_are_no_junctions_and_lengths_follow_the_spacing():
    stairs = np.eye(6) + np.eye(6, k=1)
    found = gpuimg.skeleton_branches(gpuimg.array(stairs, spacing=(2, 0.5), unit="um"))
    assert (found["length"].tolist(), found["free_ends"].tolist()) == ([12.5], [2])
    line = np.zeros((60, 60), bool)
    line[skimage("draw").line(3, 2, 25, 55)] = True
    assert gpuimg.skeleton_branches(line)["length"] / np.hypot(22, 53) == pytest.approx(
        [1.08], abs=0.005
    )


def test_a_small_star_is_pruned_to_a_line(device):
    star = np.zeros((7, 7), "u1")
    star[3], star[2:5, 3] = 1, 1
    assert_same_bits(
        as_on_cpu(gpuimg.prune_skeleton, star, min_length=99), star * (np.arange(7) == 3)[:, None]
    )


@pytest.mark.parametrize("shape", [(20, 30), (8, 8, 8)])
def test_a_mask_is_not_taken_for_a_skeleton_in_silence(shape):
    with pytest.warns(gpuimg.GpuimgWarning, match="skeletonize them"):
        gpuimg.measure_skeleton(np.ones(shape))
