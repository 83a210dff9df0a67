"""Signs that an image is not worth its numbers: blur and saturation."""

from __future__ import annotations

import math

from gpuimg._array import Array, add_up, pixels_of, viewed
from gpuimg._base.axes import plain_axes

_CAMERA_BITS = (8, 10, 12, 14, 15, 16)
# Squared differences over two pixels less those over one. Noise adds the same to both (Vollath).
_OF_ROWS = """right = float32(neighbour(a, 1, 0, 0))
across = square(right - neighbour(a, -1, 0, 0)) - square(right - a)
across + square(float32(below) - above) - square(float32(below) - a)"""
_OF_ALL = f"above = neighbour(a, 0, -1, 0)\nbelow = neighbour(a, 0, 1, 0)\n{_OF_ROWS}"
_ENOUGH_PIXELS, _SMALLEST_STEP = 1 << 19, 3


def focus(image: Array) -> float:
    """It falls with blur, and does not follow the brightness. Noise alone gives about 0."""
    image = as_stack(image)
    variance, height = float(image.var()), (1, *image.shape)[-2]
    step = image.size // _ENOUGH_PIXELS
    if not variance:
        return 0.0
    if step < _SMALLEST_STEP or height < 8 * step:
        return add_up(_OF_ALL, None, a=image).value / image.size / variance
    # Evenly spread rows, each with its two neighbours.
    above, a, below = (image[..., top : height - 2 + top : step, :] for top in range(3))
    return float(add_up(_OF_ROWS, None, a=a, above=above, below=below).value / a.size / variance)


def as_stack(image: Array) -> Array:
    """The planes of all frames, for a formula that looks at neighbours within a plane."""
    if image.ndim <= 3:
        return image
    shape = math.prod(image.shape[:-2]), *image.shape[-2:]
    return viewed(image, shape, plain_axes(3))


def saturation(image: Array) -> float:
    """The share of the pixels that are at the end of a camera's range."""
    top = pixels_of(image).extremes()[1]
    if math.isnan(top):
        return math.nan
    # A camera that shifts 12 bits into 16 ends at 65520.
    is_ceiling = any(2**bits - 2 ** (bits - 8) <= top < 2**bits for bits in _CAMERA_BITS)
    if is_ceiling or (top == 1 and image.dtype.kind == "f"):
        return add_up("a == b", None, a=image, b=top).value / image.size
    return 0.0
