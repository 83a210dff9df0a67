"""Splitting the objects of any mask at their necks."""

from __future__ import annotations

from numpy.typing import DTypeLike

from gpuimg._array import Array, compute
from gpuimg._base.arguments import number
from gpuimg._base.errors import ArgumentError
from gpuimg._engine import STEP_BY_STEP, Destination, MaskLike, Reach, model_of, operation
from gpuimg._operations._footprints import in_pixels, pixel_sizes
from gpuimg._operations._order_keys import reconstructed, to_keys
from gpuimg._operations.labels._splitting import flood_from_marks

__all__ = ["split_objects"]

# The distance to a digital outline wavers by about this many pixels.
_RIPPLE = 0.5
_LONGEST_CLUMP_IN_PIXELS = 100


@operation(
    result="uint32", reach=Reach.FRAME, gives_ids=True, categories=["label"], chunks=STEP_BY_STEP
)
def split_objects(
    mask: MaskLike,
    destination: Destination = None,
    *,
    neck: float = 0.95,
    max_extent: float | None = None,
    unit: str | None = None,
    dtype: DTypeLike | None = None,
) -> Array:
    """Label the objects of a mask, and split them at their necks, whatever their sizes.

    This is a watershed of the distance to the background, like ImageJ's for binary images, but it
    follows the spacing and leaves no lines between the objects. No pixel is lost. A hole makes
    necks too, so use ``fill_holes`` first.

    Parameters
    ----------
    mask : array_like
        Any non-zero pixel is foreground.
    destination : array, optional
        An array to write the result into.
    neck : float, optional
        An object is split where it is a pixel narrower than this share of the parts on both sides.
        Lower it, toward 0, if too much is split.
    max_extent : float, optional
        In a lazy image, a clump of touching objects longer than this is an error. It counts pixels
        along x unless ``unit`` is given, and is 100 pixels by default.
    unit : str, optional
        The unit of ``max_extent``, such as "um". The image must then have a spacing and a unit.
    dtype : dtype, optional
        The result's type, instead of uint32. It must be able to hold every id.

    Returns
    -------
    Array
        The labels. Ids run from 1 without gaps.

    See Also
    --------
    segment_nuclei : Finds the mask too, and splits along dark lines.

    Examples
    --------
    >>> y, x = np.indices((21, 36))
    >>> discs = (np.hypot(y - 10, x - 10) < 9) | (np.hypot(y - 10, x - 25) < 9)
    >>> int(gpuimg.split_objects(discs).max())
    2
    """
    model, share = model_of(mask), number(neck, "neck")
    if not 0 < share <= 1:
        raise ArgumentError(f"neck must be above 0 and at most 1, not {neck}")
    extent: float = _LONGEST_CLUMP_IN_PIXELS
    if max_extent is not None:
        extent = in_pixels(model, max_extent, unit, "max_extent")[2]
    ripple = _RIPPLE * max(pixel_sizes(model)[1:])

    def widest_parts(depth: Array) -> Array:
        """Lowered peaks spread as far as the depth lets them. What is then highest is a part."""
        lowered = compute("where(a > 0, a * b - c, -inf)", None, a=depth, b=share, c=ripple)
        ceiling = compute("where(a > 0, a, -inf)", None, a=depth)
        spread = reconstructed(to_keys(lowered), to_keys(ceiling), diagonals=True)
        less = compute("saturating_subtract(a, 1)", None, a=spread)
        below = reconstructed(less, spread, diagonals=True)
        return compute("a > b and c > 0", None, a=spread, b=below, c=depth)

    return flood_from_marks(mask, widest_parts, extent)
