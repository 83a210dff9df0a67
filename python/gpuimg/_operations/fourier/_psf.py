"""Fitting a point spread function to an image."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpuimg._array import Array, as_array, axes_of, compute, table, viewed
from gpuimg._array.devices import device
from gpuimg._array.operators import matrix_product
from gpuimg._base import units
from gpuimg._base.axes import Axes
from gpuimg._base.errors import ArgumentError, warn
from gpuimg._engine.frames import frame_at
from gpuimg._operations._spectra import finite_extremes

# Pixel sizes that differ by less are the same one, rounded.
_SAME_SIZE = 0.01
# Rims that hold no more of the light than this are left out, which shortens the transforms.
_NEGLIGIBLE = 1e-6
_MOST_STRETCH = 50


def fitted_to_channels(psf: Any, shape: Sequence[int], axes: Axes) -> list[NDArray[np.float32]]:
    """One for each channel, or one for all. ``shape`` and ``axes`` are those of the whole image.

    This runs on the CPU, since each step depends on what the last has found.
    """
    lengths = dict(zip(axes.names, shape, strict=True))
    space = [lengths[name] for name in axes.spatial]
    with device("cpu"):
        given = as_array(psf).to("cpu")
        if not axes_of(given).has_frames:
            return [_fitted(given, space, axes)]
        count = lengths.get("c") or lengths.get("s")
        if given.axes.strip("zyx") != "c" or given.shape[0] != count:
            raise ArgumentError(
                f"a PSF of shape {given.shape} {given.axes!r} must have only spatial axes, or one "
                f"channel for each of the image's, which is {tuple(shape)} {axes.names!r}"
            )
        return [_fitted(frame_at(given, {"c": n}), space, axes) for n in range(given.shape[0])]


def _fitted(psf: Array, shape: Sequence[int], axes: Axes) -> NDArray[np.float32]:
    """With the image's spacing and axes, no larger than it needs to be, and with a sum of 1."""
    highest = finite_extremes(psf, "the PSF")[1]
    if highest <= 0:
        raise ArgumentError("the PSF is empty: it has no pixel above 0")
    stretches = _stretches(psf, axes)
    psf = viewed(compute("maximum(a / b, 0)", "float32", a=psf, b=highest), psf.shape or (1,))
    peak = np.unravel_index(int(psf.argmax()), psf.shape)
    # A plane that is given a stack's PSF lies in its focus.
    while psf.ndim > max(len(shape), 1):
        psf, peak = psf[int(peak[0])], peak[1:]
    _check_centred(psf, peak)
    for axis, stretch in zip(range(psf.ndim)[::-1], stretches[::-1], strict=False):
        psf = psf if abs(stretch - 1) < _SAME_SIZE else _resampled(psf, axis, stretch)
    psf = psf[_needed_part(psf, [1, *shape][-psf.ndim :])]
    if not (total := float(psf.sum())):
        raise ArgumentError("the PSF is empty within the image's size of its centre")
    return compute("a / b", "float32", a=psf, b=total).numpy()


def _stretches(psf: Array, image: Axes) -> list[float]:
    """How many of the image's pixels one of the PSF's is, along the last axes."""
    if not (psf.spacing and image.spacing):
        return []
    scale = units.factor(psf.unit or image.unit, image.unit or psf.unit)
    if scale is None:
        raise ArgumentError(f"cannot convert the PSF's {psf.unit!r} to the image's {image.unit!r}")
    pairs = zip(psf.spacing[::-1], image.spacing[::-1], strict=False)
    stretches = [own * scale / other for own, other in pairs][::-1]
    if not all(1 / _MOST_STRETCH < stretch < _MOST_STRETCH for stretch in stretches):
        raise ArgumentError(
            f"the PSF's spacing, {psf.spacing} {psf.unit}, is far from the image's, "
            f"{image.spacing} {image.unit}; is one of them in the wrong unit?"
        )
    return stretches


def _check_centred(psf: Array, peak: Sequence[Any]) -> None:
    middle = tuple(length // 2 for length in psf.shape)
    is_far = any(abs(at - n) > max(n / 2, 1) for at, n in zip(peak, middle, strict=True))
    if is_far and float(psf[middle]) < 0.5:
        warn(
            f"the PSF is brightest at {tuple(map(int, peak))}, far from its centre {middle}, so "
            "the result will be shifted; crop the PSF around its peak"
        )


def cubic_weights(distances: Any) -> Any:
    """Catmull and Rom's, which do not widen a peak as linear ones do."""
    d = np.abs(distances)
    return np.where(
        d < 1, (1.5 * d - 2.5) * d * d + 1, np.where(d < 2, ((2.5 - 0.5 * d) * d - 4) * d + 2, 0)
    )


def _resampled(psf: Array, axis: int, stretch: float) -> Array:
    """Around its centre. A pixel that covers several gets their mean."""
    length, count = psf.shape[axis], math.ceil(1 / stretch)
    reach = math.floor((length // 2 + 0.5) * stretch)
    places = np.arange(-reach, reach + 1)[:, None] + (np.arange(count) + 0.5) / count - 0.5
    distances = places[..., None] / stretch + length // 2 - np.arange(length)
    weights = table(cubic_weights(distances).mean(axis=1), "float32", psf.device)
    order = [axis, *(other for other in range(psf.ndim) if other != axis)]
    lines = psf.transpose(order)
    made = matrix_product(weights, viewed(lines, (length, lines.size // length)))
    made = viewed(compute("maximum(a, 0)", None, a=made), (len(places), *lines.shape[1:]))
    return made.transpose(np.argsort(order).tolist())


def _needed_part(psf: Array, shape: Sequence[int]) -> tuple[slice, ...]:
    """Around its centre. No pixel of the image is as far from another as the image is long."""
    part = []
    for axis, (length, room) in enumerate(zip(psf.shape, shape, strict=True)):
        others = tuple(other for other in range(psf.ndim) if other != axis)
        light = np.asarray(psf.sum(axis=others) if others else psf, float)
        by_distance = np.bincount(np.abs(np.arange(length) - length // 2), light)
        beyond = np.cumsum(by_distance[::-1])[::-1]
        reach = min(int(np.count_nonzero(beyond > _NEGLIGIBLE * beyond[0])), room) - 1
        part.append(slice(length // 2 - max(reach, 0), length // 2 + max(reach, 0) + 1))
    return tuple(part)
