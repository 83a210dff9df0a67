"""Races of filters. A setting is a radius or a sigma, along every axis."""

from __future__ import annotations

from typing import Any

import numpy as np

from gpuimg._operations import everything as ops
from gpuimg._tools.bench.agreement import close_inside, correlated, exact, same_foreground
from gpuimg._tools.bench.idioms import CV_32F, REPEAT, ZERO_ORDER, ball, binary, box, scalar
from gpuimg._tools.bench.races.pictures import GREY, MASKS, PLANES, STACKS, Scene
from gpuimg._tools.bench.races.race import Call, Race
from gpuimg._tools.bench.scenes import Pixels


def _bell(cv: Any, sigma: float) -> Any:
    return cv.getGaussianKernel(2 * int(4 * sigma) + 1, sigma, CV_32F)


def _blurred(cv: Any, a: Pixels, sigma: float) -> Any:
    return cv.sepFilter2D(a, CV_32F, _bell(cv, sigma), _bell(cv, sigma), **REPEAT)


def _gauss(dip: Any, a: Pixels, sigma: float) -> Any:
    return dip.Gauss(scalar(dip, a), [sigma], [0], "FIR", ZERO_ORDER, 4)


def _slope_of_bell(cv: Any, sigma: float) -> Any:
    bell = _bell(cv, sigma).ravel()
    return bell * (np.arange(len(bell), dtype="f4") - len(bell) // 2) / sigma**2


def _box_variance(cv: Any, a: Pixels, r: int) -> Any:
    size = (2 * r + 1,) * 2
    mean = cv.boxFilter(a, CV_32F, size, **REPEAT)
    return cv.subtract(cv.sqrBoxFilter(a, CV_32F, size, **REPEAT), cv.multiply(mean, mean))


def _weights(radius: int, ndim: int) -> Pixels:
    """Neither symmetric nor separable."""
    shape = [2 * radius + 1] * ndim
    return np.asarray(np.arange(np.prod(shape)).reshape(shape) % 7 + 1, np.float32) / 16


def _rectangle(dip: Any, radius: int) -> Any:
    return dip.Kernel(2 * radius + 1, "rectangular")


def _morphology(
    ours: Call, footprint: Call, opencv: str, diplib: str, scipy: str, *radii: int
) -> Race:
    def element(dip: Any, r: int, ndim: int) -> Any:
        is_box = footprint is box
        return dip.SE(2 * r + 1, "rectangular") if is_box else dip.SE(scalar(dip, ball(r, ndim)))

    return Race(
        ours.__name__, GREY, close_inside, lambda a, r: ours(a, None, r, r, r, dtype=a.dtype),
        settings=radii,
        opencv=lambda cv, a, r: cv.morphologyEx(a, getattr(cv, opencv), footprint(r).view("u1")),
        diplib=lambda dip, a, r: getattr(dip, diplib)(scalar(dip, a), element(dip, r, a.ndim)),
        scipy=lambda ndi, a, r: getattr(ndi, scipy)(
            a, footprint=footprint(r, a.ndim), mode="nearest"
        ),
    )  # fmt: skip


def _median(ours: Call, footprint: Call, scenes: list[Scene], *radii: int) -> Race:
    peers: dict[str, Any] = {
        "diplib": lambda dip, a, r: dip.MedianFilter(
            scalar(dip, a), dip.Kernel(scalar(dip, footprint(r, a.ndim) > 0)), ZERO_ORDER
        ),
        "skimage": lambda sk, a, r: sk.filters.rank.median(a, footprint(r, a.ndim)),
    }
    if footprint is box:
        peers["opencv"] = lambda cv, a, r: cv.medianBlur(a, 2 * r + 1)
    return Race(
        ours.__name__, scenes, close_inside, lambda a, r: ours(a, None, r, r, r, dtype=a.dtype),
        settings=radii, **peers,
    )  # fmt: skip


_EQUALISED = [scene for scene in PLANES if scene.picture == "nuclei"] + [Scene("nuclei", "uint8")]

# fmt: off
RACES = [
    Race("gaussian_blur", GREY, close_inside, lambda a, s: ops.gaussian_blur(a, None, s, s, s),
        settings=(1, 8),
        opencv=_blurred,
        diplib=_gauss,
        scipy=lambda ndi, a, s: ndi.gaussian_filter(a, s, output="f4", mode="nearest")),
    Race("difference_of_gaussian", GREY[1::2], close_inside,
        lambda a: ops.difference_of_gaussian(a, None, 1, 1, 1, 3, 3, 3),
        opencv=lambda cv, a: cv.subtract(_blurred(cv, a, 1), _blurred(cv, a, 3)),
        diplib=lambda dip, a: _gauss(dip, a, 1) - _gauss(dip, a, 3)),
    Race("gaussian_derivative", GREY[1::2], close_inside,
        lambda a: ops.gaussian_derivative(a, None, 2, 2, 2, order_x=1),
        opencv=lambda cv, a: cv.sepFilter2D(
            a, CV_32F, _slope_of_bell(cv, 2), _bell(cv, 2), **REPEAT),
        diplib=lambda dip, a: dip.Dx(scalar(dip, a), [2])),
    Race("mean_box", GREY, close_inside, lambda a, r: ops.mean_box(a, None, r, r, r),
        settings=(1, 10),
        opencv=lambda cv, a, r: cv.boxFilter(a, CV_32F, (2 * r + 1,) * 2, **REPEAT),
        diplib=lambda dip, a, r: dip.Uniform(scalar(dip, a), _rectangle(dip, r), ZERO_ORDER),
        scipy=lambda ndi, a, r: ndi.uniform_filter(a, 2 * r + 1, "f4", mode="nearest")),
    Race("mean_sphere", GREY[::2], close_inside, lambda a, r: ops.mean_sphere(a, None, r, r, r),
        settings=(2, 10),
        opencv=lambda cv, a, r: cv.filter2D(a, CV_32F, ball(r) / ball(r).sum(), **REPEAT),
        diplib=lambda dip, a, r: dip.Uniform(
            scalar(dip, a), dip.Kernel(scalar(dip, ball(r, a.ndim))), ZERO_ORDER)),
    Race("variance_box", GREY[1::2], close_inside,
        lambda a, r: ops.variance_box(a, None, r, r, r),
        settings=(1, 10), does_less={"opencv": "subtracts large squares in float32"},
        opencv=_box_variance,
        diplib=lambda dip, a, r: np.asarray(
            dip.VarianceFilter(scalar(dip, a), _rectangle(dip, r), ZERO_ORDER)
        ) * (1 - (2 * r + 1) ** -a.ndim)),
    Race("convolve", GREY, close_inside, lambda a, r: ops.convolve(a, _weights(r, a.ndim)),
        settings=(1, 2, 7),
        opencv=lambda cv, a, r: cv.filter2D(a, CV_32F, _weights(r, 2), **REPEAT),
        diplib=lambda dip, a, r: dip.Convolution(
            scalar(dip, a), scalar(dip, np.flip(_weights(r, a.ndim))), "best", ZERO_ORDER),
        scipy=lambda ndi, a, r: ndi.correlate(a, _weights(r, a.ndim), "f4", "nearest")),
    Race("sobel", GREY, close_inside, ops.sobel,
        opencv=lambda cv, a: cv.magnitude(
            cv.Sobel(a, CV_32F, 1, 0, **REPEAT), cv.Sobel(a, CV_32F, 0, 1, **REPEAT)),
        scipy=lambda ndi, a: ndi.generic_gradient_magnitude(a, ndi.sobel, "f4", "nearest")),
    Race("laplace_diamond", GREY[1::2], close_inside, ops.laplace_diamond,
        opencv=lambda cv, a: cv.Laplacian(a, CV_32F, scale=-1, **REPEAT),
        scipy=lambda ndi, a: -ndi.laplace(a.astype("f4"), mode="nearest")),
    Race("gradient_x", GREY[::2], close_inside, ops.gradient_x,
        opencv=lambda cv, a: cv.Sobel(a, CV_32F, 1, 0, ksize=1, **REPEAT),
        scipy=lambda ndi, a: ndi.correlate1d(a, [-1, 0, 1], -1, "f4", "nearest")),
    Race("large_hessian_eigenvalue", GREY[1::3], correlated, ops.large_hessian_eigenvalue,
        diplib=lambda dip, a: dip.LargestEigenvalue(
            dip.Hessian(scalar(dip, a), [0], "finitediff"))),
    Race("sato_filter", GREY[1::3], correlated, ops.sato_filter,
        skimage=lambda sk, a: sk.filters.sato(a.astype("f4"), (1, 2), False, "nearest")),
    _median(ops.median_box, box, PLANES, 1, 2, 5, 15),
    _median(ops.median_box, box, STACKS, 1, 2, 4),
    _median(ops.median_sphere, ball, PLANES, 2, 7),
    _median(ops.median_sphere, ball, STACKS, 1, 4),
    Race("mode_box", GREY[::3], exact, lambda a, r: ops.mode_box(a, None, r, r, r),
        settings=(1, 5),
        skimage=lambda sk, a, r: sk.filters.rank.modal(a, box(r, a.ndim))),
    _morphology(ops.maximum_box, box, "MORPH_DILATE", "Dilation", "maximum_filter", 1, 15),
    _morphology(ops.minimum_sphere, ball, "MORPH_ERODE", "Erosion", "minimum_filter", 1, 10),
    _morphology(ops.closing_box, box, "MORPH_CLOSE", "Closing", "grey_closing", 3),
    _morphology(ops.top_hat_box, box, "MORPH_TOPHAT", "Tophat", "white_tophat", 25),
    _morphology(ops.top_hat_sphere, ball, "MORPH_TOPHAT", "Tophat", "white_tophat", 4),
    Race("dilate_box", MASKS[::3], exact, ops.dilate_box,
        opencv=lambda cv, a: cv.dilate(a, box(1)),
        diplib=lambda dip, a: dip.BinaryDilation(binary(dip, a), a.ndim, 1),
        scipy=lambda ndi, a: ndi.maximum_filter(a, 3)),
    Race("erode_sphere", MASKS[1::3], exact, ops.erode_sphere,
        opencv=lambda cv, a: cv.erode(a, ball(1).view("u1")),
        diplib=lambda dip, a: dip.BinaryErosion(binary(dip, a), 1, 1),
        scipy=lambda ndi, a: ndi.binary_erosion(a, border_value=1)),
    Race("detect_maxima_box", [Scene("nuclei", "float32", axes) for axes in (2, 3)],
        same_foreground, ops.detect_maxima_box,
        opencv=lambda cv, a: cv.compare(a, cv.dilate(a, box(1)), cv.CMP_EQ),
        scipy=lambda ndi, a: a == ndi.maximum_filter(a, 3)),
    Race("threshold_local", GREY[::4], same_foreground,
        lambda a, r: ops.threshold_local(a, block_size=2 * r + 1, method="mean", offset=-20),
        settings=(3, 25), does_less={"opencv": "rounds the mean"},
        opencv=lambda cv, a, r: cv.adaptiveThreshold(
            a, 1, cv.ADAPTIVE_THRESH_MEAN_C, cv.THRESH_BINARY, 2 * r + 1, -20),
        skimage=lambda sk, a, r: a > sk.filters.threshold_local(
            a, 2 * r + 1, "mean", -20, "nearest")),
    Race("clahe", _EQUALISED, correlated,
        lambda a, size: ops.clahe(a, None, size, dtype=a.dtype),
        settings=(32, 128),
        opencv=lambda cv, a, size: cv.createCLAHE(2.56, (-(-len(a) // size),) * 2).apply(a),
        skimage=lambda sk, a, size: sk.exposure.equalize_adapthist(a / a.max(), size)),
]
# fmt: on
