"""Masks in which weak pixels count if they are connected to strong ones."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Sequence

import numpy as np
from numpy.typing import DTypeLike

from gpuimg._array import Array, compute, pixels_of, with_pixels
from gpuimg._base.arguments import limit
from gpuimg._base.errors import ArgumentError
from gpuimg._core import fused
from gpuimg._engine import STEP_BY_STEP, Destination, ImageLike, Reach, model_of, operation, reused
from gpuimg._engine.windows import Window, by_windows, pointwise
from gpuimg._operations._filtering import folded, near
from gpuimg._operations._footprints import in_pixels, pixel_sizes
from gpuimg._operations.labels._choosing import parts_that_reach
from gpuimg._operations.labels._connecting import Connectivity, has_diagonals
from gpuimg._operations.linear._gaussian import gaussian_filtered

__all__ = ["canny", "threshold_hysteresis"]

_STRONG = 2
_CODE = f"where(value > high, uint8({_STRONG}), uint8(value > low))"


def _checked(low: object, high: object, names: str) -> dict[str, float]:
    levels = {"low": limit(low, names), "high": limit(high, names)}
    if levels["low"] > levels["high"]:
        raise ArgumentError(f"{names} must be in rising order, not {low} and {high}")
    return levels


@operation(result="uint8", reach=Reach.FRAME, categories=["binarize"], chunks=STEP_BY_STEP)
def threshold_hysteresis(
    image: ImageLike,
    destination: Destination = None,
    *,
    low: float,
    high: float,
    connectivity: Connectivity = "diamond",
    dtype: DTypeLike | None = None,
) -> Array:
    """Mark the pixels above a low level, where they are connected to a pixel above a high one.

    Objects keep their dim edges and thin arms, while dim specks go. This is scikit-image's
    ``apply_hysteresis_threshold``.

    Parameters
    ----------
    image : array_like
        Bright objects on a dark background.
    destination : array, optional
        An array to write the result into.
    low, high : float
        The two levels. ``find_threshold(image, classes=3)`` gives a pair to start from.
    connectivity : {"diamond", "box"}, optional
        Whether pixels are connected only across faces, or across edges and corners too.
    dtype : dtype, optional
        The result's type, instead of uint8.

    Returns
    -------
    Array
        A mask of 1s and 0s.

    Examples
    --------
    >>> print(gpuimg.threshold_hysteresis([0, 3, 9, 3, 0, 3, 3], low=2, high=5))
    [0 1 1 1 0 0 0]
    """
    codes = pointwise(_CODE, "uint8", value=image, **_checked(low, high, "low and high"))
    return parts_that_reach(reused(codes), _STRONG, has_diagonals(connectivity), dtype)


@functools.cache
def _gradients(axes: int) -> str:
    """Sobel's, as gx, gy and gz, from the image a and the factors ky and kz."""

    def difference(axis: int, offset: Sequence[int]) -> str:
        ahead, behind = ([*offset[:axis], step, *offset[axis:]] for step in (1, -1))
        return f"({near(*ahead)} - {near(*behind)})"

    def smoothed(axis: int, offset: tuple[int, ...] = ()) -> str:
        if len(offset) == axes - 1:
            return difference(axis, offset)
        before, own, after = (smoothed(axis, (*offset, step)) for step in (-1, 0, 1))
        return f"(({before} + {after}) + 2 * {own})"

    return "".join(
        f"g{name} = {smoothed(axis)}{f' * k{name}' * (axis > 0)}\n"
        for axis, name in enumerate("xyz"[:axes])
    )


@functools.cache
def _crests(axes: int) -> str:
    """The magnitude a where it is highest along the gradient gx, gy, gz, and else 0.

    Where the gradient leaves the box of the neighbours, the magnitude is blended from those around:
    for each set of axes, the neighbour along all of them counts by how far the least of their
    slopes exceeds the largest of the others.
    """
    names = "xyz"[:axes]

    def neighbour(chosen: Sequence[str], side: int, known: dict[str, int]) -> str:
        if not chosen:
            return near(**known)
        forward, backward = (
            neighbour(chosen[1:], side, known | {f"d{chosen[0]}": step}) for step in (side, -side)
        )
        return f"where(g{chosen[0]} > 0, {forward}, {backward})"

    def share(chosen: Sequence[str]) -> str:
        least = folded("minimum", (f"abs(g{name})" for name in chosen))
        others = [f"abs(g{name})" for name in names if name not in chosen]
        return f"maximum({least} - {folded('maximum', others)}, 0)" if others else least

    sets = [each for n in range(axes) for each in itertools.combinations(names, n + 1)]
    ahead, behind = (
        " + ".join(f"{share(each)} * ({neighbour(each, side, {})} - a)" for each in sets)
        for side in (1, -1)
    )
    return f"value = where({ahead} <= 0 and {behind} <= 0, a, 0)\n"


