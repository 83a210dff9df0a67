"""The pictures that are timed. Each is made once, on the CPU, when a case first asks for it."""

from __future__ import annotations

from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gpuimg._array.devices import device
from gpuimg._operations import everything as ops
from gpuimg._tools.samples import sample_nuclei

Pixels: TypeAlias = NDArray[Any]

USUAL_MEGAPIXELS = 16
"""A larger scene repeats a small one, since drawing it would take longer than timing it."""
_TILE_MEGAPIXELS = 2
_SIDE_STEP = 64


class Scenes:
    def __init__(self, megapixels: float) -> None:
        self.megapixels = megapixels
        self._scale = megapixels / USUAL_MEGAPIXELS

    @cached_property
    def sample(self) -> Scenes:
        """The scenes that these repeat, or else these."""
        return Scenes(_TILE_MEGAPIXELS) if self._scale > 1 else self

    @cached_property
    def plane(self) -> Pixels:
        side = round(4096 * self._scale**0.5)
        if self.sample is not self:
            return _tiled(self.sample.plane, (side, side))
        return sample_nuclei((side, side), round(10_000 * self._scale))

    @cached_property
    def stack(self) -> Pixels:
        factor = self._scale ** (1 / 3)
        shape = max(round(64 * factor), 16), round(512 * factor), round(512 * factor)
        if self.sample is not self:
            return _tiled(self.sample.stack, shape)
        return sample_nuclei(shape, max(round(2000 * self._scale), 1))

    @cached_property
    def floats(self) -> Pixels:
        return self.plane.astype(np.float32)

    @cached_property
    def plane_mask(self) -> Pixels:
        return _mask(self.plane)

    @cached_property
    def stack_mask(self) -> Pixels:
        return _mask(self.stack)


def _tiled(tile: Pixels, shape: tuple[int, ...]) -> Pixels:
    """With sides as even as a camera's."""
    shape = (*shape[:-2], *(side + -side % _SIDE_STEP for side in shape[-2:]))
    missing = [(0, wanted - length) for wanted, length in zip(shape, tile.shape, strict=True)]
    return np.pad(tile, missing, "wrap")


def _mask(image: Pixels) -> Pixels:
    with device("cpu"):
        return ops.threshold_otsu(image).numpy(copy=False)


def corner(image: Pixels, parts: int = 4) -> Pixels:
    """One of so many parts along each side."""
    return image[: len(image) // parts, : len(image) // parts].copy()


def labels(mask: Pixels) -> Pixels:
    with device("cpu"):
        return ops.label(mask).numpy(copy=False)


def basins(mask: Pixels) -> tuple[Pixels, ...]:
    """The negated distances within the nuclei, a seed at each peak of those, and the mask."""
    with device("cpu"):
        depth = ops.distance_transform(mask)
        return (-depth).numpy(), ops.find_peaks(depth, as_labels=True).numpy(), mask


def dark_bytes(image: Pixels) -> Pixels:
    """Dark objects in uint8, as the script expects them."""
    return np.asarray(255 - image // 16, np.uint8)


def few_zeros(shape: tuple[int, ...]) -> Pixels:
    """A mask with one zero in each square of 256 × 256."""
    mask = np.ones(shape, np.uint8)
    mask[::256, ::256] = 0
    return mask
