"""What Fourier transforms ask of a GPU, on the stand-in CUDA driver. Counts, and never times."""

import numpy as np
import pytest
from support import standin
from support.work import work_of

import gpuimg

pytestmark = pytest.mark.kernels


@pytest.fixture(autouse=True)
def _cuda():
    standin.count("launches")
    with gpuimg.device("cuda", strict=True):
        yield


def traffic_of(call):
    call()
    before = standin.count("global_sectors")
    with standin.tracing():
        call()
    return 32 * (standin.count("global_sectors") - before)


def ones(*shape):
    return gpuimg.array(np.ones(shape, "f4"))


@pytest.mark.parametrize(
    ("shape", "most"),
    [
        ((256, 512), 1.4),
        ((360, 400), 1.6),
        ((32, 64, 128), 1.4),
        ((64, 2048), 1.4),
        # A group holds too few of such columns to fill the sectors that it writes.
        ((1024, 128), 2.2),
        ((2048, 64), 3.1),
    ],
)
def test_a_transform_moves_its_data_about_once_for_each_axis(shape, most):
    image = ones(*shape)
    real, imaginary = gpuimg.fft(image)
    # The image and its half spectrum are equally large, and the whole spectrum twice that.
    least = (2 * len(shape) + 1) * image.nbytes
    checks = [traffic_of(lambda part=part: part.max()) for part in (image, real, imaginary)]
    forward = traffic_of(lambda: gpuimg.fft(image)) - checks[0]
    backward = traffic_of(lambda: gpuimg.ifft(real, imaginary)) - sum(checks[1:])
    print(f"\n{shape}: {forward / least:.2f}× forward, {backward / least:.2f}× backward")
    assert 1 <= max(forward, backward) / least <= most
    work = work_of(lambda: gpuimg.fft(image.astype("u2")), image.size)
    print(work)
    assert (len(work.launches), work.waits) == (1 + len(shape), 0) and work.steps < 200 * len(shape)


@pytest.mark.parametrize(
    "options", [{}, {"background": 0.1, "regularization": 0.01, "accelerate": True}]
)
def test_an_iteration_never_waits_for_the_host(options):
    image, psf = ones(6, 12, 12), np.ones((3, 5, 5))
    gpuimg.deconvolve(image, psf, 4, **options)
    few, more = (
        work_of(lambda n=n: gpuimg.deconvolve(image, psf, n, **options), image.size) for n in (4, 6)
    )
    assert (more.waits, more.bytes_to_host) == (few.waits, few.bytes_to_host)
    assert len(more.launches) - len(few.launches) == 2 * (12 if options else 10)
