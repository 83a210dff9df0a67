import numpy as np
from scipy import ndimage
from support.images import noise
from support.rows import row, skimage
from support.samples import BLOBS, SMOOTH

import gpuimg

# No two heights are equal, so the rule for ties plays no part.
HEIGHTS = SMOOTH[:16, :20]
WELLS = ndimage.label(ndimage.minimum_filter(HEIGHTS, 3) == HEIGHTS)[0]
# Bars of 1, 3 and 5 rows. Away from its ends, each has its middle row for a skeleton.
BARS = np.pad(np.uint8([[1, 0, 1, 1, 1, 0, 1, 1, 1, 1, 1]] * 14).T, 1)
AXES_OF_BARS = np.uint8([np.isin(range(13), [1, 4, 9])] * 6).T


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
    row(
        "watershed",
        HEIGHTS,
        WELLS,
        expected=lambda: skimage("segmentation").watershed(HEIGHTS, WELLS).astype("u4"),
    ),
    row("skeletonize", BARS, then=lambda lines: np.asarray(lines)[:, 5:-5], expected=AXES_OF_BARS),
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
