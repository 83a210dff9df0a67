import numpy as np
from support.images import noise
from support.rows import row, skimage
from support.samples import FEW, OTHER, PLANE, STACK

import gpuimg

BRIGHT = (noise((31, 37), "float32") ** 2 / 50).astype("u2")
LEVELS = ["isodata", "li", "mean", "triangle", "yen"]
SCALAR = {"tolerance": 1e-6}


def above(level, image, **options):
    return lambda: (image > getattr(skimage("filters"), level)(image, **options)).astype("u1")


def equalised():
    """With one tile and no limit, it is plain equalisation."""
    low, span = float(BRIGHT.min()), float(np.ptp(BRIGHT))
    bins = np.minimum((BRIGHT - low) / span * 256, 255).astype("u1")
    return (skimage("exposure").equalize_hist(bins) * span + low).astype("f4")


def stretched():
    low, high = np.percentile(STACK.astype(float), [2, 99.5])
    return ((STACK - low) / (high - low)).clip(0, 1).astype("f4")


ROWS = [
    *(row(f"{name}_{axis}_projection", STACK) for name in ["maximum", "minimum"] for axis in "xyz"),
    *(
        row(f"{name}_{axis}_projection", STACK, tolerance=1e-6)
        for name in ["sum", "mean"]
        for axis in "xyz"
    ),
    *(
        row(f"arg_{name}_{axis}_projection", FEW)
        for name in ["maximum", "minimum"]
        for axis in "xyz"
    ),
    *(row(f"maximum_{axis}_projection", PLANE) for axis in "xy"),
    row("standard_deviation_z_projection", STACK, tolerance=1e-6),
    row("z_position_projection", STACK, OTHER[0] / 30),
    row("z_position_range_projection", STACK, FEW[0], None, -2, 1),
    row("extended_depth_of_focus_variance_projection", STACK, None, 2, 3, 1.5),
    *(
        row(f"{name}_of_all_pixels", STACK, **SCALAR)
        for name in ["minimum", "maximum", "sum", "mean"]
    ),
    row("minimum_of_masked_pixels", STACK, FEW > 2),
    row("mean_squared_error", STACK, OTHER, **SCALAR),
    *(row("array_equal", STACK, other) for other in (STACK, OTHER, STACK[0])),
    *(
        row(f"{name}_position", image)
        for name in ["minimum", "maximum"]
        for image in (STACK, PLANE)
    ),
    row("bounding_box", np.pad(FEW.clip(0, 1), [(1, 2), (3, 0), (2, 5)])),
    row("center_of_mass", np.abs(STACK), **SCALAR),
    row("histogram", STACK, None, 20),
    row("threshold_otsu", STACK),
    *(
        row(f"threshold_{name}", image, expected=above(f"threshold_{name}", image))
        for name in LEVELS
        for image in (BRIGHT, STACK**2)
    ),
    *(
        row(
            "threshold_local",
            PLANE,
            expected=above("threshold_local", PLANE, mode="nearest", **options),
            **options,
        )
        for options in (
            {"block_size": 7, "method": m, "offset": 5} for m in ["gaussian", "mean", "median"]
        )
    ),
    row(
        "percentile",
        STACK,
        37.3,
        expected=np.percentile(STACK.astype(float), 37.3),
        tolerance=1e-12,
    ),
    row("normalize", STACK, None, 2, 99.5, expected=stretched, tolerance=1e-6),
    row("clahe", BRIGHT, None, 64, 0, expected=equalised, tolerance=1e-6),
]


def exercise(dtype):
    plane = noise((35, 69), dtype)
    yield gpuimg.threshold_otsu(plane)
    with_hot_pixel = (100 + np.arange(plane.size) % 7 * 3).reshape(plane.shape).astype(dtype)
    with_hot_pixel[3, 4] = plane[np.isfinite(plane)].max() if dtype != "float32" else 1e6
    yield gpuimg.threshold_otsu(with_hot_pixel)
    yield gpuimg.histogram(plane, num_bins=3000)
    yield gpuimg.histogram(plane, num_bins=5000)
    yield gpuimg.histogram(plane, None, 10, 0, 100, False)
    yield gpuimg.sum_of_all_pixels(plane), gpuimg.minimum_of_all_pixels(plane)
    yield gpuimg.clahe(plane[:9, :11])
    lines = gpuimg.array(plane[:5])
    yield [reduction(axis=axis) for reduction in (lines.min, lines.mean) for axis in (0, 1)]
