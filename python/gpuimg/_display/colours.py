"""The colours of labels and channels."""

from __future__ import annotations

import colorsys
import functools
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpuimg._array import Array, axes_of, compute, table
from gpuimg._base.arguments import number, sequence
from gpuimg._base.errors import ArgumentError
from gpuimg._operations.statistics._levels import finite_range
from gpuimg._operations.statistics._percentiles import percentiles

# Cyan, magenta and yellow come first, since they stay apart for colour-blind eyes.
_CHANNELS = [(0, 0.9, 1), (1, 0, 0.9), (1, 0.9, 0), (0, 1, 0), (1, 0.2, 0), (0.3, 0.3, 1)]


@functools.cache
def label_palette() -> NDArray[np.uint8]:
    """Black, then 256 colours. Steps of the golden ratio keep close ids far apart in hue."""
    shades = [(0.75, 1.0), (0.9, 0.8), (0.45, 0.95)]
    colours = (colorsys.hsv_to_rgb(n * 0.618034 % 1, *shades[n % 3]) for n in range(256))
    return np.asarray(255 * np.array([(0, 0, 0), *colours]), np.uint8)


def palette_indices(labels: Array) -> Array:
    """An id has the same colour in every picture."""
    return compute("where(a > 0, (uint32(a) & 255) + 1, 0)", "uint16", a=labels)


class Contrast(NamedTuple):
    """The values at the dark and the bright end. One that is not given follows the pixels."""

    low: float | None = None
    high: float | None = None
    percentiles: tuple[float, float] | None = None

    def ends(self, image: Array) -> tuple[float, float]:
        least, most = finite_range(image)
        if self.percentiles and least < most:
            finite = (
                image[compute("isfinite(a)", None, a=image)] if image.dtype.kind == "f" else image
            )
            low, high = percentiles(finite, self.percentiles, "percentiles")
            # A few bright pixels on an even background are all that there is to see.
            least, most = (low, high) if low < high else (least, most)
        return least if self.low is None else self.low, most if self.high is None else self.high


def checked_percentiles(given: Any) -> tuple[float, float] | None:
    if given is None:
        return None
    shares = [number(share, "each percentile") for share in sequence(given, "percentiles")]
    if len(shares) != 2 or not 0 <= shares[0] < shares[1] <= 100:
        raise ArgumentError(f"percentiles must be a low and a high one from 0 to 100, not {given}")
    return shares[0], shares[1]


def stretched(image: Array, contrast: Contrast) -> Array:
    """From 0 to 1."""
    low, high = contrast.ends(image)
    formula = "where(a == a, clip((a / 2 - low) / span, 0, 1), 0)"
    return compute(
        formula, None, a=image, low=low / 2, span=high / 2 - low / 2 if high > low else 1
    )


def as_rgb(plane: Array, contrast: Contrast) -> NDArray[Any]:
    """Of a plane with colours or channels. Each channel is stretched on its own."""
    if axes_of(plane).has_colour:
        is_ready = plane.dtype == np.uint8 or (
            plane.dtype.kind == "f" and 0 <= plane.min() <= plane.max() <= 1
        )
        return (
            plane if is_ready and contrast == Contrast() else stretched(plane[..., :3], contrast)
        ).numpy()
    mixed: Any = 0
    for index, channel in enumerate(plane):
        colour = table(
            np.reshape(_CHANNELS[index % len(_CHANNELS)], (3, 1, 1)), "float32", plane.device
        )
        mixed = compute(
            "minimum(a + b * c, 1)", None, a=mixed, b=stretched(channel, contrast), c=colour
        )
    return np.moveaxis(np.asarray(mixed), 0, -1)
