"""Denoising, illumination, colours, projections by rank, resizing and edges."""

import numpy as np
import pytest
from scipy import ndimage
from support.denoising import bilateral, non_local_means
from support.images import DTYPES, as_on_cpu, assert_same_bits, noise, odd_shapes, sweep
from support.rows import skimage

import gpuimg

pytestmark = pytest.mark.filterwarnings("ignore:an image of shape")


def on_grid(function, image, spacing, **options):
    return function(gpuimg.array(image, spacing=spacing, unit="um"), **options)


def shapes_for(device):
    wide = [(70, 600), (3, 40, 70)] if device.backend == "cpu" else [(18, 35), (3, 5, 9)]
    return [*wide, (1, 1), (9,)]


def test_the_bilateral_filter_follows_its_definition_and_the_spacing(device):
    for shape in shapes_for(device):
        image, spacing = noise(shape, "float32"), (1, 0.25, 0.5)[-len(shape) :]
        options = {"sigma_color": 70, "sigma_spatial": 0.4, "unit": "um"}
        result = as_on_cpu(on_grid, gpuimg.denoise_bilateral, image, spacing, **options)
        np.testing.assert_allclose(result, bilateral(image, 70, np.divide(0.4, spacing)), atol=2e-3)


def test_non_local_means_follow_their_definition(device):
    for shape in shapes_for(device):
        image, axes = noise(shape, "uint8"), len(shape)
        options = {"h": 60, "sigma": 50, "patch_size": 5, "patch_distance": 1.6}
        result = as_on_cpu(on_grid, gpuimg.denoise_nl_means, image, (2, 1, 1)[-axes:], **options)
        expected = non_local_means(image, 60, 50, (1, 2, 2)[-axes:], (1, 2, 2)[-axes:])
        np.testing.assert_allclose(result, expected, atol=2e-3)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("denoise_bilateral", {"sigma_color": 40, "sigma_spatial": 2}),
        ("denoise_nl_means", {"h": 20}),
        ("denoise_tv_chambolle", {"weight": 20}),
    ],
)
def test_denoisers_keep_edges_and_constants(name, options):
    denoise, truth = getattr(gpuimg, name), 30_000 + 200.0 * (np.indices((80, 90))[1] > 40)
    noisy = np.random.default_rng(0).normal(truth, 20)
    assert np.std(denoise(noisy, **options).get() - truth) < 7
    assert_same_bits(denoise(np.full((9, 9), 0.3), **options), np.full((9, 9), 0.3, "f4"))
    noisy[40, 40] = np.nan
    assert np.isnan(denoise(noisy, **options).get()[40, 40])


def test_non_local_means_are_as_good_as_scikit_images():
    truth = skimage("data").camera()[100:228, 200:328].astype(float)
    noisy = np.random.default_rng(0).normal(truth, 15)
    theirs = skimage("restoration").denoise_nl_means(noisy, 5, 6, 12, sigma=15)
    ours = gpuimg.denoise_nl_means(noisy, h=12, sigma=15).get()
    assert np.std(ours - truth) < 1.03 * np.std(theirs - truth)


def test_total_variation_in_a_stack():
    stack = noise((6, 9, 11), "float32")
    expected = skimage("restoration").denoise_tv_chambolle(stack, 30, 0, 21)
    np.testing.assert_allclose(
        gpuimg.denoise_tv_chambolle(stack, weight=30, iterations=20), expected, atol=1e-3
    )
    apart = on_grid(gpuimg.denoise_tv_chambolle, stack, (1e6, 1, 1), weight=30)
    np.testing.assert_allclose(
        apart[2], gpuimg.denoise_tv_chambolle(stack[2], weight=30), atol=1e-2
    )


def vignette(shape):
    y, x = np.ix_(*(np.linspace(-1, 1, length) for length in shape))
    light = np.exp(-0.5 * ((y - 0.2) ** 2 + (x + 0.1) ** 2))
    return light / light.mean()


def wells(light, count):
    random = np.random.default_rng(0)
    for seed in range(count):
        scene = gpuimg.sample_nuclei(light.shape, 30, seed) * random.uniform(0.5, 2)
        yield np.uint16(random.poisson(scene * light) + 100)


def test_illumination_is_found_under_objects_up_to_the_corners():
    light = vignette((260, 390))
    found = gpuimg.estimate_illumination(wells(light, 40), dark=100)
    errors = found.get() / light - 1
    assert np.abs(errors).max() < 0.05 and errors.std() < 0.01
    flat = gpuimg.correct_illumination(np.stack([100 + 500 * light] * 2), found, dark=100)
    assert np.ptp(flat.get()) < 0.08 * 500


