"""Shapes, textures, colocalisation and the matching of objects."""

import itertools

import numpy as np
import pytest
from scipy import ndimage, optimize
from support.images import assert_same_bits, noise
from support.rows import skimage
from support.samples import cells

import gpuimg

SHARED = ["solidity", "area_convex", "extent", "euler_number", "equivalent_diameter_area"]
SHARED += ["feret_diameter_max", "centroid_weighted", "area_bbox"]


def ragged(shape, seed):
    """Objects with holes and arms, and one that lies in scattered pieces."""
    smooth = ndimage.gaussian_filter(noise(shape, "float32", seed), 1.2)
    labels = cells(shape, 9, 99, seed) * (smooth > np.percentile(smooth, 25 + 15 * (seed % 4)))
    labels[noise(shape, "uint16", seed) < 300] = 500
    return labels


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("spacing", [(1, 1), (0.3, 0.7), (1, 1, 1), (2, 0.5, 0.4)])
def test_shapes_are_scikit_images(seed, spacing):
    labels = ragged((60, 300) if len(spacing) == 2 else (12, 20, 24), seed)
    image = noise(labels.shape, "uint16")
    names = SHARED + ["eccentricity", "orientation"] * (labels.ndim == 2)
    expected = skimage("measure").regionprops_table(labels, image, names, spacing=spacing)
    found = gpuimg.measure(gpuimg.array(labels, spacing=spacing), image, properties=names)
    assert list(found) == ["label", *expected]
    for name, column in expected.items():
        np.testing.assert_allclose(found[name], column, 1e-9, err_msg=name)


@pytest.mark.filterwarnings("ignore::UserWarning", "ignore::RuntimeWarning")
def test_every_tiny_shape_is_scikit_images():
    patterns = np.array(list(itertools.product([0, 1], repeat=9))[1:]).reshape(-1, 3, 3)
    labels = np.hstack(patterns * np.arange(1, 512)[:, None, None])
    names = [*SHARED[:-2], "eccentricity"]
    expected, found = (
        skimage("measure").regionprops_table(labels, None, names),
        gpuimg.measure(labels, properties=names),
    )
    for name in names:
        np.testing.assert_allclose(found[name], expected[name], atol=1e-7, err_msg=name)


def test_shapes_with_closed_forms():
    offsets = np.moveaxis(np.indices((64, 64, 64)), 0, -1) - 31.4
    ball = np.linalg.norm(offsets, axis=-1) < 30
    ring = np.hypot(np.hypot(offsets[..., 1], offsets[..., 2]) - 20, offsets[..., 0]) < 6
    names = ["sphericity", "solidity", "euler_number", "feret_diameter_max"]

    def row(mask, names):
        return [column[0] for column in gpuimg.measure(mask, properties=names).values()][1:]

    assert row(ball, names) == pytest.approx([1, 1, 1, 61], rel=0.04)
    assert row(ring, ["euler_number"]) == [0]
    assert row(ball & (np.linalg.norm(offsets, axis=-1) > 9), ["euler_number"]) == [2]
    assert row(np.ones((1, 3, 9)), names[1:]) == pytest.approx([1, 1, np.hypot(2, 9)])
    assert row(ball[31], ["circularity"]) == pytest.approx([0.9], abs=0.03)
    assert row(np.ones((1, 40)), ["eccentricity", "orientation"]) == [1, np.pi / 2]
    assert row(np.eye(5), ["orientation"]) == [np.pi / 4]
    assert gpuimg.filter_labels(ring, where={"solidity": (0.9, None)}).max() == 0


def same_tables_on_the_cpu(function, *images, **options):
    found = function(*images, **options)
    with gpuimg.device("cpu"):
        for name, column in function(*images, **options).items():
            assert_same_bits(found[name], column)


def test_every_device_measures_alike(gpu):
    labels, image = ragged((4, 9, 20), 1), noise((4, 9, 20), "float32")
    same_tables_on_the_cpu(gpuimg.measure, labels, image, properties=[*SHARED, "sphericity"])
    same_tables_on_the_cpu(gpuimg.measure_texture, labels[0], image[0], levels=200)
    same_tables_on_the_cpu(gpuimg.measure_colocalization, labels, image, image[::-1])


