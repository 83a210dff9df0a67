"""Exact Euclidean distances."""

from __future__ import annotations

from typing import Any

from numpy.typing import DTypeLike

from gpuimg._array import Array, as_array, converted, pixels_of, with_pixels
from gpuimg._core import segment
from gpuimg._engine import Destination, LabelsLike, MaskLike, Reach, operation
from gpuimg._operations._footprints import Radii, in_pixels, pixel_sizes
from gpuimg._operations._objects import as_labels

__all__ = ["distance_transform", "expand_labels"]


@operation(result="float32", reach=Reach.FRAME)
def distance_transform(
    binary: MaskLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """Measure the exact Euclidean distance from each pixel to the nearest pixel of 0.

    The image's border is no background, so an image without a 0 gives inf. The time follows the
    number of pixels, not the distances.

    Parameters
    ----------
    binary : array_like
        The mask. Any non-zero pixel is foreground.
    destination : array, optional
        An array to write the result into.
    dtype : dtype, optional
        The result's type, instead of float32.

    Returns
    -------
    Array
        The distances: in the image's unit if it has a spacing, else in pixels.

    Examples
    --------
    >>> print(gpuimg.distance_transform(gpuimg.array([1, 1, 0, 1], spacing=[0.5])))
    [1.  0.5 0.  0.5]
    """
    mask = converted(as_array(binary), "bool")
    return converted(
        with_pixels(mask, segment.nearest(pixels_of(mask), pixel_sizes(mask), None)), dtype
    )


def _halo(labels: Array, distance: float, unit: str | None, **_: Any) -> Radii:
    z, y, x = (int(length + 1e-3) for length in in_pixels(labels, distance, unit, "distance"))
    return z, y, x


@operation(result="uint32", reach=_halo, gives_ids=True, categories=["label processing"])
def expand_labels(
    labels: LabelsLike,
    destination: Destination = None,
    *,
    distance: float = 1,
    unit: str | None = None,
    dtype: DTypeLike | None = None,
) -> Array:
    """Grow objects into the background by a true distance, without overlapping.

    Each background pixel within reach gets the id of the nearest object, and the larger id wins a
    tie. Use it to estimate cells from their nuclei.

    Parameters
    ----------
    labels : array_like
        The label image.
    destination : array, optional
        An array to write the result into.
    distance : float, optional
        How far to grow. It is Euclidean, follows the spacing, and counts pixels along x unless
        ``unit`` is given.
    unit : str, optional
        The unit of ``distance``, such as "um". The image must then have a spacing and a unit.
    dtype : dtype, optional
        The result's type, instead of uint32. It must be able to hold every id.

    Returns
    -------
    Array
        The grown labels, with the same ids.

    See Also
    --------
    dilate_labels : Grows in steps of one pixel, whatever the spacing.

    Examples
    --------
    >>> print(gpuimg.expand_labels([0, 0, 7, 0, 42, 0, 0]))
    [ 0  7  7 42 42 42  0]
    """
    image = as_labels(labels)
    sizes, reach = pixel_sizes(image), in_pixels(image, distance, unit, "distance")[2]
    # A pixel exactly at the distance must not be lost to rounding.
    limit = min(reach, 1e15) ** 2 * (1 + 4e-7)
    return with_pixels(
        image, segment.nearest(pixels_of(image), [size / sizes[2] for size in sizes], limit)
    )
