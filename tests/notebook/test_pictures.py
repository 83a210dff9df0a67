import base64
import inspect
import io
import re

import numpy as np
import pytest
from imageio import v3 as iio
from matplotlib import pyplot
from support.images import noise
from support.processes import need

import gpuimg

STACK = gpuimg.sample_nuclei((14, 30, 40), 2)
LABELS = np.uint32([[0, 1, 1, 2], [0, 7, 300, 2**32 - 1]])


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    pyplot.close("all")


def shown(image, **options):
    panel = pyplot.figure().subplots()
    assert gpuimg.imshow(image, plot=panel, **options) is None
    panel.figure.canvas.draw()
    return panel


def colours(picture):
    return picture.to_rgba(picture.get_array())


def test_the_prototypes_parameters(device):
    names = """image title labels min_display_intensity max_display_intensity color_map plot
    colorbar colormap alpha continue_drawing mute_warning"""
    assert list(inspect.signature(gpuimg.imshow).parameters)[:12] == names.split()
    panel = shown(
        gpuimg.array(STACK),
        title="cells",
        min_display_intensity=5,
        max_display_intensity=900,
        color_map="jet",
        colorbar=True,
    )
    (picture,) = panel.images
    np.testing.assert_array_equal(picture.get_array(), STACK.max(axis=0))
    assert (panel.get_title(), picture.get_clim(), picture.get_cmap().name) == (
        "cells",
        (5, 900),
        "jet",
    )
    assert (len(panel.child_axes), len(panel.artists)) == (1, 0)


def test_rgb_channels_frames_and_odd_shapes():
    rgb = noise((8, 9, 3), "uint8")
    for image in (rgb, rgb[None], gpuimg.push(rgb), gpuimg.array(rgb, axes="yxs")):
        np.testing.assert_array_equal(shown(image).images[0].get_array(), rgb)
    mixed = shown(gpuimg.array([[[[9, 0]], [[0, 1]]]] * 3, axes="tcyx"))
    np.testing.assert_allclose(mixed.images[0].get_array(), [[[0, 0.9, 1], [1, 0, 0.9]]], 1e-6)
    assert mixed.get_xlabel() == "first of 3 frames"
    for image, shape in [
        ([1, 2], (1, 2)),
        (5, (1, 1)),
        ([[np.nan]], (1, 1)),
        (np.ones((2, 9000)), (2, 3000)),
    ]:
        assert shown(image).images[0].get_array().shape == shape
    with pytest.raises(gpuimg.ArgumentError, match="no plane"):
        shown(np.ones((0, 4)))


def test_a_lazy_stack():
    lazy = need("dask.array").from_array(STACK, chunks=9)
    np.testing.assert_array_equal(shown(lazy).images[0].get_array(), STACK.max(axis=0))


def test_label_colours_are_stable_on_black(device):
    many = colours(shown(LABELS, labels=True).images[0])
    assert many[0, 0].tolist() == [0, 0, 0, 1]
    assert (
        len(np.unique(many.reshape(-1, 4), axis=0)) == 6
        and many[LABELS > 0, :3].max(axis=1).min() > 0.7
    )
    np.testing.assert_array_equal(colours(shown([[7.0]], labels=True).images[0])[0, 0], many[1, 1])


def test_outlines_leave_the_inside_and_the_background_clear():
    labels = np.pad(np.ones((3, 3), np.uint8), 1)
    rims = colours(shown(labels, outlines=labels).images[1])[..., 3]
    assert np.flatnonzero(rims[160]).tolist() == np.flatnonzero(rims[:, 160]).tolist() == [64, 255]
    with pytest.raises(gpuimg.ArgumentError, match="outlines"):
        shown(labels, outlines=labels[1:])


def test_the_scale_bar_has_the_length_that_it_says():
    panel = shown(gpuimg.array(np.ones((50, 200)), spacing=(1, 0.5), unit="micron"))
    (bar,) = panel.artists
    assert (bar.txt_label.get_text(), bar.size_bar.get_children()[0].get_width()) == ("20 µm", 40)
    assert panel.get_aspect() == 2


def test_three_views_have_one_physical_scale(device):
    figure, stack = pyplot.figure(), gpuimg.array(STACK, spacing=(2, 0.5, 0.5), unit="um")
    gpuimg.imshow_orthogonal(stack, position=(3, 4, 5), outlines=STACK > 900, figure=figure)
    figure.canvas.draw()
    for panel, plane in zip(figure.axes, [STACK[3], STACK[:, 4], STACK[:, :, 5].T], strict=True):
        np.testing.assert_array_equal(panel.images[0].get_array(), plane)
    sizes = np.array([panel.get_window_extent().size for panel in figure.axes]) / [
        [20, 15],
        [20, 28],
        [28, 15],
    ]
    np.testing.assert_allclose(sizes, sizes[0, 0], 0.01)
    with pytest.raises(gpuimg.ArgumentError, match="position"):
        gpuimg.imshow_orthogonal(stack, position=(14, 0, 0))


def test_a_cells_last_array_is_summarised_and_escaped(device):
    page = gpuimg.array(STACK, spacing=(2, 1, 1), unit="<script>")._repr_html_()
    assert "<script>" not in page
    for fact in (
        "(14, 30, 40) zyx",
        "uint16",
        "2 × 1 × 1 &lt;script&gt;",
        device.selector,
        f"{STACK.min()} to {STACK.max()}",
    ):
        assert fact in page
    thumbnail, histogram = (
        iio.imread(base64.b64decode(data)) for data in re.findall('base64,(.*?)"', page)
    )
    assert thumbnail.argmax() == STACK.max(axis=0).argmax() and histogram[..., 3].any()


