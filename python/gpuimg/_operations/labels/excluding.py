"""Removing objects by their size, place or values."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from typing import TypeAlias

import numpy as np
from numpy.typing import DTypeLike

from gpuimg._array import Array
from gpuimg._array.host import shape_of
from gpuimg._base.arguments import limit
from gpuimg._base.errors import ArgumentError, ArgumentTypeError
from gpuimg._engine import STEP_BY_STEP, Destination, ImageLike, Reach, TableLike, operation
from gpuimg._operations._family import member, publish
from gpuimg._operations._footprints import in_pixels
from gpuimg._operations._objects import Column, Objects, labelling
from gpuimg._operations.labels._choosing import keep_objects
from gpuimg._operations.labels._measures import measured
from gpuimg._operations.labels._tallies import is_by_place

__all__ = [
    "exclude_labels",
    "exclude_labels_on_edges",
    "exclude_labels_out_of_size_range",
    "exclude_labels_outside_size_range",
    "exclude_labels_with_average_values_out_of_range",
    "exclude_labels_with_average_values_within_range",
    "exclude_labels_with_map_values_equal_to_constant",
    "exclude_labels_with_map_values_not_equal_to_constant",
    "exclude_labels_with_map_values_out_of_range",
    "exclude_labels_with_map_values_within_range",
    "exclude_labels_with_values_equal_to_constant",
    "exclude_labels_with_values_not_equal_to_constant",
    "exclude_labels_with_values_out_of_range",
    "exclude_labels_with_values_within_range",
    "exclude_large_labels",
    "exclude_small_labels",
    "filter_labels",
    "remove_labels",
    "remove_labels_on_edges",
    "remove_labels_with_map_values_out_of_range",
    "remove_labels_with_map_values_within_range",
    "remove_large_labels",
    "remove_small_labels",
]

_Reader: TypeAlias = Callable[[Objects, ImageLike], Column]

_RENUMBERS = "The others are renumbered, unless ``relabel`` is false."
_READERS: dict[str, tuple[_Reader, str]] = {
    "values_vector": (
        Objects.look_up,
        "entry in ``values_vector``, which starts with the background,",
    ),
    "values_map": (Objects.read, "value in the image ``values_map``"),
    "values_image": (
        lambda objects, image: objects.intensities(image).mean,
        "mean in ``values_image``",
    ),
}


def _in_range(values: Column, low: float, high: float) -> Column:
    # Values that were float32 must meet limits that were meant to equal them.
    rounded = [np.float32(min(max(limit(end), -3e38), 3e38)) for end in (low, high)]
    return np.asarray(
        (values >= min(low, float(rounded[0]))) & (values <= max(high, float(rounded[1])))
    )


def _declared(body: Callable[..., Array], source: str, rule: str) -> Callable[..., Array]:
    if source == "values_vector":
        body.__annotations__["values"] = "TableLike"
    return labelling(
        member(
            body, f"Remove the objects whose {_READERS[source][1]} {rule}.\n\n{_RENUMBERS}", source
        )
    )


def _by_range(source: str, *, within: bool) -> Callable[..., Array]:
    def body(
        values: ImageLike,
        label_map_input: ImageLike,
        label_map_destination: Destination = None,
        minimum_value_range: float = 0,
        maximum_value_range: float = 100,
        *,
        relabel: bool = True,
        dtype: DTypeLike | None = None,
    ) -> Array:
        objects = Objects(label_map_input)
        inside = _in_range(
            _READERS[source][0](objects, values), minimum_value_range, maximum_value_range
        )
        return objects.keep(inside != within, relabel)

    return _declared(
        body,
        source,
        f"lies {'within' if within else 'outside of'} the range, which includes its ends",
    )


def _by_constant(source: str, *, equal: bool) -> Callable[..., Array]:
    def body(
        values: ImageLike,
        label_map_input: ImageLike,
        label_map_destination: Destination = None,
        constant: float = 0,
        *,
        relabel: bool = True,
        dtype: DTypeLike | None = None,
    ) -> Array:
        objects = Objects(label_map_input)
        found, wanted = _READERS[source][0](objects, values), limit(constant, "constant")
        is_rounded = np.dtype(getattr(values, "dtype", float)).kind == "f"
        return objects.keep(
            (_in_range(found, wanted, wanted) if is_rounded else found == wanted) != equal, relabel
        )

    return _declared(body, source, "equals ``constant``" if equal else "differs from ``constant``")


exclude_labels_with_values_out_of_range = _by_range("values_vector", within=False)
exclude_labels_with_values_within_range = _by_range("values_vector", within=True)
exclude_labels_with_values_equal_to_constant = _by_constant("values_vector", equal=True)
exclude_labels_with_values_not_equal_to_constant = _by_constant("values_vector", equal=False)
exclude_labels_with_map_values_out_of_range = _by_range("values_map", within=False)
exclude_labels_with_map_values_within_range = _by_range("values_map", within=True)
exclude_labels_with_map_values_equal_to_constant = _by_constant("values_map", equal=True)
exclude_labels_with_map_values_not_equal_to_constant = _by_constant("values_map", equal=False)
exclude_labels_with_average_values_out_of_range = _by_range("values_image", within=False)
exclude_labels_with_average_values_within_range = _by_range("values_image", within=True)


@operation(
    result="uint32",
    reach=Reach.FRAME,
    gives_ids=True,
    categories=["label processing"],
    chunks=STEP_BY_STEP,
)
def exclude_labels(
    binary_flaglist: TableLike,
    label_map_input: ImageLike,
    label_map_destination: Destination = None,
    *,
    relabel: bool = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """Remove the objects with a non-zero entry in a vector that starts with the background.

    The others are renumbered, unless ``relabel`` is false.

    Examples
    --------
    >>> print(gpuimg.exclude_labels([0, 1, 0], [1, 1, 0, 2]))
    [0 0 0 1]
    """
    return keep_objects(
        label_map_input, lambda objects: objects.look_up(binary_flaglist) == 0, relabel
    )


@operation(
    result="uint32",
    reach=Reach.FRAME,
    gives_ids=True,
    categories=["label processing"],
    chunks=STEP_BY_STEP,
)
def exclude_labels_on_edges(
    label_map_input: ImageLike,
    label_map_destination: Destination = None,
    exclude_in_x: bool = True,
    exclude_in_y: bool = True,
    exclude_in_z: bool = True,
    exlude_in_x: bool | None = None,
    exlude_in_y: bool | None = None,
    exlude_in_z: bool | None = None,
    *,
    relabel: bool = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """Remove the objects that touch the image's border along the chosen axes.

    The others are renumbered, unless ``relabel`` is false. The misspelt options overrule the
    others.
    """
    pairs = (exclude_in_x, exlude_in_x), (exclude_in_y, exlude_in_y), (exclude_in_z, exlude_in_z)
    x, y, z = (bool(new if old is None else old) for new, old in pairs)
    return keep_objects(label_map_input, lambda objects: ~objects.touch_border((x, y, z)), relabel)


def _sized(labels: ImageLike, low: float, high: float, relabel: bool) -> Array:
    def fits(objects: Objects) -> Column:
        return (objects.area >= limit(low, "a size")) & (objects.area <= limit(high, "a size"))

    return keep_objects(labels, fits, relabel)


@operation(
    result="uint32",
    reach=Reach.FRAME,
    gives_ids=True,
    categories=["label processing"],
    chunks=STEP_BY_STEP,
)
def exclude_labels_outside_size_range(
    source: ImageLike,
    destination: Destination = None,
    minimum_size: float = 0,
    maximum_size: float = 100,
    *,
    relabel: bool = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """Keep only the objects of ``minimum_size`` to ``maximum_size`` pixels, both included.

    They are renumbered, unless ``relabel`` is false.
    """
    return _sized(source, minimum_size, maximum_size, relabel)


def _by_size(parameters: str, *, small: bool) -> Callable[..., Array]:
    def body(
        source: ImageLike,
        destination: Destination = None,
        size: float = 100,
        *,
        relabel: bool = True,
        dtype: DTypeLike | None = None,
    ) -> Array:
        return (
            _sized(source, size, math.inf, relabel) if small else _sized(source, 0, size, relabel)
        )

    name = parameters.split()[-1]
    summary = f"Remove the objects of {'fewer' if small else 'more'} than ``{name}`` pixels."
    return operation(result="uint32", reach=Reach.FRAME, gives_ids=True, chunks=STEP_BY_STEP)(
        member(body, f"{summary}\n\n{_RENUMBERS}", parameters)
    )


exclude_labels_out_of_size_range = exclude_labels_outside_size_range
exclude_small_labels = _by_size("source destination maximum_size", small=True)
exclude_large_labels = _by_size("source destination minimum_size", small=False)
remove_small_labels = _by_size("input_image output_image minimum_size", small=True)
remove_large_labels = _by_size("input_image output_image maximum_size", small=False)


def remove_labels(
    input_image: ImageLike,
    list: TableLike,
    output_image: Destination = None,
    *,
    relabel: bool = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """``exclude_labels``, with the parameters of pyclesperanto."""
    return exclude_labels(list, input_image, output_image, relabel=relabel, dtype=dtype)


def remove_labels_on_edges(
    input_image: ImageLike,
    output_image: Destination = None,
    exclude_x: bool = True,
    exclude_y: bool = True,
    exclude_z: bool = True,
    *,
    relabel: bool = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """``exclude_labels_on_edges``, with the parameters of pyclesperanto."""
    return exclude_labels_on_edges(
        input_image, output_image, exclude_x, exclude_y, exclude_z, relabel=relabel, dtype=dtype
    )


def _newer(side: str) -> Callable[..., Array]:
    def body(
        input_image: ImageLike,
        values: ImageLike,
        output_image: Destination = None,
        min_value: float = 0,
        max_value: float = 100,
        *,
        relabel: bool = True,
        dtype: DTypeLike | None = None,
    ) -> Array:
        """``values`` is a map of the labels' shape, or a vector from the background on."""
        kind = "map_values" if shape_of(values) == shape_of(input_image) else "values"
        exclude: Callable[..., Array] = globals()[f"exclude_labels_with_{kind}_{side}"]
        return exclude(
            values, input_image, output_image, min_value, max_value, relabel=relabel, dtype=dtype
        )

    return member(
        body, f"``exclude_labels_with_map_values_{side}``, with the parameters of pyclesperanto."
    )


