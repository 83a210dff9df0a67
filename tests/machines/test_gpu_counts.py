"""What the stand-in CUDA driver counts. These are counts, and say nothing of time."""

import numpy as np
import pytest
from support import standin
from support.images import dark_blobs, noise, script, spiral
from support.processes import run_code

import gpuimg


@pytest.fixture(autouse=True)
def _on_the_stand_in():
    standin.count("launches")
    with gpuimg.device("cuda", strict=True):
        yield


def cost(call):
    """Of a repeated call."""
    names = ["launches", "synchronisations", "allocations", "module_loads"]
    call()
    before = [standin.count(name) for name in names]
    call()
    return {
        n: standin.count(n) - b for n, b in zip(names, before, strict=True) if standin.count(n) > b
    }


@pytest.mark.parametrize("mask", [np.zeros((9, 9)), spiral(151), noise((9, 40, 70), bool)])
def test_labelling_takes_five_launches_whatever_the_picture(mask):
    resident = gpuimg.array(mask.astype(np.uint8))
    assert cost(lambda: gpuimg.connected_components_labeling_box(resident)) == {"launches": 5}


def test_small_blurs_take_one_launch_in_2d_and_two_in_3d():
    image = gpuimg.array(noise((9, 40, 70), "float32"))
    assert cost(lambda: gpuimg.gaussian_blur(image, None, 2, 2, 0)) == {"launches": 1}
    assert cost(lambda: gpuimg.gaussian_blur(image, None, 2, 2, 2)) == {"launches": 2}


def test_arithmetic_otsu_and_large_blurs_take_their_documented_launches():
    image = gpuimg.array(noise((9, 40, 70), "float32"))
    assert cost(lambda: gpuimg.subtract_image_from_scalar(image)) == {"launches": 1}
    assert cost(lambda: gpuimg.threshold_otsu(image)) == {"launches": 4}
    assert cost(lambda: gpuimg.gaussian_blur(image, None, 3, 3, 3)) == {"launches": 3}


def test_the_script_waits_only_for_its_count():
    image = dark_blobs()
    counts = cost(lambda: gpuimg.maximum_of_all_pixels(script(image)[3]))
    assert counts == {"launches": 12, "synchronisations": 1}


@pytest.mark.parametrize(
    "call",
    [
        "gaussian_blur(image, None, 3, 3, 3)",
        "gaussian_blur(image, None, 3, 3, 3, dtype='uint8')",
        "threshold_otsu(image)",
        "connected_components_labeling_box(image)",
    ],
)
def test_a_gpu_needs_at_most_two_float_images_beside_the_result(call):
    shape = (16, 64, 65)
    # The input, a float32 result, two more, and a few small tables.
    memory = int(np.prod(shape)) * (1 + 4 + 2 * 4) + 8192
    code = f"image = gpuimg.array(np.ones({shape}, 'u1')); print(gpuimg.{call}.device.backend)"
    assert run_code(code, standin.environment(devices=[{"memory": memory}])).stdout == "cuda\n"


def test_an_operation_waits_only_when_asked_to():
    image = gpuimg.push([1, 2])
    gpuimg.set_wait_for_kernel_finish(True)
    waiting = cost(lambda: image + 1)
    gpuimg.set_wait_for_kernel_finish(False)
    assert waiting == cost(lambda: image + 1) | {"synchronisations": 1} != cost(lambda: image + 1)


def test_formulas_small_filters_and_transforms_take_one_launch():
    image = gpuimg.array(noise((9, 40), "float32"))
    for name in ["median_box", "maximum_box", "mean_sphere", "sobel", "rotate", "flip"]:
        assert cost(lambda name=name: getattr(gpuimg, name)(image)) == {"launches": 1}
    assert cost(lambda: gpuimg.evaluate("(a - b) / a", a=image, b=2)) == {"launches": 1}


@pytest.mark.parametrize("length", [2**19, 2**19 + 1, 5 * 2**22 + 3])
def test_transfers_go_through_pinned_memory_and_arrive_whole(length):
    pixels, before = noise((length,), "uint8"), standin.count("staged_bytes")
    arrays = [gpuimg.array(np.roll(pixels, shift)) for shift in range(10 if length < 2**20 else 2)]
    assert standin.count("staged_bytes") - before == len(arrays) * length
    if length > 2**19:
        assert standin.count("waiting_stream") != standin.count("awaited_stream")
    for shift, array in enumerate(arrays):
        assert np.array_equal(array.numpy(), np.roll(pixels, shift))
