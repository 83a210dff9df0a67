"""The pixels of nuclei: those above a share of the nearest peak, in a field that has nuclei."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from gpuimg._array import Array, compute
from gpuimg._engine import is_known_to_be_empty, model_of, reused
from gpuimg._engine.windows import Window, in_two_passes, pointwise
from gpuimg._operations._filtering import filtered, near
from gpuimg._operations._footprints import Radii, radii
from gpuimg._operations._sampled_values import Lattice
from gpuimg._operations.cells._levels import Counts, Levels, levels_of
from gpuimg._operations.cells._sizes import Diameter
from gpuimg._operations.labels._choosing import keep_by_intensity, keep_objects
from gpuimg._operations.labels._connecting import connected
from gpuimg._operations.labels.flooding import fill_holes
from gpuimg._operations.linear._gaussian import gaussian_filtered

# Lengths in diameters. These and the shares below were tuned as docs/segmentation.md tells.
_BLUR = 0.035
_BACKGROUND = 1.0
_SPECK = 0.085
_PEAK = 0.3
_PEAK_BLUR = 0.31
_LEAST_BLUR_IN_PIXELS = 0.45
# A top has nothing twice as high within so many steps of the lattice.
_TOP_STEPS = 2
# With fewer pixels across, a nucleus is hardly more than a hot pixel.
_LEAST_DIAMETER_TO_DESPECKLE = 5

# Shares of the nearest peak.
_CUT = 0.39
_DARK = 0.15
# Shares of the foreground's level, and of the noise's.
_LOWEST_CUT = 0.4
_SOLID = 0.7
_LOWEST_CUT_IN_NOISE = 0.7
# Diameters in pixels, and their shares: noise makes an object of few pixels more easily.
_BODY_IN_NOISE = (4.9, 5, 10), (3, 1.15, 0.8)
# Integer pixels that are nearly all equal still differ by a count, less what the blur takes.
_ONE_COUNT = 0.9
# A clump of up to so many nuclei is too small to be a ring of them.
_LONE = 2.0

# No pixel stays above its second highest neighbour, which removes hot ones even at the border.
_DESPECKLED = f"""left = {near(-1)}; right = {near(1)}; up = {near(0, -1)}; down = {near(0, 1)}
    lower = maximum(minimum(left, right), minimum(up, down))
    minimum(a, maximum(lower, minimum(maximum(left, right), maximum(up, down))))"""

PEAK_CODE = 64
"""A pixel's code counts its height in such parts of the nearest peak. Its lowest bit is set if it
is solid, which is to say bright by the measure of the whole frame."""
_CUT_CODE = 2 * round(_CUT * PEAK_CODE / 2)


class _Surfaces(NamedTuple):
    pixels: Array
    smooth: Array
    height: Array
    """Above the background."""
    body: Array
    """The height without specks."""


class _Filters:
    def __init__(self, size: Diameter) -> None:
        self.size = size
        self.sigmas = size.times(math.hypot(_BLUR, _LEAST_BLUR_IN_PIXELS / size.x))
        self.despeckles = size.x >= _LEAST_DIAMETER_TO_DESPECKLE
        _, y, x = (max(radius, self.despeckles) for radius in size.radii(_SPECK))
        self.speck = 0, int(y) * (size.axes > 1), int(x)
        # So far apart, the blurred noise of two pixels is independent.
        self.steps = [max(int(4 * sigma + 0.9), 1) for sigma in self.sigmas]
        self.wide_steps = [max(radius, 1) for radius in size.radii(_BACKGROUND)]

    def halos(self) -> tuple[Radii, Radii]:
        """Of the two passes."""
        reach = self.size.radii
        blurred = np.multiply(self.sigmas, 4).astype(int) + 1
        opened = blurred + 2 * np.array(reach(_BACKGROUND))
        body = opened + 2 * np.array(self.speck)
        counted = np.maximum(body + _TOP_STEPS * np.array(self.steps), opened + self.wide_steps)
        return tuple(counted.tolist()), tuple((body + reach(_PEAK) + reach(_PEAK_BLUR)).tolist())

    def surfaces(self, image: Array) -> _Surfaces:
        pixels = image
        if image.dtype.kind == "f":
            pixels = compute("where(isfinite(a), a, 0)", None, a=image)
        if self.despeckles:
            pixels = compute(_DESPECKLED, None, a=pixels)
        smooth = gaussian_filtered(pixels, self.sigmas, (0, 0, 0), "float32")
        height = filtered(smooth, "top_hat", self.size.radii(_BACKGROUND))
        return _Surfaces(image, smooth, height, filtered(height, "opening", self.speck))

    def counts(self, window: Window, found: _Surfaces) -> Counts:
        shape = found.smooth.shape
        fine, wide = Lattice(window, shape, self.steps), Lattice(window, shape, self.wide_steps)
        smooth = fine.of(found.smooth)
        bends = f"bend = abs(({near(-1)} - a) + ({near(1)} - a))\n"
        roughness = compute(f"{bends}where(bend > 0, bend, nan)", None, a=smooth)
        grain = compute(
            "where(c > 0, abs(a - b), nan)", None, a=fine.of(found.pixels), b=smooth, c=roughness
        )
        heights = fine.of(found.body)
        around = filtered(heights, "maximum", radii(heights, *[_TOP_STEPS] * 3))
        tops = compute("where(2 * a >= b, a, 0)", None, a=heights, b=around)
        background = compute("a - b", None, a=wide.of(found.smooth), b=wide.of(found.height))
        rises = " + ".join(
            f"maximum(abs({near(*step)} - a), abs({near(*-step)} - a))"
            for step in np.eye(3, dtype=int)
        )
        return Counts(
            heights=fine.counts(heights),
            tops=fine.counts(tops),
            roughness=fine.counts(roughness),
            grain=fine.counts(grain),
            background=wide.counts(abs(background)),
            rises=wide.counts(compute(rises, None, a=background)),
        )

    def codes(self, found: _Surfaces, levels: Levels, threshold: float | None) -> Array:
        reach = self.size.radii
        peak = filtered(filtered(found.body, "maximum", reach(_PEAK)), "mean", reach(_PEAK_BLUR))
        least_cut = _LOWEST_CUT_IN_NOISE * levels.noise
        if threshold is None:
            limits = ""
            operands = {
                "solid": max(_SOLID * levels.foreground, least_cut),
                "lowest_peak": max(_LOWEST_CUT * levels.foreground, least_cut) / _CUT,
                "ceiling": levels.ceiling,
            }
        else:
            limits = f"""solid = threshold - (smooth - height)
                lowest_peak = maximum(solid * {_LOWEST_CUT / _SOLID / _CUT}, in_noise)"""
            operands = {"threshold": threshold, "in_noise": least_cut / _CUT, "ceiling": math.inf}
        # An outline halfway between the height and the body is smooth, and still true.
        formula = f"""{limits}
            top = maximum(minimum(peak, ceiling), lowest_peak)
            code = (height + body) * {_CUT_CODE / _CUT / 2} / top
            is_solid = height > solid and body >= least_body
            where(code > {_DARK * _CUT_CODE / _CUT}, uint8(code) & 254 | is_solid, uint8(0))"""
        operands["least_body"] = levels.noise * np.interp(self.size.x, *_BODY_IN_NOISE)
        return compute(formula, "uint8", peak=peak, **found._asdict(), **operands)


def foreground_codes(image: Array, size: Diameter, threshold: float | None) -> Array:
    """0 in the background. ``PEAK_CODE`` tells what the others mean."""
    filters = _Filters(size)
    is_counted = model_of(image).dtype.kind in "iu"
    least_noise = min(_ONE_COUNT / filters.sigmas[2], _ONE_COUNT) * is_counted
    codes = in_two_passes(
        image,
        prepare=filters.surfaces,
        look=filters.counts,
        finish=lambda counts: levels_of(counts, least_noise),
        make=lambda found, levels: filters.codes(found, levels, threshold),
        dtype="uint8",
        halos=filters.halos(),
    )
    return reused(_with_holes_filled(reused(codes), size))


def _with_holes_filled(codes: Array, size: Diameter) -> Array:
    """A hole in a nucleus is a nucleolus, but one in a ring of nuclei is background.

    It counts as the first if its clump is small, or if it is nowhere dark.
    """
    marked = pointwise(f"where(a >= {_CUT_CODE}, a, uint8(0))", "uint8", a=codes)
    filled = reused(fill_holes(marked, dtype="bool"))
    gaps = connected(pointwise("b > bool(a)", "bool", a=marked, b=filled), diagonals=False)
    if is_known_to_be_empty(gaps):
        return marked
    shallow = keep_by_intensity(
        gaps, codes, lambda holes, found: (found.min > 1) & (holes.area < size.pixels()), False
    )
    lone = keep_objects(
        connected(filled, diagonals=False),
        lambda clumps: clumps.area <= _LONE * size.pixels(),
        False,
    )
    formula = f"where(a, a, where(b | c, uint8({PEAK_CODE + 1}), uint8(0)))"
    return pointwise(formula, "uint8", a=marked, b=shallow, c=lone)
