"""Labelling objects."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal, TypeAlias

from numpy.typing import DTypeLike

from gpuimg._array import Array
from gpuimg._base.errors import ArgumentError
from gpuimg._engine import STEP_BY_STEP, Destination, ImageLike, Reach, operation
from gpuimg._operations.labels._connecting import connected
from gpuimg._operations.morphology.spreading import nonzero_minimum_box, nonzero_minimum_diamond

__all__ = [
    "connected_component_labeling",
    "connected_components_labeling_box",
    "connected_components_labeling_diamond",
    "label",
]

Connectivity: TypeAlias = Literal["box", "diamond"]


@operation(
    result="uint32", reach=Reach.FRAME, gives_ids=True, categories=["label"], chunks=STEP_BY_STEP
)
def connected_components_labeling_box(
    binary_input: ImageLike,
    labeling_destination: Destination = None,
    flagged_nonzero_minimum_filter: Callable[..., object] | None = nonzero_minimum_box,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Number the objects whose pixels touch by a face, an edge or a corner (8 or 26 neighbours).

    Any non-zero pixel is foreground. The uint32 labels run from 1, in the row-major order of each
    object's first pixel, exactly as in ``scipy.ndimage.label``. A ``dtype`` or destination too
    small for them is an error.

    With ``flagged_nonzero_minimum_filter=nonzero_minimum_diamond``, only faces count.

    Examples
    --------
    >>> print(gpuimg.connected_components_labeling_box([[1, 0, 0, 1], [0, 1, 0, 1]]))
    [[1 0 0 2]
     [0 1 0 2]]
    """
    if flagged_nonzero_minimum_filter not in (None, nonzero_minimum_box, nonzero_minimum_diamond):
        raise ArgumentError(
            "flagged_nonzero_minimum_filter must be nonzero_minimum_box or nonzero_minimum_diamond"
        )
    diagonals = flagged_nonzero_minimum_filter is not nonzero_minimum_diamond
    return connected(binary_input, diagonals=diagonals)


@operation(
    result="uint32", reach=Reach.FRAME, gives_ids=True, categories=["label"], chunks=STEP_BY_STEP
)
def connected_components_labeling_diamond(
    binary_input: ImageLike,
    labeling_destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Number the objects whose pixels touch by a face (4 or 6 neighbours).

    Otherwise as ``connected_components_labeling_box``.

    Examples
    --------
    >>> print(gpuimg.connected_components_labeling_diamond([[1, 0, 0, 1], [0, 1, 0, 1]]))
    [[1 0 0 2]
     [0 3 0 2]]
    """
    return connected(binary_input, diagonals=False)


label = connected_components_labeling_box


@operation(
    result="uint32", reach=Reach.FRAME, gives_ids=True, categories=["label"], chunks=STEP_BY_STEP
)
def connected_component_labeling(
    input_image: ImageLike,
    output_image: Destination = None,
    connectivity: str = "box",
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """``connected_components_labeling_box``, or ``_diamond`` for ``"diamond"`` or ``"sphere"``."""
    return connected(input_image, diagonals=_has_diagonals(connectivity))


def _has_diagonals(connectivity: str) -> bool:
    if connectivity not in ("box", "diamond", "sphere"):
        raise ArgumentError(f"connectivity must be 'box' or 'diamond', not {connectivity!r}")
    return connectivity == "box"
