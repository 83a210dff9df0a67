import numpy as np
import pytest
from scipy import ndimage
from support.images import DTYPES, as_on_cpu, assert_same_bits, noise, odd_shapes, saturated, sweep

import gpuimg
from gpuimg._engine.record import RECORDS


def blur(image, sigmas, **keywords):
    named = dict(zip(["sigma_x", "sigma_y", "sigma_z"], reversed(sigmas), strict=False))
    return as_on_cpu(gpuimg.gaussian_blur, image, **named, **keywords)


def check_against_scipy(image, sigmas):
    radii = [int(4 * sigma) for sigma in sigmas]
    expected = ndimage.gaussian_filter(image.astype(float), sigmas, mode="nearest", radius=radii)
    tolerance = 3e-6 * np.abs(image.astype(float)).max()
    np.testing.assert_allclose(blur(image, sigmas), expected, rtol=0, atol=tolerance)


def test_values_are_those_of_clesperanto(device):
    image = np.array([[0, 20, 40], [60, 80, 200]], np.uint8)
    recorded = [[26.973194, 47.06342, 71.87109], [53.245888, 82.989395, 123.71265]]
    np.testing.assert_allclose(blur(image, (1, 1)), recorded, rtol=1e-6)
    assert blur(image, (1, 1), dtype="uint8").tolist() == [[26, 47, 71], [53, 82, 123]]
    impulse = blur(np.float32([0, 0, 0, 1, 0, 0, 0]), (0.7,))
    np.testing.assert_allclose(impulse[:4], [0, 0.009620057, 0.2054237, 0.5699125], rtol=1e-6)


@sweep(DTYPES, quick=["uint8", "uint16", "float32"])
def test_every_input_type(device, dtype):
    check_against_scipy(noise((5, 37, 70), dtype), (0.6, 1, 2))
    check_against_scipy(noise((37, 70), dtype), (3, 2.5))


@sweep(DTYPES, quick=["int16", "float32"])
def test_every_result_type_truncates_and_saturates(device, dtype):
    image = noise((4, 9, 70), "float32") ** 5
    for sigmas in [(0, 1, 1), (1, 1, 1), (1, 0, 0), (0, 0, 3)]:
        assert_same_bits(blur(image, sigmas, dtype=dtype), saturated(blur(image, sigmas), dtype))


@pytest.mark.parametrize("count", [45, pytest.param(900, marks=pytest.mark.slow)])
def test_odd_shapes_and_sigmas(device, count):
    random = np.random.default_rng(count)
    for shape in odd_shapes(count, count):
        sigmas = random.choice(
            [0, 0.2, 0.25, 0.8, 1, 1.4, 1.8, 2, 2.25, 3.6, 12, 12.3, 30], len(shape)
        )
        check_against_scipy(noise(shape, "float32", random), tuple(sigmas))


@pytest.mark.parametrize(
    ("shape", "sigmas"),
    [
        ((3, 9001), (1, 10)),
        ((300, 450), (25, 0)),
        ((2, 700), (0, 60)),
        ((1, 1, 70_000), (1, 1, 1)),
        ((300, 2, 2), (30, 1, 1)),
        ((5, 6), (2000, 900)),
    ],
)
def test_long_axes_and_wide_kernels(device, shape, sigmas):
    check_against_scipy(noise(shape, "float32"), sigmas)


def test_no_blur_keeps_every_value(device):
    image = noise((4, 5), "uint32")
    assert_same_bits(blur(image, (0, 0.2), dtype="uint32"), image)
    assert_same_bits(gpuimg.gaussian_blur(image, sigma_z=5), image.astype("float32"))


@pytest.mark.parametrize("special", [np.nan, np.inf])
def test_a_non_finite_pixel_spreads_only_within_the_kernel(device, special):
    image = np.ones((40, 90), np.float32)
    image[20, 63] = special
    expected = np.zeros(image.shape, bool)
    expected[20 - 4 : 20 + 5, 63 - 6 : 63 + 7] = True
    np.testing.assert_array_equal(~np.isfinite(blur(image, (1, 1.5))), expected)


def test_tiny_values_are_not_flushed(device):
    assert blur(np.full((9, 9), 1e-41, np.float32), (1, 1)).min() > 0.99e-41


def test_a_tile_with_its_halo_has_the_bits_of_the_whole(device):
    image, sigmas = noise((30, 40, 90), "uint16"), {"sigma_x": 2.6, "sigma_y": 1, "sigma_z": 0.8}
    halo = RECORDS[gpuimg.gaussian_blur].reach(**sigmas)
    inner = (slice(11, 14), slice(9, 25), slice(33, 50))
    outer = tuple(slice(s.start - h, s.stop + h) for s, h in zip(inner, halo, strict=True))
    tile = gpuimg.pull(gpuimg.gaussian_blur(image[outer], **sigmas))
    whole = gpuimg.pull(gpuimg.gaussian_blur(image, **sigmas))
    assert_same_bits(tile[tuple(slice(h, -h) for h in halo)], whole[inner])


@pytest.mark.parametrize("sigma", [-1, np.nan, np.inf, 1e30, "2", None, [1, 2], 10**400])
def test_a_bad_sigma_is_named(sigma):
    with pytest.raises(gpuimg.GpuimgError, match="sigma_y"):
        gpuimg.gaussian_blur(np.ones((3, 3)), sigma_x=1, sigma_y=sigma)
