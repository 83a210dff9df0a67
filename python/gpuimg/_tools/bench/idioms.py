"""What many calls of peers have in common."""

from __future__ import annotations

from typing import Any

import numpy as np

from gpuimg._tools.bench.scenes import Pixels

REPEAT = {"borderType": 1}
"""OpenCV's ``BORDER_REPLICATE``."""
CV_32F = 5
ZERO_ORDER = ["zero order"]
"""DIPlib's name for the same."""


def ball(radius: int, ndim: int = 2) -> Pixels:
    offsets = np.indices([2 * radius + 1] * ndim) - radius
    return np.asarray((offsets**2).sum(axis=0) <= radius * radius)


def box(radius: int, ndim: int = 2) -> Pixels:
    return np.ones([2 * radius + 1] * ndim, np.uint8)


def scalar(dip: Any, image: Pixels) -> Any:
    """DIPlib would take a short axis for colours."""
    return dip.Image(image, None)


def binary(dip: Any, mask: Pixels) -> Any:
    return scalar(dip, mask.view(bool))


def with_mirrored(picture: Pixels) -> tuple[Pixels, Pixels]:
    return picture, picture[::-1].copy()