def test_illumination_from_more_images_than_wait_together(device):
    light = np.outer(np.linspace(0.8, 1.2, 6), np.linspace(1.3, 0.7, 7))
    count = 600 if device.backend == "cpu" else 3
    images = [np.random.default_rng(n).normal(100, 1, light.shape) * light for n in range(count)]
    assert np.abs(as_on_cpu(gpuimg.estimate_illumination, images) / light - 1).max() < 0.03


@pytest.mark.parametrize(
    ("images", "cause"),
    [
        ([], "no image"),
        ([np.zeros((4, 4))], "median above dark"),
        ([np.ones((4, 4)), np.ones((4, 5))], "different shapes"),
        (["a.tif"], "read a file"),
        ([gpuimg.array(np.ones((2, 4, 4)), axes="cyx", device="cpu")], "each channel"),
    ],
)
def test_illumination_names_what_it_cannot_use(images, cause):
    with pytest.raises(gpuimg.GpuimgError, match=cause):
        gpuimg.estimate_illumination(images)


@pytest.mark.parametrize("dtype", ["uint8", "uint16", "float32"])
def test_stains_are_scikit_images(device, dtype):
    color = skimage("color")
    picture = noise((2, 23, 50, 4), "uint16")
    picture = {"uint8": np.uint8(picture >> 8), "float32": np.float32(picture / 65535)}.get(
        dtype, picture
    )
    picture[0, 0, 0] = 0
    for stains, matrix in [("hed", color.hed_from_rgb), (color.hdx_from_rgb,) * 2]:
        expected = np.moveaxis(color.separate_stains(picture[..., :3], matrix), -1, 0)
        np.testing.assert_allclose(
            as_on_cpu(gpuimg.separate_stains, picture, stains), expected, atol=2e-6
        )


def test_stains_of_ones_own_and_the_axes_of_a_picture():
    colors, amounts = (
        np.array([[0.2, 0.9, 0.3], [0.7, 0.1, 0.6]]),
        np.random.default_rng(0).random((2, 2, 5, 6)) / 20,
    )
    light = 200 * 1e-6 ** np.einsum("tsyx,sc->tcyx", amounts, colors)
    movie = gpuimg.array(light, axes="tcyx", spacing=(2, 2), unit="um")
    found = gpuimg.separate_stains(movie, colors=colors, white=200)
    assert (found.axes, found.spacing, found.channel_names[2]) == ("tcyx", (2, 2), "residual")
    np.testing.assert_allclose(found[:, :2], amounts, atol=1e-6)
    assert gpuimg.rgb_to_gray(movie).axes == "tyx"
    with pytest.raises(gpuimg.ArgumentError, match="give white="):
        gpuimg.separate_stains(movie)
    with pytest.raises(gpuimg.ArgumentError, match="mixture"):
        gpuimg.separate_stains(movie, colors=[[1, 2, 3], [2, 4, 6]], white=200)
    with pytest.warns(gpuimg.GpuimgWarning, match="colors="):
        gpuimg.separate_stains(movie, skimage("color").rgb_from_hed, white=200)


def test_the_exponential_and_the_logarithm_have_the_same_bits_everywhere(gpu):
    values = np.r_[noise(2000, "float32") / 4, 0, -0.0, np.inf, -np.inf, np.nan, 88.7, -103, 3e38]
    as_on_cpu(gpuimg.exponential, values)
    as_on_cpu(gpuimg.logarithm, values)


@sweep(DTYPES, ["uint16", "float32"])
def test_percentile_projections_are_numpys(device, dtype):
    long = [(130, 2, 300), (40_000, 1, 2)] * (device.backend == "cpu")
    for index, shape in enumerate([*odd_shapes(5, 9 if long else 3, 3000), (2, 3, 130), *long]):
        image, percent = noise(shape, dtype, index), [0, 100, 50, 37.5][index % 4]
        image = image // 50 if index % 3 == 0 and dtype != "bool" else image
        axis = index % len(shape)
        result = as_on_cpu(
            gpuimg.percentile_projection, image, percent=percent, axis="zyx"[axis - len(shape)]
        )
        expected = np.percentile(image.astype(float), percent, axis)
        np.testing.assert_allclose(result, expected, atol=2e-7 * np.abs(image.astype(float)).max())


def test_a_median_over_time_with_nan_and_infinities(device):
    movie = np.float32(
        [[1, np.nan, np.inf, -np.inf], [3, 2, np.inf, 0], [8, 2, 1, 0], [9, 2, np.inf, -np.inf]]
    )
    result = gpuimg.median_projection(gpuimg.array(movie, axes="tx", spacing=[2]), axis="t")
    assert_same_bits(result, np.float32([5.5, np.nan, np.inf, -np.inf]))
    assert (result.axes, result.spacing) == ("x", (2,))


