import numpy as np
from support.denoising import bilateral, non_local_means
from support.images import noise
from support.rows import row, skimage
from support.samples import PLANE, SMOOTH, STACK

import gpuimg

RGB = noise((7, 9, 3), "uint8")
GREY = np.uint16(SMOOTH * 20 + 300)
BYTES = np.uint8(SMOOTH + 60)
LIGHT = np.float32(np.outer(1 - np.linspace(-0.5, 0.6, 13) ** 2, np.linspace(0.7, 1.3, 19)))


def eroded(mask):
    """Borders differ from scikit-image's."""
    return np.asarray(mask)[8:-8, 8:-8]


def frangi_by_hand():
    """Across a straight ridge whose profile is a parabola, there is one curvature."""
    return np.full(3, 1 - np.exp(-0.5 * (2 * 1.5**2 / 4) ** 2), "f4")


ROWS = [
    row("find_threshold", GREY, expected=lambda: float(skimage("filters").threshold_otsu(GREY))),
    row(
        "threshold_multiotsu",
        BYTES,
        expected=lambda: np.uint8(
            np.digitize(BYTES, skimage("filters").threshold_multiotsu(BYTES), True)
        ),
    ),
    row(
        "threshold_hysteresis",
        SMOOTH,
        low=25,
        high=40,
        expected=lambda: np.uint8(skimage("filters").apply_hysteresis_threshold(SMOOTH, 25, 40)),
    ),
    row(
        "threshold_sauvola",
        GREY,
        r=300,
        then=eroded,
        expected=lambda: eroded(np.uint8(skimage("filters").threshold_sauvola(GREY, r=300) < GREY)),
    ),
    row(
        "canny",
        SMOOTH,
        low_threshold=10,
        high_threshold=30,
        expected=lambda: np.uint8(skimage("feature").canny(SMOOTH, 1, 10, 30, mode="nearest")),
    ),
    row(
        "frangi",
        np.tile(-np.square(np.arange(-9.0, 10)), (3, 1)),
        sigmas=[1, 1.5],
        gamma=4,
        then=lambda tubes: np.asarray(tubes)[:, 9],
        expected=frangi_by_hand,
        tolerance=1e-5,
    ),
    row(
        "denoise_bilateral",
        PLANE,
        sigma_color=80,
        expected=lambda: bilateral(PLANE, 80, (1, 1)),
        tolerance=1e-5,
    ),
    row(
        "denoise_nl_means",
        PLANE,
        h=90,
        sigma=40,
        patch_size=3,
        patch_distance=2,
        expected=lambda: non_local_means(PLANE, 90, 40, (1, 1), (2, 2)),
        tolerance=1e-5,
    ),
    row(
        "denoise_tv_chambolle",
        PLANE,
        weight=50,
        iterations=4,
        expected=lambda: skimage("restoration").denoise_tv_chambolle(PLANE, 50, 0, 5),
        tolerance=1e-6,
    ),
    row(
        "estimate_illumination",
        [90 * LIGHT + 7, 40 * LIGHT + 7, 0 * LIGHT + 7],
        dark=7,
        expected=LIGHT / LIGHT.mean(),
        tolerance=1e-5,
    ),
    row("correct_illumination", PLANE, LIGHT, dark=7, expected=(PLANE - 7) / LIGHT),
    row(
        "separate_stains",
        RGB,
        expected=lambda: np.moveaxis(skimage("color").rgb2hed(RGB), -1, 0).astype("f4"),
        tolerance=1e-6,
    ),
    row(
        "rgb_to_gray",
        RGB,
        expected=lambda: np.float32(255 * skimage("color").rgb2gray(RGB)),
        tolerance=1e-6,
    ),
    row("median_projection", STACK, expected=np.median(STACK, 0)),
    row(
        "percentile_projection",
        STACK,
        percent=30,
        axis="y",
        expected=np.percentile(STACK, 30, 1).astype("f4"),
        tolerance=1e-6,
    ),
    row(
        "resize",
        PLANE,
        (29, 8),
        expected=lambda: skimage("transform").resize(PLANE, (29, 8), mode="edge"),
        tolerance=1e-3,
    ),
]


def exercise(dtype):
    plane, stack = noise((17, 35), dtype), noise((3, 4, 5), dtype)
    picture = noise((3, 5, 4), dtype)
    yield (
        gpuimg.denoise_bilateral(plane, sigma_color=50, sigma_spatial=0.4),
        gpuimg.denoise_bilateral(stack, sigma_color=50, sigma_spatial=0.4),
        gpuimg.denoise_nl_means(stack[0], h=50, patch_size=3, patch_distance=1),
        gpuimg.denoise_nl_means(stack[:2, :2, :2], h=50, patch_size=3, patch_distance=1),
        gpuimg.denoise_nl_means(plane, h=50, patch_size=3, patch_distance=1),
        gpuimg.percentile_projection(stack, percent=40),
        gpuimg.separate_stains(picture, white=200),
        gpuimg.rgb_to_gray(picture),
        gpuimg.resize(stack, (4, 5, 9), order=1),
    )
