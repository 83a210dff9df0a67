"""Running an operation chunk by chunk, as its record says."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from gpuimg._array import Array, converted, holding_type
from gpuimg._array.host import is_lazy
from gpuimg._array.xarrays import as_xarray, named_pixels
from gpuimg._base.errors import ArgumentError, LazyInputError
from gpuimg._engine.chunked.image import Lazy, derive
from gpuimg._engine.chunked.local import by_whole_frames, check_type, locally, rehearsed, split
from gpuimg._engine.chunked.nodes import Part
from gpuimg._engine.chunked.sources import CHUNK_PIXELS, as_lazy
from gpuimg._engine.destinations import ids_as
from gpuimg._engine.record import SAME_VALUES, Operation, Reach


def each_value(values: Iterable[Any]) -> Iterator[Any]:
    """With the values of a dict in its place."""
    for value in values:
        yield from value.values() if isinstance(value, Mapping) else [value]


def _images(record: Operation, arguments: Mapping[str, Any]) -> Iterator[Any]:
    parameters = record.parameters
    names = arguments if parameters.takes_any_keyword else parameters.may_be_lazy
    return each_value(map(arguments.get, names))


def holds_lazy(value: Any) -> bool:
    if isinstance(value, Mapping):
        return any(map(holds_lazy, value.values()))
    return type(value) is Lazy or is_lazy(value)


def has_lazy_image(record: Operation, arguments: Mapping[str, Any]) -> bool:
    return any(map(holds_lazy, _images(record, arguments)))


def in_chunks(record: Operation, arguments: Mapping[str, Any], destination: object) -> Any:
    """A lazy result is of the caller's kind: a Dask array, a ``DataArray``, or within a pipeline a
    ``Lazy``.
    """
    may_be_possible = record.takes_any_chunks or record.reach is Reach.FRAME
    if destination is not None and may_be_possible:
        raise ArgumentError(
            "a lazy image takes no destination; save the result with gpuimg.imwrite"
        )
    made, images = planned(record, arguments), list(_images(record, arguments))
    if not isinstance(made, Lazy) or Lazy in map(type, images):
        return made
    has_names = any(is_lazy(image) and named_pixels(image)[1] for image in images)
    return as_xarray(made.array(), made.axes) if has_names or made.axes.spacing else made.array()


def planned(
    record: Operation, arguments: Mapping[str, Any], chunk_pixels: int = CHUNK_PIXELS
) -> Any:
    """A ``Lazy``, or a result that is computed at once."""
    names = [name for name in record.parameters.images if arguments.get(name) is not None]
    # The first image sets the chunks.
    names.sort(key=lambda name: not is_lazy(arguments[name]))
    images = {name: as_lazy(arguments[name], chunk_pixels) for name in names}
    given = images | {name: value for name, value in arguments.items() if name not in images}
    if record.reach is Reach.FRAME and all(
        math.prod(image.grid.counts) == 1 for image in images.values()
    ):
        return by_whole_frames(record, given)
    if record.chunks is not None:
        return _by_rule(record, given)
    if record.is_local:
        return locally(record, given)
    raise LazyInputError(
        f"{record.name} cannot work chunk by chunk with the result of the whole image. "
        "Pass image.compute() or a part of the image; docs/large-images.md lists what can."
    )


def _by_rule(record: Operation, given: Mapping[str, Any]) -> Any:
    """The rule's result gets its type as a body's does in memory."""
    rule, parameters = record.chunks if callable(record.chunks) else record.body, record.parameters
    defaults = {n: value for n, value in parameters.defaults.items() if n != parameters.output}
    if record.result is None:
        return rule(**{**defaults, **given})
    dtype = rehearsed(record.function, given).dtype.name
    images, others = split(given)
    arguments = defaults | others | images
    if record.gives_ids:
        return _with_ids_as(rule(**arguments | {"dtype": record.result}), dtype)
    if record.result is SAME_VALUES and arguments["dtype"] is None:
        exact = rule(**arguments | {"dtype": next(iter(images.values())).dtype.name})
        return _in_holding_type(exact, dtype, record.name)
    return rule(**arguments | {"dtype": dtype})


def _with_ids_as(labels: Lazy, dtype: str) -> Lazy:
    if labels.dtype == dtype:
        return labels
    return derive(lambda part: ids_as(part.image(), dtype), [labels], dtype)


def _in_holding_type(image: Lazy, dtype: str, name: str) -> Lazy:
    def checked(part: Part) -> Array:
        chunk = part.image()
        check_type(name, holding_type(chunk), dtype)
        return converted(chunk, dtype)

    return derive(checked, [image], dtype)
