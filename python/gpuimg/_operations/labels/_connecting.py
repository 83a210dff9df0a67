"""Connected components, which get the same numbers in memory and across chunks.

Each chunk is labelled with one more pixel beyond its high faces. Any two pixels that touch,
even by a corner, then lie in one such window, and two windows side by side share a whole face.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from gpuimg._array import Array, as_array, compute, pixels_of, table, with_pixels
from gpuimg._array.indexing import read
from gpuimg._array.transfer import create
from gpuimg._base.errors import ArgumentError
from gpuimg._core import components, regions
from gpuimg._engine import MaskLike, step
from gpuimg._engine.chunked.boxes import Box, Grid, Index, corner_of, lengths_of, overlap, within
from gpuimg._engine.chunked.held import held
from gpuimg._engine.chunked.image import Lazy, derive, survey
from gpuimg._engine.chunked.nodes import Node, Part
from gpuimg._operations._objects import Column, Objects

Connectivity: TypeAlias = Literal["box", "diamond"]


def has_diagonals(connectivity: str) -> bool:
    if connectivity not in ("box", "diamond", "sphere"):
        raise ArgumentError(f"connectivity must be 'box' or 'diamond', not {connectivity!r}")
    return connectivity == "box"


class _Summary(NamedTuple):
    firsts: Column
    """Each label's first pixel, as an index into the whole frame."""
    faces: dict[tuple[int, int], Column]
    """By axis and end, the label of each connected piece of that face."""


def _window(box: Box, shape: tuple[int, ...]) -> Box:
    return tuple(
        slice(part.start, min(part.stop + 1, n)) for part, n in zip(box, shape, strict=True)
    )


def _summary(part: Part, shape: tuple[int, ...], diagonals: bool) -> list[_Summary]:
    labels, faces = connected(part.image(), diagonals=diagonals), {}
    places = np.unravel_index(Objects(labels).ends.first, labels.shape)
    firsts = np.ravel_multi_index(
        tuple(at + start for at, start in zip(places, corner_of(part.box), strict=True)), shape
    )
    for axis, side in enumerate(part.box):
        for end in [0] * (side.start > 0) + [-1] * (side.stop < shape[axis]):
            face = read(
                labels, (*[slice(None)] * axis, slice(0, 1) if end == 0 else slice(-1, None))
            )
            pieces = Objects(connected(face, diagonals=diagonals))
            faces[axis, end] = face.numpy().ravel()[pieces.ends.first]
    return [_Summary(np.asarray(firsts), faces)]


def _numbered(summaries: list[_Summary], grid: Grid) -> dict[Index, Column]:
    """For each chunk, the final id of each of its labels, from the background on."""
    counts = [len(summary.firsts) for summary in summaries]
    starts = np.cumsum([0, *counts])
    pairs = [np.zeros((0, 2), np.int64)]
    for number, summary in enumerate(summaries):
        for (axis, end), ours in summary.faces.items():
            if end and len(ours):
                other = number + int(np.prod(grid.counts[axis + 1 :]))
                theirs = summaries[other].faces[axis, 0]
                pairs.append(
                    np.stack(
                        [
                            ours.astype(np.int64) + starts[number],
                            theirs.astype(np.int64) + starts[other],
                        ],
                        axis=1,
                    )
                    - 1
                )
    groups = regions.groups(int(starts[-1]), np.concatenate(pairs))
    firsts = np.full(groups.max(initial=-1) + 1, np.iinfo(np.int64).max)
    if len(firsts) >= 2**32:
        raise ArgumentError(f"uint32 cannot keep {len(firsts)} objects apart")
    np.minimum.at(firsts, groups, np.concatenate([summary.firsts for summary in summaries]))
    ids = (np.argsort(np.argsort(firsts)) + 1).astype(np.uint32)[groups]
    return {
        index: np.insert(ids[a:b], 0, 0)
        for index, a, b in zip(grid, starts, starts[1:], strict=False)
    }


def connected_in_chunks(image: Lazy, *, diagonals: bool) -> Lazy:
    mask = held(image, "bool")
    grid, source = mask.grid, mask.node
    summaries = derive(
        lambda part: _summary(part, grid.shape, diagonals),
        [mask],
        window=lambda _, box: _window(box, grid.shape),
    )
    numbers = survey(summaries, finish=lambda found: _numbered(found, grid))

    def whole_chunks(_: Index, box: Box) -> Box:
        first, last = grid.holding(corner_of(box)), grid.holding([part.stop - 1 for part in box])
        ends = zip(grid.box(first), grid.box(last), strict=True)
        return _window(tuple(slice(low.start, high.stop) for low, high in ends), grid.shape)

    def labels(part: Part, ids: Mapping[Index, Column]) -> Array:
        return _assembled(part, source, grid, ids, diagonals)

    return derive(labels, [mask], np.uint32, window=whole_chunks, tables=[numbers])


def _assembled(
    part: Part, mask: Node, grid: Grid, ids: Mapping[Index, Column], diagonals: bool
) -> Array:
    result = None
    for index in grid.touched_by(part.box):
        window, shared = _window(grid.box(index), grid.shape), overlap(grid.box(index), part.box)
        own = read(
            connected(mask.read(part.frame, window, part.given), diagonals=diagonals),
            within(shared, window),
        )
        final = compute("ids[a]", None, a=own, ids=table(ids[index], "uint32", own.device))
        if shared == part.box:
            return final
        result = create(lengths_of(part.box), "uint32") if result is None else result
        result[within(shared, part.box)] = final
    assert result is not None
    return result


@step(chunks=connected_in_chunks)
def connected(mask: MaskLike, *, diagonals: bool) -> Array:
    """The uint32 labels of the objects of a mask."""
    image = as_array(mask)
    return with_pixels(image, components.label(pixels_of(image), diagonals))
