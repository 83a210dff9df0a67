"""The steps of filters over a neighbourhood, as the stand-in CUDA driver counts them.

`pytest -s -m "" tests/machines/test_work_*.py` prints the figures of docs/performance.md.
"""

import numpy as np
import pytest
from support import standin
from support.images import noise
from support.work import MULTIPROCESSORS, work_of

import gpuimg

pytestmark = pytest.mark.kernels

# The function, its radii or sigmas, and the most steps for a pixel.
LIMITS = {
    "median 3×3": ("median_box", (1, 1, 0), 90),
    "median 5×5": ("median_box", (2, 2, 0), 350),
    "median 3×3×3": ("median_box", (1, 1, 1), 420),
    "median 11×11": ("median_box", (5, 5, 0), 2000),
    "median 31×31": ("median_box", (15, 15, 0), 4000),
    "median in a disc, r=15": ("median_sphere", (15, 15, 0), 4000),
    "median 5×5×5": ("median_box", (2, 2, 2), 3200),
    "mode 3×3": ("mode_box", (1, 1, 0), 300),
    "mode 7×7": ("mode_box", (3, 3, 0), 2600),
    "maximum in a disc, r=8": ("maximum_sphere", (8, 8, 0), 450),
    "maximum in a disc, r=25": ("maximum_sphere", (25, 25, 0), 1250),
    "maximum in a ball, r=3": ("maximum_sphere", (3, 3, 3), 550),
    "maximum in a ball, r=7": ("maximum_sphere", (7, 7, 7), 2100),
    "maximum 7×7": ("maximum_box", (3, 3, 0), 70),
    "top-hat, r=15": ("top_hat_box", (15, 15, 0), 250),
    "top-hat, r=60": ("top_hat_box", (60, 60, 0), 600),
    "top-hat 3D, r=7": ("top_hat_box", (7, 7, 7), 300),
    "Gaussian, σ=2": ("gaussian_blur", (2, 2, 0), 100),
    "Gaussian, σ=10": ("gaussian_blur", (10, 10, 0), 280),
    "mean 7×7": ("mean_box", (3, 3, 0), 130),
    "mean, r=20": ("mean_box", (20, 20, 0), 260),
    "mean in a disc, r=10": ("mean_sphere", (10, 10, 0), 450),
    "variance 3×3": ("variance_box", (1, 1, 0), 150),
    "variance, r=5": ("variance_box", (5, 5, 0), 400),
}
PICTURES = {
    "nuclei": lambda shape: gpuimg.sample_nuclei(shape, 3),
    "noise": lambda shape: noise(shape, "float32"),
    "slope": lambda shape: np.arange(np.prod(shape), dtype="f4").reshape(shape),
    "flat": lambda shape: np.ones(shape, "u1"),
}
# A plane and a stack.
SMALL, LARGE = [(128, 128), (8, 32, 64)], [(256, 256), (16, 64, 64)]


def check(name, picture, shapes):
    standin.count("launches")
    function, radii, most_steps = LIMITS[name]
    image = gpuimg.array(PICTURES[picture](shapes[radii[2] > 0]), device="cuda")
    work = work_of(lambda: getattr(gpuimg, function)(image, None, *radii), image.size)
    print(f"\n{name}, {picture} of {image.shape}: {work}")
    assert work.steps <= most_steps
    filters = [launch for launch in work.launches if launch.kernel != "find_range"]
    assert min(launch.groups for launch in filters) * 4096**2 / image.size >= 2 * MULTIPROCESSORS
    assert work.longest_thread < 200_000 and work.hottest_atomics < 0.001


@pytest.mark.parametrize("name", LIMITS)
def test_steps_on_noise(name):
    check(name, "noise", SMALL)


# A call, the shape that it gets, and the most steps for a pixel of that.
OTHERS = {
    "bilateral, σ=1": (lambda a: gpuimg.denoise_bilateral(a, sigma_color=9), SMALL[0], 800),
    "non-local means, 5×5 in 5×5": (
        lambda a: gpuimg.denoise_nl_means(a, h=9, patch_distance=2),
        (64, 64),
        2800,
    ),
    "median of 16 planes": (gpuimg.median_projection, (16, 32, 64), 180),
    "stains": (gpuimg.separate_stains, (64, 64, 3), 80),
}


@pytest.mark.parametrize("name", OTHERS)
def test_steps_of_denoisers_and_projections(name):
    standin.count("launches")
    call, shape, most_steps = OTHERS[name]
    image = gpuimg.array(noise(shape, "uint16"), device="cuda")
    work = work_of(lambda: call(image), image.size)
    print(f"\n{name} of {image.shape}: {work}")
    assert work.steps <= most_steps


@pytest.mark.slow
@pytest.mark.parametrize("picture", PICTURES)
@pytest.mark.parametrize("name", LIMITS)
def test_steps_on_larger_pictures(name, picture):
    check(name, picture, LARGE)
