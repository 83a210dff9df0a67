"""Races of denoisers, edges, ridges, colours, resizing and projections by rank."""

from __future__ import annotations

from typing import Any

import numpy as np

from gpuimg._operations import everything as ops
from gpuimg._tools.bench.agreement import close, close_inside, correlated, same_foreground
from gpuimg._tools.bench.idioms import CV_32F, REPEAT, ZERO_ORDER, scalar
from gpuimg._tools.bench.races.pictures import STACKS, Scene
from gpuimg._tools.bench.races.race import Race
from gpuimg._tools.bench.scenes import Pixels

_PLANES = [
    Scene("nuclei", "uint16", is_large=False),
    *(Scene("nuclei", dtype) for dtype in ("uint8", "uint16", "float32")),
]
_GREY = [*_PLANES, Scene("nuclei", "uint16", 3)]
_BYTES = [Scene("nuclei", "uint8", is_large=False), Scene("nuclei", "uint8")]
_LUMINANCE = np.array([[0.2125, 0.7154, 0.0721]], np.float32)


def _noise(picture: Pixels) -> float:
    """Of the generated nuclei."""
    return 2.5 if picture.dtype == np.uint8 else 40


def _in_colour(picture: Pixels) -> tuple[Pixels]:
    return (np.stack([picture, picture[::-1], picture[:, ::-1]], axis=-1),)


def _for_opencv(picture: Pixels) -> Pixels:
    """Many of its filters take no uint16."""
    return picture.astype(np.float32) if picture.dtype == np.uint16 else picture


def _lie_together(theirs: Pixels, ours: Pixels) -> bool:
    """For lines that each library places in its own way."""
    blurred = (ops.gaussian_blur(mask > 0, None, 2, 2, 2).get() for mask in (theirs, ours))
    return correlated(*blurred)


def _canny_by_opencv(cv: Any, a: Pixels) -> Any:
    smooth = cv.GaussianBlur(a, (9, 9), 1, **REPEAT)
    if a.dtype == np.uint8:
        return cv.Canny(smooth, 10 * _noise(a), 20 * _noise(a), L2gradient=True)
    slopes = (cv.Sobel(smooth, CV_32F, *axis).astype(np.int16) for axis in ((1, 0), (0, 1)))
    return cv.Canny(*slopes, 10 * _noise(a), 20 * _noise(a), L2gradient=True)


def _nl_means_by_opencv(cv: Any, a: Pixels) -> Any:
    norm = cv.NORM_L2 if a.dtype == np.uint8 else cv.NORM_L1
    return cv.fastNlMeansDenoising(a, [_noise(a)], None, 5, 13, norm)


def _search(picture: Pixels) -> int:
    return 6 if picture.ndim == 2 else 2


def _resized(picture: Pixels, factor: float) -> list[int]:
    return [round(length * factor) for length in picture.shape]


def _along_z(dip: Any, name: str, a: Pixels, **options: Any) -> Any:
    return getattr(dip, name)(scalar(dip, a), process=[False, False, True], **options)


