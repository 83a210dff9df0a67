"""The shift between two images, from the peak of their cross-correlation.

A first search on small copies finds it roughly. The parts that then overlap are tapered and
correlated in full. A taper pulls the peak toward no shift, so it moves along until both agree.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpuimg._array import Array, compute, table, viewed
from gpuimg._operations._spectra import Domain, Spectrum, finite_extremes, three

_Vector = NDArray[Any]

_ROUGH_PIXELS, _SHORTEST_ROUGH_AXIS = 1 << 16, 48
# The share of each axis that is tapered, on both ends together.
_ROUGH_TAPER, _FINE_TAPER = 0.2, 0.3
# In pixels. Smoothing calms the noise, and lets the peak be interpolated.
_SIGMA = 1.2
# In pixels. Waves that are much longer belong to the illumination, which does not move.
_LONGEST_WAVE = 48
# The peak is interpolated from this many pixels to each side.
_RADIUS = 4
_ROUNDS, _SETTLED = 8, 0.004
# Along a longer axis, the taper's pull is too slight to matter.
_LONG_AXIS = 384
_FEWEST_OVERLAPPING = 3


def shift_between(reference: Array, moving: Array) -> _Vector:
    """Of two frames of one shape, along each axis."""
    ranges = [finite_extremes(reference, "the reference"), finite_extremes(moving, "the image")]
    if any(low == high for low, high in ranges):
        return np.zeros(reference.ndim)
    scales = [1 / (high / 2 - low / 2) / 2 for low, high in ranges]
    pair = [viewed(image, three(image.shape)) for image in (reference, moving)]
    steps = _rough_steps(pair[0].shape)
    small = [_binned(image, steps, scale) for image, scale in zip(pair, scales, strict=True)]
    levels = [float(image.mean()) for image in small]
    shift, reach = _rough_shift(small, levels) * steps, np.array(steps) + 1
    is_long = all(length == 1 or length >= _LONG_AXIS for length in pair[0].shape)
    for _ in range(_ROUNDS):
        earlier, shift = shift, _refined(pair, scales, levels, shift, reach)
        if np.abs(shift - earlier).max() < (max(steps) if is_long else _SETTLED):
            break
        reach = np.full(3, 2)
    return np.asarray(shift[3 - reference.ndim :].round(3) + 0.0)


def _rough_steps(shape: Sequence[int]) -> list[int]:
    steps = [1, 1, 1]
    while math.prod(lengths := np.floor_divide(shape, steps).tolist()) > _ROUGH_PIXELS:
        if max(lengths) < 2 * _SHORTEST_ROUGH_AXIS:
            break
        steps[lengths.index(max(lengths))] *= 2
    return steps


def _binned(image: Array, steps: Sequence[int], scale: float) -> Array:
    for axis, step in enumerate(steps):
        if step > 1:
            before, length, after = image.shape[:axis], image.shape[axis], image.shape[axis + 1 :]
            whole = (
                image[(*[slice(None)] * axis, slice(length - length % step))]
                if length % step
                else image
            )
            grouped = viewed(whole, (math.prod(before) * (length // step), step, math.prod(after)))
            image = viewed(grouped.mean(axis=1), (*before, length // step, *after))
    return compute("a * b", "float32", a=image, b=scale)


def _taper(length: int, share: float, moved: float) -> _Vector:
    """It falls to 0 before both ends, even when it is moved by half a pixel."""
    if length == 1:
        return np.ones(1)
    inside = (length - 0.5) / 2 - np.abs(np.arange(length) - moved - (length - 1) / 2)
    rise = np.clip(inside / min(max(share * length / 2, 4), length / 2), 0, 1)
    return np.asarray(rise * rise * (3 - 2 * rise))


def _tapered(image: Array, scale: float, level: float, share: float, moved: _Vector) -> Array:
    tapers = {
        name: table(
            _taper(image.shape[axis], share, moved[axis]).reshape(-1, *[1] * (2 - axis)),
            "float32",
            image.device,
        )
        for axis, name in enumerate("zyx")
    }
    rows = compute("z * y", None, **tapers)
    return compute(
        "(a * scale - level) * rows * x",
        "float32",
        a=image,
        scale=scale,
        level=level,
        rows=rows,
        x=tapers["x"],
    )


def _correlation(first: Array, second: Array, least: Sequence[int], weight: str) -> Array:
    """``weight`` is a formula of the squared frequency ``f``, and of ``re`` and ``im``."""
    domain = Domain.periodic(first, least)
    (a, b), (c, d) = domain.spectrum(first), domain.spectrum(second)
    squares = domain.tables(lambda _, cycles: cycles * cycles)
    f = compute("z + y + x", None, **squares)
    lead = f"re = a * c + b * d\nim = b * c - a * d\nweight = {weight}\n"
    cross = (
        compute(f"{lead}{part} * weight", None, a=a, b=b, c=c, d=d, f=f) for part in ("re", "im")
    )
    return domain.image(Spectrum(*cross))


_SMOOTH = f"exp(f * {-2 * (math.pi * _SIGMA) ** 2:.6f})"
_FINE_WEIGHT = f"{_SMOOTH} * f / (f + {_LONGEST_WAVE**-2:.9f})"
# Half way to the phase correlation, whose peak is sharp but which heeds noise as much as objects.
_ROUGH_WEIGHT = f"{_FINE_WEIGHT} / (sqrt(sqrt(re * re + im * im)) + 1e-12)"


def _rough_shift(small: Sequence[Array], levels: Sequence[float]) -> _Vector:
    first, second = (
        _tapered(each, 1, level, _ROUGH_TAPER, np.zeros(3))
        for each, level in zip(small, levels, strict=True)
    )
    # With this room, a shift of more than half the image is not taken for its opposite.
    scores = _correlation(first, second, [n + n // 2 for n in first.shape], _ROUGH_WEIGHT)
    peak, lengths = (
        np.array(np.unravel_index(int(scores.argmax()), scores.shape)),
        np.array(scores.shape),
    )
    return np.asarray(np.where(2 * peak > lengths, peak - lengths, peak), float)


def _refined(
    pair: Sequence[Array],
    scales: Sequence[float],
    levels: Sequence[float],
    shift: _Vector,
    reach: _Vector,
) -> _Vector:
    """The best shift within ``reach`` of this one."""
    shape = np.array(pair[0].shape)
    most = np.maximum(shape - _FEWEST_OVERLAPPING, 0)
    whole = np.clip(shift.round(), -most, most).astype(int)
    rest, lengths = np.clip(shift - whole, -0.5, 0.5), shape - np.abs(whole)
    parts = []
    for image, scale, level, side in zip(pair, scales, levels, (1, -1), strict=True):
        starts = np.maximum(side * whole, 0)
        part = (
            image[tuple(map(slice, starts.tolist(), (starts + lengths).tolist()))]
            if whole.any()
            else image
        )
        parts.append(_tapered(part, scale, level, _FINE_TAPER, side * rest / 2))
    reach, radii = np.minimum(reach, lengths // 2), np.where(lengths > 1, _RADIUS, 0)
    # A short axis would otherwise meet its own other end.
    least = np.where(lengths < _LONG_AXIS, lengths + radii, lengths).tolist()
    scores = _correlation(parts[0], parts[1], least, _FINE_WEIGHT)
    around = (
        np.arange(-far, far + 1) % n for far, n in zip(reach + radii, scores.shape, strict=True)
    )
    near = scores[np.ix_(*around)].numpy().astype(float)
    inner = near[
        tuple(slice(radius, n - radius) for radius, n in zip(radii, near.shape, strict=True))
    ]
    peak = (
        np.array(np.unravel_index(inner.argmax(), inner.shape))
        if inner.max() > inner.min()
        else reach
    )
    top = near[
        tuple(slice(at, at + 2 * radius + 1) for at, radius in zip(peak, radii, strict=True))
    ]
    return np.asarray(whole + peak - reach + _summit(top))


def _summit(values: NDArray[Any]) -> _Vector:
    """Of the polynomial through all values, within a pixel of their centre."""
    place, width = np.zeros(3), 1.0
    while width > 1e-4 and values.max() > values.min():
        trials = [
            at + np.linspace(-width, width, 9) * (n > 1)
            for at, n in zip(place, values.shape, strict=True)
        ]
        heights = values
        for own in trials:
            heights = np.einsum("a...,ba->...b", heights, _lagrange_weights(own, len(heights)))
        best = np.unravel_index(heights.argmax(), heights.shape)
        place, width = np.array([own[at] for own, at in zip(trials, best, strict=True)]), width / 4
    return place


def _lagrange_weights(places: _Vector, count: int) -> NDArray[Any]:
    nodes = np.arange(count) - count // 2
    gaps = nodes[:, None] - nodes
    factors = np.where(gaps, (places[:, None, None] - nodes) / np.where(gaps, gaps, 1), 1)
    return np.asarray(factors.prod(axis=2))
