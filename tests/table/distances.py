import numpy as np
from scipy import ndimage
from support.rows import row
from support.samples import BLOBS, CELLS_3D, SEEDS

import gpuimg

ROWS = [
    row(
        "distance_transform",
        BLOBS,
        expected=lambda: ndimage.distance_transform_edt(BLOBS).astype("f4"),
    ),
    row(
        "expand_labels",
        SEEDS * 9,
        distance=4.5,
        expected=lambda: (ndimage.distance_transform_edt(SEEDS == 0) <= 4.5) * np.uint32(9),
    ),
]


def exercise(dtype):
    labels = CELLS_3D[:3, :9, :11]
    yield gpuimg.distance_transform(labels), gpuimg.expand_labels(labels)
    # Far sources, and lines of more than one word of marks.
    seeds = np.zeros((35, 68), np.uint32)
    seeds[34, 1], seeds[33, 2], seeds[30, 5] = 1, 2, 3
    yield (
        gpuimg.distance_transform(seeds.T[:, 1:] == 0),
        gpuimg.expand_labels(seeds[29:], distance=99),
    )
