"""Images whose figures lie far from those of the others."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

# Iglewicz and Hoaglin's limit, in standard deviations as the median deviation estimates them.
_FAR = 3.5
_DEVIATIONS_IN_A_SIGMA = 0.6745
# Where nearly all agree, a small difference is still no news.
_LEAST_SIGMA_BY_MEDIAN = 0.05
_FEWEST_IMAGES = 5
# The median of fewer is too much a matter of chance.
_FEWEST_OBJECTS = 10
_MUCH_SATURATION = 0.01


class Finding(NamedTuple):
    image: int
    reason: str
    severity: float


def findings(rows: Sequence[Mapping[str, Any]], figures: Sequence[str]) -> list[Finding]:
    """The worst first."""
    found = [each for name in figures for each in _of_figure(rows, name)]
    return sorted(found, key=lambda each: -each.severity)


def _of_figure(rows: Sequence[Mapping[str, Any]], name: str) -> Iterator[Finding]:
    values = np.array([row.get(name, np.nan) for row in rows], float)
    known, kind = values[np.isfinite(values)], name.partition("-")[0]
    if kind == "saturation":
        for image in np.flatnonzero(values >= _MUCH_SATURATION).tolist():
            yield Finding(image, f"{name}: {values[image]:.1%} of the pixels", 100 * values[image])
        return
    scores, median = np.zeros(len(rows)), float(np.median(known)) if len(known) else 0.0
    if len(known) >= _FEWEST_IMAGES:
        sigma = np.median(np.abs(known - median)) / _DEVIATIONS_IN_A_SIGMA
        by_chance = np.sqrt(max(median, 1)) if kind == "count" else 0
        sigma = max(sigma, _LEAST_SIGMA_BY_MEDIAN * abs(median), by_chance)
        scores = (values - median) / (sigma or np.inf)
    if kind.startswith("median"):
        scores[[row.get("count", 0) < _FEWEST_OBJECTS for row in rows]] = 0
    is_empty = (values == 0) & (kind == "count") & (median > 0)
    # An image cannot be too sharp.
    is_far = (scores < -_FAR) | ((scores > _FAR) & (kind != "focus"))
    for image in np.flatnonzero(is_far | is_empty).tolist():
        side = "low" if values[image] < median else "high"
        reason = f"{side} {name}: {_short(values[image])}, against a usual {_short(median)}"
        yield Finding(image, reason, max(abs(scores[image]), _FAR))


def _short(value: float) -> str:
    return f"{value:.0f}" if abs(value) >= 100 else f"{value:.3g}"
