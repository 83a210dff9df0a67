import numpy as np
from scipy import ndimage
from support.images import noise
from support.rows import row, skimage
from support.samples import PLANE, STACK

import gpuimg

CLOSE = {"tolerance": 2e-6}
STENCILS = ["laplace_diamond", "gradient_x", "gradient_y"]
EIGENVALUES = ["hessian_eigenvalues", "small_hessian_eigenvalue", "large_hessian_eigenvalue"]
WIDE = noise((19, 70), "float32")
# A line and a tube, far from the borders, where libraries differ.
LINE = ndimage.gaussian_filter(np.pad(np.eye(9, dtype="f4"), 18), 1.5)
TUBE = ndimage.gaussian_filter(np.pad(np.eye(4, dtype="f4")[None], 13), 1.5)


def second_derivative():
    return ndimage.gaussian_filter(LINE, 2, (2, 1), mode="nearest")


def ridges(image, sigmas):
    return lambda: skimage("filters").sato(image, sigmas, black_ridges=False, mode="nearest")


ROWS = [
    row("gaussian_blur", STACK, None, 2, 1, 0.7, tolerance=1e-6),
    row("difference_of_gaussian", STACK, None, 1, 1, 0.5, 2, 1.5, 1, tolerance=1e-5),
    row("subtract_gaussian_background", STACK, **CLOSE),
    row("divide_by_gaussian_background", np.abs(STACK), **CLOSE),
    row(
        "gaussian_derivative", LINE, None, 2, 2, 0, 1, 2, expected=second_derivative, tolerance=0.01
    ),
    row("sato_filter", LINE, None, 2, 4, expected=ridges(LINE, [2, 3]), tolerance=0.01),
    row("sato_filter", TUBE, None, 2, 3, expected=ridges(TUBE, [2]), tolerance=0.01),
    *(
        row(f"{name}_{shape}", image, None, 3, 2, 1, **CLOSE)
        for name in ["mean", "variance", "standard_deviation"]
        for shape in ["box", "sphere"]
        for image in (PLANE, STACK)
    ),
    *(row(name, image, **CLOSE) for name in STENCILS for image in (PLANE, STACK)),
    row("sobel", PLANE, **CLOSE),
    row(
        "sobel",
        STACK,
        expected=lambda: ndimage.generic_gradient_magnitude(STACK, ndimage.sobel, mode="nearest"),
        **CLOSE,
    ),
    row("gradient_z", STACK),
    row("laplace_box", PLANE, **CLOSE),
    row(
        "laplace_box",
        STACK,
        expected=lambda: 27 * (STACK - ndimage.uniform_filter(STACK, 3, mode="nearest")),
        **CLOSE,
    ),
    *(row(name, image, tolerance=3e-4) for name in EIGENVALUES for image in (PLANE, STACK)),
    row("convolve", STACK, noise((3, 1, 5), "float32"), **CLOSE),
    row(
        "convolve",
        STACK,
        PLANE[:2, :4],
        expected=lambda: ndimage.correlate(STACK, PLANE[None, :2, :4], mode="nearest"),
        **CLOSE,
    ),
    row("local_cross_correlation", PLANE, noise((3, 5), "float32"), **CLOSE),
    row("multiply_matrix", PLANE, PLANE.T[::-1], **CLOSE),
    row("multiply_matrix", PLANE, WIDE, expected=PLANE @ WIDE, **CLOSE),
    *(row("radius_to_kernel_size", radius) for radius in (2, 1.7)),
    *(row("sigma_to_kernel_size", sigma) for sigma in (0.1, 0.7, 2)),
]


def exercise(dtype):
    plane, stack = noise((19, 69), dtype), noise((3, 5, 19), dtype)
    yield gpuimg.gaussian_blur(plane, sigma_x=2, sigma_y=0.8, dtype=dtype)
    yield gpuimg.gaussian_blur(stack[:2], sigma_x=1, sigma_y=1, sigma_z=1)
    yield gpuimg.gaussian_blur(plane[:3, :62], sigma_x=15.3)
    yield gpuimg.mean_box(plane[:17, :33]), gpuimg.variance_box(plane[:17, :33], None, 3, 1, 0)
    small = stack[:, :4]
    yield gpuimg.mean_box(small, None, 5, 1, 0), gpuimg.variance_box(small, None, 4, 0, 1)
    yield gpuimg.mean_box(plane[:3, :9], None, 0, 70, 0)
    yield gpuimg.mean_sphere(small), gpuimg.standard_deviation_sphere(small[0], None, 4, 3, 0)
    yield gpuimg.convolve(small, [[1, 0, 2], [3, 4, 5]], dtype=dtype)
    yield gpuimg.multiply_matrix(plane[:3, :5], plane[:5, :11])
