"""How bright a nucleus must be, from histograms that noise, shading and specks cannot mislead."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gpuimg._operations._objects import Column
from gpuimg._operations._sampled_values import bin_values, quantile

# The highest bump that noise makes, as a multiple of the median of each sign of noise.
_BUMP_PER_ROUGHNESS = 5.5
_BUMP_PER_GRAIN = 13
_BUMP_PER_BACKGROUND = 0.3
# Shading leaves about its rise over the background's radius, at the image's border.
_BUMP_PER_RISE = 1.7
# Float32 rounds the background by less than this share of it.
_ROUNDING = 1e-5
# What is this much brighter than the next class, and this much rarer, is debris.
_DEBRIS_BRIGHTNESS = 4
_DEBRIS_RARITY = 3
_CEILING_PER_TOP = 4
_LEVEL_PER_TOP = 0.5


@dataclass
class Counts:
    """Histograms over a lattice."""

    heights: Column
    """Above the background."""
    tops: Column
    """The same, with 0 on the slopes of something brighter."""
    roughness: Column
    """Second differences of the blurred image, where they are not 0."""
    grain: Column
    """What the blur has taken from the same pixels."""
    background: Column
    rises: Column
    """Of the background, over its radius."""

    def __add__(self, other: Counts) -> Counts:
        return Counts(**{name: own + vars(other)[name] for name, own in vars(self).items()})


class Levels(NamedTuple):
    """Heights above the background."""

    noise: float
    """No bump of an empty field is higher."""
    foreground: float
    """Between the background and the nuclei."""
    ceiling: float
    """What is higher is no brighter a nucleus, but a speck."""


class _Split(NamedTuple):
    level: float
    median: float
    pixels: float
    """These two are of the pixels from this level to the one before."""
    darker: float


def levels_of(counts: Counts, least_noise: float) -> Levels:
    noise = max(_highest_bump(counts), least_noise, _ROUNDING * quantile(counts.background, 1))
    typical = _typical_top(counts.tops, noise)
    ceiling = _CEILING_PER_TOP * typical
    split = next(_splits(counts.heights, ceiling), None)
    return Levels(noise, min(split.level, _LEVEL_PER_TOP * typical) if split else noise, ceiling)


def _highest_bump(counts: Counts) -> float:
    """Roughness tells of any noise, but also of crowded nuclei. The grain tells only of noise that
    changes from pixel to pixel. Any other is taken to be faint beside the background.
    """
    roughness, grain, background, rise = (
        quantile(each, 0.5)
        for each in (counts.roughness, counts.grain, counts.background, counts.rises)
    )
    credible = max(_BUMP_PER_GRAIN * grain, _BUMP_PER_BACKGROUND * background)
    return max(min(_BUMP_PER_ROUGHNESS * roughness, credible), _BUMP_PER_RISE * rise)


def _typical_top(tops: Column, noise: float) -> float:
    """The median of the brightest class that is not debris."""
    typical, brighter = math.inf, 0.0
    for split in _splits(tops, math.inf):
        if brighter and split.median <= noise:
            break
        is_far_dimmer = typical > _DEBRIS_BRIGHTNESS * split.median
        if is_far_dimmer and split.pixels > _DEBRIS_RARITY * brighter:
            typical = split.median
        brighter += split.pixels
        if split.level <= noise or _DEBRIS_RARITY * brighter >= split.darker:
            break
    return max(typical, noise)


def _splits(histogram: Column, ceiling: float) -> Iterator[_Split]:
    """Otsu's, then that of the darker class, and so on.

    Heights are taken to the power 3/4, or bright nuclei would pull the level above dim ones. Square
    roots round alike on every machine.
    """
    used = np.flatnonzero(histogram)
    heights, pixels = np.minimum(bin_values()[used], ceiling), histogram[used].astype(float)
    roots = np.sqrt(heights) * np.sqrt(np.sqrt(heights))
    counts, sums = np.cumsum(pixels), np.cumsum(pixels * roots)
    last = len(heights) - 1
    while last > 0:
        dark, bright = counts[:last], counts[last] - counts[:last]
        dark_means, bright_means = sums[:last] / dark, (sums[last] - sums[:last]) / bright
        best = int(np.argmax(dark * bright * np.square(bright_means - dark_means)))
        level = np.interp((dark_means[best] + bright_means[best]) / 2, roots, heights)
        median = heights[np.searchsorted(counts, dark[best] + bright[best] / 2)]
        yield _Split(float(level), float(median), float(bright[best]), float(dark[best]))
        last = best
