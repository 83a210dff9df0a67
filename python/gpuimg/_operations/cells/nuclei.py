"""From an image of nuclei to labels in one call."""

from __future__ import annotations

import math
from typing import Any

from numpy.typing import DTypeLike

from gpuimg._array import Array, compute
from gpuimg._base.arguments import finite
from gpuimg._base.errors import ArgumentError
from gpuimg._engine import STEP_BY_STEP, Destination, ImageLike, Reach, model_of, operation
from gpuimg._engine.each_frame import each_frame, for_each_frame
from gpuimg._engine.windows import by_windows
from gpuimg._operations._footprints import in_pixels
from gpuimg._operations.cells._diameters import estimated_diameter
from gpuimg._operations.cells._segmenting import nuclei_of_size
from gpuimg._operations.cells._sizes import Diameter

__all__ = ["estimate_diameter", "segment_nuclei"]

_DIAMETERS_IN_A_CLUMP = 5


@operation(
    result="uint32", reach=Reach.FRAME, gives_ids=True, categories=["label"], chunks=STEP_BY_STEP
)
def segment_nuclei(
    image: ImageLike,
    destination: Destination = None,
    *,
    diameter: float | None = None,
    threshold: float | None = None,
    unit: str | None = None,
    max_extent: float | None = None,
    dtype: DTypeLike | None = None,
) -> Array:
    """Label bright, roundish objects of about one size, and split those that touch.

    The background is subtracted, and each nucleus is outlined at about 40% of its own height, so
    dim and bright ones get their true size. Clumps are split at narrow necks and dark lines.
    Objects are dropped if they are under a quarter of the diameter, or dimmer than an automatic
    level. That level lies above the noise, so an empty field gives no objects, and bright debris
    does not raise it.

    All steps follow the image's spacing, so a stack is segmented on its own grid.

    Parameters
    ----------
    image : array_like
        An image of bright objects on a dark background.
    destination : array, optional
        An array to write the result into.
    diameter : float, optional
        That of a typical object. It counts pixels along x unless ``unit`` is given, and must come
        to at least 2 pixels. By default ``estimate_diameter`` finds it for each frame, which takes
        longer. Give it for a whole screen, so that all wells are treated alike.
    threshold : float, optional
        Instead of the automatic level: the intensity that a nucleus must exceed, as it is in the
        image, background included. Lower it to keep dim nuclei. Noise still gives no objects.
    unit : str, optional
        The unit of ``diameter``, such as "um". The image must then have a spacing and a unit.
    max_extent : float, optional
        In a lazy image, a clump of touching nuclei longer than this is an error. It is in the unit
        of the diameter, and five times that by default.
    dtype : dtype, optional
        The result's type, instead of uint32. It must be able to hold every id.

    Returns
    -------
    Array
        The labels. Ids run from 1 without gaps.

    See Also
    --------
    segment_cells : Grows cells from these nuclei.
    split_objects : Splits a mask of your own.
    match_labels : Compares the result with labels that you trust.

    Examples
    --------
    >>> int(gpuimg.segment_nuclei(gpuimg.sample_nuclei(count=60), diameter=36).max())
    60
    >>> empty = np.random.default_rng(0).poisson(100, (200, 200))
    >>> int(gpuimg.segment_nuclei(empty, diameter=20).max())
    0
    """
    model = model_of(image)
    level = None if threshold is None else finite(threshold, "threshold")
    extent = None if max_extent is None else in_pixels(model, max_extent, unit, "max_extent")[2]

    def of_size(frame: Any, size: Diameter) -> Array:
        longest = _DIAMETERS_IN_A_CLUMP * size.x if extent is None else extent
        return nuclei_of_size(frame, size, level, longest)

    def of_own_size(frame: Any) -> Array:
        found = estimated_diameter(frame, level)
        if math.isnan(found):
            return by_windows(
                frame, make=lambda _, part: compute("0", "uint32", part), dtype="uint32"
            )
        return of_size(frame, Diameter.of(frame, found, None))

    if diameter is None:
        return each_frame(of_own_size, frame=image)
    size = Diameter.of(image, diameter, unit)
    if size.x < 2:
        raise ArgumentError(
            f"diameter={diameter} is only {size.x:.3g} pixels; it must be at least 2"
        )
    return of_size(image, size)


@operation(result=None, reach=Reach.ARRAY, chunks=STEP_BY_STEP, as_given=True)
def estimate_diameter(image: ImageLike, *, unit: str | None = None) -> Any:
    """Estimate the diameter of the nuclei in an image, as ``segment_nuclei`` does if given none.

    The image is segmented with diameters from 7 to 224 pixels, and the one that explains the most
    pixels is refined. Of a large image only parts are read, from the middle outward, until they
    hold 20 nuclei.

    Parameters
    ----------
    image : array_like
        An image of bright objects on a dark background.
    unit : str, optional
        The unit of the result, such as "um". The image must then have a spacing and a unit. By
        default it counts pixels along x.

    Returns
    -------
    float or numpy.ndarray
        The diameter of a disc or ball of the median size, or NaN if there are no nuclei. An image
        with time points or channels gets one for each.

    Examples
    --------
    >>> round(gpuimg.estimate_diameter(gpuimg.sample_nuclei(count=60)))
    37
    """

    def of_frame(image: Any) -> float:
        return (
            estimated_diameter(image, None) / in_pixels(model_of(image), 1, unit, "the result")[2]
        )

    return for_each_frame(of_frame, image=image)