# fmt: off
RACES = [
    Race("denoise_bilateral", _GREY, close_inside,
        lambda a, s: ops.denoise_bilateral(a, sigma_color=2 * _noise(a), sigma_spatial=s),
        settings=(1, 2),
        opencv=lambda cv, a, s: cv.bilateralFilter(
            _for_opencv(a), 6 * s + 1, 2 * _noise(a), s, **REPEAT),
        diplib=lambda dip, a, s: dip.BilateralFilter(
            scalar(dip, a), None, [s], 2 * _noise(a), 3, "full", ZERO_ORDER)),
    Race("denoise_nl_means", _GREY, close_inside,
        lambda a: ops.denoise_nl_means(a, h=_noise(a), patch_distance=_search(a)),
        opencv=_nl_means_by_opencv,
        skimage=lambda sk, a: sk.restoration.denoise_nl_means(
            a.astype(np.float32), 5, _search(a), _noise(a))),
    Race("denoise_tv_chambolle", _GREY[::2], close,
        lambda a: ops.denoise_tv_chambolle(a, weight=40, iterations=10),
        skimage=lambda sk, a: sk.restoration.denoise_tv_chambolle(a.astype(np.float32), 40, 0, 11)),
    Race("canny", _GREY, _lie_together,
        lambda a: ops.canny(a, low_threshold=10 * 4 ** (a.ndim - 2) * _noise(a),
            high_threshold=20 * 4 ** (a.ndim - 2) * _noise(a)),
        does_less={"opencv": "integer gradients, in four directions"},
        opencv=_canny_by_opencv,
        diplib=lambda dip, a: dip.Canny(scalar(dip, a), [1], 0.5, 0.95),
        skimage=lambda sk, a: sk.feature.canny(
            a.astype(np.float32), 1, 10 * _noise(a), 20 * _noise(a), mode="nearest")),
    Race("frangi", _GREY[::2], correlated, lambda a: ops.frangi(a, sigmas=2, gamma=400),
        diplib=lambda dip, a: dip.FrangiVesselness(
            scalar(dip, a), [2], [0.5] * (a.ndim - 1) + [100], "white", ZERO_ORDER),
        skimage=lambda sk, a: sk.filters.frangi(
            a.astype(np.float32), [2], gamma=100, black_ridges=False, mode="nearest")),
    Race("threshold_sauvola", _GREY[:3], same_foreground, ops.threshold_sauvola,
        skimage=lambda sk, a: a > sk.filters.threshold_sauvola(a)),
    Race("threshold_hysteresis", _GREY, same_foreground,
        lambda a: ops.threshold_hysteresis(a, low=12 * _noise(a), high=50 * _noise(a)),
        diplib=lambda dip, a: dip.HysteresisThreshold(
            scalar(dip, a), 12 * _noise(a) + 0.5, 50 * _noise(a)),
        skimage=lambda sk, a: sk.filters.apply_hysteresis_threshold(
            a, 12 * _noise(a), 50 * _noise(a))),
    Race("find_threshold", _PLANES, lambda theirs, ours: bool(abs(theirs - ours) < 0.3 * ours),
        ops.find_threshold,
        opencv=lambda cv, a: cv.threshold(a, 0, 1, cv.THRESH_OTSU)[0],
        diplib=lambda dip, a: dip.OtsuThreshold(dip.Histogram(scalar(dip, a))),
        skimage=lambda sk, a: sk.filters.threshold_otsu(a)),
    Race("threshold_multiotsu", _PLANES, same_foreground, ops.threshold_multiotsu,
        diplib=lambda dip, a: dip.MultipleThresholds(
            scalar(dip, a), dip.IsodataThreshold(dip.Histogram(scalar(dip, a)), 2)),
        skimage=lambda sk, a: np.digitize(a, sk.filters.threshold_multiotsu(a), True)),
    Race("separate_stains", _BYTES, close, ops.separate_stains, images=_in_colour,
        skimage=lambda sk, a: np.moveaxis(sk.color.rgb2hed(a), -1, 0)),
    Race("rgb_to_gray", _PLANES, close_inside, lambda a: ops.rgb_to_gray(a, dtype=a.dtype),
        images=_in_colour,
        opencv=lambda cv, a: cv.transform(a, _LUMINANCE),
        numpy=lambda np, a: (a @ _LUMINANCE[0]).astype(a.dtype)),
    Race("resize", _GREY, close_inside,
        lambda a, by: ops.resize(a, factor=by, anti_aliasing=False, dtype=a.dtype),
        settings=(0.6, 1.5),
        opencv=lambda cv, a, by: cv.resize(a, _resized(a, by)[::-1]),
        skimage=lambda sk, a, by: sk.transform.resize(
            a, _resized(a, by), mode="edge", preserve_range=True, anti_aliasing=False)),
    Race("median_projection", STACKS, close_inside, ops.median_projection,
        numpy=lambda np, a: np.median(a, 0),
        diplib=lambda dip, a: _along_z(dip, "Median", a)),
    Race("percentile_projection", STACKS, close_inside, lambda a: ops.percentile_projection(a, 90),
        numpy=lambda np, a: np.percentile(a, 90, 0),
        diplib=lambda dip, a: _along_z(dip, "Percentile", a, percentile=90)),
    Race("estimate_illumination", [Scene("noise", "uint16", 3)], close_inside,
        ops.estimate_illumination,
        images=lambda a: (a // 16 + np.arange(a.shape[2], dtype=a.dtype) + 1000,),
        does_less={"scipy": "a plain blur of the median"},
        scipy=lambda ndi, a: (field := ndi.gaussian_filter(np.median(a, 0), 20)) / field.mean()),
    Race("correct_illumination", _PLANES[::2], close,
        lambda a, light: ops.correct_illumination(a, light, dark=100),
        images=lambda a: (a, np.full(a.shape, 0.9, np.float32)),
        numpy=lambda np, a, light: (a - np.float32(100)) / light),
]
# fmt: on
