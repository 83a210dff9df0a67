"""Growing, shrinking and smoothing labels, in steps of one pixel."""

from __future__ import annotations

import functools
from collections.abc import Callable

from numpy.typing import DTypeLike

from gpuimg._array import Array, compute, converted, pixels_of, with_pixels
from gpuimg._base.arguments import number
from gpuimg._base.errors import ArgumentError
from gpuimg._core import segment
from gpuimg._engine import STEP_BY_STEP, Destination, ImageLike, Reach, operation
from gpuimg._operations._family import member, publish
from gpuimg._operations._filtering import diamond, filtered, near, stencil
from gpuimg._operations._footprints import fixed_halo, radii
from gpuimg._operations._objects import Objects, as_labels, labelling
from gpuimg._operations.labels._choosing import keep_objects

__all__ = [
    "close_index_gaps_in_label_map",
    "closing_labels",
    "detect_label_edges",
    "dilate_labels",
    "erode_connected_labels",
    "erode_labels",
    "extend_labeling_via_voronoi",
    "extend_labels_with_maximum_radius",
    "opening_labels",
    "reduce_labels_to_label_edges",
    "relabel_sequential",
    "smooth_labels",
]

_UNTIL_FULL = 2**32 - 1


def _steps(value: float, name: str = "radius") -> int:
    if not number(value, name) >= 0:
        raise ArgumentError(f"{name} must be a number of pixels from 0 up, not {value}")
    return int(min(value, _UNTIL_FULL))


def _grown(labels: Array, mask: Array | None = None, steps: int = _UNTIL_FULL) -> Array:
    inside = None if mask is None else pixels_of(converted(mask, "bool"))
    return with_pixels(labels, segment.grow(pixels_of(labels), inside, steps))


def _shrunk(mask: Array, crosses: int, boxes: int) -> Array:
    """The order of the steps does not matter, so the boxes are taken as one."""
    longest = max(mask.shape, default=0)
    for _ in range(min(crosses, longest)):
        mask = filtered(mask, "minimum", radii(mask, 1, 1, 1), sphere=True)
    return (
        filtered(mask, "minimum", radii(mask, *[min(boxes, longest, 10**6)] * 3)) if boxes else mask
    )


@functools.cache
def _is_edge(axes: int) -> str:
    return " or ".join(f"a != {near(*offset)}" for offset in diamond(axes))


