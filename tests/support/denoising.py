"""The bilateral filter and non-local means, straight from their definitions."""

import itertools

import numpy as np
from scipy import ndimage


def _weighted_mean(image, reach, margin, weigh):
    padded = np.pad(
        image.astype(float), [(r + m, r + m) for r, m in zip(reach, margin, strict=True)], "edge"
    )

    def moved(offset):
        sides = zip(offset, reach, padded.shape, strict=True)
        return padded[tuple(slice(r + d, n - r + d) for d, r, n in sides)]

    own, sums, totals = moved([0] * image.ndim), 0, 0
    for offset in itertools.product(*(range(-r, r + 1) for r in reach)):
        weights = weigh(np.array(offset), np.square(moved(offset) - own))
        sums, totals = sums + weights * moved(offset), totals + weights
    inner = tuple(slice(m, m + n) for m, n in zip(margin, image.shape, strict=True))
    return (sums / totals)[inner].astype("f4")


def bilateral(image, sigma_color, sigmas):
    def weigh(offset, squares):
        far = np.square(offset / sigmas).sum()
        return np.exp(-far / 2 - squares / (2 * sigma_color**2)) * (far <= 9)

    return _weighted_mean(image, [int(3 * s) for s in sigmas], [0] * image.ndim, weigh)


def non_local_means(image, h, sigma, patch, search):
    def weigh(_, squares):
        mean = ndimage.uniform_filter(squares, [2 * radius + 1 for radius in patch])
        return np.exp(-np.maximum(mean - 2 * sigma**2, 0) / h**2)

    return _weighted_mean(image, search, patch, weigh)
