"""Frangi's measure of how much each pixel looks like a part of a tube."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from gpuimg._array import Array, compute, converted
from gpuimg._base.arguments import number
from gpuimg._base.errors import ArgumentError
from gpuimg._engine import STEP_BY_STEP, Destination, ImageLike, Reach, model_of, operation
from gpuimg._engine.windows import Window, by_windows, in_two_passes
from gpuimg._operations._footprints import in_pixels
from gpuimg._operations.linear._curvatures import EIGENVALUES, pairs, scaled_hessian, scaling
from gpuimg._operations.statistics._levels import finite_range

__all__ = ["frangi"]

# The eigenvalues by their size, of which all but the least must be above 0 across a tube.
_SHAPE = {
    2: """is_tube = large > 0 and large + small >= 0
    blob = small / large
    shape = exp(blob * blob * by_beta)
    """,
    3: """is_tube = middle > 0 and middle + small >= 0
    plate = middle / large
    shape = (1 - exp(plate * plate * by_alpha)) * exp(small * small / (middle * large) * by_beta)
    """,
}


@functools.cache
def _strength(axes: int) -> str:
    """The sum of the eigenvalues' squares."""
    squares = (
        f"{pair} * {pair}" if pair[0] == pair[1] else f"2 * {pair} * {pair}" for pair in pairs(axes)
    )
    return f"{scaling(axes)}strength = {' + '.join(squares)}\n"


def _factor(value: object, name: str) -> float:
    """Of a square, in the exponent."""
    found = number(value, name)
    if not 1e-15 <= found <= 1e15:
        raise ArgumentError(f"{name} must be from 1e-15 to 1e15, not {value}")
    return -0.5 / found**2


@operation(result="float32", reach=Reach.FRAME, categories=["filter"], chunks=STEP_BY_STEP)
def frangi(
    image: ImageLike,
    destination: Destination = None,
    *,
    sigmas: float | Sequence[float] = (1, 2, 3),
    alpha: float = 0.5,
    beta: float = 0.5,
    gamma: float | None = None,
    black_ridges: bool = False,
    unit: str | None = None,
    dtype: DTypeLike | None = None,
) -> Array:
    """Enhance vessels, neurites and fibres, and suppress blobs and sheets, by Frangi's filter.

    The result is the largest response over the sigmas. As in Frangi's paper, and unlike in
    scikit-image, curvatures are multiplied by σ², so that wide and thin tubes respond alike.
    Borders repeat the edge pixel.

    Parameters
    ----------
    image : array_like
        A 2D or 3D image.
    destination : array, optional
        An array to write the result into.
    sigmas : float or sequence of float, optional
        Near half the widths of the tubes. They count pixels along x unless ``unit`` is given, and
        follow the image's spacing along the other axes.
    alpha : float, optional
        In a stack, a larger value suppresses sheets more.
    beta : float, optional
        A smaller value suppresses blobs more.
    gamma : float, optional
        Curvatures well below it count as noise. It is in the image's intensities, and by default
        half the largest curvature in the frame. Give it if you compare images.
    black_ridges : bool, optional
        Enhance dark tubes instead of bright ones.
    unit : str, optional
        The unit of the sigmas, such as "um". The image must then have a spacing and a unit.
    dtype : dtype, optional
        The result's type, instead of float32.

    Returns
    -------
    Array
        The response, from 0 to 1.

    See Also
    --------
    sato_filter : Keeps the tubes' intensities.
    skeletonize : Thins a mask of the tubes to their centre lines.

    Examples
    --------
    >>> line = [[0, 0, 0, 10, 0, 0, 0]] * 3
    >>> print(gpuimg.frangi(line, sigmas=1)[1].round(2))
    [0.   0.   0.   0.86 0.   0.   0.  ]
    """
    model = model_of(image)
    listed: Any = sigmas if np.iterable(sigmas) and not isinstance(sigmas, str) else [sigmas]
    scales = [in_pixels(model, sigma, unit, "each sigma") for sigma in listed]
    if not scales or not all(scale[2] > 0 for scale in scales):
        raise ArgumentError(f"sigmas must be one or more lengths above 0, not {sigmas}")
    axes = max(model.ndim, 2)
    factors = {"by_alpha": _factor(alpha, "alpha"), "by_beta": _factor(beta, "beta")}
    halo = np.maximum(4 * np.max(scales, axis=0), 1).clip(0, 2**31).astype(int).tolist()

    def prepare(pixels: Array) -> list[tuple[Array, Array]]:
        """For each sigma, how much the shape is a tube's, and how strong it is."""
        shape = f"{scaling(axes)}{EIGENVALUES[axes]}{_SHAPE[axes]}where(is_tube, shape, 0)"
        hessians = (scaled_hessian(pixels, scale, black_ridges) for scale in scales)
        return [
            (
                compute(shape, None, **each, **factors),
                compute(f"{_strength(axes)}strength", None, **each),
            )
            for each in hessians
        ]

    def look(window: Window, found: list[tuple[Array, Array]]) -> list[float]:
        return [finite_range(window.own_part(strength))[1] for _, strength in found]

    def make(found: list[tuple[Array, Array]], by_gamma: float) -> Array:
        best: Any = 0
        for shape, strength in found:
            formula = "maximum(a * (1 - exp(b * c)), best)"
            best = compute(formula, "float32", a=shape, b=strength, c=by_gamma, best=best)
        return converted(best, dtype)

    if gamma is not None:
        given = _factor(gamma, "gamma")
        return by_windows(
            image, make=lambda _, part: make(prepare(part), given), dtype=dtype, halo=halo
        )
    return in_two_passes(
        image,
        prepare=prepare,
        look=look,
        finish=lambda strongest: -2 / max(*strongest, 1e-30),
        make=make,
        dtype=dtype,
        halos=(halo, halo),
    )
