import numpy as np
from scipy import ndimage, special
from support.images import noise
from support.rows import row, skimage
from support.spectra import richardson_lucy

import gpuimg

PLANE = noise((14, 20), "uint8")
STACK = noise((3, 6, 10), "uint8")
KERNEL = np.float32([[1, 2, 1], [2, 6, 3], [0, 2, 1]]) / 18
SCENE = ndimage.gaussian_filter(np.float32(noise((30, 34), "uint8")), 1.5)
MOVIE = np.stack([SCENE[2:26, 3:31], SCENE[4:28, 2:30]])
WAVE = np.float32(np.cos(np.pi * (np.arange(40) + 0.5) / 5))
OPTICS = {"numerical_aperture": 0.2, "wavelength": 500, "refractive_index": 1.5, "shape": (9, 9)}
SPOT = np.float32(np.exp(-np.add.outer(*[np.arange(-3, 4) ** 2] * 2) / 3))


def parts(spectrum):
    return np.float32(spectrum.real), np.float32(spectrum.imag)


def airy(power):
    """At a small aperture, Debye's theory gives Airy's pattern."""
    radii = 2 * np.pi * 0.2 / 0.5 * 0.2 * np.hypot(*np.ogrid[-4:5, -4:5]) + 1e-9
    pattern = (special.j1(radii) / radii) ** power
    return np.float32(pattern / pattern.sum())


def wiener():
    mirrored = np.pad(np.float64(PLANE), [(0, n) for n in PLANE.shape], "symmetric")
    return np.float32(skimage("restoration").wiener(mirrored, KERNEL, 0.5, clip=False)[:14, :20])


ROWS = [
    row("fft", STACK, expected=parts(np.fft.fftn(STACK)), tolerance=1e-6),
    row("fft", PLANE, expected=parts(np.fft.fftn(PLANE)), tolerance=1e-6),
    row("ifft", *parts(np.fft.fftn(STACK)), expected=np.float32(STACK), tolerance=1e-6),
    row("deconvolve", PLANE, KERNEL, 3, expected=richardson_lucy(PLANE, KERNEL, 3), tolerance=1e-5),
    row("deconvolve_wiener", PLANE, KERNEL, 0.5, expected=wiener, tolerance=1e-4),
    row(
        "band_pass",
        WAVE + 9,
        smallest=2,
        largest=10,
        expected=WAVE / 2 / (1 + 0.2**4),
        tolerance=0.01,
    ),
    row(
        "match_template",
        PLANE,
        PLANE[2:6, 3:8],
        then=lambda scores: scores[2:-1, 2:-2],
        expected=lambda: np.float32(skimage("feature").match_template(PLANE, PLANE[2:6, 3:8])),
        tolerance=1e-5,
    ),
    row("estimate_shift", *MOVIE, expected=np.array([2.0, -1.0]), tolerance=0.01),
    row(
        "correct_drift",
        lambda: gpuimg.array(MOVIE, axes="tyx"),
        interpolate=False,
        then=lambda made: made[0][:, 2:, :-1],
        expected=MOVIE[[0, 0], 2:, :-1],
    ),
    row("widefield_psf", (0.2, 0.2), **OPTICS, expected=airy(2), tolerance=0.01),
    row("confocal_psf", (0.2, 0.2), **OPTICS, pinhole=0, expected=airy(4), tolerance=0.01),
    row(
        "psf_from_beads",
        10 + np.pad(500 * SPOT, 7),
        shape=(7, 7),
        expected=SPOT / SPOT.sum(),
        tolerance=1e-3,
    ),
]


def exercise(dtype):
    plane, stack = noise((3, 7), dtype), noise((2, 3, 5), dtype)
    yield (
        gpuimg.ifft(*gpuimg.fft(plane)),
        gpuimg.ifft(*gpuimg.fft(stack)),
        gpuimg.deconvolve(plane[:2, :6], [[1, 2, 1]], 2),
        gpuimg.convolve(stack, np.ones((3, 1, 2)), method="fft"),
    )
    if dtype == "uint16":
        # Too long for local memory.
        yield gpuimg.fft(noise((4320,), dtype))
