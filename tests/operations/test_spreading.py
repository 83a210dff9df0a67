"""Growth, the watershed, reconstruction and thinning across tiles, bands and words, against their
rules taken one step at a time."""

import functools
import itertools

import numpy as np
import pytest
from scipy import ndimage
from support.images import assert_same_bits, noise
from support.landscapes import SLOPES, hills, scattered_seeds
from support.rows import skimage

import gpuimg

pytestmark = pytest.mark.filterwarnings("ignore:an image of shape")

# Each crosses the edges of a GPU's tiles along every axis that it has.
SHAPES = [(150,), (250, 1), (245, 67), pytest.param((26, 18, 35), marks=pytest.mark.slow)]
each_shape = pytest.mark.parametrize("shape", SHAPES, ids=str)
each_connectivity = pytest.mark.parametrize("connectivity", ["diamond", "box"])
THREADED = [(300, 290), (40, 45, 50)]


def footprint(ndim, connectivity):
    return ndimage.generate_binary_structure(ndim, 3 if connectivity == "box" else 1)


def around(image, connectivity, outside):
    """The image as seen from each neighbour, in row-major order."""
    padded, shape = np.pad(image, 1, constant_values=outside), image.shape
    corners = [c for c in np.argwhere(footprint(image.ndim, connectivity)) if (c != 1).any()]
    return np.stack([padded[tuple(map(slice, c, c + shape))] for c in corners])


def until_at_rest(image, step):
    while not np.array_equal(following := step(image), image):
        image = following
    return image


def grown(labels, mask, steps):
    for _, connectivity in zip(range(steps), itertools.cycle(["box", "diamond"])):
        largest = around(labels, connectivity, 0).max(axis=0)
        labels = np.where(mask & (labels == 0), largest, labels)
    return labels


def flooded(heights, seeds, mask, connectivity):
    """For heights that are small whole numbers."""
    unreached, floor, seeds = 2**62, heights.astype(np.int64) << 32, seeds * mask

    def relax(costs):
        offers = np.maximum(floor, around(costs, connectivity, unreached).min(axis=0) + 1)
        return np.where(mask, np.minimum(costs, offers), unreached)

    costs = until_at_rest(np.where(seeds, floor, unreached), relax)
    cheapest = around(costs, connectivity, unreached).argmin(axis=0)[None]
    follows = (seeds == 0) & (costs < unreached)

    def follow(labels):
        offers = np.take_along_axis(around(labels, connectivity, 0), cheapest, 0)[0]
        return np.where(follows, offers, labels)

    return until_at_rest(seeds, follow)


@functools.cache
def is_removable(pixels):
    cube = np.frombuffer(pixels, bool).reshape(3, 3, 3)
    others = cube.copy()
    others[1, 1, 1] = False
    faces = footprint(3, "diamond")
    gaps = ndimage.label(~cube & ndimage.generate_binary_structure(3, 2))[0][faces]
    objects = ndimage.label(others, footprint(3, "box"))[1]
    return others.sum() > 1 and objects == 1 and len(set(gaps) - {0}) == 1


def thinned(mask):
    stack = mask.reshape((1,) * (3 - mask.ndim) + mask.shape)
    sides = [(axis, step) for axis in (1, 2, 0)[: 2 + (len(stack) > 1)] for step in (1, -1)]

    def can_go(image, place):
        return is_removable(image[tuple(slice(at - 1, at + 2) for at in place)].tobytes())

    def peel(image):
        image = image.copy()
        for axis, step in sides:
            exposed = np.argwhere(image & ~np.roll(image, step, axis)).tolist()
            marked = [place for place in exposed if can_go(image, place)]
            for place in sorted(marked, key=lambda place: [(at - 1) % 2 for at in place]):
                image[tuple(place)] = not can_go(image, place)
        return image

    return until_at_rest(np.pad(stack, 1), peel)[1:-1, 1:-1, 1:-1].reshape(mask.shape)


@each_shape
def test_growth_stops_after_any_number_of_steps(device, shape):
    seeds = scattered_seeds(shape, 3)
    for radius in (0, 1, 8, 17):
        assert_same_bits(gpuimg.dilate_labels(seeds, radius=radius), grown(seeds, True, radius))


@each_shape
def test_growth_goes_round_obstacles_and_starts_from_outside_of_its_mask(device, shape):
    seeds = scattered_seeds(shape, 5) >> 9
    image = np.where(hills(shape, 2) > -0.03, 0, -1).astype(np.int32)
    image[seeds > 0] = seeds[seeds > 0]
    expected = np.where(image == 0, grown(seeds, image == 0, 500), image)
    assert_same_bits(gpuimg.fill_zeros_inpainting(image, dtype="i4"), expected.astype(np.int32))


def test_growth_of_more_pixels_in_a_step_than_a_queue_holds(device):
    seeds = scattered_seeds((230, 70), 2500)
    assert_same_bits(gpuimg.extend_labeling_via_voronoi(seeds), grown(seeds, True, 20))


def terraces(shape):
    return np.digitize(hills(shape, 2), np.linspace(-0.1, 0.1, 6)).astype(np.uint8)


@each_shape
@each_connectivity
def test_the_watershed_follows_its_rule(device, shape, connectivity):
    heights, seeds = terraces(shape), scattered_seeds(shape, 12)
    mask = noise(shape, "uint8") > 20
    assert_same_bits(
        gpuimg.watershed(heights, seeds, mask=mask, connectivity=connectivity),
        flooded(heights, seeds, mask, connectivity),
    )


@pytest.mark.parametrize("shape", THREADED, ids=str)
@pytest.mark.parametrize("has_mask", [False, True])
def test_threads_share_one_large_flood(shape, has_mask):
    heights, seeds = terraces(shape), scattered_seeds(shape, 150)
    mask = (noise(shape, "uint8") > 40) | (not has_mask)
    with gpuimg.device("cpu"):
        labels = gpuimg.watershed(heights, seeds, mask=mask if has_mask else None)
    assert_same_bits(labels, flooded(heights, seeds, mask, "diamond"))


def assert_reconstructs(ceiling, connectivity):
    ceiling = np.atleast_2d(ceiling)
    seed = np.where(scattered_seeds(ceiling.shape, 4), ceiling, ceiling.min())
    expected = skimage("morphology").reconstruction(
        seed, ceiling, footprint=footprint(ceiling.ndim, connectivity)
    )
    result = gpuimg.reconstruction(seed, ceiling, connectivity=connectivity)
    assert_same_bits(result, expected.astype(np.float32))


@each_shape
@each_connectivity
def test_reconstruction_is_scikit_images(device, shape, connectivity):
    assert_reconstructs(hills(shape, 1), connectivity)


@pytest.mark.parametrize("shape", THREADED, ids=str)
@each_connectivity
def test_threads_share_a_reconstruction(shape, connectivity):
    maze = (noise(shape, "uint8") > 90).astype(np.float32) + hills(shape)
    with gpuimg.device("cpu"):
        for ceiling in (maze, *(slope(shape) for slope in SLOPES.values())):
            assert_reconstructs(ceiling, connectivity)


@each_shape
def test_thinning_follows_its_rule(device, shape):
    mask = hills(shape, 1.5) > 0.03
    assert_same_bits(gpuimg.skeletonize(mask, dtype=bool), thinned(mask))
