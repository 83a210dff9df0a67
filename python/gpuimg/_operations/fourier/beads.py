"""A point spread function, measured."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpuimg._array import Array, as_array, axes_of, compute, viewed
from gpuimg._base.arguments import finite, lengths
from gpuimg._base.errors import ArgumentError
from gpuimg._engine import ImageLike, Reach, operation
from gpuimg._operations._spectra import finite_extremes
from gpuimg._operations.fourier._shifting import shifted
from gpuimg._operations.labels.flooding import find_peaks
from gpuimg._operations.linear.gaussian import gaussian_blur
from gpuimg._operations.statistics._percentiles import percentiles

__all__ = ["psf_from_beads"]

# A bead rises above the background by so many times the noise, and by this share of the brightest.
_LEAST_SIGNAL, _LEAST_SHARE = 10, 0.1
# Two beads that stick together are brighter than this many usual ones.
_MOST_BRIGHTNESS = 1.5
# In half widths at half height.
_USUAL_REACH = 6
_NOISE_PERCENTILES = 15.87, 50
_SAMPLED_BEADS = 15
_FAINT_SIGMA = 1.5


@operation(result="float32", reach=Reach.FRAME)
def psf_from_beads(
    image: ImageLike, *, shape: Sequence[int] | None = None, threshold: float | None = None
) -> Array:
    """Measure the microscope's point spread function, by averaging an image of small beads.

    The beads are found, centred to a fraction of a pixel, and added up without the background.
    Those near another or near the border are left out, and so are clumps, which are too bright.
    Take beads well below the resolution, such as 100 nm, and do not saturate them.

    Parameters
    ----------
    image : array_like
        A plane or stack of sparse beads. With channels, give ``shape``, and each gets its own PSF.
    shape : sequence of int, optional
        Of the PSF. The default is about six times a bead's width, as far as the image has room.
    threshold : float, optional
        The level that beads exceed after a slight blur, instead of an automatic one.

    Returns
    -------
    Array
        The PSF, with the image's spacing and a sum of 1, for ``deconvolve``.

    Examples
    --------
    >>> points = np.zeros((60, 90))
    >>> points[20, 25] = points[35, 60] = 1000
    >>> psf = gpuimg.psf_from_beads(gpuimg.gaussian_blur(points, None, 2, 2) + 100, shape=(15, 15))
    >>> np.unravel_index(int(psf.argmax()), psf.shape) == (7, 7)
    True
    """
    source = as_array(image)
    finite_extremes(source, "the image")
    background, places, smooth = _beads(source, threshold)
    widths = _half_widths(smooth, places)
    if shape is None:
        room = np.median(np.minimum(places, np.subtract(source.shape, 1) - places), axis=0)
        shape = (
            (2 * np.minimum(np.ceil(_USUAL_REACH * widths), (0.8 * room).astype(int)) + 1)
            .astype(int)
            .tolist()
        )
    shape = lengths(shape, "shape")
    if len(shape) != source.ndim or not all(shape):
        raise ArgumentError(f"shape must have {source.ndim} lengths from 1 up, not {shape}")
    usable = _usable(smooth, places, np.array(shape))
    if not len(usable):
        raise ArgumentError(
            f"none of the {len(places)} beads has {shape} pixels to itself within the image; "
            "give a smaller shape="
        )
    total: Any = 0.0
    for place in usable:
        # With a margin, where there is one, so that centring brings in no zeros.
        starts = np.maximum(place - np.array(shape) // 2 - 1, 0)
        bead = source[tuple(map(slice, starts.tolist(), (starts + shape + 2).tolist()))]
        bead = compute("a - b", "float32", a=bead, b=background)
        bead = shifted(bead, (-_off_centre(smooth, place)).tolist(), is_cubic=True)
        first = place - np.array(shape) // 2 - starts
        bead = viewed(bead[tuple(map(slice, first.tolist(), (first + shape).tolist()))], shape)
        total = compute("a + b", None, a=total, b=bead)
    psf = _without_noise(total)
    psf = compute("a / b", None, a=psf, b=float(psf.sum()) or 1)
    return viewed(psf, shape, axes_of(source)._replace(origin=None))


def _without_noise(total: Array) -> Array:
    """Faint parts are smoothed first, as their clipped noise would add up to a haze."""
    smooth = gaussian_blur(total, None, *[_FAINT_SIGMA] * 3)
    rough = compute("a - b", None, a=total, b=smooth)
    lower, middle = percentiles(rough, _NOISE_PERCENTILES, "percentiles")
    formula = "maximum(where(b > noise, a, b), 0)"
    return compute(formula, None, a=total, b=smooth, noise=middle - lower)


def _beads(image: Array, threshold: float | None) -> tuple[float, NDArray[Any], Array]:
    """The background, a row for each bead's place, and the blurred image without background."""
    smooth = gaussian_blur(image, None, 1, 1, 1)
    darker, background = percentiles(smooth, _NOISE_PERCENTILES, "percentiles")
    smooth = viewed(compute("a - b", None, a=smooth, b=background), image.shape)
    level = max(_LEAST_SIGNAL * (background - darker), _LEAST_SHARE * float(smooth.max()))
    level = level if threshold is None else finite(threshold, "threshold") - background
    places = find_peaks(smooth, min_distance=2, threshold=level)
    if not len(places) or not image.ndim:
        raise ArgumentError(
            f"no bead stands out of the noise in the image of shape {image.shape}; give threshold="
        )
    return background, places, smooth


