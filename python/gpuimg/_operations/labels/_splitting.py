"""Splitting clumps of objects. In chunks, each is split within a window that holds all of it."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from gpuimg._array import Array, compute, pixels_of, with_pixels
from gpuimg._base.arguments import number
from gpuimg._base.errors import ArgumentError
from gpuimg._engine import step
from gpuimg._engine.chunked.boxes import corner_of, lie_in
from gpuimg._engine.chunked.held import held
from gpuimg._engine.chunked.image import Lazy, derive, survey
from gpuimg._engine.chunked.nodes import Part
from gpuimg._operations._footprints import in_pixels, pixel_sizes
from gpuimg._operations._objects import Column
from gpuimg._operations.labels._connecting import connected, connected_in_chunks
from gpuimg._operations.labels._growing import grown
from gpuimg._operations.labels._summits import Summits, seeds_at, spaced, summits
from gpuimg._operations.labels._tallies import MergedObjects, tallies
from gpuimg._operations.labels.distances import distance_transform
from gpuimg._operations.labels.flooding import find_peaks, watershed
from gpuimg._operations.linear.gaussian import gaussian_blur


class _Clumps(NamedTuple):
    extents: Column
    """The longest along each axis, in pixels."""
    depth: float
    """No pixel is farther from the background, in the image's unit."""


def _clumps(mask: Lazy, limits: Sequence[float]) -> Any:
    sizes, shape = np.array(pixel_sizes(mask.probe())[-mask.ndim :]), mask.grid.shape

    def checked(objects: MergedObjects) -> _Clumps:
        lows, highs = (
            ends[:, len(shape) - 1 :: -1].astype(int) for ends in (objects.lowest, objects.highest)
        )
        spans = highs - lows + 1
        if (spans > limits).any():
            worst = (spans / limits).max(axis=1).argmax()
            raise ArgumentError(
                f"the clump of objects at {lows[worst].tolist()} spans {spans[worst].tolist()} "
                f"pixels, but max_extent allows {list(limits)}; make it "
                f"{math.ceil(10 * (spans / limits).max()) / 10} times as large"
            )
        open_ends = (lows > 0).astype(int) + (highs + 1 < shape)
        # With no open end at all, the clump's own window is the whole image.
        ways_out = np.where(
            open_ends > 0, np.ceil(spans / np.maximum(open_ends, 1)) * sizes, np.inf
        ).min(axis=1)
        return _Clumps(spans.max(axis=0, initial=0), ways_out[np.isfinite(ways_out)].max(initial=0))

    return tallies(connected_in_chunks(mask, diagonals=True), finish=checked)


def _limits(lengths: Sequence[float], image: Lazy) -> list[int]:
    if not 1 <= lengths[-1] < math.inf:
        raise ArgumentError(f"max_extent must be at least one pixel, not {lengths[-1]}")
    return [math.ceil(length) for length in lengths[-image.ndim :]]


def _windows_of_clumps(
    mask: Lazy, max_extent: float, blur: Column | int = 0
) -> tuple[Any, Callable[[_Clumps], list[int]], list[int]]:
    """The survey of the clumps, the halo that its table calls for, and the widest such halo."""
    probe = mask.probe()
    limits = _limits(in_pixels(probe, max_extent, None, "max_extent"), mask)
    spacing = np.array(pixel_sizes(probe)[-mask.ndim :])

    def halo(found: _Clumps) -> list[int]:
        """The clumps, their pixels' neighbours, the blur of those, and the way out."""
        return [int(length) for length in found.extents + 1 + blur + np.ceil(found.depth / spacing)]

    return _clumps(mask, limits), halo, halo(_Clumps(np.array(limits), max(limits * spacing)))


def _grown_in_chunks(spots: Lazy, mask: Lazy, max_extent: float) -> Lazy:
    limits = _limits([number(max_extent, "max_extent")] * 3, mask)

    def in_both(part: Part) -> Array:
        marked, inside = part.images()
        return marked & inside

    def spread(part: Part, clumps: _Clumps) -> Array:
        starts, inside = part.images(clumps.extents.tolist())
        return grown(starts, inside)

    seeds = connected_in_chunks(derive(in_both, [spots, mask], bool), diagonals=True)
    sources = [held(seeds, "uint32"), mask]
    return derive(spread, sources, np.uint32, halo=limits, tables=[_clumps(mask, limits)])


