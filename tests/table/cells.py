import math

import numpy as np
from scipy import ndimage
from support.rows import elsewhere, row, skimage
from support.samples import CELLS, SMOOTH

Y, X = np.indices((18, 34))
# Two discs that touch, a cell around each, and the wall between and around those.
FROM_CENTRES = np.hypot(Y - 9, X - np.reshape([11, 22], (2, 1, 1)))
PAIR = np.uint32((FROM_CENTRES.min(0) <= 6) * (FROM_CENTRES.argmin(0) + 1))
CORES = np.uint32(PAIR * (FROM_CENTRES.min(0) <= 3))
SPECK = np.pad([[200]], [(3, 14), (30, 3)])
WALLS = np.float32(10 + 90 * np.exp(-np.square(FROM_CENTRES - 6).min(0)))
SPOTS = 5 + sum(
    height * np.exp(-((Y - y) ** 2 + (X - x) ** 2) / (2 * 1.2**2))
    for y, x, height in [(6.25, 8.5, 100), (11.7, 24.1, 300)]
)
# A line with a long side branch and a short one, a ring, and a single pixel.
TREE = np.uint8(
    [
        [1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 1, 0],
        [0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 1, 0, 1],
        [0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0],
        [0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0],
    ]
)
ROOT_2 = math.sqrt(2)


def off_the_rims(labels):
    """The blur may move an outline by a pixel."""
    return np.asarray(labels)[(abs(FROM_CENTRES - 6) > 1).all(0)]


def columns(*names):
    return lambda table: [table[name] for name in names]


def rings():
    distances, nearest = ndimage.distance_transform_edt(CORES == 0, return_indices=True)
    return np.where((distances > 1) & (distances <= 2), CORES[tuple(nearest)], 0)


def relatives():
    shared = np.zeros((PAIR.max() + 1, CELLS.max() + 1))
    np.add.at(shared, (PAIR, CELLS[:18, :34]), 1)
    ids = np.flatnonzero(shared.sum(0))[1:]
    parents = np.where(shared[1:, ids].any(0), shared[1:, ids].argmax(0) + 1, 0)
    return (
        {"label": np.int64([1, 2]), "count": np.bincount(parents)[1:]},
        {"label": ids, "parent": parents, "overlap": (shared[1:].max(0) / shared.sum(0))[ids]},
    )


def contrast_of_one_object():
    features, levels = skimage("feature"), np.uint8(SMOOTH.round() % 8)
    angles = np.arange(4) * np.pi / 4
    matrices = features.graycomatrix(levels, [1], angles, 8, symmetric=True, normed=True)
    return [np.array([features.graycoprops(matrices, name).mean()]) for name in ("contrast", "ASM")]


def coincidence(first, second):
    return [
        np.corrcoef(first, second)[0, 1],
        first[second > 20].sum(dtype=float) / first.sum(dtype=float),
        second[first > 21].sum(dtype=float) / second.sum(dtype=float),
    ]


COEFFICIENTS = columns("pearson", "manders_1", "manders_2")
TWO_OBJECTS = {"then": off_the_rims, "expected": off_the_rims(PAIR)}

ROWS = [
    row("segment_nuclei", 20 + 200 * (PAIR > 0) + SPECK, diameter=12, **TWO_OBJECTS),
    row("estimate_diameter", 20 + 200 * (PAIR > 0), expected=12.0, tolerance=0.05),
    row("split_objects", PAIR > 0, **TWO_OBJECTS),
    row("segment_cells", CORES, 20 + 200 * (PAIR > 0), **TWO_OBJECTS),
    row("segment_cells", CORES, membrane=WALLS, **TWO_OBJECTS),
    row("cytoplasm_labels", PAIR, CORES, expected=PAIR - CORES),
    row("ring_labels", CORES, width=1, gap=1, expected=rings),
    row("relate", PAIR, CELLS[:18, :34], expected=relatives),
    row(
        "match_labels",
        np.where(PAIR == 1, PAIR, CORES),
        PAIR,
        then=columns("precision", "recall", "f1", "false_positives", "mean_iou"),
        expected=[0.5, 0.5, 0.5, 1, 1.0],
    ),
    row(
        "detect_spots",
        SPOTS,
        sigma=1.2,
        then=columns("centroid-0", "centroid-1"),
        expected=[np.array([6.25, 11.7]), np.array([8.5, 24.1])],
        tolerance=0.002,
    ),
    row(
        "skeleton_branches",
        TREE,
        then=columns("length", "free_ends", "skeleton"),
        expected=[
            np.array([3, 3, 2, 4 * ROOT_2, 2 + ROOT_2, 1]),
            np.array([1, 0, 1, 0, 1, 1]),
            np.array([1, 1, 1, 2, 1, 1]),
        ],
        tolerance=1e-15,
    ),
    row(
        "skeleton_junctions",
        TREE,
        then=columns("centroid-0", "centroid-1", "branches"),
        expected=[np.zeros(2), np.array([3.0, 6]), np.array([3, 3])],
    ),
    row(
        "measure_skeleton",
        TREE,
        then=columns("length", "branches", "junctions", "end_points"),
        expected=[
            np.array([11 + ROOT_2, 4 * ROOT_2, 0]),
            *np.array([[5, 1, 0], [2, 0, 0], [4, 0, 0]]),
        ],
        tolerance=1e-15,
    ),
    row(
        "prune_skeleton",
        TREE,
        min_length=2,
        expected=TREE - np.pad([[1]], [(1, 2), (6, 6)]).astype("u1"),
    ),
    row(
        "measure_texture",
        np.ones(SMOOTH.shape, "u4"),
        SMOOTH.round() % 8,
        levels=8,
        then=columns("texture_contrast", "texture_asm"),
        expected=contrast_of_one_object,
        tolerance=1e-12,
    ),
    row(
        "colocalization",
        SMOOTH,
        SMOOTH[::-1],
        thresholds=(21, 20),
        then=COEFFICIENTS,
        expected=lambda: coincidence(SMOOTH.ravel(), SMOOTH[::-1].ravel()),
        tolerance=1e-6,
    ),
    row(
        "measure_colocalization",
        PAIR,
        SMOOTH[:18, :34],
        SMOOTH[2:20, :34],
        thresholds=(21, 20),
        then=COEFFICIENTS,
        expected=lambda: list(
            np.transpose(
                [
                    coincidence(SMOOTH[:18, :34][n == PAIR], SMOOTH[2:20, :34][n == PAIR])
                    for n in (1, 2)
                ]
            )
        ),
        tolerance=1e-6,
    ),
    *elsewhere("operations/test_cells.py::test_the_sample_tells_its_truth", "sample_cells"),
]
