"""References for what rests on Fourier transforms, in doubles."""

import numpy as np
from scipy import ndimage


def richardson_lucy(image, psf, iterations):
    image, psf = np.float64(image), np.float64(psf) / np.sum(psf)
    estimate = np.ones_like(image)
    for _ in range(iterations):
        ratio = image / np.maximum(ndimage.convolve(estimate, psf, mode="reflect"), 1e-12)
        estimate *= ndimage.correlate(ratio, psf, mode="reflect")
    return np.float32(estimate)


def gaussian(shape, sigmas):
    grid = np.ogrid[tuple(slice(-(n // 2), n - n // 2) for n in shape)]
    bell = np.exp(-sum((at / sigma) ** 2 for at, sigma in zip(grid, sigmas, strict=True)) / 2)
    return bell / bell.sum()


def error(found, truth):
    """As a share of the truth's norm."""
    return np.linalg.norm(np.asarray(found) - truth) / np.linalg.norm(truth)
