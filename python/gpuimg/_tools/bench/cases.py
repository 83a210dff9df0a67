"""What is timed: scenes, tasks, and when two results count as the same."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from gpuimg._base.errors import ArgumentError
from gpuimg._tools.bench.agreement import (
    Agreement,
    close,
    close_inside,
    exact,
    same_basins,
    same_count,
    same_foreground,
    same_objects,
)
from gpuimg._tools.bench.scenes import (
    USUAL_MEGAPIXELS,
    Pixels,
    Scenes,
    basins,
    corner,
    dark_bytes,
    few_zeros,
    labels,
)
from gpuimg._tools.samples import sample_nuclei


@dataclass(frozen=True)
class Case:
    name: str
    task: str
    """The method that a contender needs for this case."""
    pick: Callable[[Scenes], Pixels | tuple[Pixels, ...]]
    agrees: Agreement = exact
    arguments: tuple[float, ...] = ()
    scenes: Scenes = dataclasses.field(default_factory=lambda: Scenes(USUAL_MEGAPIXELS))

    def images(self) -> tuple[Pixels, ...]:
        picked = self.pick(self.scenes)
        return picked if isinstance(picked, tuple) else (picked,)

    def on_sample(self) -> Case:
        """On the small scenes that large ones repeat."""
        sample = self.scenes.sample
        return self if sample is self.scenes else dataclasses.replace(self, scenes=sample)


def choose(wanted: Sequence[str] | None, megapixels: float, primitives: bool = False) -> list[Case]:
    cases, scenes = _usual() + (_primitives() if primitives else []), Scenes(megapixels)
    chosen = [c for c in cases if any(part.lower() in c.name.lower() for part in wanted or [""])]
    if not chosen:
        raise ArgumentError(f"no such case; they are: {'; '.join(case.name for case in cases)}")
    return [dataclasses.replace(case, scenes=scenes) for case in chosen]


def _usual() -> list[Case]:
    return [
        Case("Gaussian 2D, σ=2", "blur", lambda s: s.floats, close, (2,)),
        Case("Gaussian 2D, σ=10", "blur", lambda s: s.floats, close, (10,)),
        Case("Gaussian 3D, σ=2", "blur", lambda s: s.stack.astype("f4"), close, (2,)),
        Case("Otsu, uint16", "otsu", lambda s: s.plane, same_foreground),
        Case("labelling 2D", "label", lambda s: s.plane_mask, same_objects),
        Case("labelling 3D", "label", lambda s: s.stack_mask, same_objects),
        Case("whole script", "script", lambda s: dark_bytes(s.plane), same_count),
        Case("whole script, 254×256", "script", lambda _: _blobs(), same_count),
        Case("median 3×3", "median", lambda s: s.plane, exact, (1,)),
        Case("median 11×11, 1 M", "median", lambda s: corner(s.plane), exact, (5,)),
        Case("median 3×3×3", "median", lambda s: s.stack, exact, (1,)),
        Case("top-hat 2D, r=15", "top_hat", lambda s: s.plane, exact, (15,)),
        Case("top-hat 3D, r=7", "top_hat", lambda s: s.stack, exact, (7,)),
        Case("disc minimum, r=7", "disc_minimum", lambda s: s.plane, exact, (7,)),
        Case("adding two images", "add", lambda s: (s.plane, s.plane[::-1].copy())),
        Case("maximum projection", "project", lambda s: s.stack),
        Case("affine, linear", "warp", lambda s: s.plane, _alike_inside),
        Case("distance transform", "distances", lambda s: s.stack_mask, close),
        Case("seeded watershed", "watershed", lambda s: basins(s.stack_mask), same_basins),
        Case("Voronoi-Otsu", "voronoi_otsu", lambda s: s.stack, same_foreground),
        Case("label statistics", "statistics", lambda s: (s.stack, labels(s.stack_mask)), close),
    ]


def _primitives() -> list[Case]:
    """What the usual cases leave out of the GPU's algorithms. The slowest take part of a scene."""
    return [
        Case("median 5×5", "median", lambda s: s.plane, exact, (2,)),
        Case("median 31×31, 1/64", "median", lambda s: corner(s.plane, 8), exact, (15,)),
        Case("mode 7×7, 1/16", "mode", lambda s: dark_bytes(corner(s.plane)), exact, (3,)),
        Case("disc maximum, r=25", "sphere_maximum", lambda s: s.plane, exact, (25,)),
        Case("ball maximum, r=7", "sphere_maximum", lambda s: s.stack, exact, (7,)),
        Case("box maximum 7×7", "box_maximum", lambda s: s.plane, exact, (3,)),
        Case("mean 7×7", "mean", lambda s: s.floats, close, (3,)),
        Case("variance, r=5", "variance", lambda s: s.floats, close, (5,)),
        Case("distances, a zero in 256²", "distances", lambda s: few_zeros(s.plane.shape), close),
        Case("Voronoi growth, 1/16", "grow", lambda s: labels(corner(s.plane_mask))),
        Case("expanding labels by 20", "expand", lambda s: labels(s.plane_mask), exact, (20,)),
        Case("percentile, float32", "percentile", lambda s: s.floats, close, (99,)),
        Case("area and mean", "measure", lambda s: (s.plane, labels(s.plane_mask)), close),
        Case("size filter", "keep_large", lambda s: labels(s.plane_mask), exact, (400,)),
        Case("transpose", "transpose", lambda s: s.floats),
        Case("non-zero pixels", "nonzero", lambda s: s.plane_mask.ravel()),
        Case("segmenting nuclei, 1/16", "segment", lambda s: corner(s.plane), exact, (24,)),
        Case("Fourier transform", "fft", lambda s: s.floats, close),
        Case(
            "Fourier: kernel 41×41, 1/4",
            "convolve",
            lambda s: (corner(s.floats, 2), _bell(41, 41)),
            close,
        ),
        Case("Fourier: deconvolution, 1/4", "deconvolve", _stack_and_psf, close_inside),
        Case("Fourier: shift, 1/4", "shift", _moved_planes, _same_shift),
    ]


def _bell(*shape: int) -> Pixels:
    grid = np.ogrid[tuple(slice(-1, 1, length * 1j) for length in shape)]
    bell = np.exp(-4.5 * sum(np.square(axis) for axis in grid))
    return np.asarray(bell / bell.sum(), np.float32)


def _stack_and_psf(scenes: Scenes) -> tuple[Pixels, Pixels]:
    """At the usual size, 64 × 256 × 256 and 31 × 21 × 21."""
    side = round((scenes.stack.size / 4 / len(scenes.stack)) ** 0.5)
    stack = scenes.stack[:, :side, :side].astype(np.float32)
    sides = (
        min(most, length // 2 - 1) | 1
        for most, length in zip((31, 21, 21), stack.shape, strict=True)
    )
    return stack, _bell(*sides)


def _moved_planes(scenes: Scenes) -> tuple[Pixels, Pixels]:
    side = len(scenes.floats) // 2
    return scenes.floats[:side, :side].copy(), scenes.floats[3 : side + 3, 7 : side + 7].copy()


def _same_shift(result: Pixels, expected: Pixels) -> bool:
    return bool(np.abs(result - expected).max() <= 0.5)


def _blobs() -> Pixels:
    return dark_bytes(sample_nuclei((254, 256), 62))


def _alike_inside(result: Pixels, expected: Pixels) -> bool:
    """Libraries round weights differently, and treat the source's rim in their own ways."""
    differs = np.abs(result - expected.astype("f4")) > 0.01 * expected.max()
    return bool(np.count_nonzero(differs) <= 0.02 * expected.size)
