"""Chunked results equal whole ones, bit for bit, under seeded random chunkings."""

import inspect
import json
from pathlib import Path

import dask
import dask.array as da
import numpy as np
import pytest
import table
from support import rows
from support.chunks import assert_alike, check, chunked
from support.images import assert_same_bits, noise
from support.nuclei import touching_nuclei

import gpuimg
from gpuimg._array import axes_of
from gpuimg._array.xarrays import as_xarray
from gpuimg._engine.record import RECORDS
from gpuimg._engine.roles import IMAGE_ROLES, Role, roles_of

SEEDS = range(4)


@pytest.fixture(autouse=True)
def _in_this_thread():
    with dask.config.set(scheduler="synchronous"):
        yield


def having(function, *roles):
    return [name for name, role in roles_of(function).items() if role in roles]


# By hand: the functions that take any chunks, that compute at once, and that need whole frames.
# Those with tests of their own work in tiles, which is not exact, or give more than an image.
TAKERS = json.loads(Path(__file__).with_name("lazy_functions.json").read_text())
ROWS = [
    pytest.param(row, id=key)
    for family in table.families().values()
    for key, row in rows.keyed(family.ROWS)
    if not row.tested_in and having(getattr(gpuimg, row.name), *IMAGE_ROLES)
    if row.name not in TAKERS["own tests"]
]


def lazy_call(row, split):
    """The row's call on Dask arrays, and on whole images."""
    function = getattr(gpuimg, row.name)

    def call(change):
        args, kwargs = row.arguments()
        given = inspect.signature(function).bind(*args, **kwargs).arguments
        for name in having(function, Role.DESTINATION, Role.CANVAS) * (function in RECORDS):
            given.pop(name, None)
        for name in having(function, *IMAGE_ROLES):
            image = given.get(name)
            if np.ndim(image) and np.size(image):
                given[name] = change(image if isinstance(image, gpuimg.Array) else np.array(image))
        return function(**given)

    return lambda: call(split), lambda: call(lambda image: image)


