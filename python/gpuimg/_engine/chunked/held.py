"""Masks and labels that several passes read. Compressed, their size follows the objects."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpuimg._array import converted
from gpuimg._engine.chunked.boxes import Box, Grid, lengths_of, overlap, within
from gpuimg._engine.chunked.graphs import KEPT
from gpuimg._engine.chunked.image import Lazy, derive, each_chunk
from gpuimg._engine.chunked.nodes import Chunks, Part, downloaded

# A halo unpacks only the tiles that it touches.
_TILE_PIXELS = 1 << 19


class _Packed:
    def __init__(self, pixels: NDArray[Any]) -> None:
        from imagecodecs import zstd_encode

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


def held(image: Lazy, dtype: str) -> Lazy:
    if isinstance(image.node, _Held) and image.dtype == dtype:
        return image

    def pack(part: Part) -> _Packed:
        return _Packed(downloaded(converted(part.image(), dtype)))

    chunks = each_chunk(derive(pack, [image]), KEPT)
    node = _Held(chunks.name, image.grid, np.dtype(dtype))
    return image.but(node=node, dtype=np.dtype(dtype), inputs={chunks.name: chunks})
