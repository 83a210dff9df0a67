"""When a peer's result counts as the same as ours."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from gpuimg._tools.bench.scenes import Pixels, labels

Agreement: TypeAlias = Callable[[Pixels, Pixels], bool]
"""Of the peer's result and ours."""

exact: Agreement = np.array_equal


def close(result: Pixels, expected: Pixels) -> bool:
    return bool(np.abs(result - expected).max() <= 1e-3 * np.abs(expected).max())


def close_inside(result: Pixels, expected: Pixels) -> bool:
    """Libraries round differently, and treat the image's rim in their own ways."""
    inside = tuple(slice(length // 4, length - length // 4) for length in expected.shape)
    rounding = 1 if "u" in (result.dtype.kind, expected.dtype.kind) else 1e-3
    differs = np.abs(result - expected.astype(float)) > rounding + 0.01 * np.abs(expected).max()
    return bool(differs[inside].mean() <= 0.02)


def correlated(result: Pixels, expected: Pixels) -> bool:
    """For a job whose scale or details each library defines in its own way."""
    ours, theirs = (values.ravel() - values.mean(dtype=float) for values in (expected, result))
    return bool(ours @ theirs >= 0.8 * np.sqrt((ours @ ours) * (theirs @ theirs)))


def same_basins(result: Pixels, expected: Pixels) -> bool:
    """Libraries break ties in their own ways, and may number the seeds anew."""
    renumber = np.zeros(int(expected.max()) + 1, result.dtype)
    renumber[expected] = result
    differing = np.count_nonzero(renumber[expected] != result) / np.count_nonzero(expected)
    return bool(differing <= 0.05) and same_foreground(result, expected)


def same_foreground(result: Pixels, expected: Pixels) -> bool:
    """Libraries bin differently, which moves the threshold and so a few edge pixels."""
    return bool(np.count_nonzero((result != 0) != (expected != 0)) <= 0.01 * expected.size)


def same_count(result: Pixels, expected: Pixels) -> bool:
    return bool(result.max() == expected.max()) and same_foreground(result, expected)


def same_objects(result: Pixels, expected: Pixels) -> bool:
    """Equal up to the numbering."""
    renumber = np.zeros(int(expected.max()) + 1, result.dtype)
    renumber[expected] = result
    distinct = len(np.unique(renumber)) == len(renumber) and renumber[0] == 0
    return bool(distinct) and np.array_equal(renumber[expected], result)


def as_many_objects(result: Pixels, expected: Pixels) -> bool:
    """Within a tenth, for masks of lines or points that each library places in its own way."""
    ours, theirs = (int(labels(mask).max()) for mask in (expected, result))
    return abs(ours - theirs) <= 0.1 * ours
