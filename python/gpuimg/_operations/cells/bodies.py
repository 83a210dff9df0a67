"""Cells, their cytoplasm and rings around nuclei, all with the ids of the nuclei."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from gpuimg._array import Array, as_array, compute
from gpuimg._base.arguments import finite
from gpuimg._base.errors import ArgumentError
from gpuimg._engine import (
    STEP_BY_STEP,
    Destination,
    ImageLike,
    LabelsLike,
    Reach,
    model_of,
    operation,
    reused,
)
from gpuimg._engine.each_frame import each_frame, present
from gpuimg._engine.windows import by_windows
from gpuimg._operations._footprints import Radii, in_pixels
from gpuimg._operations._objects import as_labels
from gpuimg._operations.cells._sizes import Diameter
from gpuimg._operations.cells._territories import BLUR, Growth, cells_around
from gpuimg._operations.labels._overlapping import sizes_of
from gpuimg._operations.labels.distances import expand_labels

__all__ = ["cytoplasm_labels", "ring_labels", "segment_cells"]

_DIAMETERS_IN_REACH = 8
_LEAST_BLUR_IN_PIXELS = 0.7


@operation(
    result="uint32",
    reach=Reach.FRAME,
    gives_ids=True,
    categories=["combine", "label"],
    chunks=STEP_BY_STEP,
)
def segment_cells(
    nuclei: LabelsLike,
    cytoplasm: ImageLike | None = None,
    destination: Destination = None,
    *,
    membrane: ImageLike | None = None,
    threshold: float | None = None,
    sigma: float | None = None,
    max_distance: float | None = None,
    unit: str | None = None,
    max_extent: float | None = None,
    dtype: DTypeLike | None = None,
) -> Array:
    """Grow a cell from each nucleus, through a stain of the cytoplasm or up to one of the membrane.

    Each cell has the id of its nucleus, and holds all of it. Cells meet along dark lines of the
    cytoplasm or bright ones of the membrane, and else about midway. With both stains, the cytoplasm
    tells where there are cells, and the membrane where they meet. With the membrane alone, a space
    that it closes off from all nuclei is background.

    Lengths count pixels along x unless ``unit`` is given, and follow the spacing. Their defaults
    follow the median diameter of the nuclei.

    Parameters
    ----------
    nuclei : array_like
        Labels, such as those of ``segment_nuclei``.
    cytoplasm : array_like, optional
        An image in which whole cells are bright. Their nuclei may be dark.
    destination : array, optional
        An array to write the result into.
    membrane : array_like, optional
        An image in which the outlines of cells are bright.
    threshold : float, optional
        The intensity above which there is cytoplasm. By default it lies 30% of the way from the
        background to the median around the nuclei; lower it if cells come out too small. With the
        membrane alone it is that stain's, and Otsu's by default.
    sigma : float, optional
        Of the blur of the stains; by default 0.06 diameters. Raise it for a noisy image.
    max_distance : float, optional
        How far a cell may lie from the nearest nucleus. With the membrane alone the default is 2.5
        diameters, and else there is no limit.
    unit : str, optional
        The unit of the lengths, such as "um". The image must then have a spacing and a unit.
    max_extent : float, optional
        In a lazy image, a chunk looks so far beyond itself, by default 8 diameters. If that cannot
        give the result of the whole image, it is an error.
    dtype : dtype, optional
        The result's type, instead of uint32. It must be able to hold every id.

    Returns
    -------
    Array
        The labels of the cells.

    See Also
    --------
    expand_labels : Grows by a fixed distance, where there is no stain.
    cytoplasm_labels : Takes the nuclei out of the cells.

    Examples
    --------
    >>> sample = gpuimg.sample_cells((160, 160), count=12)
    >>> cells = gpuimg.segment_cells(sample.nuclei, sample.image[1])
    >>> gpuimg.match_labels(cells, sample.cells)["f1"]
    1.0
    """
    if cytoplasm is None and membrane is None:
        raise ArgumentError(
            "segment_cells needs an image of the cytoplasm or of the membrane; without either, use "
            "expand_labels"
        )
    level = None if threshold is None else finite(threshold, "threshold")

    def of_frame(nuclei: Any, cytoplasm: Any = None, membrane: Any = None) -> Array:
        model = model_of(nuclei)
        lengths = {"sigma": sigma, "max_distance": max_distance, "max_extent": max_extent}
        given = {
            name: in_pixels(model, length, unit, name)[2]
            for name, length in lengths.items()
            if length is not None
        }
        seeds = reused(by_windows(nuclei, make=lambda _, part: as_labels(part), dtype="uint32"))
        found = sizes_of(seeds)
        if not len(found.ids):
            return seeds
        size = Diameter.of(nuclei, 1, None).holding(float(np.median(found.pixels)))
        width = size.x
        spare = np.setdiff1d(np.arange(len(found.ids) + 2) + 1, found.ids).tolist()
        how = Growth(
            size=size,
            sigma=given.get("sigma", math.hypot(BLUR * width, _LEAST_BLUR_IN_PIXELS)),
            threshold=level,
            max_distance=given.get("max_distance"),
            max_extent=given.get("max_extent", max(_DIAMETERS_IN_REACH * width, 1)),
            spare_ids=(spare[0], spare[1]),
        )
        return cells_around(seeds, cytoplasm, membrane, how)

    return each_frame(of_frame, nuclei=nuclei, **present(cytoplasm=cytoplasm, membrane=membrane))


@operation(result="uint32", reach=Reach.POINT, gives_ids=True, categories=["combine labels"])
def cytoplasm_labels(
    cells: LabelsLike,
    nuclei: LabelsLike,
    destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Take the nuclei out of cells, which leaves the cytoplasm with the ids of the cells.

    A cell that is all nucleus leaves nothing, and so has no row in ``measure``. Join tables by
    their ``label``.

    Parameters
    ----------
    cells : array_like
        The labels of whole cells.
    nuclei : array_like
        The labels or a mask of the nuclei.
    destination : array, optional
        An array to write the result into.
    dtype : dtype, optional
        The result's type, instead of uint32. It must be able to hold every id.

    Returns
    -------
    Array
        The labels of the cytoplasm.

    Examples
    --------
    >>> print(gpuimg.cytoplasm_labels([7, 7, 7, 9, 9], [0, 7, 0, 0, 9]))
    [7 0 7 9 0]
    """
    return compute("where(b, 0, a)", "uint32", a=as_labels(cells), b=as_array(nuclei))


