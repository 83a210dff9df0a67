"""The small images that rows of the table share."""

import numpy as np
from scipy import ndimage

import gpuimg
from support.images import noise

STACK, OTHER = noise((5, 9, 21), "float32"), noise((5, 9, 21), "float32", seed=1)
PLANE = noise((13, 19), "float32", seed=2)
# Few values, so there are ties, zeros and plateaus.
FEW, FEW_OTHER = ((noise((5, 9, 21), "uint8", seed) % 4).astype("f4") for seed in (3, 4))
SMOOTH = ndimage.gaussian_filter(noise((50, 60), "float32"), 2.5)
BLOBS = SMOOTH > 22
# A slanted line of seeds has the same order by rows as by columns.
SEEDS = np.zeros((50, 60), "u1")
SEEDS[[2, 11, 24, 33, 47], [5, 17, 22, 48, 55]] = 1


def cells(shape, count, reach, seed=0):
    """Objects around random points, which touch each other and leave some background."""
    points = np.random.default_rng(seed).random((count, len(shape))) * shape
    places = np.moveaxis(np.indices(shape), 0, -1)[..., None, :]
    distances = np.linalg.norm(places - points, axis=-1)
    return np.where(distances.min(-1) < reach, distances.argmin(-1) + 1, 0).astype(np.uint32)


CELLS, CELLS_3D = cells((40, 50), 22, 8), cells((9, 20, 25), 12, 6)


def values_in(labels, vector):
    return np.ravel(vector)[labels]


def pushed(pixels):
    """An argument that is made on the device under test."""
    return lambda: gpuimg.push(pixels.copy())


def filled(*shape):
    """A destination with content that must either stay or go."""
    return pushed(np.full(shape, -1, np.float32))
