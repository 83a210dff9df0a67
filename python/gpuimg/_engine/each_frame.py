"""Taking frames one by one within an operation, whether they are in memory or lazy."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, cast

import numpy as np

from gpuimg._array import Array, as_array, axes_of, device_of, viewed
from gpuimg._base.axes import Axes, common_axes
from gpuimg._base.errors import ArgumentError
from gpuimg._engine.chunked import graphs
from gpuimg._engine.chunked.image import Lazy, ready
from gpuimg._engine.chunked.sources import as_lazy
from gpuimg._engine.frames import frame_by_frame, joined_values


def present(**images: Any) -> dict[str, Any]:
    """Those optional images that were given."""
    return {name: image for name, image in images.items() if image is not None}


def each_frame(make: Callable[..., Any], **images: Any) -> Array:
    """The image ``make(**frames)``, for a pipeline whose steps depend on each frame's pixels.

    In memory, the operation has been given one frame already.
    """
    if not isinstance(next(iter(images.values())), Lazy):
        return cast("Array", make(**images))
    leader, frames = _of_lazy_frames(make, images)
    if not leader.frames:
        return cast("Array", frames[0])
    stack = graphs.dask("array").stack([frame.array() for frame in frames])
    axes = frames[0].axes.behind_frames_of(leader.axes)
    return cast("Array", Lazy.of_dask(stack.reshape(leader.frames + frames[0].shape), axes))


def for_each_frame(find: Callable[..., Any], **images: Any) -> Any:
    """The numbers or tables that ``find(**frames)`` computes now, joined as by ``map_frames``.

    An image may lack the others' channels or time points.
    """
    if isinstance(next(iter(images.values())), Lazy):
        whole, found = _of_lazy_frames(find, images)
        return joined_values(found, _frame_lengths(whole)) if whole.frames else found[0]
    place = device_of(images.values())
    stacks = {name: as_array(each, place) for name, each in images.items()}

    def call(frames: dict[str, Array]) -> Any:
        axes = _shared_axes(frames, [axes_of(frame) for frame in frames.values()])
        return find(**{name: viewed(each, each.shape, axes) for name, each in frames.items()})

    leader = max(stacks, key=lambda name: stacks[name].ndim - len(axes_of(stacks[name]).spatial))
    if not axes_of(stacks[leader]).has_frames:
        return call(stacks)
    for name, stack in stacks.items():
        if stack.shape == stacks[leader].shape and not axes_of(stack).has_frames:
            stacks[name] = viewed(stack, stack.shape, axes_of(stacks[leader]))
    return frame_by_frame(call, {leader: stacks[leader]} | stacks, "frames")


def _shared_axes(frames: Mapping[str, Array | Lazy], axes: list[Axes]) -> Axes:
    (first, model), *others = frames.items()
    for name, other in others:
        if other.shape != model.shape:
            raise ArgumentError(
                f"{first} has frames of shape {model.shape}, but {name} {other.shape}"
            )
    return common_axes(axes)


def _frame_lengths(stack: Lazy) -> dict[str, int]:
    return dict(zip(stack.axes.names, stack.frames, strict=False))


def _of_lazy_frames(find: Callable[..., Any], images: Mapping[str, Any]) -> tuple[Lazy, list[Any]]:
    """The image that has all frame axes, and what is found in each frame."""
    stacks = dict(zip(images, ready(*map(as_lazy, images.values())), strict=True))
    leader = max(stacks.values(), key=lambda stack: len(stack.frames))
    lengths = _frame_lengths(leader)
    for name, stack in stacks.items():
        if stack.shape == leader.shape and not stack.frames and lengths:
            stacks[name] = Lazy.of_dask(stack.array(), leader.axes)
        elif not _frame_lengths(stack).items() <= lengths.items():
            raise ArgumentError(
                f"{name} has the frames {_frame_lengths(stack)}, but others {lengths}"
            )

    def call(indices: tuple[int, ...]) -> Any:
        place = dict(zip(lengths, indices, strict=True))
        frames = {
            name: stack.picked(0, tuple(place[axis] for axis in _frame_lengths(stack)))
            for name, stack in stacks.items()
        }
        axes = _shared_axes(frames, [frame.axes for frame in frames.values()])
        return find(**{name: frame.but(axes=axes) for name, frame in frames.items()})

    return leader, [call(indices) for indices in np.ndindex(*lengths.values())]
