"""A watershed in chunks, which proves for each that nothing beyond its halo could change it."""

from __future__ import annotations

import math

from gpuimg._array import Array, compute
from gpuimg._base.errors import ArgumentError
from gpuimg._engine import model_of
from gpuimg._engine.windows import Window, by_windows
from gpuimg._operations._footprints import in_pixels
from gpuimg._operations.labels.flooding import watershed


def flooded_nearby(
    heights: Array, seeds: Array, mask: Array, spare_id: int, max_extent: float
) -> Array:
    """``max_extent`` counts pixels along x. No seed has the spare id.

    The cut faces of a window become seeds too. No water from outside could come sooner than theirs,
    so what they do not reach is as in the whole image.
    """
    if not max_extent >= 1:
        raise ArgumentError(f"max_extent must be at least one pixel, not {max_extent}")

    def flood(window: Window, heights: Array, seeds: Array, mask: Array) -> Array:
        faces = window.cut_faces(seeds.shape)
        if not faces:
            return watershed(heights, seeds, mask=mask)
        starts = seeds.copy()
        for face in faces:
            starts[face] = compute("where(a, a, b)", None, a=starts[face], b=spare_id)
        flooded = watershed(heights, starts, mask=mask)
        if (window.own_part(flooded) == spare_id).any():
            raise ArgumentError(
                f"near {list(window.corner)}, an object may reach farther than max_extent, which "
                f"is {max_extent:g} pixels; make it larger"
            )
        return flooded

    halo = [
        math.ceil(length) for length in in_pixels(model_of(seeds), max_extent, None, "max_extent")
    ]
    return by_windows(heights, seeds, mask, make=flood, dtype="uint32", halo=halo)