@step(chunks=_grown_in_chunks)
def grow_within_clumps(spots: Array, mask: Array, max_extent: float) -> Array:
    """Number the spots within the mask, and give each of its pixels the first to reach it."""
    return grown(connected(spots & mask, diagonals=True), mask)


class Splitting(NamedTuple):
    """How ``split_clumps`` works, in pixels along x unless stated."""

    sigmas: tuple[float, float, float]
    """Of the blur of the depth, along x, y and z."""
    deepest: float
    """In the image's unit. This keeps a mask without background finite."""
    least_distance: float
    """Between two seeds."""

    def depth(self, weights: Array) -> Array:
        formula = "minimum(a, b) * sqrt(c)"
        deep = compute(formula, None, a=distance_transform(weights), b=self.deepest, c=weights)
        return gaussian_blur(deep, None, *self.sigmas)


def _flooded(depth: Array, weights: Array, seeds: Array) -> Array:
    # The bits of floats from 0 up sort as those do.
    bits = pixels_of(compute("a * b", "float32", a=depth, b=weights)).bits_as("uint32")
    return watershed(~with_pixels(depth, bits), seeds, mask=weights)


def _split_in_chunks(weights: Lazy, how: Splitting, max_extent: float) -> Lazy:
    """One pass finds the seeds of the whole frame, and the next floods from them."""
    blur = np.multiply(how.sigmas[::-1], 4)[-weights.ndim :].astype(int)
    clumps, halo, widest = _windows_of_clumps(weights, max_extent, blur)
    sizes = pixel_sizes(weights.probe())

    def own_summits(part: Part, found: _Clumps) -> list[Summits]:
        inside = part.image(halo(found))
        every = summits(how.depth(inside), 0, inside, corner_of(part.window))
        ours = lie_in(every.places, part.box)
        return [Summits(*(column[ours] for column in every))]

    def peaks(parts: list[Summits]) -> Column:
        every = Summits(*(np.concatenate(columns) for columns in zip(*parts, strict=True)))
        return spaced(every, sizes, how.least_distance)

    def flooded(part: Part, found: _Clumps, places: Column) -> Array:
        inside = part.image(halo(found))
        rows = np.flatnonzero(lie_in(places, part.window))
        seeds = seeds_at(inside, places[rows] - corner_of(part.window), rows + 1)
        return _flooded(how.depth(inside), inside, seeds)

    seeds = survey(derive(own_summits, [weights], halo=widest, tables=[clumps]), finish=peaks)
    return held(
        derive(flooded, [weights], np.uint32, halo=widest, tables=[clumps, seeds]), "uint32"
    )


@step(chunks=_split_in_chunks)
def split_clumps(weights: Array, how: Splitting, max_extent: float) -> Array:
    """Labels from a watershed of the depth in the pixels that are not 0, with a seed on each peak.

    Seeds are drawn to high weights, and the lines between objects to low ones.
    """
    depth = how.depth(weights)
    seeds = find_peaks(
        depth, min_distance=how.least_distance, threshold=0, mask=weights, as_labels=True
    )
    return _flooded(depth, weights, seeds)


def _from_marks_in_chunks(mask: Lazy, mark: Callable[[Array], Array], max_extent: float) -> Lazy:
    mask = held(mask, "bool")
    clumps, halo, widest = _windows_of_clumps(mask, max_extent)

    def marks(part: Part, found: _Clumps) -> Array:
        return mark(distance_transform(part.image(halo(found))))

    def flooded(part: Part, found: _Clumps) -> Array:
        seeds, inside = part.images(halo(found))
        return _flooded_from(distance_transform(inside), seeds, inside)

    marked = derive(marks, [mask], bool, halo=widest, tables=[clumps])
    seeds = held(connected_in_chunks(marked, diagonals=True), "uint32")
    return derive(flooded, [seeds, mask], np.uint32, halo=widest, tables=[clumps])


def _flooded_from(depth: Array, seeds: Array, mask: Array) -> Array:
    return watershed(-depth, seeds, mask=mask, connectivity="box")


@step(chunks=_from_marks_in_chunks)
def flood_from_marks(mask: Any, mark: Callable[[Array], Array], max_extent: float) -> Array:
    """Labels from a watershed of the mask's depth, from the seeds that ``mark`` finds in that.

    It must look at each clump alone.
    """
    depth = distance_transform(mask)
    return _flooded_from(depth, connected(mark(depth), diagonals=True), mask)
