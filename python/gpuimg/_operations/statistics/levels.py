"""Threshold levels as numbers, several classes, and Sauvola's local level."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from gpuimg._array import Array, as_array, compute
from gpuimg._base.arguments import finite, whole_number
from gpuimg._base.errors import ArgumentError
from gpuimg._engine import STEP_BY_STEP, Destination, ImageLike, MaskLike, Reach, operation
from gpuimg._engine.each_frame import for_each_frame, present
from gpuimg._operations._filtering import filtered
from gpuimg._operations._footprints import Radii, in_pixels, radii
from gpuimg._operations.statistics import _levels
from gpuimg._operations.statistics._thresholding import above_level, level_by_name, level_of

__all__ = ["find_threshold", "threshold_multiotsu", "threshold_sauvola"]

_MOST_CLASSES = 32


def _into_classes(classes: object) -> Any:
    count = whole_number(classes, "classes")
    if not 2 <= count <= _MOST_CLASSES:
        raise ArgumentError(f"classes must be from 2 to {_MOST_CLASSES}, not {classes}")
    return functools.partial(_levels.otsu_classes, classes=count)


@operation(result=None, reach=Reach.ARRAY, chunks=STEP_BY_STEP, as_given=True)
def find_threshold(
    image: ImageLike, method: str = "otsu", *, mask: MaskLike | None = None, classes: int = 2
) -> Any:
    """Find the level between background and objects, to report it or to use it on other images.

    Objects are the pixels above it. The level is that of scikit-image's ``threshold_otsu`` and its
    kin, for the finite pixels: an integer image has a bin for each value, and floats, or integers
    that span over 65536 values, have 256. A few hot or dead pixels are set aside, as in
    ``threshold_otsu``, whose own level is clEsperanto's and may lie a bin away.

    Parameters
    ----------
    image : array_like
        Bright objects on a dark background.
    method : {"otsu", "isodata", "li", "mean", "triangle", "yen"}, optional
        The functions ``threshold_otsu``, ``threshold_isodata`` and so on tell what each suits.
    mask : array_like, optional
        Only its non-zero pixels count, such as those within the tissue.
    classes : int, optional
        With more than 2, Otsu's method gives the levels between so many classes of brightness.

    Returns
    -------
    float or numpy.ndarray
        The level. That of a constant image is its value, and with no finite pixel it is inf. Time
        points and channels each add an axis, and several classes a last one.

    Examples
    --------
    >>> image = [0, 1, 4, 6, 25, 32, 34, 40, 85, 98]
    >>> gpuimg.find_threshold(image)
    40.0
    >>> gpuimg.find_threshold(image, classes=3)
    array([ 6., 40.])
    """
    choose = _into_classes(classes)
    if classes == 2:
        return for_each_frame(
            lambda image, mask=None: level_by_name(image, method, mask),
            image=image,
            **present(mask=mask),
        )
    if method != "otsu":
        raise ArgumentError(f"only the method 'otsu' finds several classes, not {method!r}")

    def of_frame(image: Array, mask: Array | None = None) -> tuple[float, ...]:
        return tuple(np.broadcast_to(level_of(image, choose, mask), int(classes) - 1).tolist())

    return np.stack(for_each_frame(of_frame, image=image, **present(mask=mask)), axis=-1)


@operation(result="uint8", reach=Reach.FRAME, categories=["binarize"], chunks=STEP_BY_STEP)
def threshold_multiotsu(
    image: ImageLike,
    destination: Destination = None,
    *,
    classes: int = 3,
    dtype: DTypeLike | None = None,
) -> Array:
    """Sort the pixels into several classes of brightness, such as background, cytoplasm and nuclei.

    The levels are those of ``find_threshold(image, classes=classes)``. An image with fewer distinct
    values than classes fills the lowest ones. NaN is in class 0.

    Parameters
    ----------
    image : array_like
        Each time point and channel gets its own levels.
    destination : array, optional
        An array to write the result into.
    classes : int, optional
        How many, from 2 to 32.
    dtype : dtype, optional
        The result's type, instead of uint8.

    Returns
    -------
    Array
        Each pixel's class: the number of levels that it lies above.

    Examples
    --------
    >>> print(gpuimg.threshold_multiotsu([0, 1, 4, 6, 25, 32, 34, 40, 85, 98]))
    [0 0 0 0 1 1 1 1 2 2]
    """
    return above_level(image, _into_classes(classes), dtype)


def _window(image: Array, window_size: float, unit: str | None, **_: Any) -> Radii:
    z, y, x = (size / 2 for size in in_pixels(image, window_size, unit, "window_size"))
    return radii(image, x, y, z)


@operation(result="uint8", reach=_window, categories=["binarize"])
def threshold_sauvola(
    image: ImageLike,
    destination: Destination = None,
    *,
    window_size: float = 15,
    k: float = 0.2,
    r: float | None = None,
    unit: str | None = None,
    dtype: DTypeLike | None = None,
) -> Array:
    """Mark the pixels above Sauvola's level, which follows the local mean and contrast.

    It is made for dark objects under uneven light, as in brightfield; those are then the 0s. The
    level is ``m * (1 + k * (s / r - 1))``, with the mean and standard deviation of a box. This is
    ``image > skimage.filters.threshold_sauvola(image, …)``, but borders repeat the edge pixel.

    Parameters
    ----------
    image : array_like
        Dark objects on a brighter background.
    destination : array, optional
        An array to write the result into.
    window_size : float, optional
        The box's width; choose it larger than the objects. It counts pixels along x unless ``unit``
        is given, and follows the image's spacing along the other axes.
    k : float, optional
        How far below the mean the level lies where there is no contrast. For bright objects on a
        dark background make it negative, and they are the 1s.
    r : float, optional
        The largest standard deviation to expect. By default half the range of an integer type, and
        1 for floats. Give it for a camera that fills only a part of its type.
    unit : str, optional
        The unit of ``window_size``, such as "um". The image must then have a spacing and a unit.
    dtype : dtype, optional
        The result's type, instead of uint8.

    Returns
    -------
    Array
        A mask that is 1 where a pixel is above its level, and else 0.

    Examples
    --------
    >>> page = np.uint8([90, 20, 90, 140, 200, 80, 200])
    >>> print(gpuimg.threshold_sauvola(page, window_size=3))
    [1 0 1 1 1 0 1]
    """
    source = as_array(image)
    reach, kind = _window(source, window_size, unit), source.dtype
    usual = (2 ** (8 * kind.itemsize) - 1) / 2 if kind.kind in "iu" else 1
    widest = usual if r is None else finite(r, "r")
    if widest <= 0:
        raise ArgumentError(f"r must be positive, not {r}")
    mean, spread = (
        filtered(source, name, reach, "float32") for name in ("mean", "standard_deviation")
    )
    weight = finite(k, "k")
    return compute(
        "a > m * (s * p + q)", dtype, a=source, m=mean, s=spread, p=weight / widest, q=1 - weight
    )
