"""Distances and expansion at any range: every device against the float32 rule, by brute force."""

import numpy as np
import pytest
from scipy import ndimage
from support.images import assert_same_bits

import gpuimg


def by_the_rule(labels, sizes):
    """Squares and ids: along each axis in turn, the least float32 sum, then the larger id."""
    squares, ids = np.where(labels > 0, 0, np.inf).astype("f4"), labels
    for axis, size in enumerate(np.float32(sizes)):
        positions = np.arange(labels.shape[axis], dtype="f4")
        extras = (size * (positions[:, None] - positions)) ** 2
        sums = np.moveaxis(squares, axis, -1)[..., None, :] + extras
        least = sums.min(-1)
        winners = np.where(sums == least[..., None], np.moveaxis(ids, axis, -1)[..., None, :], 0)
        squares, ids = np.moveaxis(least, -1, axis), np.moveaxis(winners.max(-1), -1, axis)
    return squares, ids


def check(sources, spacing, distance=1e9):
    labels = sources * np.random.default_rng(0).integers(1, 2**32, sources.shape, np.uint32)
    axes = "zyx"[-sources.ndim :]
    distances = gpuimg.distance_transform(gpuimg.array(~sources, axes=axes, spacing=spacing))
    assert_same_bits(distances, np.sqrt(by_the_rule(labels, spacing)[0]))
    squares, ids = by_the_rule(labels, [size / spacing[-1] for size in spacing])
    image = gpuimg.array(labels, axes=axes, spacing=spacing)
    expected = ids * (squares <= np.float32(distance**2 * (1 + 4e-7)))
    assert_same_bits(gpuimg.expand_labels(image, distance=distance), expected)


def points(shape, count):
    sources = np.zeros(shape, bool)
    sources.flat[np.random.default_rng(count).integers(0, sources.size, count)] = True
    return sources


y, x = np.indices((37, 210))
PLANES = {
    "none": points(x.shape, 0),
    "one": points(x.shape, 1),
    "few": points(x.shape, 9),
    "dense": points(x.shape, 900),
    "dense, then nothing": points(x.shape, 900) & (x < 70),
    "diagonal": x == y,
    "wall and a point": (y == 0) & (x < 100) | (y == 30) & (x == 50),
    "twelve that tie": (y - 18) ** 2 + (x - 30) ** 2 == 225,
    "lattice": (y % 12 == 0) & (x % 100 == 0),
}


@pytest.mark.parametrize("name", PLANES)
def test_planes(device, name):
    check(PLANES[name], (1, 1))
    check(PLANES[name][:, :-2], (0.3, 1), distance=60)


@pytest.mark.parametrize("spacing", [(2.5, 1), (0.65, 0.65), (3000, 1), (1e-3, 1), (2e-7, 1e-7)])
def test_sums_that_differ_only_by_rounding(device, spacing):
    """With a tall pixel, many columns give one float32 sum."""
    check(PLANES["wall and a point"] | PLANES["twelve that tie"], spacing)


@pytest.mark.parametrize("shape", [(1500,), (2, 1100), (1100, 3), (3, 110, 7), (26, 9, 35)])
def test_lines_and_stacks(device, shape):
    for count, spacing in [(3, (1, 1, 1)), (40, (2.5, 0.3, 0.7))]:
        check(points(shape, count), spacing[-len(shape) :])


@pytest.mark.parametrize(
    "shape", [(900, 1100), (4, 70_000), (70_000, 4), (30, 300, 170), (2, 900, 170)]
)
def test_far_sources_over_many_tasks(shape):
    mask = ~points(shape, 5)
    expected = ndimage.distance_transform_edt(mask)
    np.testing.assert_allclose(gpuimg.distance_transform(mask), expected, 2e-7)