def _outer_edge(labels: Array, width: float, gap: float, unit: str | None) -> list[float]:
    sides = zip(
        in_pixels(labels, gap, unit, "gap"), in_pixels(labels, width, unit, "width"), strict=True
    )
    return [sum(both) for both in sides]


def _halo(labels: Array, width: float, gap: float, unit: str | None, **_: Any) -> Radii:
    z, y, x = (int(length + 1e-3) for length in _outer_edge(labels, width, gap, unit))
    return z, y, x


@operation(result="uint32", reach=_halo, gives_ids=True, categories=["label processing"])
def ring_labels(
    labels: LabelsLike,
    destination: Destination = None,
    *,
    width: float = 3,
    gap: float = 0,
    within: LabelsLike | None = None,
    unit: str | None = None,
    dtype: DTypeLike | None = None,
) -> Array:
    """Make a ring around each object, with its id, as a sample of the cytoplasm near a nucleus.

    Rings hold no pixel of any object, and meet midway, as in ``expand_labels``. Lengths are
    Euclidean, follow the spacing, and count pixels along x unless ``unit`` is given.

    Parameters
    ----------
    labels : array_like
        The label image, such as that of nuclei.
    destination : array, optional
        An array to write the result into.
    width : float, optional
        From a ring's inner edge to its outer.
    gap : float, optional
        From the object to the inner edge, which keeps the object's own light out of the ring.
    within : array_like, optional
        The labels of cells with the same ids. A ring then keeps only the pixels of its own cell.
    unit : str, optional
        The unit of the lengths, such as "um". The image must then have a spacing and a unit.
    dtype : dtype, optional
        The result's type, instead of uint32. It must be able to hold every id.

    Returns
    -------
    Array
        The labels of the rings.

    Examples
    --------
    >>> print(gpuimg.ring_labels([0, 0, 0, 0, 7, 0, 0], width=2, gap=1))
    [0 7 7 0 0 0 7]
    """
    objects = as_labels(labels)
    outer = expand_labels(objects, distance=_outer_edge(objects, width, gap, unit)[2])
    inner = expand_labels(objects, distance=gap, unit=unit) if gap else objects
    cells = outer if within is None else as_labels(within)
    return compute("where(b == 0 and a == c, a, 0)", "uint32", a=outer, b=inner, c=cells)
