"""The analysis of cells gives the same in chunks, on images that are larger than its halos."""

import dask
import dask.array as da
import numpy as np
import pytest
from support.chunks import assert_alike, check, chunked
from support.images import noise

import gpuimg

each_seed = pytest.mark.parametrize("seed", range(2))


@pytest.fixture(autouse=True)
def _in_this_thread():
    with dask.config.set(scheduler="synchronous"):
        yield


def sample(seed):
    return gpuimg.sample_cells(*[((260, 300), 160), ((24, 100, 110), 50)][seed], seed)


def time_lapse(*frames):
    return gpuimg.array(
        list(frames), axes="t" + frames[0].axes, spacing=frames[0].spacing, unit="um"
    )


@each_seed
def test_nuclei(seed):
    image = sample(seed).image[0]
    options = {"seed": seed, "cuts": 3 - seed, "max_extent": 120}
    check(gpuimg.segment_nuclei, image, diameter=9, **options)
    check(gpuimg.segment_nuclei, image, diameter=9, threshold=700, **options)
    check(gpuimg.split_objects, image > 400, **options)


def test_each_frame_has_its_own_diameter():
    frames = [gpuimg.sample_cells((120, 130), count).image[0] for count in (8, 40)]
    movie = time_lapse(*frames, frames[0] * 0)
    check(gpuimg.estimate_diameter, movie, seed=0)
    check(gpuimg.segment_nuclei, movie, seed=0, cuts=2, max_extent=130)


@each_seed
def test_cells(seed):
    image, nuclei, *_ = sample(seed)
    options = {"seed": seed, "cuts": 3 - seed, "max_extent": 40}
    check(gpuimg.segment_cells, nuclei, image[1], **options)
    check(
        lambda ids, wall, **more: gpuimg.segment_cells(ids, membrane=wall, **more),
        nuclei,
        image[2],
        **options,
    )


def test_a_cell_beyond_max_extent_is_an_error_and_no_wrong_result():
    nuclei, stain = np.zeros((20, 200), "u4"), da.full((20, 200), 100.0, chunks=40)
    nuclei[8:12, 3:7] = 5
    with pytest.raises(gpuimg.ArgumentError, match="farther than max_extent"):
        gpuimg.segment_cells(
            da.from_array(nuclei, 40), stain, threshold=50, max_extent=20
        ).compute()


@each_seed
def test_tables(seed):
    image, nuclei, cells, _ = sample(seed)
    shapes = ["solidity", "euler_number", "feret_diameter_max", "centroid_weighted", "extent"]
    check(gpuimg.measure, cells, image[1] / 7, seed=seed, properties=shapes)
    check(gpuimg.measure_texture, nuclei, image[0], seed=seed, distance=2)
    check(gpuimg.measure_colocalization, cells, image[1] / 7, image[2], seed=seed)
    check(
        lambda a, b, mask: gpuimg.colocalization(a, b, mask=mask),
        image[1] / 7,
        image[2],
        cells,
        seed=seed,
    )
    check(gpuimg.relate, cells, gpuimg.label(image[3] > 250), seed=seed)
    check(gpuimg.match_labels, cells, gpuimg.expand_labels(nuclei, distance=3), seed=seed, iou=0.2)
    check(lambda a, mask: gpuimg.find_threshold(a, "li", mask=mask), image, cells, seed=0, cuts=0)


@each_seed
def test_spots_and_their_cells(seed):
    image, _, cells, _ = sample(seed)
    movie, labels = time_lapse(image[3], image[3][::-1]), time_lapse(cells, cells)
    check(gpuimg.detect_spots, movie, seed=seed, sigma=1.3)
    spots = gpuimg.detect_spots(movie, sigma=1.3)
    check(gpuimg.relate, labels, seed=seed, children=spots)


@each_seed
def test_filaments(seed):
    walls = (
        sample(0).image[2]
        if seed
        else gpuimg.gaussian_blur(noise((20, 40, 50), "uint8"), None, 2, 2, 2)
    )
    check(gpuimg.frangi, walls, seed=seed, sigmas=[1, 2])
    check(gpuimg.canny, walls, seed=seed, low_threshold=20, high_threshold=60)
    skeleton = gpuimg.skeletonize(gpuimg.threshold_otsu(walls))
    check(gpuimg.skeleton_branches, skeleton, seed=seed)
    check(gpuimg.prune_skeleton, skeleton, seed=seed, min_length=5)


@each_seed
def test_corrections(seed):
    movie = gpuimg.array(noise((5, 6, 50, 70), "uint16"), axes="tzyx", spacing=(2, 1, 1), unit="um")
    for factor, order in [(2.3, 1), ((1, 0.37, 0.2), 1), (1.7, 0)]:
        check(gpuimg.resize, movie[:2], seed=seed, factor=factor, order=order)
    for axis in "tzx":
        check(gpuimg.percentile_projection, movie, seed=seed, percent=30, axis=axis)
    check(gpuimg.denoise_tv_chambolle, movie[0], seed=seed, weight=9000, iterations=5)
    check(gpuimg.estimate_illumination, movie[:2], seed=seed)
    check(gpuimg.correct_illumination, movie, seed=seed, illumination=movie[0, 0] + 1)
    picture = gpuimg.array(noise((2, 9, 11, 3), "uint8"), axes="tyxs", spacing=(2, 2), unit="um")
    for function in (gpuimg.separate_stains, gpuimg.rgb_to_gray):
        assert_alike(function(chunked(picture, seed)), function(picture))
