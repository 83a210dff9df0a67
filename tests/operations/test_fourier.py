"""Fourier transforms, and the filters that rest on them."""

import numpy as np
import pytest
from scipy import ndimage
from support.images import DTYPES, assert_same_bits, noise
from support.processes import need, run_code
from support.spectra import error

import gpuimg

RANDOM = np.random.default_rng(0)


def spectrum(image):
    real, imaginary = gpuimg.fft(image)
    return np.asarray(real) + 1j * np.asarray(imaginary)


def test_every_short_length_along_every_axis():
    for length in range(1, 140):
        for shape in [(length,), (length, 3), (length, 2, 2)]:
            image = RANDOM.normal(size=shape).astype("f4")
            assert error(spectrum(image), np.fft.fftn(np.float64(image))) < 1e-6, shape
            assert error(gpuimg.ifft(*gpuimg.fft(image)), image) < 1e-6, shape


@pytest.mark.parametrize(
    "shape", [(1 << 17,), (100_003,), (3**9, 2), (1040, 1392), (37, 125, 90), (4, 700, 800)]
)
def test_long_axes_keep_the_precision(shape):
    image = noise(shape, "uint16") - np.float32(32767)
    assert error(spectrum(image), np.fft.fftn(np.float64(image))) < 1e-6


@pytest.mark.parametrize(
    "shape",
    [
        (5, 21),
        (7, 4, 6),
        (120, 9),
        pytest.param((2, 4100), marks=pytest.mark.slow),
        pytest.param((4500, 2), marks=pytest.mark.slow),
        pytest.param((1024, 3, 4), marks=pytest.mark.slow),
    ],
)
def test_a_gpu_gives_the_cpus_bits(gpu, shape):
    image, other = RANDOM.normal(size=(2, *shape)).astype("f4")

    def results():
        return *gpuimg.fft(image), gpuimg.ifft(image, other)

    with gpuimg.device("cpu"):
        expected = results()
    for found, own in zip(results(), expected, strict=True):
        assert_same_bits(found, own.numpy())


def test_every_width_of_vectors_gives_the_same_bits():
    code = """
        import hashlib
        image = np.random.default_rng(0).random((9, 37, 150), "f4")
        made = *gpuimg.fft(image), gpuimg.deconvolve(image, image[:3, :5, :4], 3)
        print(hashlib.sha256(np.array(made)).hexdigest())
    """
    levels = ("avx512", "avx2", "baseline")
    assert (
        len({run_code(code, {"GPUIMG_SIMD": n, "GPUIMG_DEVICE": "cpu"}).stdout for n in levels})
        == 1
    )


@pytest.mark.parametrize("dtype", DTYPES)
def test_any_type(dtype):
    image = noise((9, 300), dtype)
    assert error(spectrum(image), np.fft.fftn(np.float64(image))) < 1e-6


def test_the_inverse_of_any_spectrum_is_numpys_real_part():
    for shape in [(8,), (6, 7), (4, 5, 6)]:
        real, imaginary = RANDOM.normal(size=(2, *shape))
        assert error(gpuimg.ifft(real, imaginary), np.fft.ifftn(real + 1j * imaginary).real) < 1e-6


def test_frames_are_transformed_one_by_one_and_keep_their_axes():
    movie = gpuimg.array(noise((2, 3, 4, 5), "uint8"), axes="tcyx", spacing=(2, 3), unit="um")
    assert error(spectrum(movie), np.fft.fft2(movie.numpy())) < 1e-6
    back = gpuimg.ifft(*gpuimg.fft(movie))
    assert (back.axes, back.spacing) == ("tcyx", (2, 3)) and error(back, movie.numpy()) < 1e-6


@pytest.mark.parametrize(
    ("shape", "kernel"),
    [
        ((50,), (8,)),
        ((70, 90), (41, 41)),
        ((5, 6), (20, 31)),
        ((40, 50), (1, 6)),
        ((3, 40, 50), (7, 4)),
        ((20, 33, 47), (6, 5, 9)),
        ((1, 9, 9), (3, 3, 3)),
    ],
)
def test_convolving_by_fft_agrees_with_the_direct_way_at_borders_too(shape, kernel):
    image, weights = noise(shape, "uint16"), RANDOM.random(kernel)
    direct = gpuimg.convolve(image, weights).numpy()
    np.testing.assert_allclose(gpuimg.convolve(image, weights, method="fft"), direct, rtol=1e-5)


def test_a_band_follows_the_spacing():
    y, x = np.indices((200, 400)) + 0.5
    waves = {
        size: np.cos(2 * np.pi * y * 2 / size) + np.cos(2 * np.pi * x / size)
        for size in (5, 20, 200)
    }
    image = gpuimg.array(50 + sum(waves.values()), spacing=(0.2, 0.1), unit="um")
    kept = gpuimg.band_pass(image, smallest=1000, largest=6000, unit="nm")
    gains = {size: 1 / (1 + (10 / size) ** 4) / (1 + (size / 60) ** 4) for size in waves}
    assert error(kept, sum(gains[size] * wave for size, wave in waves.items())) < 0.01


@pytest.mark.parametrize("size", [(9, 11), (8, 11), (6, 4), (3, 4, 6)])
def test_templates_are_matched_as_by_scikit_image(size):
    image = ndimage.gaussian_filter(RANDOM.normal(size=(12, 60, 70)[-len(size) :]), 1) + 300
    template = 3 * image[tuple(slice(4, 4 + n) for n in size)] - 9
    padded = np.pad(image, [(n // 2, (n - 1) // 2) for n in size], "edge")
    expected = need("skimage.feature").match_template(padded - 300, template)
    np.testing.assert_allclose(gpuimg.match_template(image, template), expected, atol=2e-3)


def test_flat_places_match_nothing():
    image = np.full((60, 60), 60000, np.uint16)
    image[:9, :9] = noise((9, 9), "uint16")
    scores = gpuimg.match_template(image, image[:6, :6]).numpy()
    assert not scores[20:, 20:].any() and scores[3, 3] == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (gpuimg.fft, "NaN"),
        (lambda a: gpuimg.ifft(a, a), "NaN"),
        (lambda a: gpuimg.convolve(a, [1], method="fft"), "NaN"),
        (lambda a: gpuimg.convolve([1, 2, 3], a, method="fft"), "kernel cannot hold NaN"),
        (lambda a: gpuimg.convolve(a, [1], method="fast"), "'direct' or 'fft'"),
        (lambda a: gpuimg.band_pass(a, largest=3), "NaN"),
        (lambda a: gpuimg.band_pass(a, smallest=3, largest=2), "a larger largest"),
        (lambda a: gpuimg.match_template(a, [1, 2]), "NaN"),
        (lambda a: gpuimg.match_template(a, [1, 1]), "flat"),
        (lambda a: gpuimg.match_template([1, 2], a), "swapped"),
        (lambda a: gpuimg.estimate_shift([1, 2, 3], a), "NaN"),
        (lambda a: gpuimg.deconvolve(a, [1]), "the image holds NaN"),
        (lambda a: gpuimg.deconvolve([1, 2], a), "the PSF holds NaN"),
        (lambda a: gpuimg.deconvolve([1, 2], [0, -1]), "the PSF is empty"),
        (lambda a: gpuimg.deconvolve_wiener([1, 2], []), "the PSF has no pixels"),
    ],
)
def test_errors_name_their_cause(call, cause):
    with pytest.raises(gpuimg.ArgumentError, match=cause):
        call(np.array([1, np.nan, 3]))
