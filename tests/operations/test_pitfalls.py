"""Calls that look right, and would give a wrong value without a word."""

import copy
import pickle

import numpy as np
import pytest
from support.images import as_on_cpu, assert_same_bits, noise
from support.processes import need

import gpuimg

pytestmark = pytest.mark.filterwarnings("error::gpuimg.GpuimgWarning")

PLANE = np.zeros((9, 12), "u4")
PLANE[2:7, 2:7], PLANE[4, 4], PLANE[0, 8:] = 4, 0, 9


@pytest.mark.parametrize("axis", range(3))
def test_an_axis_of_length_1_has_no_border(device, axis):
    stack = np.expand_dims(PLANE, axis)
    for call in (
        gpuimg.exclude_labels_on_edges,
        gpuimg.fill_holes,
        lambda labels: gpuimg.filter_labels(labels, exclude_border=True),
    ):
        assert_same_bits(call(stack), np.expand_dims(call(PLANE).get(), axis))
    assert gpuimg.measure(stack)["touches_border"].tolist() == [False, True]
    lazy = need("dask.array").from_array(stack, 5)
    assert_same_bits(gpuimg.fill_holes(lazy).compute(), gpuimg.fill_holes(stack))


def test_a_short_vector_is_painted_with_a_warning(device):
    labels = np.uint8([[1, 2, 2, 3]])
    with pytest.warns(gpuimg.GpuimgWarning, match="3 entries.*up to 3.*map_column"):
        gpuimg.map_array(labels, gpuimg.measure(labels)["area"])
    assert gpuimg.map_array(labels, [0, 5, 6, 7]).get().tolist() == [[5, 6, 6, 7]]


def test_a_column_is_painted_by_label_and_frame():
    movie = gpuimg.array([[[0, 7, 7, 2**31]], [[7, 0, 3, 3]]], axes="tyx", spacing=(1, 1))
    table = need("pandas").DataFrame(gpuimg.measure(movie)).sort_values("area")
    expected = np.float32([[[0, 2, 2, 1]], [[1, 0, 2, 2]]])
    assert_same_bits(gpuimg.map_column(movie, table, "area"), expected)
    assert_same_bits(gpuimg.map_column(movie, table, "label", dtype="uint32"), movie)
    lazy = need("xarray").DataArray(movie.get(), dims=list("tyx")).chunk({"t": 1, "x": 3})
    assert_same_bits(gpuimg.map_column(lazy, table, "area").values, expected)
    large = gpuimg.map_column(movie, table[table.area > 1], "area", missing=-1)
    assert_same_bits(large, np.where(expected == 1, np.float32(-1), expected))
    with pytest.raises(gpuimg.ArgumentError, match="2 rows for the label 7"):
        gpuimg.map_column(movie[0], table, "area")
    with pytest.raises(gpuimg.ArgumentError, match="no column 'size'"):
        gpuimg.map_column(movie, table, "size")


def test_a_rounded_pixel_size_does_not_change_the_perimeters_method():
    square, rounded = (
        gpuimg.measure(gpuimg.array(PLANE, spacing=(0.645, size)))["perimeter"]
        for size in (0.645, 0.6452)
    )
    assert rounded == pytest.approx(square, rel=2e-4)


@pytest.mark.parametrize("normal", [(0, 1), (1, 1), (1, 2), (0, 0, 1), (1, 1, 0), (1, 1, 1)])
@pytest.mark.parametrize("depth", [1, 1.5])
def test_the_smooth_contact_hardly_depends_on_its_direction(normal, depth):
    spacing = (depth, 1, 1)[: len(normal)]
    places = np.meshgrid(*(np.arange(-33.3, 33, size) for size in spacing), indexing="ij")
    halves = (np.linalg.norm(places, axis=0) < 30) * (1 + (np.tensordot(normal, places, 1) > 0.1))
    (contact,) = gpuimg.neighbor_graph(gpuimg.array(halves, spacing=spacing))["smooth_contact_area"]
    assert contact == pytest.approx(60 if len(normal) == 2 else np.pi * 30**2, rel=0.12)


@pytest.mark.parametrize("shape", [(9, 12), (4, 9, 12)])
def test_the_smooth_contact_on_a_gpu(gpu, shape):
    labels = noise(shape, "uint8") % 7
    as_on_cpu(lambda ids: gpuimg.neighbor_graph(ids)["smooth_contact_area"], labels)


@pytest.mark.parametrize("seeds", [np.bool_([1, 0, 0, 1]), np.uint8([255, 0, 0, 255])])
def test_a_mask_as_seeds(device, seeds):
    with pytest.warns(gpuimg.GpuimgWarning, match="all 2 seeds have the id"):
        gpuimg.watershed([0, 1, 1, 0], seeds)
    assert gpuimg.watershed([0, 1, 1, 0], [1, 1, 0, 0]).min() == 1
    assert gpuimg.watershed([0, 1, 1, 0], [1, 0, 0, 255]).max() == 255


def test_labels_of_an_rgb_picture():
    picture = gpuimg.array(noise((20, 20, 3), "uint8"), axes="yxs")
    with pytest.warns(gpuimg.GpuimgWarning, match="segment_nuclei gives a label image for each"):
        gpuimg.segment_nuclei(picture, diameter=5)


def test_a_device_can_be_pickled(device):
    assert pickle.loads(pickle.dumps(device)) == copy.deepcopy(device) == device
