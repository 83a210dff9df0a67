"""Shifts between images, on crops that are not periodic."""

import numpy as np
import pytest
from scipy import ndimage
from support.chunks import chunked
from support.images import assert_same_bits

import gpuimg


def crop(scene, shift, margin):
    """Whose drift ``shift`` undoes."""
    moved = ndimage.shift(np.float32(scene), -np.asarray(shift), mode="nearest")
    return moved[tuple(slice(far, -far) for far in np.broadcast_to(margin, scene.ndim))]


def texture(shape):
    return ndimage.gaussian_filter(np.random.default_rng(0).normal(size=shape), 2)


@pytest.mark.parametrize(
    ("name", "pick"),
    [
        ("blobs.tif", ...),
        ("bbbc022.tif", 0),
        ("bbbc022.tif", 1),
        ("migration.tif", 5),
        ("formats/example-zstack.nd2", ...),
    ],
)
def test_real_crops_with_noise_and_another_gain(test_data, name, pick):
    scene, random = gpuimg.imread(test_data / name).numpy()[pick], np.random.default_rng(0)
    margin = np.array(scene.shape) // 8
    for shift in random.uniform(-margin, margin, (4, scene.ndim)):
        pair = (crop(scene, each, margin) for each in (0 * shift, shift))
        reference, moving = (
            each + random.normal(0, 0.1 * scene.std(), each.shape) for each in pair
        )
        found = gpuimg.estimate_shift(reference, 0.6 * moving + 40)
        np.testing.assert_allclose(found, shift, atol=0.1)


@pytest.mark.parametrize(
    ("shape", "shift"),
    [
        ((400,), (-31.3,)),
        ((140, 150), (25.5, -24.75)),
        ((1301, 1100), (-27.2, 0.4)),
        ((40, 120, 130), (2.3, -7.6, 11.1)),
        ((16, 120, 130), (-0.7, 0.2, 0)),
    ],
)
def test_any_shape_under_a_light_that_does_not_move(shape, shift):
    scene, margin = texture(shape), np.ceil(np.abs(shift)).astype(int) + 2
    reference, moving = crop(scene, np.zeros(len(shape)), margin), crop(scene, shift, margin)
    light = 5 * scene.std() * np.cos(np.linspace(-1, 2, reference.shape[-1]))
    np.testing.assert_allclose(
        gpuimg.estimate_shift(reference + light, moving + light), shift, atol=0.1
    )


def test_a_gpu_finds_the_cpus_shift(gpu):
    pair = [crop(texture((30, 34)), shift, 4) for shift in ((0, 0), (1.3, -0.6))]
    with gpuimg.device("cpu"):
        expected = gpuimg.estimate_shift(*pair)
    assert gpuimg.estimate_shift(*pair).tolist() == expected.tolist()


@pytest.fixture(params=[(90, 100), (30, 70, 80)])
def drifting(request):
    """A time-lapse whose second channel is the first one's negative, and its shifts."""
    scene, steps = (
        texture(request.param),
        np.random.default_rng(1).uniform(-1, 1.5, (5, len(request.param))),
    )
    shifts = np.cumsum(steps, axis=0) - steps[0]
    frames = np.array([crop(scene, shift, 6) for shift in shifts])
    facts = {"spacing": (0.5,) * scene.ndim, "unit": "um", "channel_names": ["a", "b"]}
    return gpuimg.array(
        np.stack([frames, -frames], 1), axes="tc" + "zyx"[-scene.ndim :], **facts
    ), shifts


@pytest.mark.parametrize("reference", ["previous", "first", 3])
def test_a_time_lapse_stands_still(drifting, reference):
    movie, truth = drifting
    still, shifts = gpuimg.correct_drift(movie, channel="b", reference=reference)
    np.testing.assert_allclose(shifts, truth - truth[3 if reference == 3 else 0], atol=0.1)
    assert (still.axes, still.spacing, still.channel_names) == (
        movie.axes,
        movie.spacing,
        ("a", "b"),
    )
    assert_same_bits(abs(still[:, 0]), abs(still[:, 1]).numpy())
    inner = still.numpy()[(slice(None), 0, *[slice(6, -6)] * len(truth[0]))]
    assert inner.std(axis=0).mean() < 0.06 * inner.std()


def test_frames_of_both_images_and_a_lazy_time_lapse(drifting):
    movie, truth = drifting
    np.testing.assert_allclose(gpuimg.estimate_shift(movie[0], movie)[:, 1], truth, atol=0.1)
    for interpolate in (True, False):
        whole, shifts = gpuimg.correct_drift(movie, interpolate=interpolate)
        lazy, same = gpuimg.correct_drift(chunked(movie, 1), interpolate=interpolate)
        assert same.tolist() == shifts.tolist()
        assert_same_bits(lazy.compute().values, whole)


def test_labels_keep_their_ids_and_a_blank_frame_breaks_nothing():
    labels = gpuimg.gauss_otsu_labeling(gpuimg.sample_nuclei((90, 90), 9)).numpy() * 20_000_001
    movie = np.array([labels[n : n + 80, :80] * (n != 4) for n in (0, 2, 4, 6)])
    still, shifts = gpuimg.correct_drift(movie, interpolate=False)
    assert shifts.round().tolist() == [[0, 0], [2, 0], [2, 0], [6, 0]]
    assert_same_bits(still[3, 6:], labels[6:80, :80])
    with pytest.raises(gpuimg.ArgumentError, match="must be a time-lapse"):
        gpuimg.correct_drift(labels)