@pytest.mark.parametrize("axes", ["", "x", "yx", "tczyx", "zyxs"])
@pytest.mark.parametrize("value", [np.nan, np.uint32(3), True])
def test_every_array_has_a_summary(axes, value):
    for length in (0, 1, 130 if len(axes) < 3 else 4):
        assert (
            "shape" in gpuimg.array(np.full([length] * len(axes), value), axes=axes)._repr_html_()
        )


def test_only_a_thumbnail_leaves_the_device(gpu):
    image = gpuimg.create((8, 700, 700), "uint8")
    with gpuimg.profile() as profile:
        image._repr_html_()
    assert 0 < sum(profile.table["downloaded"]) < image.nbytes / 50


def on_screen(panel, dpi=100):
    """A mask of the panel's pixels that are not grey."""
    panel.figure.set_dpi(dpi)
    panel.figure.canvas.draw()
    pixels = np.asarray(panel.figure.canvas.buffer_rgba())[::-1, :, :3].astype(int)
    left, bottom, right, top = np.int64(panel.get_window_extent().extents)
    return np.ptp(pixels[bottom : top + 1, left : right + 1], axis=2) > 20


def thin_things(side):
    """A label for each of 400 single pixels, and for a slanted line."""
    labels = np.zeros((side, side), "u4")
    across = np.linspace(side // 20, side - side // 20, 20).astype(int)
    labels[np.ix_(across * 9 // 10, across)] = np.arange(400).reshape(20, 20) + 1
    labels[side - 30 - np.arange(side) // 23, np.arange(side)] = 777
    return labels


def parts(mask):
    return int(gpuimg.label(mask).max())


@pytest.mark.parametrize("side", [700, 2048, 5000])
@pytest.mark.parametrize("how", ["labels", "overlay", "outlines", "lazy"])
def test_no_point_vanishes_and_no_line_breaks(how, side):
    labels = thin_things(side)
    figure, (panel, _) = pyplot.subplots(1, 2)
    if how == "outlines":
        gpuimg.imshow(np.zeros(labels.shape, "u1"), plot=panel, outlines=labels)
    else:
        shown = need("dask.array").from_array(labels, 999) if how == "lazy" else labels
        gpuimg.imshow(shown, plot=panel, labels=True, alpha=0.8 if how == "overlay" else None)
    panel.set_axis_off()
    assert [parts(on_screen(panel, dpi)) for dpi in (100, 72, 200)] == [401] * 3
    pyplot.close(figure)


def test_a_small_object_shows_on_a_large_one_with_a_higher_id():
    labels = np.full((2000, 2000), 9, "u4")
    labels[700, 701] = 2
    panel = pyplot.figure().add_subplot()
    gpuimg.imshow(labels, plot=panel, labels=True)
    assert np.unique(panel.images[0].get_array()).tolist() == [3, 10]


def thumbnail(image):
    text = gpuimg.array(image)._repr_html_().split("base64,")[1].split('"')[0]
    return np.asarray(need("PIL.Image").open(io.BytesIO(base64.b64decode(text))))


def test_a_thumbnail_keeps_thin_things_and_survives_a_hot_pixel():
    labels = thin_things(2048)
    assert parts(thumbnail(labels).any(axis=2)) == parts(thumbnail(labels > 0)) == 401
    image = gpuimg.sample_nuclei((300, 300), 20).astype("f4")
    image[0, 0], image[9, 9] = 1e9, np.nan
    assert np.percentile(thumbnail(image), 90) > 128


def test_percentiles_set_the_ends_of_each_channel():
    image = gpuimg.sample_nuclei((100, 100), 9)
    image[5, 5] = 65535
    grey, mixed = pyplot.figure().subplots(2)
    gpuimg.imshow(image, plot=grey, percentiles=(1, 99), min_display_intensity=7)
    assert grey.images[0].get_clim() == pytest.approx((7, np.percentile(image, 99)))
    gpuimg.imshow(gpuimg.array([image, 0 * image], axes="cyx"), plot=mixed, percentiles=(1, 99))
    assert np.percentile(mixed.images[0].get_array()[..., 2], 90) > 0.5
    with pytest.raises(gpuimg.ArgumentError, match="a low and a high one"):
        gpuimg.imshow(image, percentiles=(99, 1))


def test_points_are_drawn_where_tables_and_indices_put_them():
    stack = gpuimg.array(STACK, spacing=(2, 0.5, 0.25), unit="um")
    table = {"centroid-0": [4000], "centroid-1": [3000], "centroid-2": [5000], "unit": ["nm"]}
    for points in (table, [[2, 6, 20]], [[6, 20]]):
        panel = pyplot.figure().add_subplot()
        gpuimg.imshow(stack, plot=panel, points=points)
        np.testing.assert_allclose(panel.collections[0].get_offsets(), [[20, 6]])
        assert panel.get_xlim() == (-0.5, 39.5)
    with pytest.raises(gpuimg.ArgumentError, match="a row of indices"):
        gpuimg.imshow(stack, points=np.zeros((3, 9)))