def _line(image: Array, place: NDArray[Any], axis: int) -> NDArray[Any]:
    key = tuple(slice(None) if n == axis else at for n, at in enumerate(place.tolist()))
    return np.asarray(image[key], float)


def _half_widths(smooth: Array, places: NDArray[Any]) -> NDArray[Any]:
    def half_width(place: NDArray[Any], axis: int) -> float:
        line = _line(smooth, place, axis)
        dark = np.flatnonzero(line < line[place[axis]] / 2)
        return float(np.abs(dark - place[axis]).min(initial=len(line)))

    sample = places[:: max(len(places) // _SAMPLED_BEADS, 1)]
    return np.median([[half_width(at, n) for n in range(smooth.ndim)] for at in sample], axis=0)


def _usable(smooth: Array, places: NDArray[Any], shape: NDArray[Any]) -> NDArray[Any]:
    heights, reach = np.asarray(smooth[tuple(places.T)], float), shape // 2
    fits = ((places >= reach) & (places - reach + shape <= smooth.shape)).all(axis=1)
    # A neighbour's light reaches into the box from somewhat beyond it. The faint maxima within a
    # bead's own rings are no neighbours, and no beads.
    order = np.argsort(places[:, -1], kind="stable")
    sorted_x, apart = places[order, -1], np.ceil(1.5 * reach)
    is_alone = np.zeros(len(places), bool)
    for index in np.flatnonzero(fits):
        x = places[index, -1]
        near = order[slice(*sorted_x.searchsorted([x - apart[-1], x + apart[-1] + 1]))]
        near = near[(np.abs(places[near] - places[index]) <= apart).all(axis=1)]
        is_alone[index] = np.count_nonzero(heights[near] > heights[index] / 4) == 1
    usual = np.median(heights[is_alone]) if is_alone.any() else 0
    return np.asarray(places[is_alone & (heights <= _MOST_BRIGHTNESS * usual)])


def _off_centre(smooth: Array, place: NDArray[Any]) -> NDArray[Any]:
    """From the Gaussian through the brightest pixel and its two neighbours along each axis."""
    offsets = np.zeros(len(place))
    for axis, at in enumerate(place):
        trio = _line(smooth, place, axis)[max(at - 1, 0) : at + 2]
        if len(trio) == 3 and trio.min() > 0:
            before, own, after = np.log(trio)
            curve = 2 * own - before - after
            offsets[axis] = (after - before) / (2 * curve) if curve > 0 else 0
    return offsets.clip(-0.5, 0.5).round(4)
