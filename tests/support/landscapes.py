"""Pictures through which something spreads."""

import numpy as np
from scipy import ndimage


def hills(shape, sigma=4, seed=0):
    bumps = np.random.default_rng(seed).normal(size=shape)
    return ndimage.gaussian_filter(bumps, sigma).astype(np.float32)


def scattered_seeds(shape, count, seed=0):
    """Single pixels, with ids of up to 32 bits in no order."""
    random, seeds = np.random.default_rng(seed), np.zeros(shape, np.uint32)
    seeds.flat[random.choice(seeds.size, count, replace=False)] = random.integers(1, 2**32, count)
    return seeds


def nuclei_to_split(shape):
    """The heights, seeds and mask of a watershed."""
    mask = hills(shape) > 0
    depth = ndimage.gaussian_filter(ndimage.distance_transform_edt(mask), 1).astype(np.float32)
    peaks = mask & (depth == ndimage.maximum_filter(depth, 7))
    return -depth, ndimage.label(peaks, output=np.uint32)[0], mask


def _places(shape):
    return np.indices(shape, np.float32)


SLOPES = {
    "along the rows": lambda shape: _places(shape)[-1],
    "against the first axis": lambda shape: shape[0] - _places(shape)[0],
    "diagonal": lambda shape: _places(shape)[0] - 0.7 * _places(shape)[-1],
    "cone": lambda shape: 1 - np.linalg.norm(_places(shape) - 15, axis=0),
}
