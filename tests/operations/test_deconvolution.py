"""Deconvolution and its PSFs, on blurred and noisy scenes whose truth is known."""

import functools

import numpy as np
import pytest
from scipy import ndimage, signal
from support import standin
from support.chunks import chunked
from support.images import assert_same_bits, noise
from support.processes import need, run_code
from support.spectra import error, gaussian, richardson_lucy

import gpuimg

OPTICS = {"numerical_aperture": 1.2, "wavelength": 520, "refractive_index": 1.33}
PSFS = {2: gaussian((21, 21), (2.5, 2.5)), 3: gaussian((15, 11, 11), (2, 1.3, 1.3))}


def scene(psf, background=0, photons=300):
    """The truth and its image. Both are crops, so light comes in from beyond them."""
    random = np.random.default_rng(0)
    field = ndimage.gaussian_filter(random.normal(size=(50, 110, 120)[-psf.ndim :]), 4)
    truth = photons * (0.05 + (field > 0.7 * field.std()))
    crop = tuple(slice(n // 2, -(n // 2)) for n in psf.shape)
    blurred = signal.fftconvolve(truth, psf, "same")[crop]
    return truth[crop], random.poisson(blurred + background).astype("u2")


@pytest.mark.parametrize("axes", PSFS)
def test_it_comes_nearer_to_the_truth_at_borders_too_and_keeps_the_light(axes):
    truth, image = scene(PSFS[axes])
    rim = np.pad(np.zeros(np.subtract(truth.shape, 6), bool), 3, constant_values=True)
    sharp = gpuimg.deconvolve(image, PSFS[axes], iterations=20).numpy()
    assert error(sharp, truth) < 0.85 * error(image, truth) and sharp.min() >= 0
    assert error(sharp[rim], truth[rim]) < error(image[rim], truth[rim])
    assert sharp.sum(dtype=float) == pytest.approx(image.sum(), rel=1e-5)
    restored = gpuimg.deconvolve_wiener(image, PSFS[axes], 0.1)
    assert error(restored, truth) < 0.9 * error(image, truth)


def test_inside_it_is_scikit_images():
    image = np.pad(np.float32(scene(PSFS[2])[1]), 40)
    psf = np.float32(PSFS[2] * (1 + 0.04 * np.arange(-10, 11)))
    theirs = need("skimage.restoration").richardson_lucy(image, psf / psf.sum(), 10, clip=False)
    assert error(gpuimg.deconvolve(image, psf), theirs) < 1e-4


@pytest.mark.parametrize("shape", [(3,), (1, 5), (4, 3), (3, 4, 5)])
def test_any_psf_leaves_an_even_image_even_and_borders_are_mirrors(shape):
    psf = noise(shape, "uint8") + 300.0
    np.testing.assert_allclose(gpuimg.deconvolve(np.full((6, 7, 8), 5), psf), 5, rtol=1e-5)
    image = noise((6, 7, 8), "uint8")
    expected = richardson_lucy(image, psf.reshape((1, 1, *shape)[-3:]), 4)
    assert error(gpuimg.deconvolve(image, psf, 4), expected) < 1e-5


def test_the_options_each_help():
    psf = PSFS[2]
    truth = np.zeros((90, 100))
    truth[20:70:23, 15:90:21] = 2e4
    image = np.random.default_rng(0).poisson(signal.fftconvolve(truth, psf, "same") + 200)
    left_in = gpuimg.deconvolve(image, psf, 30).numpy() - 200
    taken_out = gpuimg.deconvolve(image, psf, 30, background=200)
    assert error(taken_out, truth) < error(left_in, truth) and taken_out.min() >= 0
    assert taken_out.sum() == pytest.approx(truth.sum(), rel=0.04)
    near = ndimage.maximum_filter(truth, 11) > 0
    assert taken_out.numpy()[near].sum() == pytest.approx(truth.sum(), rel=0.05)

    truth, image = scene(psf, photons=30)
    smooth = gpuimg.deconvolve(image, psf, 100, regularization=0.01)
    assert error(smooth, truth) < 0.8 * error(gpuimg.deconvolve(image, psf, 100), truth)
    assert smooth.sum() == pytest.approx(image.sum(), rel=1e-5)

    truth, image = scene(psf, photons=3000)
    quick = gpuimg.deconvolve(image, psf, 20, accelerate=True)
    assert error(quick, truth) < error(gpuimg.deconvolve(image, psf, 35), truth)
    assert quick.sum() == pytest.approx(image.sum(), rel=1e-5) and quick.min() >= 0


def test_empty_and_negative_places_stay_dark():
    image = np.full((64, 64), -3.0)
    image[20:41, 20:41] = 6e4 * PSFS[2]
    sharp = gpuimg.deconvolve(image, PSFS[2], 300, accelerate=True).numpy()
    assert sharp[28:33, 28:33].sum() == pytest.approx(6e4, rel=0.01) and not sharp[:9].any()
    assert not gpuimg.deconvolve(np.zeros((4, 4)), [[1]]).any()


@pytest.mark.parametrize("spacing", [(0.1, 0.04, 0.04), (0.4, 0.13, 0.13), (0.25, 0.1, 0.1)])
def test_a_psf_of_another_size_sum_and_spacing_is_fitted(spacing):
    image = gpuimg.array(scene(PSFS[3])[1], spacing=(0.25, 0.1, 0.1), unit="um")
    sigmas = np.divide((0.5, 0.13, 0.13), spacing)
    psf = gpuimg.array(
        700 * gaussian((80, 64, 301), sigmas), spacing=np.multiply(spacing, 1000), unit="nm"
    )
    sharp = gpuimg.deconvolve(image, psf)
    assert error(sharp, gpuimg.deconvolve(image, PSFS[3]).numpy()) < 0.025
    assert (sharp.spacing, sharp.unit) == (image.spacing, "um")


def test_a_plane_takes_the_focus_of_a_stacks_psf_and_a_corner_is_noticed():
    image = scene(PSFS[2])[1]
    assert (
        error(gpuimg.deconvolve(image, PSFS[3]), gpuimg.deconvolve(image, PSFS[3][7]).numpy())
        < 1e-6
    )
    with pytest.warns(gpuimg.GpuimgWarning, match="far from its centre"):
        gpuimg.deconvolve(image, np.fft.ifftshift(PSFS[2]), 1)


@pytest.mark.parametrize("function", [gpuimg.deconvolve, gpuimg.deconvolve_wiener])
def test_each_channel_may_have_its_own_psf(function):
    movie = gpuimg.array(noise((2, 2, 12, 14), "uint8"), axes="tcyx", spacing=(1, 1), unit="um")
    psfs = gpuimg.array(
        [gaussian((7, 7), (n, n)) for n in (1, 2)], axes="cyx", spacing=(2, 2), unit="um"
    )
    whole = function(movie, psfs)
    assert whole.axes == "tcyx"
    assert_same_bits(whole[1, 1], function(movie[1, 1], psfs[1]))
    lazy = function(chunked(movie, 0, cuts=0), psfs)
    assert_same_bits(lazy.compute().values, whole)
    with pytest.raises(gpuimg.ArgumentError, match="one channel for each"):
        function(movie[0, 0], psfs)


def test_all_options_give_the_cpus_bits(gpu):
    image, psf = noise((3, 6, 8), "uint16"), gaussian((3, 3, 3), (1, 1, 1))
    options = {"background": 9, "regularization": 0.01, "accelerate": True}
    with gpuimg.device("cpu"):
        expected = gpuimg.deconvolve(image, psf, 3, **options).numpy()
    assert_same_bits(gpuimg.deconvolve(image, psf, 3, **options), expected)


@pytest.mark.parametrize("axes", PSFS)
@pytest.mark.parametrize(
    "function",
    [
        gpuimg.deconvolve,
        functools.partial(gpuimg.deconvolve, background=15),
        gpuimg.deconvolve_wiener,
    ],
)
def test_tiles_differ_little_from_the_whole(function, axes):
    image = scene(PSFS[axes])[1]
    whole = function(image, PSFS[axes]).numpy()
    tiled = function(need("dask.array").from_array(image, 30), PSFS[axes]).compute()
    assert np.abs(tiled - whole).max() < 1e-3 * whole.max()


def test_an_image_too_large_for_the_gpu_goes_in_tiles():
    code = """
        image, psf = gpuimg.sample_nuclei((150, 160), 9), gpuimg.array(np.ones((3, 3)))
        tiled = gpuimg.deconvolve(image, psf, 2)
        whole = gpuimg.deconvolve(gpuimg.array(image, device="cpu"), psf.to("cpu"), 2).numpy()
        print(type(tiled).__name__, np.allclose(tiled, whole, rtol=1e-4))
    """
    said = run_code(code, standin.environment(devices=[{"memory": 400_000}])).stdout
    assert said == "ndarray True\n"


def test_memory_stays_within_six_padded_images():
    image, psf = noise((40, 120, 120), "uint16"), np.ones((9, 9, 9))
    with gpuimg.profile() as profile:
        gpuimg.deconvolve(image, psf, 4, background=1, regularization=0.01, accelerate=True)
    assert 3 < profile.peak_memory / (48 * 128 * 128 * 4) <= 6


def width_at_half(line, step):
    fine = np.interp(np.arange(0, len(line) - 1, 0.01), np.arange(len(line)), line)
    return np.count_nonzero(fine > line.max() / 2) * step / 100


@pytest.mark.parametrize(("aperture", "index"), [(0.3, 1), (0.8, 1.33), (1.4, 1.518)])
def test_calculated_psfs_have_the_textbooks_widths(aperture, index):
    across, along = 0.51 * 0.5 / aperture, 0.88 * 0.5 / (index - np.sqrt(index**2 - aperture**2))
    spacing = along / 9, across / 7, across / 7
    optics = {"numerical_aperture": aperture, "wavelength": 500, "refractive_index": index}

    def widths(psf):
        assert psf.sum() == pytest.approx(1, rel=1e-5) and psf.spacing == spacing
        z, y, x = np.array(psf.shape) // 2
        psf = psf.numpy()
        return width_at_half(psf[:, y, x], spacing[0]) / along, width_at_half(
            psf[z, y], spacing[2]
        ) / across

    wide = gpuimg.widefield_psf(spacing, **optics)
    assert widths(wide) == pytest.approx((1, 1), abs=0.06)
    light = wide.sum(axis=(1, 2)).numpy()
    assert light.min() > 0.85 * light.max()
    closed = gpuimg.confocal_psf(spacing, **optics, pinhole=0)
    assert widths(closed) == pytest.approx((0.72, 0.72), abs=0.05)
    opened = widths(gpuimg.confocal_psf(spacing, **optics, excitation=450))
    assert min(opened) > 0.7 and max(opened) < 0.95


def test_a_psf_takes_an_images_spacing_and_refuses_slips():
    image = gpuimg.array(np.ones((2, 2)), spacing=(100, 100), unit="nm")
    assert (
        error(
            gpuimg.widefield_psf(image, **OPTICS),
            gpuimg.widefield_psf((0.1, 0.1), **OPTICS).numpy(),
        )
        < 1e-5
    )
    for spacing, change, cause in [
        ((0.1, 0.1), {"wavelength": 0.52}, "in nanometres"),
        ((0.1, 0.1), {"refractive_index": 1}, "below refractive_index"),
        ((100, 100), {"shape": (99, 99)}, "is the unit right"),
        (np.ones((2, 2)), {}, "has no spacing"),
    ]:
        with pytest.raises(gpuimg.ArgumentError, match=cause):
            gpuimg.confocal_psf(spacing, **OPTICS | change)


def test_beads_give_their_psf_without_clumps_and_neighbours():
    random, sigmas = np.random.default_rng(0), (3, 1.5, 2)
    beads = [(20, 25 + 40 * (n // 4), 25 + 45 * (n % 4), 1) for n in range(10)]
    beads += [(20, 105, 115, 3), (20, 105, 160, 1), (20, 110, 166, 1), (2, 140, 60, 1)]
    grid, stack = np.ogrid[:41, :150, :190], 100.0
    for *place, brightness in beads:
        offsets = zip(grid, place + random.uniform(-0.5, 0.5, 3), sigmas, strict=True)
        stack = stack + 2000 * brightness * np.exp(
            -sum(((g - at) / s) ** 2 for g, at, s in offsets) / 2
        )
    image = gpuimg.array(random.poisson(stack).astype("u2"), spacing=(0.2, 0.1, 0.1), unit="um")
    psf = gpuimg.psf_from_beads(image)
    assert error(psf, gaussian(psf.shape, sigmas)) < 0.05 and psf.spacing == image.spacing
    with pytest.raises(gpuimg.ArgumentError, match="no bead"):
        gpuimg.psf_from_beads(random.poisson(100, (30, 30, 30)))
