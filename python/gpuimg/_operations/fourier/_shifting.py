"""Moving an image by a fraction of a pixel, with a result that no crop changes."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from gpuimg._array import Array, axes_of, pixels_of
from gpuimg._core import Image
from gpuimg._operations.fourier._psf import cubic_weights
from gpuimg._operations.linear.convolution import convolve


def shifted(image: Array, shift: Sequence[float], *, is_cubic: bool = False) -> Array:
    """Pixels that come from beyond the image are 0. Only a whole shift keeps the type."""
    wholes, axes = [round(distance) for distance in shift], axes_of(image)
    for axis, (distance, whole) in enumerate(zip(shift, wholes, strict=True)):
        if distance != whole:
            gaps = np.arange(-2, 3) + (distance - whole)
            taps = cubic_weights(gaps) if is_cubic else np.maximum(1 - np.abs(gaps), 0)
            image = convolve(image, taps.reshape(-1, *[1] * (image.ndim - 1 - axis)))
    moved = Array(Image.zeros(image.device, image.shape, pixels_of(image).dtype), image.shape, axes)
    if all(abs(whole) < length for whole, length in zip(wholes, image.shape, strict=True)):
        sides = list(zip(wholes, image.shape, strict=True))
        target = tuple(slice(max(whole, 0), length + min(whole, 0)) for whole, length in sides)
        source = tuple(slice(max(-whole, 0), length - max(whole, 0)) for whole, length in sides)
        moved[target] = image[source]
    return moved
