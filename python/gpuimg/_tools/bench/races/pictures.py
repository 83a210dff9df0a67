"""The pictures that races run on, and the sets in which their kind, type and size vary."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from gpuimg._array.devices import device
from gpuimg._operations import everything as ops
from gpuimg._tools.bench.scenes import Pixels, labels
from gpuimg._tools.samples import sample_nuclei

Shape: TypeAlias = tuple[int, ...]

_PIXELS_PER_NUCLEUS = {2: 1600, 3: 8000}
_BRIGHTEST = 4095
_SMALL_MEGAPIXELS = 0.25


class Scene(NamedTuple):
    picture: str
    dtype: str
    axes: int = 2
    is_large: bool = True

    def shape(self, megapixels: float) -> Shape:
        """A small scene is 512², and a stack has an eighth as many planes as rows."""
        pixels = 2**20 * (megapixels if self.is_large else min(megapixels, _SMALL_MEGAPIXELS))
        side = 8 * round((math.sqrt(pixels) if self.axes == 2 else (8 * pixels) ** (1 / 3)) / 8)
        return (max(side // 8, 16), side, side)[-self.axes :]

    def draw(self, shape: Shape) -> Pixels:
        pixels = _drawn(self.picture, shape)
        if self.dtype == "uint8" and pixels.dtype == np.uint16:
            pixels = pixels // 16
        return pixels.astype(self.dtype)


@functools.lru_cache(maxsize=32)
def _drawn(picture: str, shape: Shape) -> Pixels:
    with device("cpu"):
        return np.asarray(_PICTURES[picture](shape))


def _nuclei(shape: Shape) -> Pixels:
    return sample_nuclei(shape, max(math.prod(shape) // _PIXELS_PER_NUCLEUS[len(shape)], 1))


def _noise(shape: Shape) -> Pixels:
    return np.random.default_rng(0).integers(0, _BRIGHTEST, shape, np.uint16, endpoint=True)


def _slope(shape: Shape) -> Pixels:
    heights = sum(np.indices(shape, np.float32, sparse=True))
    return np.asarray(heights * (_BRIGHTEST / sum(shape)), np.uint16)


def _flat(shape: Shape) -> Pixels:
    return np.where(_drawn("five pixels", shape), _BRIGHTEST, 100).astype(np.uint16)


def _blobs(shape: Shape) -> Pixels:
    return ops.threshold_otsu(ops.gaussian_blur(_drawn("nuclei", shape), None, 1, 1, 1)).get()


def _five_pixels(shape: Shape) -> Pixels:
    mask = np.zeros(shape, np.uint8)
    mask.flat[np.random.default_rng(0).integers(0, mask.size, 5)] = 1
    return mask


def _giant(shape: Shape) -> Pixels:
    places = zip(np.indices(shape, np.float32, sparse=True), shape, strict=True)
    return np.asarray(sum((place / length - 0.5) ** 2 for place, length in places) < 0.2, np.uint8)


def _specks(shape: Shape) -> Pixels:
    """One in every 4 × 4 pixels, so a million in 4096²."""
    places = np.indices(shape, np.int32, sparse=True)
    return np.asarray(functools.reduce(np.logical_and, (p % 4 // 2 == 1 for p in places)), np.uint8)


_PICTURES: dict[str, Callable[[Shape], Pixels]] = {
    "nuclei": _nuclei,
    "noise": _noise,
    "slope": _slope,
    "flat": _flat,
    "blobs": _blobs,
    "five pixels": _five_pixels,
    "five holes": lambda shape: 1 - _drawn("five pixels", shape),
    "random bits": lambda shape: (_drawn("noise", shape) % 2).astype(np.uint8),
    "giant": _giant,
    "specks": _specks,
    "labelled blobs": lambda shape: labels(_drawn("blobs", shape)),
    "labelled giant": lambda shape: labels(_drawn("giant", shape)),
    "labelled specks": lambda shape: labels(_drawn("specks", shape)),
    "five seeds": lambda shape: labels(_drawn("five pixels", shape)),
    "tissue": lambda shape: ops.voronoi_labeling(_drawn("blobs", shape)).get(),
}

PLANES = [
    Scene("nuclei", "uint8", is_large=False),
    Scene("noise", "uint16", is_large=False),
    Scene("slope", "float32", is_large=False),
    Scene("noise", "uint8"),
    Scene("nuclei", "uint16"),
    Scene("nuclei", "float32"),
]
STACKS = [Scene("flat", "uint8", 3), Scene("nuclei", "uint16", 3), Scene("noise", "float32", 3)]
GREY = PLANES + STACKS
ANY_PIXELS = [PLANES[1], *PLANES[3:]]
"""For work on single pixels, to which neither the picture nor its axes matter."""
FLOATS = [Scene("noise", "float32", is_large=False), Scene("nuclei", "float32")]
LANDSCAPES = [
    Scene("nuclei", "uint8", is_large=False),
    Scene("nuclei", "uint16"),
    Scene("noise", "uint8"),
    Scene("slope", "float32"),
    Scene("flat", "uint16"),
    Scene("nuclei", "float32", 3),
]
MASKS = [
    Scene("blobs", "uint8", is_large=False),
    *(Scene(name, "uint8") for name in ("blobs", "five holes", "random bits", "giant", "specks")),
    *(Scene(name, "uint8", 3) for name in ("blobs", "giant", "five pixels")),
]
LABELS = [
    Scene("labelled blobs", "uint16", is_large=False),
    *(Scene(f"labelled {name}", "uint32") for name in ("blobs", "giant", "specks")),
    Scene("tissue", "uint16"),
    Scene("five seeds", "uint8"),
    Scene("labelled blobs", "uint32", 3),
]
