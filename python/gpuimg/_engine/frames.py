"""Taking time points, channels and colours one by one."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpuimg._array import Array, as_array, axes_of, device_of, pixels_of, viewed
from gpuimg._array.shapes import transpose
from gpuimg._base.axes import UNKNOWN, Axes, plain_axes, unnamed_axes
from gpuimg._base.errors import ArgumentError, ArgumentTypeError
from gpuimg._base.progress import progress
from gpuimg._core import Image
from gpuimg._engine.roles import ImageLike

__all__ = ["map_frames"]

COLUMNS = {"t": "frame", "c": "channel"}


def map_frames(function: Callable[..., Any], image: ImageLike, /, *args: Any, **kwargs: Any) -> Any:
    """Call a function on each time point and channel of an image, and join the results.

    Use it to run a whole analysis over a time-lapse. A progress bar appears if it takes long.

    Parameters
    ----------
    function : callable
        It is called as ``function(frame, *args, **kwargs)``.
    image : array_like
        The image to split. One without time or channels is passed whole, and the result is
        returned as it is.
    *args, **kwargs : object
        Further arguments for ``function``. An ``Array`` with time or channel axes is split along
        with ``image``.

    Returns
    -------
    Array, dict, numpy.ndarray or tuple
        What ``function`` returns decides:

        - Images are stacked, with the same time and channel axes.
        - Tables (dicts of columns or of numbers, or pandas frames) are joined into a dict of
          columns, with ``frame`` and ``channel`` first.
        - Numbers become a NumPy array, and the parts of a tuple are each joined in these ways.

    Examples
    --------
    >>> movie = gpuimg.array([[[1, 2]], [[3, 9]]], axes="tyx")
    >>> gpuimg.map_frames(lambda frame: {"top": frame.max()}, movie)
    {'frame': array([0, 1]), 'top': array([2, 9], dtype=int32)}
    """
    if not callable(function):
        raise ArgumentTypeError("map_frames takes the function first, then the image")
    first = as_array(image, device_of([*args, *kwargs.values()]))
    values = {0: first} | dict(enumerate(args, 1)) | kwargs
    stacks = {
        key: value
        for key, value in values.items()
        if isinstance(value, Array) and (key == 0 or axes_of(value).has_frames)
    }

    def call(frames: dict[Any, Array]) -> Any:
        given = values | frames
        return function(
            *(given[n] for n in range(len(args) + 1)), **{name: given[name] for name in kwargs}
        )

    if not axes_of(first).has_frames:
        return call({})
    return frame_by_frame(call, stacks, getattr(function, "__name__", "frames"))


def frame_by_frame(
    call: Callable[[dict[Any, Array]], Any], stacks: dict[Any, Array], title: str
) -> Any:
    """The first stack sets the frames. Another may lack its channels or its time."""
    had_colour = axes_of(next(iter(stacks.values()))).has_colour
    stacks = {key: colour_as_channels(stack) for key, stack in stacks.items()}
    (leader, first), *_ = stacks.items()
    if UNKNOWN in first.axes:
        unnamed_axes(first.shape)  # Refuses them, with advice.
    lengths = frame_lengths(first)
    for key, stack in stacks.items():
        if not frame_lengths(stack).items() <= lengths.items():
            raise ArgumentError(
                f"{key} has shape {stack.shape} {stack.axes!r}, which does not fit the frames of "
                f"{leader}, {first.shape} {first.axes!r}"
            )
    # With no frame at all, one of zeros still gives the result its shape.
    places = [dict(zip(lengths, place, strict=True)) for place in np.ndindex(*lengths.values())]
    results = (
        call({key: frame_at(stack, place) for key, stack in stacks.items()})
        for place in progress(places or [dict.fromkeys(lengths, 0)], len(places), title)
    )
    made = _joined(results, first, lengths)
    if had_colour and isinstance(made, Array) and made.ndim > len(lengths):
        split = len(lengths) - 1
        moved = transpose(made, [*(n for n in range(made.ndim) if n != split), split])
        return viewed(
            moved, moved.shape, axes_of(made)._replace(names=made.axes.replace("c", "") + "s")
        )
    return made


def colour_as_channels(image: Array) -> Array:
    if not axes_of(image).has_colour:
        return image
    if "c" in image.axes:
        raise ArgumentError("the image has both channels and colours; pick one channel first")
    split, last = axes_of(image).frame_axes, image.ndim - 1
    return transpose(image, [*range(split), last, *range(split, last)])


def frame_lengths(image: Array) -> dict[str, int]:
    return dict(zip(image.axes[: axes_of(image).frame_axes], image.shape, strict=False))


def frame_at(stack: Array, place: Mapping[str, int]) -> Array:
    """Without the time or channel axes that ``place`` names; those must be the leading ones."""
    lengths = {name: n for name, n in frame_lengths(stack).items() if name in place}
    shape, axes = (
        stack.shape[len(lengths) :],
        axes_of(stack).picked(range(len(lengths), stack.ndim)),
    )
    if 0 in lengths.values():
        return Array(Image.zeros(stack.device, shape, pixels_of(stack).dtype), shape, axes)
    index = 0
    for name, length in lengths.items():
        index = index * length + place[name]
    return Array(pixels_of(stack).frame(index, shape), shape, axes)


def _joined(results: Iterator[Any], first: Array, lengths: dict[str, int]) -> Any:
    model = next(results)
    if isinstance(model, Array | np.ndarray) and model.ndim:
        return _stacked(model, results, first, lengths)
    every = [model, *results]
    if isinstance(model, tuple):
        return tuple(_joined(iter(parts), first, lengths) for parts in zip(*every, strict=True))
    return joined_values(every, lengths)


def joined_values(every: Sequence[Any], lengths: Mapping[str, int]) -> Any:
    """The tables or numbers of all frames, or tuples of them."""
    model = every[0]
    if isinstance(model, tuple):
        return tuple(joined_values(parts, lengths) for parts in zip(*every, strict=True))
    if hasattr(model, "keys"):
        places = np.ndindex(*lengths.values())
        keys = [
            dict(zip(map(COLUMNS.__getitem__, lengths), place, strict=True)) for place in places
        ]
        return joined_tables(zip(keys, every, strict=False))
    if model is None:
        return None
    return np.reshape(every[: math.prod(lengths.values())], (*lengths.values(), *np.shape(model)))


def _stacked(model: Any, others: Iterator[Any], first: Array, lengths: dict[str, int]) -> Array:
    frame = as_array(model, first.device)
    leading, kind = tuple(lengths.values()), (frame.shape, frame.dtype)
    axes: Axes = axes_of(frame)
    if not isinstance(model, Array) and frame.shape == first.shape[len(leading) :]:
        axes = axes_of(first).picked(range(len(leading), first.ndim))
    stack = Image.zeros(frame.device, leading + frame.shape, pixels_of(frame).dtype)
    for index in range(math.prod(leading)):
        frame = as_array(next(others), frame.device) if index else frame
        if (frame.shape, frame.dtype) != kind:
            raise ArgumentError(
                f"the frames give results of different kinds, {kind[0]} {kind[1]} and "
                f"{frame.shape} {frame.dtype}; take them one by one"
            )
        stack.set_frame(index, pixels_of(frame))
    next(others, None)  # Ends the progress bar.
    if axes.frame_axes:
        return Array(stack, leading + frame.shape, plain_axes(len(leading) + frame.ndim))
    return Array(stack, leading + frame.shape, axes.behind_frames_of(axes_of(first)))


def as_columns(table: Any) -> dict[str, NDArray[Any]]:
    """A number stands for a column of it, or for one row if all are numbers."""
    columns = {str(name): np.asarray(table[name]) for name in table}
    rows = {len(column) for column in columns.values() if column.ndim}
    if len(rows) > 1:
        raise ArgumentError(f"the columns of a table must be equally long, not {sorted(rows)}")
    count = rows.pop() if rows else 1
    return {
        name: column if column.ndim else np.full(count, column) for name, column in columns.items()
    }


def joined_tables(keyed: Iterable[tuple[Mapping[str, Any], Any]]) -> dict[str, NDArray[Any]]:
    """The rows of each table, behind columns that hold its keys."""
    tables: Sequence[dict[str, NDArray[Any]]] = [
        as_columns({**keys, **as_columns(table)}) for keys, table in keyed
    ]
    for table in tables:
        if table.keys() != tables[0].keys():
            raise ArgumentError(
                f"the tables differ in the columns {sorted(table.keys() ^ tables[0].keys())}"
            )
    return {
        name: np.concatenate([table[name] for table in tables])
        for name in (tables[0] if tables else ())
    }
