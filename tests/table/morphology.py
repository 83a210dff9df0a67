import numpy as np
from scipy import ndimage
from support.images import noise
from support.rows import row
from support.samples import FEW, PLANE, STACK, pushed

import gpuimg

GREY = ["minimum", "maximum", "opening", "closing", "top_hat", "bottom_hat", "median"]
SPARSE = FEW * (STACK > 150)
STEPS = [f"{step}_{shape}" for step in ["dilate", "erode"] for shape in ["box", "sphere"]]
SPREADING = ["nonzero_minimum", "nonzero_maximum", "onlyzero_overwrite_maximum"]


def background_removed():
    smooth = ndimage.uniform_filter(PLANE, 3, mode="nearest")
    rough = ndimage.grey_opening(smooth, 9, mode="nearest")
    return (PLANE - ndimage.uniform_filter(rough, 5, mode="nearest")).clip(0)


ROWS = [
    *(row(f"{name}_{shape}", STACK, None, 3, 2, 1) for name in GREY for shape in ["box", "sphere"]),
    *(row(f"{name}_{shape}", PLANE, None, 1, 1) for name in GREY for shape in ["box", "sphere"]),
    *(row(f"mode_{shape}", FEW, None, 2, 1, 1) for shape in ["box", "sphere"]),
    row("downsample_slice_by_slice_half_median", STACK),
    *(
        row(name + scope, SPARSE if "dilate" in name else 1 - SPARSE.clip(0, 1))
        for name in STEPS
        for scope in ["", "_slice_by_slice"]
    ),
    row("binary_edge_detection", 1 - SPARSE.clip(0, 1)),
    row("binary_edge_detection", FEW[0]),
    *(row(f"detect_{name}_box", image) for name in ["maxima", "minima"] for image in (FEW, FEW[0])),
    row("detect_maxima_box", STACK, None, 1, 2, 1),
    *(
        row(f"{name}_{shape}", FEW[0], pushed(np.zeros((1, 1, 1))), pushed(FEW[0] * 0))
        for name in SPREADING
        for shape in ["box", "diamond"]
    ),
    row("fill_zeros_inpainting", SPARSE),
    row("fill_zeros_inpainting", SPARSE[0]),
    row("subtract_background", PLANE, radius=4, expected=background_removed, tolerance=1e-6),
]


def exercise(dtype):
    plane, stack = noise((11, 29), dtype), noise((3, 4, 9), dtype)
    yield gpuimg.minimum_box(plane, None, 9, 2, dtype=dtype)
    yield gpuimg.maximum_sphere(stack, None, 2, 1, 1, dtype=dtype)
    yield gpuimg.median_box(plane, dtype=dtype)
    yield gpuimg.maximum_sphere(noise((17, 33), dtype), None, 2, 1, dtype=dtype)
    yield gpuimg.median_sphere(stack, dtype=dtype)
    yield gpuimg.mode_sphere(stack, dtype=dtype)
    yield gpuimg.maximum_box(noise((2, 17, 33), dtype), None, 19, 1, 1, dtype=dtype)
    yield gpuimg.minimum_sphere(plane, None, 6, 4, dtype=dtype)
    yield gpuimg.median_sphere(plane[:5], None, 33, 12, dtype=dtype)
    yield gpuimg.mode_box(plane[:7], None, 3, 3, 0, dtype=dtype)
    yield gpuimg.median_box(plane[0, :3], None, 25), gpuimg.mode_box(plane[:2, :3], None, 3, 3)
