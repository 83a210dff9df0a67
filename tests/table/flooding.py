import numpy as np
from scipy import ndimage
from support.images import noise
from support.rows import elsewhere, row, skimage
from support.samples import BLOBS, SMOOTH

import gpuimg


def rebuilt(seed, method):
    return lambda: skimage("morphology").reconstruction(seed, SMOOTH, method).astype("f4")


ROWS = [
    row("fill_holes", ~BLOBS, expected=lambda: ndimage.binary_fill_holes(~BLOBS).astype("u1")),
    row("reconstruction", SMOOTH - 9, SMOOTH, expected=rebuilt(SMOOTH - 9, "dilation")),
    row(
        "reconstruction",
        SMOOTH + 9,
        SMOOTH,
        method="erosion",
        expected=rebuilt(SMOOTH + 9, "erosion"),
    ),
    row(
        "h_maxima",
        SMOOTH.round(),
        h=5,
        expected=lambda: skimage("morphology").h_maxima(SMOOTH.round().astype(int), 5),
    ),
    row(
        "find_peaks",
        SMOOTH,
        expected=lambda: skimage("feature").peak_local_max(SMOOTH, exclude_border=False),
    ),
    *elsewhere("operations/test_segmentation.py", "watershed", "skeletonize"),
]


def exercise(dtype):
    seeds = np.pad([[3, 0, 0, 0, 0, 5]], [(1, 2), (29, 1)])
    yield (
        gpuimg.dilate_labels(seeds, radius=3),
        gpuimg.h_maxima(seeds, h=1),
        gpuimg.skeletonize(np.ones((3, 3))),
    )
    yield gpuimg.watershed(noise(seeds.shape, dtype), seeds, mask=np.indices(seeds.shape)[1] > 27)
    # Stacks have larger tiles, which the checkers take long over. No kernel depends on the type.
    if dtype == "uint8":
        stack = np.zeros((2, 2, 17), np.uint32)
        stack[0, 0, 0] = 7
        yield (
            gpuimg.dilate_labels(stack, radius=1),
            gpuimg.skeletonize(stack == 0),
            gpuimg.watershed(stack, stack, connectivity="box"),
            gpuimg.h_maxima(stack, h=1),
        )
