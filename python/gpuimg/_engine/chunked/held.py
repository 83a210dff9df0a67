"""Masks and labels that several passes read. Compressed, their size follows the objects."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpuimg._array import Array, converted
from gpuimg._engine.chunked.boxes import Box, Grid, corner_of, lengths_of, overlap, within
from gpuimg._engine.chunked.graphs import KEPT
from gpuimg._engine.chunked.image import Lazy, derive, each_chunk, staggered, survey
from gpuimg._engine.chunked.nodes import Chunks, Part, downloaded

# A halo unpacks only the tiles that it touches.
_TILE_PIXELS = 1 << 19


class _Packed:
    def __init__(self, image: Array, dtype: str, note: Any = None) -> None:
        from imagecodecs import zstd_encode

        pixels, self.note = downloaded(converted(image, dtype)), note
        self._dtype, self._grid = (
            pixels.dtype,
            Grid.of_about(_TILE_PIXELS, pixels.shape, (1,) * (pixels.ndim - 1) + (256,)),
        )
        tiles = (np.ascontiguousarray(pixels[self._grid.box(index)]) for index in self._grid)
        packed = (
            zstd_encode((np.packbits(t) if t.dtype == bool else t).tobytes(), level=1)
            for t in tiles
        )
        self._tiles = dict(zip(self._grid, packed, strict=True))

    def __sizeof__(self) -> int:
        """Dask goes by this when it moves results to disk."""
        return sum(len(tile) + 100 for tile in self._tiles.values())

    def copy_to(self, target: NDArray[Any], box: Box) -> None:
        from imagecodecs import zstd_decode

        for index in self._grid.touched_by(box):
            own, raw = self._grid.box(index), zstd_decode(self._tiles[index])
            if self._dtype.kind == "b":
                tile = np.unpackbits(
                    np.frombuffer(raw, np.uint8), count=np.prod(lengths_of(own))
                ).view(bool)
            else:
                tile = np.frombuffer(raw, self._dtype)
            shared = overlap(own, box)
            target[within(shared, box)] = tile.reshape(lengths_of(own))[within(shared, own)]


class _Held(Chunks):
    def copy(self, chunk: _Packed, box: Box, target: NDArray[Any]) -> None:
        chunk.copy_to(target, box)

    def chunk(self, part: Part) -> _Packed:
        """For a task whose box is one of the chunks."""
        index = self._grid.holding(corner_of(part.box))
        return part.given[(self._name, *part.frame, *index)]  # type: ignore[no-any-return]


def held(image: Lazy, dtype: str) -> Lazy:
    if isinstance(image.node, _Held) and image.dtype == dtype:
        return image
    if image.held_as:
        return image.held_as(dtype).but(axes=image.axes)
    packed = derive(lambda part: _Packed(part.image(), dtype), [image])
    return _kept(staggered(packed), dtype).but(grid=image.grid)


def _kept(packed: Lazy, dtype: str) -> Lazy:
    chunks = each_chunk(packed, KEPT)
    node = _Held(chunks.name, packed.grid, np.dtype(dtype))
    return packed.but(node=node, dtype=np.dtype(dtype), inputs={chunks.name: chunks})


def held_on_a_guess(
    image: Lazy,
    dtype: str,
    *,
    attempt: Callable[..., tuple[Array, Any]],
    tables: Sequence[Any],
    merge: Callable[[list[Any]], Any],
    verdict: Callable[[Any], Any],
    correct: Callable[[Part, Any], Array],
) -> Lazy:
    """A result that depends on a survey, made in the pass of that survey.

    ``attempt(part, *tables)`` gives a chunk's likely result, and its share of the survey. If the
    ``verdict`` on all shares is not ``None``, ``correct(part, verdict)`` makes each chunk again.
    """

    def attempted(part: Part, *known: Any) -> _Packed:
        likely, share = attempt(part, *known)
        return _Packed(likely, dtype, share)

    likely = _kept(staggered(derive(attempted, [image], tables=tables)), dtype)
    node = likely.node
    assert isinstance(node, _Held)
    verdicts = survey(derive(lambda part: node.chunk(part).note, [likely]), merge, verdict)

    def settled(part: Part, found: Any) -> _Packed:
        return node.chunk(part) if found is None else _Packed(correct(part, found), dtype)

    final = derive(settled, [image.but(grid=likely.grid), likely], tables=[verdicts])
    return _kept(final, dtype).but(grid=image.grid)
