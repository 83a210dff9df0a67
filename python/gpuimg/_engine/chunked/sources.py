"""Lazy images from files and from users' arrays."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from gpuimg._array import Array, axes_of
from gpuimg._array.host import as_numpy, is_lazy
from gpuimg._array.xarrays import named_pixels
from gpuimg._base.arguments import PIXEL_TYPES, lengths, pixel_type
from gpuimg._base.axes import Axes, unnamed_axes
from gpuimg._base.errors import ArgumentError
from gpuimg._engine.chunked import graphs
from gpuimg._engine.chunked.boxes import Grid
from gpuimg._engine.chunked.image import Lazy
from gpuimg._engine.chunked.nodes import Decoded, Sliced

CHUNK_PIXELS = 1 << 24
# Smaller parts of a file are read several at a time, and larger ones are never decoded whole.
_FEWEST_PART_PIXELS, _MOST_PART_PIXELS = 1 << 19, 1 << 27


def from_file(image: Any, axes: Axes, chunks: Sequence[int] | None) -> Lazy:
    split = axes.frame_axes
    shape = image.shape[split:]
    if chunks is None:
        grid = _compact_chunks(shape, image.chunks[split:])
    else:
        sides = lengths(chunks, "chunks")
        if len(sides) != len(axes.spatial) or 0 in sides:
            raise ArgumentError(
                f"chunks={chunks} must give a positive length for each of {axes.spatial!r}"
            )
        grid = Grid.regular(shape, (*sides, 4)[: len(shape)])
    dtype = PIXEL_TYPES[pixel_type(image.dtype)]
    return Lazy(_reader(image, split), dtype, axes, image.shape[:split], grid)


def _compact_chunks(shape: Sequence[int], stored: Sequence[int]) -> Grid:
    """Multiples of the stored parts. Those that are flat or long, as a TIFF's planes and strips
    are, get divided among several chunks, which would otherwise be mostly halo.
    """
    sides = [own[0] for own in Grid.of_about(CHUNK_PIXELS, shape, stored).chunks]
    while short := [axis for axis, length in enumerate(shape) if sides[axis] < length]:
        thin, long = min(short, key=sides.__getitem__), sides.index(max(sides))
        better = sides.copy()
        better[thin], better[long] = min(2 * sides[thin], shape[thin]), -(-sides[long] // 256) * 128
        decoded = math.prod(map(max, better, stored))
        if sides[long] < max(4 * sides[thin], 512) or decoded > _MOST_PART_PIXELS:
            break
        sides = better
    return Grid.regular(shape, sides)


def _reader(stored: Any, frame_axes: int) -> Sliced:
    """``stored.chunks`` are the smallest parts that it can decode."""
    sides = list(map(min, stored.chunks, stored.shape))
    if not 1 < math.prod(sides) <= _MOST_PART_PIXELS:
        return Sliced(stored)
    for axis in reversed(range(frame_axes, len(sides))):
        while 2 * math.prod(sides) <= _FEWEST_PART_PIXELS and sides[axis] < stored.shape[axis]:
            sides[axis] = min(2 * sides[axis], stored.shape[axis])
    return Decoded(stored, Grid.regular(stored.shape, sides))


def as_lazy(value: Any, chunk_pixels: int = CHUNK_PIXELS) -> Lazy:
    if isinstance(value, Lazy):
        return value
    data: Any
    data, axes = (
        (value.numpy(), axes_of(value)) if isinstance(value, Array) else named_pixels(value)
    )
    data = data if is_lazy(data) else as_numpy(data)
    axes = axes or unnamed_axes(data.shape)
    if axes.has_colour:
        raise ArgumentError(
            "a lazy image cannot have colours; pick one, as with imread(…, channel=0)"
        )
    if not data.ndim or 0 in data.shape or math.isnan(sum(data.shape)):
        raise ArgumentError(f"a lazy image needs a known shape that is not empty, not {data.shape}")
    split, dtype = axes.frame_axes, PIXEL_TYPES[pixel_type(data.dtype)]
    frames, shape = data.shape[:split], data.shape[split:]
    if not is_lazy(data):
        return Lazy(
            Sliced(data), dtype, axes, frames, Grid.of_about(chunk_pixels, shape, (1,) * len(shape))
        )
    ours: Lazy | None = graphs.image_behind(data)
    if ours and ours.frames == frames:
        return ours.but(axes=axes)
    if (stored := _zarr_behind(data)) is not None:
        return Lazy(_reader(stored, split), dtype, axes, frames, Grid(data.chunks[split:]))
    return Lazy.of_dask(data, axes).but(dtype=dtype)


def _zarr_behind(data: Any) -> Any:
    """The array of ``dask.array.from_zarr``, from which a task can read its halo by itself."""
    layers, name = getattr(data.dask, "layers", {}), f"original-{data.name}"
    if len(layers) != 2 or name not in layers or not data.name.startswith("from-zarr"):
        return None
    stored = layers[name][name]
    return stored if np.shape(stored) == data.shape else None
