"""How far two channels lie in the same places."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from gpuimg._array import Array, add_up, compute
from gpuimg._base.arguments import limit, sequence
from gpuimg._base.errors import ArgumentError
from gpuimg._engine import STEP_BY_STEP, ImageLike, LabelsLike, MaskLike, Reach, operation
from gpuimg._engine.each_frame import for_each_frame, present
from gpuimg._engine.windows import Window, at_once, surveyed
from gpuimg._operations._objects import Column, Objects, quotient
from gpuimg._operations.labels._measuring_in_chunks import table_of_objects
from gpuimg._operations.statistics._levels import as_fraction
from gpuimg._operations.statistics._thresholding import level_by_name

__all__ = ["colocalization", "measure_colocalization"]

Thresholds: TypeAlias = str | Sequence[float]


def _levels(thresholds: Thresholds, images: list[Array], mask: Array | None) -> list[float]:
    if isinstance(thresholds, str):
        return [level_by_name(image, thresholds, mask) for image in images]
    levels = [limit(level, "each threshold") for level in sequence(thresholds, "thresholds")]
    if len(levels) != 2:
        raise ArgumentError(f"thresholds must be a method or two levels, not {thresholds}")
    return levels


def _pearson(both: Any, first: Any, second: Any) -> Column:
    """From the sums of the products of the deviations."""
    spread = np.sqrt(np.maximum(first, 0)) * np.sqrt(np.maximum(second, 0))
    return np.asarray(quotient(both, np.where(spread > 0, spread, np.nan)).clip(-1, 1))


@operation(result=None, reach=Reach.ARRAY, chunks=STEP_BY_STEP, as_given=True)
def colocalization(
    first: ImageLike,
    second: ImageLike,
    *,
    mask: MaskLike | None = None,
    thresholds: Thresholds = "otsu",
) -> dict[str, Any]:
    """Measure how far two channels lie in the same places, by Pearson's and Manders' coefficients.

    Empty background makes any two channels correlate, so give a mask of the cells. Manders'
    coefficients are shares of the intensity, so subtract the background first.

    Parameters
    ----------
    first, second : array_like
        Two images of one shape.
    mask : array_like, optional
        Only its non-zero pixels count.
    thresholds : str or pair of float, optional
        The levels above which each channel is present, or a method of ``find_threshold`` that finds
        them within the mask. ``(0, 0)`` gives Manders' original coefficients.

    Returns
    -------
    dict
        ``pearson`` runs from -1 to 1, and is NaN for a constant channel. ``manders_1`` is the share
        of the first channel's intensity that lies where the second is present, and ``manders_2`` is
        the reverse. ``threshold_1`` and ``threshold_2`` are the levels. For time points each is a
        column, as in ``measure``.

    See Also
    --------
    measure_colocalization : The same for each object.

    Examples
    --------
    >>> found = gpuimg.colocalization([0, 4, 4, 0], [0, 9, 0, 0])
    >>> round(found["pearson"], 3), found["manders_1"], found["manders_2"]
    (0.577, 0.5, 1.0)
    """

    def of_frame(first: Array, second: Array, mask: Array | None = None) -> dict[str, float]:
        low_a, low_b = _levels(thresholds, [first, second], mask)
        images = [first, second] if mask is None else [first, second, mask]

        def sums(formulas: list[str], **numbers: float) -> list[Any]:
            def look(_: Window, a: Array, b: Array, inside: Array | None = None) -> Column:
                terms = formulas if inside is None else [f"where(m, {f}, 0)" for f in formulas]
                found = (add_up(term, None, a=a, b=b, m=inside, **numbers) for term in terms)
                return np.array([as_fraction(total) for total in found], object)

            return list(at_once(surveyed(*images, look=look), first))

        shared = ["where(b > low_b, a, 0)", "where(a > low_a, b, 0)"]
        sum_a, sum_b, with_b, with_a = sums(["a", "b", *shared], low_a=low_a, low_b=low_b)
        count = first.size if mask is None else sums(["1"])[0]
        mean_a, mean_b = (float(np.float32(total / (count or 1))) for total in (sum_a, sum_b))
        products = sums(["(a - p) * (b - q)", "(a - p) ** 2", "(b - q) ** 2"], p=mean_a, q=mean_b)
        # The deviations were taken from the rounded means.
        off_a, off_b = float(sum_a) - count * mean_a, float(sum_b) - count * mean_b
        offsets = np.array([off_a * off_b, off_a * off_a, off_b * off_b]) / float(count or 1)
        return {
            "pearson": float(_pearson(*(np.array(products, float) - offsets))),
            "manders_1": float(with_b / sum_a) if sum_a else math.nan,
            "manders_2": float(with_a / sum_b) if sum_b else math.nan,
            "threshold_1": low_a,
            "threshold_2": low_b,
        }

    found: dict[str, Any] = for_each_frame(
        of_frame, first=first, second=second, **present(mask=mask)
    )
    return found


def _products_of_deviations(objects: Objects, a: Array, b: Array) -> Column:
    """Their sum in each object."""
    of_a, of_b = objects.intensities(a), objects.intensities(b)
    if max(a.itemsize, b.itemsize) < 4:  # Then all three sums of squares are exact.
        of_both = objects.intensities(compute("a + b", "int32", a=a, b=b)).squared_deviations
        return np.asarray((of_both - of_a.squared_deviations - of_b.squared_deviations) / 2)
    mean_a, mean_b = of_a.mean.astype(np.float32), of_b.mean.astype(np.float32)
    means = {"p": objects.paint(mean_a), "q": objects.paint(mean_b)}
    products = objects.intensities(compute("(a - p) * (b - q)", None, a=a, b=b, **means)).sum
    with np.errstate(invalid="ignore"):
        return np.asarray(products - objects.area * (of_a.mean - mean_a) * (of_b.mean - mean_b))


@operation(result=None, reach=Reach.ARRAY, chunks=STEP_BY_STEP, as_given=True)
def measure_colocalization(
    labels: LabelsLike, first: ImageLike, second: ImageLike, *, thresholds: Thresholds = "otsu"
) -> dict[str, Column]:
    """Measure Pearson's and Manders' coefficients of two channels in each object, as a table.

    Manders' coefficients are shares of the intensity, so subtract the background first.

    Parameters
    ----------
    labels : array_like
        The label image. Time points are told apart as in ``measure``.
    first, second : array_like
        The two channels.
    thresholds : str or pair of float, optional
        The levels above which each channel is present. A method of ``find_threshold`` finds one for
        each channel, from the pixels of all objects together.

    Returns
    -------
    dict
        NumPy columns with a row for each object: ``label``, and ``pearson``, ``manders_1`` and
        ``manders_2`` as ``colocalization`` defines them.

    Examples
    --------
    >>> table = gpuimg.measure_colocalization([1, 1, 2, 2], [0, 4, 0, 4], [1, 9, 9, 1])
    >>> print(table["pearson"], table["manders_1"])
    [ 1. -1.] [1. 0.]
    """

    def of_frame(labels: Array, first: Array, second: Array) -> dict[str, Column]:
        low_a, low_b = _levels(thresholds, [first, second], labels)

        def columns(objects: Objects, a: Array, b: Array) -> dict[str, Column]:
            objects.fetch(images=[a, b])
            of_a, of_b = objects.intensities(a), objects.intensities(b)
            terms = [
                compute("where(b > c, a, 0)", a.dtype, a=a, b=b, c=low_b),
                compute("where(a > c, b, 0)", b.dtype, a=a, b=b, c=low_a),
            ]
            objects.fetch(images=terms)
            with_b, with_a = (objects.intensities(term).sum for term in terms)
            both = _products_of_deviations(objects, a, b)
            return {
                "pearson": _pearson(both, of_a.squared_deviations, of_b.squared_deviations),
                "manders_1": quotient(with_b, of_a.sum),
                "manders_2": quotient(with_a, of_b.sum),
            }

        return table_of_objects(labels, first, second, columns=columns)

    table: dict[str, Column] = for_each_frame(of_frame, labels=labels, first=first, second=second)
    return table
