"""Removing an uneven background."""

from __future__ import annotations

from typing import Any

from numpy.typing import DTypeLike

from gpuimg._array import Array, as_array, compute
from gpuimg._engine import Destination, ImageLike, operation
from gpuimg._operations._filtering import filtered
from gpuimg._operations._footprints import Radii, in_pixels, radii

__all__ = ["subtract_background"]


def _reach(image: Array, radius: float, unit: str | None) -> Radii:
    z, y, x = (length + 0.5 for length in in_pixels(image, radius, unit, "radius"))
    return radii(image, x, y, z)


def _halo(image: Array, radius: float, unit: str | None, **_: Any) -> Radii:
    z, y, x = (1 + 2 * r + r // 2 for r in _reach(image, radius, unit))
    return z, y, x


@operation(result="float32", reach=_halo, categories=["background removal", "filter"])
def subtract_background(
    image: ImageLike,
    destination: Destination = None,
    *,
    radius: float = 50,
    unit: str | None = None,
    light_background: bool = False,
    dtype: DTypeLike | None = None,
) -> Array:
    """Subtract a smooth background, as with a rolling ball, at about the same cost for any radius.

    The background is the image averaged over 3 pixels, opened by a box of the given radius, and
    averaged over half of it. So, unlike a ball's, it does not depend on the scale of the
    intensities. Results below 0 become 0.

    Parameters
    ----------
    image : array_like
        An image with an uneven background.
    destination : array, optional
        An array to write the result into.
    radius : float, optional
        Choose it larger than that of the objects to keep. It counts pixels along x unless ``unit``
        is given, and follows the image's spacing along the other axes.
    unit : str, optional
        The unit of ``radius``, such as ``"um"``. The image must then have a spacing and a unit.
    light_background : bool, optional
        For dark objects on a light background. The result is then how much darker they are.
    dtype : dtype, optional
        The result's type, instead of float32.

    Returns
    -------
    Array
        The image without its background.

    Examples
    --------
    >>> print(gpuimg.subtract_background([5, 5, 5, 5, 50, 5, 5, 5, 5], radius=3))
    [ 0.  0.  0.  0. 45.  0.  0.  0.  0.]
    """
    source = as_array(image)
    z, y, x = reach = _reach(source, radius, unit)
    smooth = filtered(source, "mean", (min(z, 1), min(y, 1), min(x, 1)), "float32")
    rough = filtered(smooth, "closing" if light_background else "opening", reach)
    background = filtered(rough, "mean", (z // 2, y // 2, x // 2))
    formula = "maximum(b - a, 0)" if light_background else "maximum(a - b, 0)"
    return compute(formula, dtype, a=source, b=background)
