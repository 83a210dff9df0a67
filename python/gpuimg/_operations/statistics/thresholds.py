"""Automatic thresholds."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Literal

from numpy.typing import DTypeLike

from gpuimg._array import Array, as_array, compute, pixels_of, with_pixels
from gpuimg._base.arguments import number, pixel_type
from gpuimg._base.errors import ArgumentError
from gpuimg._core import histogram
from gpuimg._engine import STEP_BY_STEP, Destination, ImageLike, Reach, operation
from gpuimg._operations._family import member, publish
from gpuimg._operations._filtering import filtered
from gpuimg._operations._footprints import Radii, in_pixels, radii
from gpuimg._operations.linear.gaussian import gaussian_blur
from gpuimg._operations.statistics import _levels
from gpuimg._operations.statistics._thresholding import above_level, otsu_in_chunks

__all__ = [
    "threshold_isodata",
    "threshold_li",
    "threshold_local",
    "threshold_mean",
    "threshold_otsu",
    "threshold_triangle",
    "threshold_yen",
]


@operation(result="uint8", reach=Reach.FRAME, chunks=otsu_in_chunks, categories=["binarize"])
def threshold_otsu(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """A uint8 mask that is 1 where the image is above Otsu's threshold.

    The threshold is ``min + k * (max - min) / 255`` for the bin ``k`` of a 256-bin ``histogram``
    that best separates dark from bright; the lowest such bin wins a tie. NaN is background, and a
    constant image gives zeros.

    Examples
    --------
    >>> print(gpuimg.threshold_otsu([10, 10, 200, 210, 10]))
    [0 0 1 1 0]
    """
    image = as_array(source)
    return with_pixels(image, histogram.threshold_otsu(pixels_of(image), pixel_type(dtype)))


def _global(
    choose: Callable[[_levels.Values, float, float], float], level: str
) -> Callable[..., Array]:
    def body(
        input_image: ImageLike, output_image: Destination = None, *, dtype: DTypeLike | None = None
    ) -> Array:
        """The threshold is that of scikit-image's function of this name, for the finite pixels.
        NaN is background, and a constant image gives zeros.
        """
        return above_level(input_image, choose, dtype)

    described = member(body, f"A uint8 mask that is 1 where the image is above {level}.")
    return operation(result="uint8", reach=Reach.FRAME, chunks=STEP_BY_STEP)(described)


threshold_isodata = _global(_levels.isodata, "the level midway between the means of both sides")
threshold_li = _global(_levels.li, "Li's level of minimum cross entropy")
threshold_mean = _global(_levels.mean, "its mean")
threshold_triangle = _global(_levels.triangle, "the knee of its histogram's longer tail")
threshold_yen = _global(_levels.yen, "Yen's level of maximum correlation")


def _radii(image: Array, block_size: float, unit: str | None) -> tuple[float, float, float]:
    z, y, x = (max(size - 1, 0) / 2 for size in in_pixels(image, block_size, unit, "block_size"))
    return z, y, x


def _halo(image: Array, block_size: float, unit: str | None, **_: Any) -> Radii:
    z, y, x = (int(4 * radius / 3) for radius in _radii(image, block_size, unit))
    return z, y, x


@operation(result="uint8", reach=_halo, categories=["binarize"])
def threshold_local(
    image: ImageLike,
    destination: Destination = None,
    *,
    block_size: float = 3,
    method: Literal["gaussian", "mean", "median"] = "gaussian",
    offset: float = 0,
    unit: str | None = None,
    dtype: DTypeLike | None = None,
) -> Array:
    """A uint8 mask that is 1 where a pixel is above its neighbourhood's average minus ``offset``.

    The average is over a box ``block_size`` wide, or by a Gaussian with σ = (``block_size`` − 1) /
    6. The size counts pixels along x unless ``unit`` is given, and follows the image's spacing.
    This is ``image > skimage.filters.threshold_local(image, …, mode="nearest")``.

    Examples
    --------
    >>> print(gpuimg.threshold_local([1, 9, 1, 50, 59, 50], method="median"))
    [0 1 0 0 1 0]
    """
    source = as_array(image)
    z, y, x = _radii(source, block_size, unit)
    if method == "gaussian":
        level = gaussian_blur(source, None, x / 3, y / 3, z / 3)
    elif method in ("mean", "median"):
        level = filtered(source, method, radii(source, x, y, z), "float32")
    else:
        raise ArgumentError(f"method must be 'gaussian', 'mean' or 'median', not {method!r}")
    return compute("a > b - c", dtype, a=source, b=level, c=number(offset, "offset"))


publish(globals())