def haralick(levels, inside, offset, count):
    """From the definitions."""
    matrix = np.zeros((count, count))
    for place in np.argwhere(inside):
        other = place + offset
        if (other >= 0).all() and (other < inside.shape).all() and inside[tuple(other)]:
            matrix[levels[tuple(place)], levels[tuple(other)]] += 1
    p, (i, j) = (matrix + matrix.T) / (2 * matrix.sum()), np.indices(matrix.shape)

    def entropy(shares):
        return -(shares[shares > 0] * np.log(shares[shares > 0])).sum()

    def moments(values):
        mean, shares = (p * values).sum(), np.bincount(values.ravel(), p.ravel())
        return mean, (p * (values - mean) ** 2).sum(), entropy(shares)

    (mean, variance, single), apart = moments(i), np.outer(p.sum(0), p.sum(0))
    crossed = -(p[p > 0] * np.log(apart[p > 0])).sum()
    return [
        (p**2).sum(),
        (p * (i - j) ** 2).sum(),
        (p * abs(i - j)).sum(),
        (p / (1 + (i - j) ** 2)).sum(),
        (p * (i - mean) * (j - mean)).sum() / variance,
        variance,
        entropy(p),
        *moments(i + j),
        *moments(abs(i - j))[1:],
        (entropy(p) - crossed) / single,
        np.sqrt(1 - np.exp(-2 * (entropy(apart) - entropy(p)))),
    ]


@pytest.mark.parametrize(("shape", "count"), [((30, 40), 6), ((30, 40), 256), ((7, 12, 14), 5)])
def test_texture_follows_haralicks_definitions(shape, count):
    labels, axes = cells(shape, 3, 12), len(shape)
    levels = np.int64(noise(shape, "uint8") / 256 * count)
    image = gpuimg.array(levels * 10 + 105, spacing=(2, 1, 1)[-axes:], unit="um")
    found = gpuimg.measure_texture(
        labels, image, distance=2, unit="um", levels=count, limits=(100, 100 + 10 * count)
    )
    directions = [d for d in itertools.product((-1, 0, 1), repeat=axes) if d > (0,) * axes]
    offsets = np.multiply(directions, (1, 2, 2)[-axes:])
    expected = [
        np.mean([haralick(levels, labels == n, offset, count) for offset in offsets], axis=0)
        for n in found.pop("label")
    ]
    np.testing.assert_allclose(np.transpose(list(found.values())), expected, atol=1e-9)


def test_texture_of_a_pixel_a_constant_and_a_nan():
    found = gpuimg.measure_texture([[1, 2, 2, 3, 3, 3]], [[0, 5, 5, 9, 9, np.nan]])
    assert_same_bits(found["texture_correlation"], [np.nan, 1, 1])
    assert_same_bits(found["texture_entropy"], [np.nan, 0, 0])


def test_colocalization_is_scikit_images_on_a_large_offset():
    measure, first = skimage("measure"), noise((6, 30, 40), "uint8").astype("u2")
    second, mask = (
        np.uint16(first // 9 + noise(first.shape, "uint8", 1) // 9 + 60_000),
        first % 3 > 0,
    )
    found = gpuimg.colocalization(first, second, mask=mask)
    present = second > skimage("filters").threshold_otsu(second[mask])
    assert found["pearson"] == pytest.approx(
        measure.pearson_corr_coeff(first, second, mask)[0], 1e-7
    )
    assert found["manders_1"] == pytest.approx(measure.manders_coloc_coeff(first, present, mask))
    each = gpuimg.measure_colocalization(np.uint32(mask), first, second)
    for name in ("pearson", "manders_1", "manders_2"):
        assert each[name][0] == pytest.approx(found[name], 1e-7)
    assert np.isnan(gpuimg.colocalization(first, 0 * first)["pearson"])


@pytest.mark.parametrize("iou", [0.05, 0.15, 0.3, 0.5])
def test_as_many_objects_match_as_can(iou):
    found, truth = cells((60, 70), 45, 9, 1), cells((60, 70), 40, 9, 2)
    shared = np.zeros((46, 41))
    np.add.at(shared, (found, truth), 1)
    fits = (shared / (shared.sum(0) + shared.sum(1)[:, None] - shared).clip(1))[1:, 1:] >= iou
    hits = fits[optimize.linear_sum_assignment(fits, maximize=True)].sum()
    score = gpuimg.match_labels(found * 1000, truth, iou=iou)
    assert (score["true_positives"], score["f1"]) == (hits, 2 * hits / 85)


def test_scores_of_frames_and_of_nothing():
    movie = gpuimg.array([[1, 1, 2, 2], [0, 0, 0, 0]], axes="tx")
    score = gpuimg.match_labels(movie, [7, 7, 7, 7])
    assert (score["frame"].tolist(), score["true_positives"].tolist()) == ([0, 1], [1, 0])
    assert (score["precision"].tolist(), score["recall"].tolist()) == ([0.5, 1], [1, 0])
    assert gpuimg.match_labels([0], [0])["f1"] == 1
    with pytest.raises(gpuimg.ArgumentError, match="labels has frames of shape"):
        gpuimg.match_labels([1, 1], [1])
