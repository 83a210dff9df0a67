"""What a stain says of where each cell ends: heights to flood, a mask, and seeds of background."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from gpuimg._array import Array, compute
from gpuimg._engine import model_of, reused
from gpuimg._engine.windows import Window, at_once, by_windows, pointwise, surveyed
from gpuimg._operations._filtering import filtered
from gpuimg._operations._footprints import pixel_sizes
from gpuimg._operations._objects import Column
from gpuimg._operations._sampled_values import Lattice, bin_values, quantile
from gpuimg._operations.cells._sizes import Diameter
from gpuimg._operations.labels._choosing import keep_by_intensity, parts_that_reach
from gpuimg._operations.labels._connecting import connected
from gpuimg._operations.labels._flooding import flooded_nearby
from gpuimg._operations.labels.distances import distance_transform
from gpuimg._operations.linear.gaussian import gaussian_blur
from gpuimg._operations.statistics._thresholding import level_by_name, range_without_outliers

# In diameters of a nucleus.
BLUR = 0.06
_FARTHEST = 2.5
_RIM = 0.1
_NEAR = 0.4
_WIDEST_GAP = 0.4
# The cytoplasm ends at this share of the way from the background to what lies near the nuclei.
_CUT = 0.3
_BACKGROUND_QUANTILE = 0.02
_MOST_DIM_CYTOPLASM = 0.25
_NUCLEUS, _OTHER = 2, 1


class Growth(NamedTuple):
    """Lengths count pixels along x."""

    size: Diameter
    sigma: float
    threshold: float | None
    max_distance: float | None
    max_extent: float
    spare_ids: tuple[int, int]


class _Stain(NamedTuple):
    smooth: Array
    darkest: float

    @classmethod
    def of(cls, image: Array, how: Growth) -> _Stain:
        z, y, x = how.size.times(how.sigma / how.size.x)
        smooth = gaussian_blur(image, None, x, y, z)
        darkest = range_without_outliers(smooth)[0]
        return cls(smooth, darkest if math.isfinite(darkest) else 0)


def cells_around(
    nuclei: Array, cytoplasm: Array | None, membrane: Array | None, how: Growth
) -> Array:
    """Of one frame, with at least one of the stains."""
    farthest = _FARTHEST * how.size.x if how.max_distance is None else how.max_distance
    away = _distances(nuclei, how.size, max(farthest, _NEAR * how.size.x) + 1)
    (background, unknown), seeds = how.spare_ids, nuclei
    body = None if cytoplasm is None else _Stain.of(cytoplasm, how)
    wall = None if membrane is None else _Stain.of(membrane, how)
    if body is not None:
        mask = _cytoplasm(body, away, how)
    elif wall is not None:
        mask = pointwise("a >= 0", "bool", a=away)
        formula = "where(a, a, where(b > 0 or c > farthest, background, 0))"
        empty = _empty_compartments(wall, away, how)
        seeds = pointwise(
            formula, "uint32", a=nuclei, b=empty, c=away, farthest=farthest, background=background
        )
    # Both rise with the distance, so cells meet midway where the stain tells nothing.
    if wall is not None:
        formula = "maximum(a - low, tiny) * sqrt(minimum(b, near))"
        stain, near = wall, how.size.x
    elif body is not None:
        formula = "sqrt(minimum(b, near)) / maximum(a - low, tiny)"
        stain, near = body, farthest
    heights = pointwise(
        formula, "float32", a=stain.smooth, b=away, low=stain.darkest, near=near, tiny=1e-20
    )
    cells = flooded_nearby(heights, seeds, mask, unknown, how.max_extent)
    return pointwise("where(a == b, 0, a)", "uint32", a=cells, b=background)


def _distances(nuclei: Array, size: Diameter, limit: float) -> Array:
    """To the nearest nucleus in pixels along x, or else the limit."""
    width = pixel_sizes(model_of(nuclei))[2]

    def capped(_: Window, part: Array) -> Array:
        lengths = distance_transform(part == 0)
        return compute("minimum(a / b, c)", None, a=lengths, b=width, c=limit)

    halo = [math.ceil(length) for length in size.times(limit / size.x)]
    return by_windows(nuclei, make=capped, dtype="float32", halo=halo)


def _cytoplasm(body: _Stain, away: Array, how: Growth) -> Array:
    """The stained pixels that are connected to a nucleus."""
    level = _cytoplasm_level(body, away, how.size) if how.threshold is None else how.threshold
    limit = math.inf if how.max_distance is None else how.max_distance
    formula = f"where(b == 0, uint8({_NUCLEUS}), uint8((a > level or b <= rim) and b <= limit))"
    codes = pointwise(
        formula, "uint8", a=body.smooth, b=away, level=level, rim=_RIM * how.size.x, limit=limit
    )
    return reused(parts_that_reach(reused(codes), _NUCLEUS, False, "bool"))


def _cytoplasm_level(body: _Stain, away: Array, size: Diameter) -> float:
    """A histogram's own threshold would cut through the cells of a field that they fill."""
    steps = [max(radius, 1) for radius in size.radii(_RIM)]

    def look(window: Window, smooth: Array, distances: Array) -> Column:
        lattice = Lattice(window, smooth.shape, steps)
        heights = compute("maximum(a - b, 0)", None, a=lattice.of(smooth), b=body.darkest)
        ring = {"b": lattice.of(distances), "rim": _RIM * size.x, "near": _NEAR * size.x}
        near = compute("where(rim < b <= near, a, nan)", None, a=heights, **ring)
        return np.array([lattice.counts(heights), lattice.counts(near)])

    everywhere, near = at_once(surveyed(body.smooth, away, look=look), away)
    floor = quantile(everywhere, _BACKGROUND_QUANTILE)
    rise = _CUT * max(quantile(near, 0.5) - floor, 0)
    lower, below = (everywhere[bin_values() <= floor + n].sum() for n in (rise / 2, rise))
    # A background would gather at the dark end. These are only the dimmest parts of cells.
    if lower < below / 2 and below < _MOST_DIM_CYTOPLASM * everywhere.sum():
        return -math.inf
    return body.darkest + floor + rise


def _empty_compartments(wall: _Stain, away: Array, how: Growth) -> Array:
    """Labels of the spaces that membranes close off from every nucleus, narrow gaps aside."""
    level = level_by_name(wall.smooth, "otsu", None) if how.threshold is None else how.threshold
    reach = how.size.radii(_WIDEST_GAP / 2)

    def coded(_: Window, smooth: Array, distances: Array) -> Array:
        wide = filtered(compute("a <= b", None, a=smooth, b=level), "minimum", reach)
        formula = f"where(b <= rim, uint8({_NUCLEUS}), uint8(a))"
        return compute(formula, "uint8", a=wide, b=distances, rim=_RIM * how.size.x)

    codes = reused(by_windows(wall.smooth, away, make=coded, dtype="uint8", halo=reach))
    return keep_by_intensity(
        connected(codes, diagonals=False),
        codes,
        lambda spaces, found: (found.max == _OTHER) & (spaces.area >= how.size.pixels() / 2),
        relabel=False,
    )