def _eroded(labels: Array, steps: int) -> Array:
    inner = compute(f"a and not ({_is_edge(max(labels.ndim, 2))})", None, a=labels)
    return _within(labels, _shrunk(inner, steps // 2, (steps - 1) // 2))


def _within(labels: Array, mask: Array) -> Array:
    return compute("where(b, a, 0)", None, a=labels, b=mask)


def _renumbered(labels: Array, relabel: bool = True) -> Array:
    return keep_objects(labels, lambda objects: objects.ids > 0, True) if relabel else labels


detect_label_edges = stencil(
    _is_edge,
    "A uint8 mask of the pixels that share a face with another label, on both sides of each edge.",
    "uint8",
    "label_source binary_destination",
)


@operation(
    result="uint32", reach=fixed_halo(1, 1, 1), gives_ids=True, categories=["label processing"]
)
def reduce_labels_to_label_edges(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """Keep only the pixels of each object that share a face with another label."""
    labels = as_labels(source)
    return _within(labels, compute(_is_edge(max(labels.ndim, 2)), None, a=labels))


@operation(
    result="uint32",
    reach=lambda radius, **_: (int(radius),) * 3,
    gives_ids=True,
    categories=["label processing"],
)
def dilate_labels(
    labeling_source: ImageLike,
    labeling_destination: Destination = None,
    radius: int = 2,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Grow objects into the background by ``radius`` steps, into the shape of an octagon.

    Steps go to all neighbours and to those across faces in turn. The larger id wins a tie.
    ``expand_labels`` grows by a true distance instead.

    Examples
    --------
    >>> print(gpuimg.dilate_labels([0, 0, 7, 0, 42, 0, 0], radius=1))
    [ 0  7  7 42 42 42  0]
    """
    return _grown(as_labels(labeling_source), None, _steps(radius))


extend_labels_with_maximum_radius = dilate_labels


@operation(result="uint32", reach=Reach.FRAME, gives_ids=True, categories=["label processing"])
def extend_labeling_via_voronoi(
    labeling_source: ImageLike,
    labeling_destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Grow objects as ``dilate_labels`` does, until no background is left."""
    return _grown(as_labels(labeling_source))


@operation(result="uint32", reach=Reach.FRAME, gives_ids=True, categories=["label processing"])
def erode_labels(
    labels_input: ImageLike,
    labels_destination: Destination = None,
    radius: int = 1,
    relabel_islands: bool = False,
    *,
    relabel: bool = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """Shrink each object by ``radius`` steps, from the background and from its neighbours.

    The image's border does not erode. What remains is renumbered, unless ``relabel`` is false. With
    ``relabel_islands``, each connected part gets an id of its own.

    Examples
    --------
    >>> print(gpuimg.erode_labels([0, 7, 7, 7, 42, 42], relabel=False))
    [ 0  0  7  0  0 42]
    """
    labels, steps = as_labels(labels_input), _steps(radius)
    if not steps:
        return labels
    eroded = _eroded(labels, steps)
    if relabel_islands:
        return with_pixels(labels, Objects(eroded).core.islands(False))
    return _renumbered(eroded, relabel)


def _opened(labels: Array, steps: int, relabel: bool) -> Array:
    return _grown(_renumbered(_eroded(labels, steps), relabel), None, steps)


def _closed(labels: Array, steps: int, relabel: bool) -> Array:
    grown = _grown(labels, None, steps)
    return _within(grown, _shrunk(grown != 0, (steps + 1) // 2, steps // 2))


def _smoothed(labels: Array, steps: int, relabel: bool) -> Array:
    return _within(_grown(_opened(labels, steps, relabel)), labels)


def _eroded_together(labels: Array, steps: int, relabel: bool) -> Array:
    return _renumbered(
        _within(labels, _shrunk(labels != 0, 1 + steps // 2, (steps - 1) // 2)), relabel
    )


def _by_radius(
    change: Callable[[Array, int, bool], Array], summary: str, radius: int = 0
) -> Callable[..., Array]:
    def body(
        labels_input: ImageLike,
        labels_destination: Destination = None,
        radius: int = 0,
        *,
        relabel: bool = True,
        dtype: DTypeLike | None = None,
    ) -> Array:
        """With ``relabel=False``, or a radius of 0, no id changes."""
        labels, steps = as_labels(labels_input), _steps(radius)
        return change(labels, steps, relabel) if steps else labels

    return labelling(member(body, summary, radius=radius))


opening_labels = _by_radius(
    _opened, "``erode_labels``, then ``dilate_labels``: removes thin parts, and renumbers."
)
closing_labels = _by_radius(
    _closed, "``dilate_labels``, then shrink all objects as one: fills narrow gaps. Ids stay."
)
smooth_labels = _by_radius(
    _smoothed,
    "Straighten the edges between objects by an opening, and renumber. The background stays.",
)
erode_connected_labels = _by_radius(
    _eroded_together,
    "Shrink objects from the background, but not from each other, and renumber.",
    1,
)


@operation(
    result="uint32",
    reach=Reach.FRAME,
    gives_ids=True,
    categories=["label processing"],
    chunks=STEP_BY_STEP,
)
def relabel_sequential(
    source: ImageLike,
    output: Destination = None,
    blocksize: int = 4096,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Number the objects from 1 without gaps, in the order of their ids. ``blocksize`` is ignored.

    Examples
    --------
    >>> print(gpuimg.relabel_sequential([42, 0, 7, 7]))
    [2 0 1 1]
    """
    return keep_objects(source, lambda objects: objects.ids > 0, relabel=True)


close_index_gaps_in_label_map = relabel_sequential

publish(globals())
