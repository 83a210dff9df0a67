"""Projections along one axis, in memory or across chunks."""

from __future__ import annotations

import math
from typing import Any

from gpuimg._array import Array, as_array, axes_of, with_axes
from gpuimg._array.reductions import along, reduce
from gpuimg._base.arguments import pixel_type
from gpuimg._engine import ImageLike, step
from gpuimg._engine.chunked import graphs
from gpuimg._engine.chunked.boxes import Box, Grid, Index
from gpuimg._engine.chunked.image import Lazy, derive
from gpuimg._engine.chunked.nodes import Part, uploaded

# By the axis that goes, those of the stack that become the rows and the columns.
_KEPT_AXES = {"z": (1, 2), "y": (0, 2), "x": (1, 0)}


def _in_chunks(image: Lazy, reduction: str, letter: str, dtype: str) -> Lazy:
    model = projected(image.probe(), reduction, letter, dtype)
    image = _as_stack(image)
    axis = "zyx".index(letter)
    if reduction in ("max", "min"):
        image = _thinned(image, axis, reduction)
    image = _in_whole_lines(image, axis)
    across, line = _KEPT_AXES[letter], slice(0, image.grid.shape[axis])

    def run(part: Part) -> Array:
        return projected(part.image(), reduction, letter, dtype)

    def window(_: Index, box: Box) -> Box:
        return tuple(box[across.index(n)] if n in across else line for n in range(3))

    axes = axes_of(model).behind_frames_of(image.axes)
    grid = Grid([image.grid.chunks[n] for n in across])
    return derive(run, [image], model.dtype, window=window).but(grid=grid, axes=axes)


def _as_stack(image: Lazy) -> Lazy:
    """With leading axes of length 1 added, so that each frame has three."""
    if image.ndim >= 3:
        return image
    missing = 3 - image.ndim
    axes = image.frame_axes.picked([*[None] * missing, *range(image.ndim)])
    axes = axes.behind_frames_of(image.axes)
    stack = image.array().reshape(image.frames + (1,) * missing + image.grid.shape)
    return Lazy.of_dask(stack, axes).but(dtype=image.dtype)


def _thinned(image: Lazy, axis: int, reduction: str) -> Lazy:
    """Of length 1 along the axis. Extremes merge exactly, so each chunk is read once."""

    def fold(chunk: Any, axis: Any, keepdims: bool, computing_meta: bool = False) -> Any:
        if computing_meta:
            return chunk
        return reduce(reduction, uploaded(chunk), axis, None, keepdims).numpy()

    place = len(image.frames) + axis
    thin = graphs.dask("array").reduction(
        image.array(), fold, fold, axis=place, keepdims=True, dtype=image.dtype, split_every=8
    )
    return Lazy.of_dask(thin, image.axes)


def _in_whole_lines(image: Lazy, axis: int) -> Lazy:
    """In chunks of about the same size that span the axis, so that sums round as in memory."""
    if image.grid.counts[axis] == 1:
        return image
    shape, unit = image.grid.shape, [1, 1, 1]
    unit[axis] = shape[axis]
    grid = Grid.of_about(max(image.grid.largest, math.prod(unit)), shape, unit)
    if all(name.startswith(graphs.KEPT) for name in image.inputs):
        return image.but(grid=grid)
    lines = image.array().rechunk((*[1] * len(image.frames), *grid.chunks))
    return Lazy.of_dask(lines, image.axes)


@step(chunks=_in_chunks)
def projected(source: ImageLike, reduction: str, letter: str, dtype: object) -> Array:
    """``reduction`` is named as a method of ``Array``, and ``letter`` is the axis to remove."""
    stack = with_axes(as_array(source), 3)
    plane = along(reduction, stack, ["zyx".index(letter)], pixel_type(dtype), ddof=1)
    return plane.T if letter == "x" else plane
