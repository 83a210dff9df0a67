"""Each of a GPU's methods for a filter, on both sides of the sizes at which another takes over.

tests/operations/test_filters.py holds the CPU to SciPy; these hold the GPUs to the CPU.
"""

import numpy as np
import pytest
from support.images import as_on_cpu, noise

import gpuimg

# The filter, the image's shape, and the radii along x, y and z.
QUICK = [
    ("median_box", (35, 70), (2, 2, 0)),
    ("median_box", (9, 10, 35), (1, 1, 1)),
    ("median_box", (40, 37), (5, 4, 0)),
    ("median_sphere", (37, 66), (15, 13, 0)),
    ("median_sphere", (5, 9, 33), (2, 3, 2)),
    ("median_box", (300,), (40, 0, 0)),
    ("mode_box", (33, 66), (1, 1, 0)),
    ("mode_sphere", (20, 45), (4, 30, 0)),
    ("maximum_box", (35, 70), (16, 2, 0)),
    ("minimum_box", (3, 50, 70), (60, 17, 1)),
    ("maximum_box", (170, 3), (1, 160, 0)),
    ("minimum_sphere", (35, 70), (25, 9, 0)),
    ("maximum_sphere", (6, 9, 20), (7, 7, 7)),
    ("maximum_sphere", (4, 2100), (30, 3, 0)),
    ("mean_box", (3, 35, 70), (3, 2, 1)),
    ("mean_box", (35, 70), (16, 65, 0)),
    ("variance_box", (4, 17, 35), (2, 3, 5)),
    ("standard_deviation_box", (35, 70), (17, 5, 0)),
    ("variance_sphere", (5, 1030), (9, 4, 0)),
    ("mean_sphere", (6, 9, 20), (5, 4, 3)),
    ("gaussian_blur", (5, 70, 90), (14, 2.3, 0.9)),
    ("gaussian_blur", (130, 100), (14.3, 23, 0)),
]
SLOW = [
    ("median_box", (35, 70), (3, 3, 0)),
    ("median_box", (70, 130), (50, 46, 0)),
    ("median_box", (40, 3, 5), (0, 0, 16)),
    ("mode_sphere", (9, 10, 35), (2, 2, 2)),
    ("mode_box", (70, 90), (40, 35, 0)),
    ("mode_box", (5, 12, 40), (3, 3, 2)),
    ("maximum_box", (17, 3000), (1400, 3, 0)),
    ("minimum_sphere", (3, 2100), (1000, 2, 0)),
    ("variance_box", (3, 700), (257, 33, 0)),
    ("mean_sphere", (3, 4200), (600, 2, 0)),
]
DTYPES = ["uint8", "int8", "int16", "uint32", "int32"]


def cases(rows, dtypes, marks=()):
    return [
        pytest.param(*row, dtype, marks=marks, id=f"{row[0]}{row[2]}-{dtype}".replace(" ", ""))
        for row in rows
        for dtype in dtypes
    ]


def picture(shape, dtype):
    """Noise, then a few values with the type's extremes among them, then a flat part."""
    image = noise(shape, dtype)
    if image.dtype.kind == "f":
        few = np.float32([0.0, -0.0, 1e-40, 3, -7])
        image.flat[[0, 5, 11]] = -np.nan, np.inf, -np.inf
    else:
        few = np.array([np.iinfo(dtype).min, np.iinfo(dtype).max, 0, 1, 7], dtype)
    third = shape[-1] // 3
    image[..., third : 2 * third] = few[noise(shape, "uint8")[..., :third] % 5]
    image[..., 2 * third + 1 :] = few[1]
    return image


@pytest.mark.parametrize(
    ("name", "shape", "radii", "dtype"),
    cases(QUICK, ["float32"])
    + cases(QUICK, DTYPES, pytest.mark.slow)
    + cases(SLOW, ["float32", "uint16"], pytest.mark.slow),
)
def test_a_gpu_gives_the_cpus_bits(gpu, name, shape, radii, dtype):
    image = picture(shape, dtype)
    picks = name.startswith(("median", "mode", "maximum", "minimum"))
    as_on_cpu(getattr(gpuimg, name), image, None, *radii, dtype=dtype if picks else "float32")
    if dtype == "float32":  # A wide filter spreads the NaN over everything.
        finite = np.nan_to_num(image, nan=1, posinf=2, neginf=3)
        as_on_cpu(getattr(gpuimg, name), finite, None, *radii, dtype=dtype)