@pytest.mark.parametrize("new", [(7, 40, 31), (2, 5, 90), (5, 9, 21), (1, 1, 1)])
def test_resizing_is_scikit_images_and_keeps_the_border(device, new):
    stack, resize = noise((5, 9, 21), "uint16"), skimage("transform").resize
    expected = resize(stack, new, mode="edge", preserve_range=True, anti_aliasing=False)
    np.testing.assert_allclose(
        as_on_cpu(gpuimg.resize, stack, new, anti_aliasing=False), expected, atol=0.5
    )
    np.testing.assert_allclose(
        gpuimg.resize(np.full(stack.shape, 900), new), np.full(new, 900), 1e-6
    )
    ids = noise(stack.shape, "uint32")
    assert np.isin(as_on_cpu(gpuimg.resize, ids, new), ids).all()


def test_resizing_keeps_the_field():
    movie = gpuimg.array(noise((2, 8, 10), "uint8"), axes="tyx", spacing=(1, 0.5), unit="um")
    wide = gpuimg.resize(movie, factor=(2, 0.5))
    assert (wide.shape, wide.axes, wide.spacing) == ((2, 16, 5), "tyx", (0.5, 1))


@pytest.mark.parametrize("sigma", [1, 2])
def test_canny_is_scikit_images(sigma):
    image = skimage("data").camera()[:200, 150:400] + noise((200, 250), "float32") / 100
    expected = skimage("feature").canny(image, sigma, 20, 50, mode="nearest")
    edges = gpuimg.canny(image, sigma=sigma, low_threshold=20, high_threshold=50).get()
    assert (edges != expected).sum() <= 0.002 * expected.sum()


def test_canny_closes_a_thin_surface_around_a_ball():
    radii = np.linalg.norm(
        np.moveaxis(np.indices((24, 44, 44)), 0, -1) * [2, 1, 1] - [23.3, 21.6, 22.2], axis=-1
    )
    ball = 100 / (1 + np.exp(radii - 15))
    edges = on_grid(gpuimg.canny, ball, (2, 1, 1), low_threshold=100, high_threshold=300).get() > 0
    assert np.abs(radii[edges] - 15).max() < 1.5
    assert ndimage.label(~edges)[1] == 2


def test_frangi_at_one_sigma_is_scikit_images():
    for shape in [(70, 80), (30, 34, 36)]:
        image = ndimage.gaussian_filter(noise(shape, "float32"), 1.5).astype(float)
        expected = skimage("filters").frangi(
            image, [2], gamma=2 / 4, black_ridges=False, mode="nearest"
        )
        inner = (slice(10, -10),) * len(shape)
        assert expected[inner].max() > 0.2
        np.testing.assert_allclose(
            gpuimg.frangi(image, sigmas=2, gamma=2)[inner], expected[inner], atol=0.01
        )


def test_frangi_prefers_tubes_of_any_width_to_balls_and_sheets(device):
    z, y, x = np.indices((15, 15, 15) if device.backend != "cpu" else (41, 41, 41))
    z, y, x = (along - along.max() / 2 for along in (z, y, x))

    def at_centre(squares, width):
        image = 100 * np.exp(-squares / (2 * width**2))
        return as_on_cpu(gpuimg.frangi, image, sigmas=[width], gamma=15)[(len(z) // 2,) * 3]

    thin = at_centre(z**2 + y**2, 1)
    assert thin > 0.75 and at_centre(z**2, 1) < 0.01 and at_centre(z**2 + y**2 + x**2, 1) < 0.15
    if device.backend == "cpu":
        assert at_centre(z**2 + y**2, 3) == pytest.approx(thin, abs=0.01)


def test_edges_found_in_one_go_are_those_that_a_gpu_composes(gpu):
    for index, shape in enumerate([(3, 3), (20, 67), (2, 9), (9, 130), (3, 4, 70)]):
        image, spacing = noise(shape, "float32", index).round(-2), (2, 0.7, 1)[-len(shape) :]
        image.flat[5], image.flat[-7] = np.nan, np.inf
        levels = {"sigma": 0.2 * index % 0.5, "low_threshold": 300, "high_threshold": 800}
        as_on_cpu(on_grid, gpuimg.canny, image, spacing, **levels)
        for connectivity in ("box", "diamond"):
            as_on_cpu(
                gpuimg.threshold_hysteresis, image, low=0, high=150, connectivity=connectivity
            )


def test_hysteresis_over_many_tasks():
    image = ndimage.gaussian_filter(noise((700, 1500), "float32"), (1, 9))
    expected = skimage("filters").apply_hysteresis_threshold(image, 21, 45)
    assert_same_bits(gpuimg.threshold_hysteresis(image, low=21, high=45, dtype=bool), expected)