remove_labels_with_map_values_out_of_range = _newer("out_of_range")
remove_labels_with_map_values_within_range = _newer("within_range")


@operation(
    result="uint32",
    reach=Reach.FRAME,
    gives_ids=True,
    categories=["combine", "label processing"],
    chunks=STEP_BY_STEP,
)
def filter_labels(
    labels: ImageLike,
    destination: Destination = None,
    *,
    min_size: float | None = None,
    max_size: float | None = None,
    unit: str | None = None,
    exclude_border: bool = False,
    intensity: ImageLike | None = None,
    where: Mapping[str, tuple[float | None, float | None]] | None = None,
    relabel: bool = False,
    dtype: DTypeLike | None = None,
) -> Array:
    """Keep the objects that meet all the given conditions. Ids stay, unless ``relabel`` is true.

    Sizes count pixels, or with ``unit`` are an area or volume in that unit. ``where`` gives the
    lowest and highest value, or ``None``, for any column of ``measure``, which may use
    ``intensity``. All limits are included.

    Examples
    --------
    >>> print(gpuimg.filter_labels([7, 0, 9, 9, 42, 42], min_size=2, exclude_border=True))
    [0 0 9 9 0 0]
    """
    if not isinstance(where, Mapping | None) or not all(isinstance(n, str) for n in where or ()):
        raise ArgumentTypeError('where must be a dict, such as {"area": (10, None)}')

    def meets_all(objects: Objects) -> Column:
        image = objects.labels
        per_unit = (
            1 if unit is None else math.prod(in_pixels(image, 1, unit, "a size")[3 - image.ndim :])
        )
        columns = measured(
            objects, {} if intensity is None else {"": intensity}, list(where or {}), ()
        )
        tests = [(objects.area / per_unit, (min_size, max_size))]
        for name, limits in (where or {}).items():
            if name not in columns or not isinstance(limits, tuple | list) or len(limits) != 2:
                raise ArgumentError(f"where[{name!r}] must name one column, and give two limits")
            tests.append((columns[name], limits))
        kept = ~objects.touch_border() if exclude_border else np.ones(len(objects), bool)
        for values, (low, high) in tests:
            kept &= low is None or values >= limit(low)
            kept &= high is None or values <= limit(high)
        return kept

    by_place = intensity is None and all(map(is_by_place, where or ()))
    return keep_objects(labels, meets_all, relabel, by_place=by_place)


publish(globals())
