"""Small bright spots, placed more finely than the pixels."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from gpuimg._array import Array, axes_of, compute
from gpuimg._base.arguments import limit
from gpuimg._base.errors import ArgumentError
from gpuimg._engine import STEP_BY_STEP, ImageLike, MaskLike, Reach, model_of, operation
from gpuimg._engine.chunked.boxes import lie_in
from gpuimg._engine.each_frame import for_each_frame, present
from gpuimg._engine.windows import Window, at_once, surveyed
from gpuimg._operations._filtering import filtered
from gpuimg._operations._footprints import in_pixels, radii
from gpuimg._operations._objects import Column, quotient
from gpuimg._operations._sampled_values import Lattice, quantile
from gpuimg._operations.labels._measures import unit_column
from gpuimg._operations.labels._point_tables import centroid_columns, values_at
from gpuimg._operations.labels._summits import summits
from gpuimg._operations.linear._gaussian import gaussian_filtered

__all__ = ["detect_spots"]

# The surroundings are blurred by so many sigmas. That places spots within 3% of the best possible.
_SURROUNDINGS = 2
_NOISE_RADIUS_IN_SIGMAS = 8
_LEAST_SIGMA_IN_PIXELS = 0.4
# A narrower spot looks like a hot pixel.
_LEAST_SIGMA_BESIDE_HOT_PIXELS = 0.8
# Along an edge or a line, the response bends this much less than across it.
_MOST_ELONGATION = 5
# A spot's neighbouring pixels reach at least this share of what its sigma promises.
_LEAST_SHOULDER = 0.25
# Where photons are rare, two or three of them stand out from the noise.
_LEAST_COUNTS = 1.5
# Float32 rounds a blur by less than this share of it.
_ROUNDING = 1e-6
# Of the magnitude of normal noise: shares, and the standard deviations that they lie below.
_NORMAL_QUANTILES = {0.5: 0.6745, 0.999: 3.29}


class _Candidates(NamedTuple):
    places: Column
    offsets: Column
    responses: Column
    intensities: Column
    noise: Column
    """Of the response, as the grain nearby tells it."""
    troughs: Column
    """A histogram of the negative responses, of which spots make few."""


class _Detector:
    """The difference of two Gaussians, of which the first matches a spot."""

    def __init__(self, sigmas: tuple[float, float, float], axes: int) -> None:
        self.sigmas, z, y, x = sigmas, *(_SURROUNDINGS * sigma for sigma in sigmas)
        self.wide = z, y, x
        near, far = zip(*(_bells(sigma) for sigma in sigmas[3 - axes :]), strict=True)

        def overlap(one: Sequence[Column], other: Sequence[Column]) -> float:
            return math.prod(math.fsum(a * b) for a, b in zip(one, other, strict=True))

        centre = math.prod(bell.max() for bell in near)
        self.response_per_amplitude = (overlap(near, near) - overlap(near, far)) / centre
        in_response = overlap(near, near) - 2 * overlap(near, far) + overlap(far, far)
        in_grain = 1 - 2 * centre + overlap(near, near)
        self.noise_per_grain = math.sqrt(math.pi / 2 * in_response / in_grain)

    def halo(self) -> list[int]:
        return [int((4 + _NOISE_RADIUS_IN_SIGMAS) * sigma) + 2 for sigma in self.sigmas]

    def candidates(
        self, window: Window, image: Array, mask: Array | None, least: dict[str, float]
    ) -> _Candidates:
        smooth, around = (
            gaussian_filtered(image, sigmas, (0, 0, 0), "float32")
            for sigmas in (self.sigmas, self.wide)
        )
        response = compute("a - b", None, a=smooth, b=around)
        z, y, x = (_NOISE_RADIUS_IN_SIGMAS * sigma for sigma in self.sigmas)
        grain = compute("where(isfinite(b), abs(a - b), 0)", None, a=image, b=smooth)
        grain = filtered(grain, "mean", radii(image, x, y, z))
        formula = f"a > maximum(maximum(b * per_grain, response), abs(c) * {_ROUNDING}) and inside"
        inside = 1 if mask is None else mask
        high = compute(formula, None, a=response, b=grain, c=smooth, inside=inside, **least)
        places = summits(response, 0, high, (0,) * image.ndim).places
        places = places[lie_in(places, window.own)]
        places = places[self._are_wide(image, around, places)]
        is_round, offsets, responses = _peaks(response, places)
        places = places[is_round]
        lattice = Lattice(window, image.shape, [max(int(2 * sigma), 1) for sigma in self.sigmas])
        return _Candidates(
            places=places + window.corner,
            offsets=offsets[is_round],
            responses=responses[is_round],
            intensities=values_at(image, places).astype(float),
            noise=values_at(grain, places).astype(float) * self.noise_per_grain,
            troughs=lattice.counts(compute("0 - a", None, a=lattice.of(response))),
        )

    def _are_wide(self, image: Array, around: Array, places: Column) -> Column:
        """A hot pixel leaves its neighbours within the plane dark."""
        steps = np.eye(image.ndim, dtype=np.int64)[-2:]
        cross = np.concatenate([0 * steps[:1], steps, -steps])
        heights = values_at(image, places[:, None] + cross).astype(float)
        heights -= values_at(around, places)[:, None]
        usual = math.exp(-0.5 / self.sigmas[2] ** 2)
        if self.sigmas[2] < _LEAST_SIGMA_BESIDE_HOT_PIXELS:
            return np.ones(len(places), bool)
        return np.asarray(heights[:, 1:].mean(axis=1) > _LEAST_SHOULDER * usual * heights[:, 0])


def _bells(sigma: float) -> tuple[Column, Column]:
    """The taps of both blurs along one axis."""
    reach = int(4 * _SURROUNDINGS * sigma)
    near, far = (
        np.array([math.exp(-0.5 * (n / width) ** 2) if n else 1 for n in range(-reach, reach + 1)])
        for width in (sigma, _SURROUNDINGS * sigma)
    )
    return near / math.fsum(near), far / math.fsum(far)


def _peaks(response: Array, places: Column) -> tuple[Column, Column, Column]:
    """Whether each is round, how far its top lies from its pixel, and how high that is."""
    axes = response.ndim
    steps = np.eye(axes, dtype=np.int64)
    y, x = steps[-2:] if axes > 1 else (0 * steps[0], steps[0])
    around = np.concatenate([0 * steps[:1], -steps, steps, [y + x, -y - x, y - x, x - y]])
    values = values_at(response, places[:, None] + around).astype(float)
    centre, (before, after) = values[:, :1], np.split(values[:, 1:-4], 2, axis=1)
    bends = 2 * centre - before - after
    is_round = np.ones(len(places), bool)
    if axes > 1 and min(response.shape[-2:]) > 1:
        yy, xx = bends.T[-2:]
        xy = (values[:, -4:] * [1, 1, -1, -1]).sum(axis=1) / 4
        ratio = (_MOST_ELONGATION + 1) ** 2 / _MOST_ELONGATION
        is_round = (yy + xx) ** 2 < ratio * (yy * xx - xy * xy)
    # A parabola fits the root of this bell better than the bell itself.
    is_bell = np.minimum(before, after) > 0
    low, top, high = (np.where(is_bell, np.sqrt(np.abs(v)), v) for v in (before, centre, after))
    offsets = np.nan_to_num(quotient(high - low, 2 * (2 * top - low - high)))
    offsets[(places == 0) | (places == np.subtract(response.shape, 1))] = 0
    return is_round, offsets, centre[:, 0] + ((after - before) * offsets).sum(axis=1) / 4


def _sigmas(image: Array, sigma: Any, unit: str | None) -> tuple[float, float, float]:
    each = (
        list(sigma) if np.iterable(sigma) and not isinstance(sigma, str) else [sigma] * image.ndim
    )
    if len(each) != image.ndim or not image.ndim:
        raise ArgumentError(
            f"sigma must be a length, or one for each axis of the shape {image.shape}"
        )
    lengths = zip(range(3 - image.ndim, 3), each, strict=True)
    z, y, x = [0.0, 0.0, *(in_pixels(image, n, unit, "sigma")[axis] for axis, n in lengths)][-3:]
    if not _LEAST_SIGMA_IN_PIXELS <= x <= 1000 or max(z, y) > 1000:
        raise ArgumentError(
            f"sigma={sigma} is {x:.3g} pixels; it must be from {_LEAST_SIGMA_IN_PIXELS} to 1000"
        )
    return z, y, x


@operation(result=None, reach=Reach.ARRAY, chunks=STEP_BY_STEP, as_given=True)
def detect_spots(
    image: ImageLike,
    *,
    sigma: float | Sequence[float],
    unit: str | None = None,
    min_snr: float = 5.5,
    threshold: float | None = None,
    mask: MaskLike | None = None,
) -> dict[str, Column]:
    """Find small bright spots, such as single molecules or foci, and list where they lie.

    Spots are the round maxima of a difference of Gaussians that stand out from the noise, so the
    background may be uneven, and edges, lines and hot pixels give none. A spot whose peak is 10
    times a pixel's noise is placed within about 0.08 pixels along each axis, and finer in a stack.
    Spots under 3 sigmas apart merge, and those within 2 of the border are placed less well.

    Parameters
    ----------
    image : array_like
        Bright spots on a darker background. Time points and channels are told apart as in
        ``measure``. No spot is found near a NaN.
    sigma : float or sequence of float
        A spot's standard deviation, which is its width at half height over 2.355. Give one for each
        axis, in array order, if spots are longer along z. It counts pixels along x unless ``unit``
        is given, and follows the spacing.
    unit : str, optional
        The unit of ``sigma``, such as "um". The image must then have a spacing and a unit.
    min_snr : float, optional
        How many standard deviations of the filtered noise a spot must exceed. The default lets
        through about one false spot in ten million pixels.
    threshold : float, optional
        The least ``amplitude``, instead of ``min_snr``.
    mask : array_like, optional
        Only spots on its non-zero pixels count.

    Returns
    -------
    dict
        NumPy columns with a row for each spot, in row-major order. ``label`` counts them from 1.
        ``centroid-0``, ``-1`` and so on follow the spacing, as in ``measure``, and ``unit`` names
        theirs. ``amplitude`` is the height above the surroundings of a spot of this sigma, ``snr``
        is as for ``min_snr``, and ``intensity`` is the value of the spot's pixel.

    See Also
    --------
    relate : Counts the spots in each cell.
    imshow : Draws them, with ``points=``.

    Examples
    --------
    >>> y, x = np.indices((40, 40))
    >>> image = 10 + 100 * np.exp(-((y - 12.3) ** 2 + (x - 20.8) ** 2) / (2 * 1.5**2))
    >>> spots = gpuimg.detect_spots(image, sigma=1.5)
    >>> print(spots["centroid-0"].round(1), spots["centroid-1"].round(1))
    [12.3] [20.8]
    """
    least_snr = limit(min_snr, "min_snr") if threshold is None else 0
    given = None if threshold is None else limit(threshold, "threshold")

    def of_frame(image: Array, mask: Array | None = None) -> dict[str, Column]:
        model = model_of(image)
        detector = _Detector(_sigmas(model, sigma, unit), model.ndim)
        least_amplitude = _LEAST_COUNTS * (model.dtype.kind != "f") if given is None else given
        # A pixel's response is lower than that at the top.
        least = {
            "per_grain": least_snr * detector.noise_per_grain / 2,
            "response": least_amplitude * detector.response_per_amplitude / 2,
        }

        def look(window: Window, part: Array, inside: Array | None = None) -> list[_Candidates]:
            return [detector.candidates(window, part, inside, least)]

        images = [image] if mask is None else [image, mask]
        parts = at_once(surveyed(*images, look=look, halo=detector.halo()), image)
        places, offsets, responses, intensities, noise = (
            np.concatenate(column) for column in list(zip(*parts, strict=True))[:-1]
        )
        # The grain misses noise that neighbouring pixels share.
        troughs = np.sum([part.troughs for part in parts], axis=0)
        overall = min(quantile(troughs, share) / n for share, n in _NORMAL_QUANTILES.items())
        snr = quotient(responses, np.maximum(noise, overall))
        amplitudes = responses / detector.response_per_amplitude
        rows = np.lexsort(places.T[::-1])
        rows = rows[((snr >= least_snr) & (amplitudes >= least_amplitude))[rows]]
        return (
            {"label": np.arange(len(rows)) + 1}
            | centroid_columns((places + offsets)[rows], axes_of(model))
            | {"amplitude": amplitudes[rows], "snr": snr[rows], "intensity": intensities[rows]}
            | unit_column(model, len(rows))
        )

    table: dict[str, Column] = for_each_frame(of_frame, image=image, **present(mask=mask))
    return table