def in_halves(image):
    return da.from_array(np.asarray(image), [max(length // 2, 1) for length in image.shape])


@pytest.mark.parametrize("row", ROWS)
def test_a_listed_function_gives_the_whole_result_and_any_other_refuses(row):
    name = getattr(gpuimg, row.name).__name__
    if name in TAKERS["any chunks"] or name in TAKERS["at once"]:
        lazy, whole = lazy_call(row, lambda image: chunked(image, 1, 2))
        result = lazy()
        assert dask.is_dask_collection(result) == (name in TAKERS["any chunks"])
        assert_alike(result, whole())
    else:
        with pytest.raises(gpuimg.ArgumentTypeError, match="cannot work chunk by chunk"):
            lazy_call(row, in_halves)[0]()


# Its second image is a vector, which cannot be lazy.
WITH_VECTOR = "remove_labels_with_map_values_out_of_range-1"


@pytest.mark.parametrize(
    "row", [r for r in ROWS if r.values[0].name in TAKERS["whole frames"] and r.id != WITH_VECTOR]
)
def test_a_listed_function_takes_a_frame_that_is_one_chunk(row):
    lazy, whole = lazy_call(row, lambda image: chunked(image, 1, 0))
    result = lazy()
    assert dask.is_dask_collection(result)
    assert_alike(result, whole())


@pytest.mark.parametrize("seed", SEEDS)
def test_chains_of_filters(device, seed):
    def chain(image):
        smooth = gpuimg.median_box(gpuimg.gaussian_blur(image, None, 1, 2, 0.5), None, 1, 0, 1)
        mixed = gpuimg.subtract_images(smooth, gpuimg.variance_box(image, None, 5, 1, 1))
        return gpuimg.evaluate("a * b - c", a=mixed, b=np.arange(14), c=0.5)

    check(
        chain,
        gpuimg.array(noise((5, 12, 14), "uint16"), spacing=(2, 1, 1), unit="um"),
        seed=seed,
        cuts=1,
    )


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("connectivity", ["box", "diamond"])
def test_components_across_faces_edges_and_corners(seed, connectivity):
    shape = [(9, 10, 11), (30, 31), (50,)][seed % 3]
    mask = np.random.default_rng(seed).random(shape) < [0.08, 0.2, 0.4, 0.6][seed % 4]
    check(gpuimg.connected_component_labeling, mask, seed=seed, connectivity=connectivity)


def test_a_diagonal_through_single_pixels_is_one_object():
    cube = np.eye(4)[:, ::-1, None] * np.eye(4)[:, None, :]
    assert gpuimg.label(da.from_array(cube, 1)).max().compute() == 1


@pytest.mark.parametrize("dtype", ["uint8", "int16", "uint32", "float32"])
@pytest.mark.parametrize("method", ["otsu", "li", "yen", "mean", "isodata", "triangle"])
def test_thresholds_frame_by_frame(dtype, method):
    movie = noise((3, 16, 18), dtype)
    movie[1] = 7
    if dtype == "float32":
        movie[2, :9], movie[2, 9, :2] = np.nan, (np.inf, -np.inf)
    check(gpuimg.operation(f"threshold_{method}"), gpuimg.array(movie, axes="tyx"), seed=1, cuts=1)


@pytest.mark.parametrize("seed", SEEDS)
def test_reductions_and_projections(seed):
    image = noise((7, 9, 8), "float32") * 10.0 ** np.random.default_rng(seed).integers(
        -9, 9, (7, 9, 8)
    ).astype("f4")
    for name in [
        "sum_of_all_pixels",
        "mean_of_all_pixels",
        "percentile",
        "maximum_position",
        "histogram",
        "normalize",
    ]:
        check(gpuimg.operation(name), image, seed=seed, cuts=1)
    movie = gpuimg.array([image, -image], axes="tzyx", spacing=(3, 2, 1))
    for kind in ("sum", "mean", "minimum", "arg_maximum"):
        check(gpuimg.operation(f"{kind}_{'zyx'[seed % 3]}_projection"), movie, seed=seed, cuts=2)


@pytest.mark.parametrize("seed", SEEDS)
def test_measure_and_size_filters(seed):
    shape = [(8, 14, 300), (30, 530)][seed % 2]
    texture = gpuimg.gaussian_blur(noise(shape, "float32"), None, 9, 1, 1)
    labels = gpuimg.array(
        gpuimg.label(texture > texture.mean() + texture.std() / 2),
        spacing=(2, 0.3, 0.3)[-len(shape) :],
        unit="um",
    )
    labels[labels == 3] = 2**32 - 1
    labels[labels == 9] = 1

    def measure(ids, floats, integers):
        return gpuimg.measure(ids, {"a": floats, "b": integers}, percentiles=[10])

    check(measure, labels, texture, noise(shape, "uint16"), seed=seed)
    check(
        gpuimg.filter_labels,
        labels,
        seed=seed,
        min_size=9,
        exclude_border=True,
        where={"centroid-0": (1, None)},
    )
    check(lambda ids: gpuimg.dilate_labels(gpuimg.label(ids), radius=2), labels, seed=seed)


def test_measure_of_frames_channels_and_nothing():
    movie = gpuimg.array(noise((2, 3, 9, 10), "uint8"), axes="tcyx")
    labels = gpuimg.label(movie[:, 0] > 150)
    labels[1] = 0
    check(gpuimg.measure, labels, movie, seed=0)
    check(gpuimg.measure, labels[1], seed=0)


@pytest.mark.parametrize("seed", SEEDS)
def test_segmentations(seed):
    if seed % 2:
        image = gpuimg.array(
            touching_nuclei((20, 90, 90), 14, seed)[0], spacing=(1, 0.4, 0.4), unit="um"
        )
    else:
        image = gpuimg.array(
            sum(gpuimg.sample_nuclei((150, 170), 20, seed + n) // 2 for n in range(2))
        )
    diameter = {"diameter": 8, "unit": "um"} if seed % 2 else {"diameter": 16}
    assert gpuimg.segment_nuclei(image, **diameter).max() > gpuimg.gauss_otsu_labeling(image).max()
    check(
        gpuimg.segment_nuclei, image, seed=seed, cuts=5 - 3 * (seed % 2), max_extent=200, **diameter
    )
    check(gpuimg.voronoi_otsu_labeling, image, seed=seed, cuts=5 - 3 * (seed % 2), max_extent=200)


def test_a_clump_beyond_max_extent_is_an_error():
    image = np.zeros((40, 90), np.uint8)
    image[15:25, 10:80] = 200
    for function, options in [
        (gpuimg.voronoi_otsu_labeling, {}),
        (gpuimg.segment_nuclei, {"diameter": 9}),
    ]:
        with pytest.raises(gpuimg.ArgumentError, match=r"spans \[1., 7.\] pixels, but max_extent"):
            function(da.from_array(image, 20), max_extent=60, **options).compute()


def test_frames_that_are_whole_chunks_take_any_operation():
    movie = gpuimg.array(noise((3, 8, 9), "uint8"), axes="tyx", spacing=(1, 2))
    lazy = as_xarray(da.from_array(movie.get(), (2, 8, 9)), axes_of(movie))
    for function in (gpuimg.distance_transform, gpuimg.transpose_xy, gpuimg.threshold_otsu):
        assert_alike(function(lazy), function(movie))


def test_the_whole_job_on_each_device(device):
    image = gpuimg.sample_nuclei((40, 50), 5)
    with dask.config.set(scheduler="threads"):
        labels = gpuimg.exclude_labels_on_edges(
            gpuimg.gauss_otsu_labeling(da.from_array(image, 25))
        )
        assert_same_bits(
            labels.compute(), gpuimg.exclude_labels_on_edges(gpuimg.gauss_otsu_labeling(image))
        )
