"""The work of distances, transposes and masks on the stand-in CUDA driver. Counts, never times."""

import numpy as np
import pytest
from support import standin
from support.work import work_of

import gpuimg
from gpuimg._core import layout

pytestmark = pytest.mark.kernels


@pytest.fixture(autouse=True)
def _on_the_stand_in():
    standin.count("launches")
    with gpuimg.device("cuda", strict=True):
        yield


def sources(picture, shape):
    y, x = np.indices(shape)
    chance = np.random.default_rng(0).random(shape)
    return {
        "none": x < 0,
        "one": (y == 3) & (x == 5),
        "few": chance < 0.001,
        "noise": chance < 0.5,
        "diagonal": x * shape[0] // shape[1] == y,
        "circle": abs(np.hypot(y / shape[0] - 0.5, x / shape[1] - 0.5) - 0.45) < 0.005,
    }[picture]


def distance_work(picture, shape):
    mask = gpuimg.array(~sources(picture, shape))
    return work_of(lambda: gpuimg.distance_transform(mask), mask.size)


@pytest.mark.parametrize("picture", ["none", "one", "few", "noise", "diagonal", "circle"])
def test_distances_take_few_steps_on_any_picture(picture):
    work = distance_work(picture, (64, 256))
    assert work.steps < 400 and work.waits == 0, work


def test_expansion_takes_few_steps_at_any_distance():
    labels = gpuimg.array(sources("few", (64, 256)).astype("u4"))
    near, far = (
        work_of(lambda d=d: gpuimg.expand_labels(labels, distance=d), labels.size) for d in (2, 1e6)
    )
    assert near.steps < 200 and len(near.launches) == 3, near
    assert far.steps < 400, far


def test_steps_do_not_grow_with_the_width():
    narrow, wide = (distance_work("one", (32, width)) for width in (256, 2048))
    assert wide.steps < 1.1 * narrow.steps, (narrow, wide)


@pytest.mark.parametrize("shape", [(16, 4096), (4096, 16)])
def test_long_lines_are_shared_by_many_threads(shape):
    work = distance_work("one", shape)
    assert work.steps < 400 and work.longest_thread < 4096, work
    assert work.fewest_groups * 4096**2 / work.pixels >= 512, work


def bytes_touched(call):
    before = standin.count("global_sectors")
    with standin.tracing():
        call()
    return 32 * (standin.count("global_sectors") - before)


@pytest.mark.parametrize("dtype", ["uint8", "uint16", "float32"])
@pytest.mark.parametrize(
    ("shape", "order"),
    [
        ((149, 301), (1, 0)),
        ((5, 41, 131), (2, 1, 0)),
        ((9, 21, 67), (1, 0, 2)),
        ((51, 71, 3), (2, 0, 1)),
    ],
)
def test_transposes_touch_little_more_than_their_pixels(dtype, shape, order):
    image = gpuimg.array(np.ones(shape, dtype), axes="zyx"[-len(shape) :])
    assert bytes_touched(lambda: image.transpose(*order)) < 1.3 * 2 * image.nbytes


@pytest.mark.parametrize("share", [0.001, 0.5, 1])
def test_a_mask_is_read_once(share):
    pixels = np.random.default_rng(0).random(40_003) < share
    mask = gpuimg.array(pixels)
    assert bytes_touched(lambda: layout.nonzero(mask._image)) < 1.3 * (mask.size + 4 * pixels.sum())
    assert work_of(lambda: layout.nonzero(mask._image), mask.size).bytes_to_host == 8


def test_flips_and_crops_take_few_steps():
    image = gpuimg.array(np.ones((64, 512), "f4"))
    for key in [np.s_[:, ::-1], np.s_[3:-4, 5:-9]]:
        assert work_of(lambda key=key: image[key], image.size).steps < 18
