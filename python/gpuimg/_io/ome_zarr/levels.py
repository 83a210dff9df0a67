"""Filling the levels of a pyramid, as many as can be in the one pass over the pixels."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpuimg._array import Array
from gpuimg._engine.chunked import graphs
from gpuimg._engine.chunked.boxes import Grid, corner_of
from gpuimg._engine.chunked.image import Lazy, derive, joined, survey
from gpuimg._engine.chunked.nodes import Part, downloaded
from gpuimg._engine.chunked.sources import CHUNK_PIXELS


class Level(NamedTuple):
    array: Any
    files: tuple[int, ...]
    """The lengths of what one file holds. No two tasks may write to the same."""
    step: tuple[int, ...]
    """Between the pixels that it takes."""


class Survey(NamedTuple):
    """A table for each frame, to be taken from the pass that writes."""

    look: Callable[[Part, Array], Any]
    merge: Callable[[list[Any]], Any]


def fill_levels(levels: Sequence[Level], pixels: Any, beside: Survey | None = None) -> Any:
    """``pixels`` are those of the first level. Returns the tables, if gpuimg makes the pixels."""
    if not hasattr(pixels, "dask"):
        _write_block(levels, (0,) * pixels.ndim, pixels)
        return None
    sides = [-(-own // n) * n for own, n in zip(pixels.chunksize, levels[0].files, strict=True)]
    count = sum(_has_whole_files(level, sides, pixels.shape) for level in levels)
    meta, computed = np.empty((0,) * pixels.ndim, pixels.dtype), None
    if ours := graphs.image_behind(pixels):
        grid = Grid.regular(ours.grid.shape, sides[len(ours.frames) :])
        computed = _write_ours(levels[:count], ours.but(grid=grid), beside)
    else:
        write = functools.partial(_write_chunk, levels[:count])
        pixels.rechunk(sides).map_blocks(write, chunks=(1,) * pixels.ndim, meta=meta).compute()
    if rest := levels[count:]:
        # These are far smaller than the last that was written.
        last = levels[count - 1]
        steps = [tuple(np.floor_divide(level.step, last.step).tolist()) for level in rest]
        sides = np.multiply(rest[0].files, steps[0]).tolist()
        grid = Grid.of_about(CHUNK_PIXELS, last.array.shape, sides)
        stored = graphs.dask("array").from_array(last.array, grid.chunks, name=False, meta=meta)
        following = [
            level._replace(step=tuple(np.floor_divide(step, steps[0]).tolist()))
            for level, step in zip(rest, steps, strict=True)
        ]
        fill_levels(following, stored.map_blocks(np.asarray, meta=meta)[_picks(steps[0])])
    return computed


def _write_ours(levels: Sequence[Level], image: Lazy, beside: Survey | None) -> list[Any] | None:
    def write(part: Part) -> Any:
        chunk = part.image()
        block = downloaded(chunk)[(None,) * len(part.frame)]
        _write_block(levels, (*part.frame, *corner_of(part.box)), block)
        return beside.look(part, chunk) if beside else []

    tables = graphs.computed(survey(derive(write, [image]), beside.merge if beside else joined))
    return tables if beside else None


def _picks(step: Sequence[int]) -> tuple[slice, ...]:
    return tuple(slice(None, None, n) for n in step)


def _has_whole_files(level: Level, sides: Sequence[int], shape: Sequence[int]) -> bool:
    """Whether blocks of these sides give the level such."""
    lengths = zip(sides, shape, level.files, level.step, strict=True)
    return all(side >= whole or side % (file * step) == 0 for side, whole, file, step in lengths)


def _write_chunk(levels: Sequence[Level], block: NDArray[Any], block_info: Any) -> NDArray[Any]:
    _write_block(levels, [start for start, _ in block_info[0]["array-location"]], block)
    return np.zeros((1,) * block.ndim, block.dtype)


def _write_block(levels: Sequence[Level], corner: Sequence[int], block: NDArray[Any]) -> None:
    for level in levels:
        picked = block[_picks(level.step)]
        starts = (start // n for start, n in zip(corner, level.step, strict=True))
        box = tuple(slice(at, at + n) for at, n in zip(starts, picked.shape, strict=True))
        level.array[box] = picked
