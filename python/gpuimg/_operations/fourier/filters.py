"""Filters that work on the spectrum: a band of sizes, and the search for a template."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from gpuimg._array import Array, add_up, as_array, compute, converted, viewed
from gpuimg._base.errors import ArgumentError
from gpuimg._engine import Destination, ImageLike, Reach, TableLike, operation
from gpuimg._operations._filtering import filtered
from gpuimg._operations._footprints import in_pixels
from gpuimg._operations._spectra import (
    Domain,
    Spectrum,
    check_finite,
    correlated,
    finite_extremes,
    three,
)
from gpuimg._operations.linear.convolution import convolve

__all__ = ["band_pass", "match_template"]

# Butterworth's gain, of order 2, at the squared frequency z + y + x in cycles per length.
_LOW_PASS = "1 / (1 + square(z + y + x))"
_HIGH_PASS = f"1 - {_LOW_PASS}"
# In wavelengths. Beyond that, the filter's kernel has all but died away.
_REACH = 1.5
# Of the image's own spread. A window with less contrast is flat to within the transforms' rounding.
_FLAT = 1e-5


@operation(result="float32", reach=Reach.FRAME, categories=["filter", "background removal"])
def band_pass(
    image: ImageLike,
    destination: Destination = None,
    *,
    smallest: float | None = None,
    largest: float | None = None,
    unit: str | None = None,
    dtype: DTypeLike | None = None,
) -> Array:
    """Keep the structures between two sizes: remove noise and an uneven background together.

    A size is a wavelength, which is about twice the width of an object. Waves of just that length
    keep half their height, and the gain falls with the fourth power beyond it (Butterworth's
    filter). Sizes follow the spacing. Borders are mirrored.

    Parameters
    ----------
    image : array_like
        The image to filter, without NaN or infinity.
    destination : array, optional
        An array to write the result into.
    smallest : float, optional
        Finer structures are smoothed away. By default all stay.
    largest : float, optional
        Coarser structures are removed, and so is the mean. By default all stay.
    unit : str, optional
        Of the sizes, such as "um". Without it they count pixels along x.
    dtype : dtype, optional
        The result's type, instead of float32.

    Returns
    -------
    Array
        The filtered image. With ``largest``, it lies around 0.

    See Also
    --------
    difference_of_gaussian : A wider band, which also takes lazy images.

    Examples
    --------
    >>> wave = np.cos(np.pi * (np.arange(64) + 0.5) / 4)
    >>> kept = gpuimg.band_pass(100 + wave, smallest=2, largest=32)
    >>> print(kept[30:34].round(1), wave[30:34].round(1))
    [0.4 0.9 0.9 0.4] [0.4 0.9 0.9 0.4]
    """
    source, given = as_array(image), {"smallest": smallest, "largest": largest}
    sizes = {n: in_pixels(source, size, unit, n) for n, size in given.items() if size is not None}
    if not sizes or sizes.get("smallest", (0,))[0] >= sizes.get("largest", (math.inf,))[0]:
        raise ArgumentError(
            f"give smallest=, a larger largest= or both, not {smallest} and {largest}"
        )
    check_finite(source, "the image")
    lengths = zip(three(source.shape), max(sizes.values()), strict=True)
    reach = [math.ceil(min(_REACH * size, length / 2)) * (length > 1) for length, size in lengths]
    domain = Domain.around(source, reach, "mirror")
    gain: Array | float = 1 / domain.points
    for name, size in sizes.items():
        squares = domain.tables(functools.partial(_squared_cycles, size))
        formula = _LOW_PASS if name == "smallest" else _HIGH_PASS
        gain = compute(f"a * ({formula})", "float32", a=gain, **squares)
    assert isinstance(gain, Array)
    response = Spectrum(gain, compute("a * 0", None, a=gain))
    return converted(domain.filtered(source, response), dtype)


def _squared_cycles(size: Sequence[float], axis: int, per_pixel: Any) -> Any:
    """Within that size, and small enough to be squared again in float32."""
    return np.minimum(per_pixel * size[axis], 1e8) ** 2


def _local_moments(image: Array, window: Sequence[int]) -> tuple[Array, Array]:
    """The mean and the variance. An even window is an odd one and the layer before it."""
    axis = next((axis for axis, length in enumerate(window) if length % 2 == 0), None)
    if axis is None:
        z, y, x = (length // 2 for length in three(window))
        return filtered(image, "mean", (z, y, x)), filtered(image, "variance", (z, y, x))
    length = window[axis]
    mean, variance = _local_moments(image, [*window[:axis], length - 1, *window[axis + 1 :]])
    first = np.eye(1, length).reshape([length if n == axis else 1 for n in range(len(window))])
    layer = _local_moments(image, [*window[:axis], 1, *window[axis + 1 :]])
    other, spread = (convolve(each, first) for each in layer)
    shared = {"a": mean, "b": other, "share": 1 / length}
    formula = "(1 - share) * (c + share * square(b - a)) + share * d"
    return compute("a + share * (b - a)", None, **shared), compute(
        formula, None, c=variance, d=spread, **shared
    )


@operation(result="float32", reach=Reach.FRAME, categories=["filter"])
def match_template(
    image: ImageLike,
    template: TableLike,
    destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Score how much each place looks like a template, whatever its brightness and contrast.

    The score is Pearson's correlation of the template with the pixels under it. It lies at the
    template's centre, its pixel ``length // 2``, so ``find_peaks`` of the result gives the centres
    of the matches. Borders repeat the edge pixel. The time hardly depends on the template's size.

    Parameters
    ----------
    image : array_like
        The image to search, without NaN or infinity.
    template : array_like
        What to look for, in pixels of the same size. A 2D one is sought in each plane of a stack.
    destination : array, optional
        An array to write the result into.
    dtype : dtype, optional
        The result's type, instead of float32.

    Returns
    -------
    Array
        Scores from −1 to 1 in the image's shape, where 1 is a perfect match. Flat places get 0.

    Examples
    --------
    >>> scores = gpuimg.match_template([5, 5, 15, 35, 25, 5, 9, 5], [1, 3, 2])
    >>> int(scores.argmax()), round(float(scores.max()), 3)
    (3, 1.0)
    """
    source, pattern = as_array(image), as_array(template)
    window = (*[1] * source.ndim, *pattern.shape)[pattern.ndim :]
    if math.prod(window) != pattern.size or any(map(int.__gt__, window, source.shape)):
        raise ArgumentError(
            f"the template {pattern.shape} does not fit into the image {source.shape}; are the two "
            "swapped?"
        )
    low, high = finite_extremes(pattern, "the template")
    if low == high:
        raise ArgumentError("the template is flat, so nothing can be like or unlike it")
    pattern, source = _standardised(viewed(pattern, window)), _standardised(source)
    variance = _local_moments(source, window)[1]
    formula = "where(b > flat, clip(a / (sqrt(b) * n), -1, 1), 0)"
    return compute(
        formula, dtype, a=correlated(source, pattern), b=variance, flat=_FLAT**2, n=pattern.size
    )


def _standardised(image: Array) -> Array:
    """With a mean of 0 and a variance of 1, so that an offset costs no precision."""
    low, high = finite_extremes(image, "the image")
    mean = add_up("float32(a)", None, a=image).value / image.size
    near = compute("(a / 2 - b) / c", "float32", a=image, b=mean / 2, c=high / 2 - low / 2 or 1)
    return compute("(a - b) / c", None, a=near, b=float(near.mean()), c=float(near.std()) or 1)
