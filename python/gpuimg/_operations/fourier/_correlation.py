"""The shift between two images, from the peak of their cross-correlation.

A first search on small copies finds it roughly. The parts that then overlap are tapered and
correlated in full. A taper pulls the peak toward no shift, so it moves along until both agree.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpuimg._array import Array, add_up, compute, table, viewed
from gpuimg._operations._filtering import filtered
from gpuimg._operations._spectra import Domain, Spectrum, finite_extremes, three
from gpuimg._operations.linear.gaussian import gaussian_blur
from gpuimg._operations.transforms.resizing import resize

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
# Half way to the phase correlation, whose peak is sharp but which heeds noise as much as objects.
_WHITENED = """re = a * c + b * d
im = b * c - a * d
weight / (sqrt(sqrt(re * re + im * im)) + 1e-12) * """
# Peaks with this share of the highest are looked into.
_RIVAL, _MOST_RIVALS = 0.4, 8
_BACKGROUND = (8, 8, 8)


def shift_between(reference: Array, moving: Array) -> _Vector:
    """Of two frames of one shape, along each axis."""
    ranges = [finite_extremes(reference, "the reference"), finite_extremes(moving, "the image")]
    if any(low == high for low, high in ranges):
        return np.zeros(reference.ndim)
    scales = [1 / (high / 2 - low / 2) / 2 for low, high in ranges]
    pair = [viewed(image, three(image.shape)) for image in (reference, moving)]
    small = [_binned(image, scale) for image, scale in zip(pair, scales, strict=True)]
    levels = [float(image.mean()) for image in small]
    steps = np.divide(pair[0].shape, small[0].shape)
    shift, reach = _rough_shift(small, levels) * steps, np.ceil(steps).astype(int) + 1
    for _ in range(_ROUNDS):
        earlier, shift = shift, _refined(pair, scales, levels, shift, reach)
        if np.abs(shift - earlier).max() < (max(steps) if _is_long(pair[0].shape) else _SETTLED):
            break
        reach = np.full(3, 2)
    return np.asarray(shift[3 - reference.ndim :].round(3) + 0.0)


def _is_long(shape: Iterable[int]) -> bool:
    return all(length == 1 or length >= _LONG_AXIS for length in shape)


def _without_background(image: Array) -> Array:
    return compute("a - b", "float32", a=image, b=filtered(image, "mean", _BACKGROUND, "float32"))


def _binned(image: Array, scale: float) -> Array:
    """Halved until it is small. Interpolating halfway between two pixels gives their mean."""
    while image.size > _ROUGH_PIXELS and (longest := max(image.shape)) >= 2 * _SHORTEST_ROUGH_AXIS:
        shortest_halved = max(longest / 2, 2 * _SHORTEST_ROUGH_AXIS - 1)
        halved = [length // 2 if length > shortest_halved else length for length in image.shape]
        image = resize(image, halved, order=1, anti_aliasing=False, dtype="float32")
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


def _weights(domain: Domain) -> Array:
    """For each frequency, so that neither noise nor the illumination counts."""
    spread = -2 * (math.pi * _SIGMA) ** 2
    smooth = domain.tables(lambda _, cycles: np.exp(spread * cycles * cycles))
    squares = domain.tables(lambda _, cycles: (_LONGEST_WAVE * cycles) ** 2)
    rows = compute("z * y", None, **smooth), compute("z + y", None, **squares)
    formula = "f = row_square + square_x\nrow * x * f / (f + 1)"
    return compute(
        formula, None, row=rows[0], x=smooth["x"], row_square=rows[1], square_x=squares["x"]
    )


def _rough_shift(small: Sequence[Array], levels: Sequence[float]) -> _Vector:
    # With this room, a shift of more than half the image is not taken for its opposite.
    domain = Domain.periodic(small[0], [length + length // 2 for length in small[0].shape])
    (a, b), (c, d) = (
        domain.spectrum(_tapered(image, 1, level, _ROUGH_TAPER, np.zeros(3)))
        for image, level in zip(small, levels, strict=True)
    )
    parts = {"a": a, "b": b, "c": c, "d": d, "weight": _weights(domain)}
    scores = domain.image(
        Spectrum(*(compute(f"{_WHITENED}{n}", None, **parts) for n in ("re", "im")))
    )
    shifts = [np.where(2 * at > scores.shape, at - scores.shape, at) for at in _best_places(scores)]
    if len(shifts) == 1:
        return np.asarray(shifts[0], float)
    # The highest peak may come from two bright objects that are merely alike.
    details = [_without_background(gaussian_blur(each, None, 1, 1, 1)) for each in small]
    return np.asarray(max(shifts, key=lambda shift: _evidence(details, shift)), float)


def _best_places(scores: Array) -> NDArray[Any]:
    """Of the peaks that rival the highest, from that on."""
    formula = "where(a == highest and a >= least, a, 0)"
    near = filtered(scores, "maximum", (2, 2, 2))
    peaks = compute(
        formula, None, a=scores, highest=near, least=_RIVAL * float(scores.max())
    ).numpy()
    places = np.argwhere(peaks > 0)
    order = np.argsort(-peaks[tuple(places.T)], kind="stable")[:_MOST_RIVALS]
    return places[order] if len(places) else np.zeros((1, 3), int)


def _overlap(pair: Sequence[Array], whole: NDArray[Any]) -> list[Array]:
    if not whole.any():
        return list(pair)
    lengths = pair[0].shape - np.abs(whole)
    starts = np.maximum(whole, 0), np.maximum(-whole, 0)
    boxes = (tuple(map(slice, start.tolist(), (start + lengths).tolist())) for start in starts)
    return [image[box] for image, box in zip(pair, boxes, strict=True)]


def _evidence(pair: Sequence[Array], whole: NDArray[Any]) -> float:
    """How well the overlapping parts agree, by Fisher's z, weighed by how much they hold."""
    a, b = _overlap(pair, whole)
    shared, own, other = (add_up(f, None, a=a, b=b).value for f in ("a * b", "a * a", "b * b"))
    energy = math.sqrt(own * other)
    return math.atanh(0.98 * shared / energy) * math.sqrt(energy) if energy else 0.0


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
    parts = _overlap(pair, whole)
    # A short taper would cut steep edges into the illumination.
    if not _is_long(shape):
        parts, levels = [_without_background(part) for part in parts], (0, 0)
    first, second = (
        _tapered(part, scale, level, _FINE_TAPER, side * rest / 2)
        for part, scale, level, side in zip(parts, scales, levels, (1, -1), strict=True)
    )
    reach, radii = np.minimum(reach, lengths // 2), np.where(lengths > 1, _RADIUS, 0)
    # A short axis would otherwise meet its own other end.
    least = np.where(lengths < _LONG_AXIS, lengths + radii, lengths)
    domain = Domain.periodic(first, np.maximum(least, 2 * (reach + radii) + 1).tolist())
    weights = _weights(domain)
    other = Spectrum(
        *(compute("a * b", None, a=part, b=weights) for part in domain.spectrum(second))
    )
    near = (
        domain.correlation_near_zero(first, other, (reach + radii).tolist()).numpy().astype(float)
    )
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