@operation(
    result="uint8",
    reach=Reach.FRAME,
    categories=["binarize", "edge detection"],
    chunks=STEP_BY_STEP,
)
def canny(
    image: ImageLike,
    destination: Destination = None,
    *,
    sigma: float = 1,
    low_threshold: float,
    high_threshold: float,
    unit: str | None = None,
    dtype: DTypeLike | None = None,
) -> Array:
    """Find edges as thin, connected lines, or in a stack as surfaces, by Canny's method.

    After a blur, the pixels are kept at which the gradient is steeper than on either side. Of those
    above the low threshold, the ones connected to one above the high threshold are edges. The
    outermost pixels never are. This is scikit-image's ``canny(…, mode="nearest")``.

    Parameters
    ----------
    image : array_like
        The image to search.
    destination : array, optional
        An array to write the result into.
    sigma : float, optional
        The blur's standard deviation. It counts pixels along x unless ``unit`` is given, and
        follows the image's spacing along the other axes. Raise it for a noisy image.
    low_threshold, high_threshold : float
        Of Sobel's gradient, which is 8 times the rise from one pixel to the next along x, or in a
        stack 32 times. With ``sigma=1``, a sharp step in a plane reaches 2.5 times its height.
    unit : str, optional
        The unit of ``sigma``, such as "um". The image must then have a spacing and a unit.
    dtype : dtype, optional
        The result's type, instead of uint8.

    Returns
    -------
    Array
        A mask with 1 on the edges.

    Examples
    --------
    >>> ramp = [[0, 0, 0, 5, 10, 10, 10]] * 3
    >>> print(gpuimg.canny(ramp, low_threshold=5, high_threshold=10)[1])
    [0 0 0 1 0 0 0]
    """
    model = model_of(image)
    levels = _checked(low_threshold, high_threshold, "low_threshold and high_threshold")
    with np.errstate(over="ignore"):
        levels = {name: float(np.float32(level)) for name, level in levels.items()}
    sigmas, (z, y, x) = in_pixels(model, sigma, unit, "sigma"), pixel_sizes(model)
    axes, factors = max(model.ndim, 1), {"ky": x / y, "kz": x / z}
    names = "xyz"[:axes]

    def crests(window: Window, pixels: Array) -> Array:
        smooth = gaussian_filtered(pixels, sigmas, (0, 0, 0), "float32")
        if axes == 2 and (whole := fused.crests(pixels_of(smooth), factors["ky"], **levels)):
            return with_pixels(smooth, whole)
        squares = " + ".join(f"g{name} * g{name}" for name in names)
        slopes = {
            f"s{n}": compute(f"{_gradients(axes)}g{n}", None, a=smooth, **factors) for n in names
        }
        steepness = compute(f"sqrt({squares.replace('g', 's')})", None, **slopes)
        # In pixels, a step along the gradient is shorter where they are longer.
        steps = "".join(f"g{name} = s{name}{f' * k{name}' * (name != 'x')}\n" for name in names)
        formula = steps + _crests(axes) + _CODE
        return _without_rim(
            compute(formula, "uint8", a=steepness, **slopes, **factors, **levels), window
        )

    halo = (np.multiply(sigmas, 4).astype(int) + 2).tolist()
    codes = by_windows(image, make=crests, dtype="uint8", halo=halo)
    return parts_that_reach(reused(codes), _STRONG, True, dtype)


def _without_rim(codes: Array, window: Window) -> Array:
    """An axis of one pixel has no rim."""
    for axis, (length, whole) in enumerate(zip(codes.shape, window.frame_shape, strict=True)):
        for end in (0, length - 1) * (whole > 1 and codes.size > 0):
            codes[(*[slice(None)] * axis, end)] = 0
    return codes
