"""Threshold levels as numbers."""

import itertools

import numpy as np
import pytest
from support.images import assert_same_bits, noise
from support.rows import skimage

import gpuimg

METHODS = ["otsu", "isodata", "li", "mean", "triangle", "yen"]
NUCLEI = gpuimg.sample_nuclei((90, 110), 9)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("dtype", ["uint8", "uint16", "int16", "float32"])
def test_a_level_is_scikit_images_with_a_mask_too(method, dtype):
    image = {"uint8": NUCLEI // 16, "int16": NUCLEI - 1000.0}.get(dtype, NUCLEI).astype(dtype)
    theirs, mask = getattr(skimage("filters"), f"threshold_{method}"), noise(image.shape, "bool")
    # Li's iteration stops within its tolerance.
    close = {"abs": 0.5 if method == "li" else 1e-3}
    assert gpuimg.find_threshold(image, method) == pytest.approx(theirs(image), **close)
    assert gpuimg.find_threshold(image, method, mask=mask) == pytest.approx(
        theirs(image[mask]), **close
    )


@pytest.mark.parametrize("method", METHODS[1:])
def test_a_level_gives_the_mask_of_its_method(device, method):
    image = NUCLEI[:30, :40].astype("f4")
    image[3, 3] = 1e6
    mask = getattr(gpuimg, f"threshold_{method}")(image, dtype=bool)
    assert_same_bits(mask, image > np.float64(gpuimg.find_threshold(image, method)))


@pytest.mark.parametrize("classes", [3, 4, 5])
def test_no_other_classes_differ_more(classes):
    values = noise(300, "uint8", classes) % 14

    def within(levels):
        members = np.digitize(values, levels, right=True)
        return sum(values[members == n].var() * (members == n).sum() for n in range(classes))

    best = min(map(within, itertools.combinations(range(13), classes - 1)))
    assert within(gpuimg.find_threshold(values, classes=classes)) == pytest.approx(best, 1e-12)


def test_levels_of_frames_and_of_too_few_values():
    movie = gpuimg.array([[[0, 0, 9, 9]], [[4, 4, 4, 4]], [[1, 5, 9, 9]]], axes="tyx")
    assert gpuimg.find_threshold(movie).tolist() == [0, 4, 5]
    assert gpuimg.find_threshold(movie, classes=3).tolist() == [[0, 9], [4, 4], [1, 5]]
    assert gpuimg.find_threshold(movie, mask=[[1, 1, 0, 0]]).tolist() == [0, 4, 1]
    assert gpuimg.find_threshold([1, 2], mask=[0, 0]) == np.inf
    assert gpuimg.threshold_multiotsu(movie)[:, 0].tolist() == [[0, 0, 1, 1], [0] * 4, [0, 1, 2, 2]]
    with pytest.raises(gpuimg.ArgumentError, match="no method 'Otsu', only otsu"):
        gpuimg.find_threshold(movie, "Otsu")
