"""Filters that remove noise and keep edges."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from gpuimg._array import Array, as_array, compute, converted, pixels_of, with_pixels
from gpuimg._base.arguments import number, pixel_type, whole_number
from gpuimg._base.errors import ArgumentError
from gpuimg._core import filter as core_filter
from gpuimg._engine import Destination, ImageLike, operation
from gpuimg._operations._filtering import near
from gpuimg._operations._footprints import Radii, in_pixels, pixel_sizes, radii

__all__ = ["denoise_bilateral", "denoise_nl_means", "denoise_tv_chambolle"]

_BILATERAL_SIGMAS = 3
_MOST_NEIGHBOURS = 1 << 20
_MOST_ITERATIONS = 100_000
_LOG2_E = 1 / math.log(2)


def _intensity(value: object, name: str) -> float:
    """Its square must fit float32."""
    found = number(value, name)
    if not 1e-15 <= found <= 1e15:
        raise ArgumentError(f"{name} must be an intensity from 1e-15 to 1e15, not {value}")
    return found


def _within(image: Array, lengths: Sequence[float], name: str) -> Radii:
    z, y, x = lengths
    reach = radii(image, x, y, z)
    if math.prod(2 * radius + 1 for radius in reach) > _MOST_NEIGHBOURS:
        raise ArgumentError(f"{name} is too large: it spans over {_MOST_NEIGHBOURS} pixels")
    return reach


def _mean_of_alike(
    image: Array, exponents: NDArray[Any], patch: Radii, scale: float, dtype: object
) -> Array:
    """The exponents and the scale are natural ones."""
    binary = (exponents * _LOG2_E).astype(np.float32)
    made = core_filter.mean_of_alike(
        pixels_of(image), binary, patch, scale * _LOG2_E, pixel_type(dtype)
    )
    return with_pixels(image, made)


def _bilateral_reach(image: Array, sigma_spatial: float, unit: str | None, **_: Any) -> Radii:
    sigmas = in_pixels(image, sigma_spatial, unit, "sigma_spatial")
    return _within(image, [_BILATERAL_SIGMAS * sigma + 1e-9 for sigma in sigmas], "sigma_spatial")


@operation(result="float32", reach=_bilateral_reach, categories=["denoise", "filter"])
def denoise_bilateral(
    image: ImageLike,
    destination: Destination = None,
    *,
    sigma_color: float,
    sigma_spatial: float = 1,
    unit: str | None = None,
    dtype: DTypeLike | None = None,
) -> Array:
    """Blur each pixel only with neighbours of about its own intensity, which keeps edges sharp.

    A neighbour within 3 sigmas counts by a Gaussian of its distance, times one of its difference in
    intensity. Borders repeat the edge pixel. A NaN spreads as far.

    Parameters
    ----------
    image : array_like
        The image to filter.
    destination : array, optional
        An array to write the result into.
    sigma_color : float
        In the image's own intensities. About twice the noise's standard deviation is a good start;
        edges much higher than it stay.
    sigma_spatial : float, optional
        It counts pixels along x unless ``unit`` is given, and follows the image's spacing along the
        other axes. The time grows with the number of neighbours.
    unit : str, optional
        The unit of ``sigma_spatial``, such as "um". The image must then have a spacing and a unit.
    dtype : dtype, optional
        The result's type, instead of float32.

    Returns
    -------
    Array
        The filtered image, in the same intensities.

    Examples
    --------
    >>> print(gpuimg.denoise_bilateral([1, 3, 1, 3, 101, 103, 101], sigma_color=10).round())
    [  1.   2.   2.   2. 102. 102. 101.]
    """
    source = as_array(image)
    sigmas = in_pixels(source, sigma_spatial, unit, "sigma_spatial")
    sides = zip(_bilateral_reach(source, sigma_spatial, unit), sigmas, strict=True)
    z, y, x = np.ix_(*(np.square(np.arange(-r, r + 1) / (sigma or 1)) for r, sigma in sides))
    squares = z + y + x
    exponents = np.where(squares <= _BILATERAL_SIGMAS**2 + 1e-6, -squares / 2, -np.inf)
    scale = -0.5 / _intensity(sigma_color, "sigma_color") ** 2
    return _mean_of_alike(source, exponents, (0, 0, 0), scale, dtype)


def _patch_and_search(
    image: Array, patch_size: float, patch_distance: float, unit: str | None
) -> tuple[Radii, Radii]:
    patch = [size / 2 for size in in_pixels(image, patch_size, unit, "patch_size")]
    search = [n + 0.5 for n in in_pixels(image, patch_distance, unit, "patch_distance")]
    return _within(image, patch, "patch_size"), _within(image, search, "patch_distance")


def _nl_means_reach(
    image: Array, patch_size: float, patch_distance: float, unit: str | None, **_: Any
) -> Radii:
    z, y, x = np.add(*_patch_and_search(image, patch_size, patch_distance, unit)).tolist()
    return z, y, x


@operation(result="float32", reach=_nl_means_reach, categories=["denoise", "filter"])
def denoise_nl_means(
    image: ImageLike,
    destination: Destination = None,
    *,
    h: float,
    sigma: float = 0,
    patch_size: float = 5,
    patch_distance: float = 6,
    unit: str | None = None,
    dtype: DTypeLike | None = None,
) -> Array:
    """Average each pixel with those whose surroundings look alike, by non-local means.

    It keeps textures and thin lines better than other filters, and takes longer. A pixel within
    ``patch_distance`` counts by ``exp(-max(d - 2 sigma², 0) / h²)``, where ``d`` is the mean
    squared difference of the two patches. Borders repeat the edge pixel. A NaN spreads over that
    distance.

    Parameters
    ----------
    image : array_like
        The image to filter.
    destination : array, optional
        An array to write the result into.
    h : float
        In the image's own intensities; more is smoother. Start with the noise's standard deviation,
        or with 0.8 times that if ``sigma`` is given.
    sigma : float, optional
        The noise's standard deviation, if you know it.
    patch_size : float, optional
        The width of a patch.
    patch_distance : float, optional
        How far to search along each axis. The time grows with the pixels searched, so in a stack
        take 2 or 3. Both lengths count pixels along x unless ``unit`` is given, and follow the
        image's spacing along the other axes.
    unit : str, optional
        The unit of the two lengths, such as "um". The image must then have a spacing and a unit.
    dtype : dtype, optional
        The result's type, instead of float32.

    Returns
    -------
    Array
        The filtered image, in the same intensities.

    Examples
    --------
    >>> noisy = np.random.default_rng(0).normal(100, 10, (40, 40))
    >>> float(gpuimg.denoise_nl_means(noisy, h=10).std()) < 3
    True
    """
    source, strength = as_array(image), _intensity(h, "h") ** 2
    patch, search = _patch_and_search(source, patch_size, patch_distance, unit)
    variance = _intensity(sigma, "sigma") ** 2 if number(sigma, "sigma") else 0
    exponents = np.full([2 * radius + 1 for radius in search], min(2 * variance / strength, 1e30))
    pixels = math.prod(2 * radius + 1 for radius in patch)
    return _mean_of_alike(source, exponents, patch, -1 / (strength * pixels), dtype)


def _iterations(iterations: object) -> int:
    count = whole_number(iterations, "iterations")
    if not 0 <= count <= _MOST_ITERATIONS:
        raise ArgumentError(f"iterations must be from 0 to {_MOST_ITERATIONS}, not {iterations}")
    return count


def _tv_reach(iterations: int, **_: Any) -> Radii:
    count = _iterations(iterations)
    return count, count, count


@operation(result="float32", reach=_tv_reach, categories=["denoise", "filter"])
def denoise_tv_chambolle(
    image: ImageLike,
    destination: Destination = None,
    *,
    weight: float,
    iterations: int = 40,
    dtype: DTypeLike | None = None,
) -> Array:
    """Flatten noise into even areas with sharp edges, by lowering the image's total variation.

    It suits objects of even brightness that are to be thresholded, and keeps the image's sum. Small
    objects lose some contrast. Gradients follow the image's spacing. This is scikit-image's
    function with ``eps=0`` and ``max_num_iter=iterations + 1``. A NaN spreads a pixel each time.

    Parameters
    ----------
    image : array_like
        The image to filter.
    destination : array, optional
        An array to write the result into.
    weight : float
        In the image's own intensities; more is flatter. Start with the noise's standard deviation.
    iterations : int, optional
        How many steps of Chambolle's method to take. Wide areas need more to become flat.
    dtype : dtype, optional
        The result's type, instead of float32.

    Returns
    -------
    Array
        The filtered image, in the same intensities.

    Examples
    --------
    >>> print(gpuimg.denoise_tv_chambolle([1, 3, 1, 3, 41, 43, 41, 43], weight=4).round())
    [ 3.  3.  3.  3. 41. 41. 41. 41.]
    """
    source, strength = as_array(image), _intensity(weight, "weight")
    z, y, x = pixel_sizes(source)
    names, count = "xyz"[: max(source.ndim, 1)], _iterations(iterations)
    factors = {"kx": 1, "ky": x / y, "kz": x / z}
    step = 1 / (2 * sum(factors[f"k{name}"] ** 2 for name in names))
    settings = {"step": step, "damping": step / strength, **factors}
    flat = source
    duals: dict[str, Any] = {f"p{name}": 0 for name in names}
    for _ in range(count):
        duals = {
            f"p{name}": compute(_next_dual(name, names), None, a=flat, **duals, **settings)
            for name in names
        }
        flat = compute(_flattened(names), None, a=source, **duals, **factors)
    return converted(flat, dtype)


def _scaled(term: str, name: str) -> str:
    return term if name == "x" else f"{term} * k{name}"


@functools.cache
def _next_dual(name: str, names: str) -> str:
    """Chambolle's step for the field px, py, pz, whose divergence is the noise."""
    ahead = dict(zip("xyz", (near(dx=1), near(dy=1), near(dz=1)), strict=True))
    slopes = "".join(f"g{n} = {_scaled(f'({ahead[n]} - a)', n)}\n" for n in names)
    steepness = f"sqrt({' + '.join(f'g{n} * g{n}' for n in names)})"
    return f"{slopes}(p{name} - step * g{name}) / (1 + damping * {steepness})"


@functools.cache
def _flattened(names: str) -> str:
    def outflow(name: str) -> str:
        before = ", ".join(str(-(axis == name)) for axis in "xyz")
        return f"(where(ramp_{name}(), neighbour(p{name}, {before}), 0) - p{name})"

    return f"a + ({' + '.join(_scaled(outflow(name), name) for name in names)})"
