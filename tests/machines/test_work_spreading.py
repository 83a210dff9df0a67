"""The work of growth, the watershed, reconstruction and thinning on a GPU, as counts.

A step at a time, each of these would take a launch for each pixel of travel, and thousands of steps
for each pixel of the image.
"""

import numpy as np
import pytest
from support import standin
from support.images import spiral
from support.landscapes import SLOPES, hills, nuclei_to_split, scattered_seeds
from support.work import MULTIPROCESSORS, work_of

import gpuimg

pytestmark = pytest.mark.kernels

SMALL, LARGE, STACK = (100, 128), (224, 256), (20, 32, 48)
slow = pytest.mark.slow
each_shape = pytest.mark.parametrize("shape", [SMALL, STACK, pytest.param(LARGE, marks=slow)])


@pytest.fixture(autouse=True)
def _on_the_stand_in():
    standin.count("launches")
    with gpuimg.device("cuda", strict=True):
        yield


def work(function, *images, mask=None, **options):
    resident = [gpuimg.array(image) for image in images]
    if mask is not None:
        options["mask"] = gpuimg.array(mask)
    return work_of(lambda: function(*resident, **options), images[0].size)


def assert_within(done, steps, launches, waits):
    assert done.steps <= steps, done
    assert len(done.launches) <= launches, done
    assert done.waits <= waits, done


@each_shape
@pytest.mark.parametrize(
    ("pixels_a_seed", "steps", "launches", "waits"), [(100, 750, 5, 2), (10_000, 1900, 19, 8)]
)
def test_growth(shape, pixels_a_seed, steps, launches, waits):
    seeds = scattered_seeds(shape, np.prod(shape) // pixels_a_seed)
    assert_within(work(gpuimg.extend_labeling_via_voronoi, seeds), steps, launches, waits)


@each_shape
def test_growth_in_a_mask(shape):
    _, seeds, mask = nuclei_to_split(shape)
    assert_within(work(gpuimg.masked_voronoi_labeling, seeds, mask), 1000, 13, 3)


@each_shape
@pytest.mark.parametrize(("radius", "steps", "launches"), [(2, 120, 2), (10, 850, 3)])
def test_a_dilation_does_not_wait(shape, radius, steps, launches):
    seeds = scattered_seeds(shape, np.prod(shape) // 500)
    assert_within(work(gpuimg.dilate_labels, seeds, radius=radius), steps, launches, 0)


@each_shape
def test_the_watershed(shape):
    heights, seeds, mask = nuclei_to_split(shape)
    assert_within(work(gpuimg.watershed, heights, seeds, mask=mask), 1300, 10, 5)
    assert_within(work(gpuimg.watershed, heights, seeds), 1900, 12, 6)


@each_shape
@pytest.mark.parametrize("name", SLOPES)
def test_a_slope_is_reconstructed_in_a_few_passes(shape, name):
    slope = SLOPES[name](shape)
    assert_within(work(gpuimg.h_maxima, slope, h=0.8 * np.ptp(slope)), 550, 11, 2)


@each_shape
def test_hills_are_reconstructed_in_a_few_passes(shape):
    image = hills(shape)
    assert_within(work(gpuimg.h_maxima, image, h=image.std()), 1500, 15, 4)


@pytest.mark.parametrize(
    ("shape", "steps", "launches"), [(SMALL, 900, 22), pytest.param(STACK, 5000, 30, marks=slow)]
)
def test_thinning(shape, steps, launches):
    assert_within(work(gpuimg.skeletonize, hills(shape) > 0), steps, launches, launches // 2)


def test_a_long_flood_takes_many_steps_a_launch_and_waits_ever_more_rarely():
    seed = np.uint32([[1] + [0] * 3000])
    growth, flood = (
        work(gpuimg.extend_labeling_via_voronoi, seed),
        work(gpuimg.watershed, seed, seed),
    )
    assert len(growth.launches) < seed.size / 12
    assert growth.waits < len(growth.launches) / 8
    assert len(flood.launches) < seed.size / 40
    assert max(growth.longest_thread, flood.longest_thread) < 20_000


def test_a_winding_path_takes_a_launch_for_each_tile_on_it():
    path = spiral(67)
    seed = np.zeros_like(path)
    seed[0, 0] = 1
    assert len(work(gpuimg.reconstruction, seed, path).launches) < path.sum() / 20


@slow
def test_sweeps_fill_a_large_gpu_along_each_axis():
    """The groups of a sweep follow the number of lines, so a strip shows those of a square."""
    for shape, axis in [((4096, 256), 0), ((256, 4096), 1)]:
        flat = np.zeros(shape, np.uint8)
        launches = work(gpuimg.reconstruction, flat, flat).launches
        sweeps = [launch for launch in launches if launch.kernel == "sweep_lines"]
        assert sweeps[axis].groups >= MULTIPROCESSORS
