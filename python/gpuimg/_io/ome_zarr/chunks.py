"""The chunks of a local Zarr array, straight through their compressor.

Zarr's own pipeline takes more than twice the processor time, and the compiled ones have no wheels
for an old glibc. Shards, filters and the web are left to Zarr.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpuimg._base.extras import optional
from gpuimg._core import cpu_share
from gpuimg._engine.chunked.boxes import Box, Grid, Index, lengths_of, overlap, within

_COMPRESSORS = ("blosc", "zstd", "gzip", "zlib", "lz4")


def with_direct_chunks(array: Any, folder: Path) -> Any:
    """``ChunkFiles`` if they can serve, or else the array as it is. ``folder`` is its own."""
    facts = array.metadata.to_dict()
    if array.dtype.kind not in "biuf" or not array.size or not array.ndim:
        return array
    if facts["zarr_format"] == 2:
        dtype, compressor = array.dtype, next(iter(array.compressors), None)
        name = None if compressor is None else getattr(compressor, "codec_id", "")
        is_plain = not facts.get("filters") and facts["order"] == "C"
    else:
        serialiser, *later = facts["codecs"]
        is_big = serialiser.get("configuration", {}).get("endian") == "big"
        dtype = array.dtype.newbyteorder(">" if is_big else "<")
        name = later[0]["name"] if later else None
        is_plain = serialiser["name"] == "bytes" and len(later) <= 1
        is_plain = is_plain and not facts.get("storage_transformers")
        if is_plain and name in _COMPRESSORS:
            compressor = _compressor(name, later[0].get("configuration", {}))
    if not is_plain or name not in (None, *_COMPRESSORS):
        return array
    return ChunkFiles(array, folder, dtype, compressor if name else None)


def _compressor(name: str, settings: dict[str, Any]) -> Any:
    """For a codec of Zarr 3. Only Blosc is written, and reading needs no settings."""
    codecs = optional("numcodecs", "zarr", "OME-Zarr")
    if name != "blosc":
        return codecs.get_codec({"id": name})
    shuffle = ("noshuffle", "shuffle", "bitshuffle").index(settings["shuffle"])
    return codecs.Blosc(settings["cname"], settings["clevel"], shuffle)


class ChunkFiles:
    def __init__(self, array: Any, folder: Path, dtype: np.dtype[Any], compressor: Any) -> None:
        self.shape, self.chunks, self.dtype = array.shape, array.chunks, dtype
        self._folder, self._compressor, self._metadata = folder, compressor, array.metadata
        self._grid, self._fill = Grid.regular(self.shape, self.chunks), array.fill_value or 0

    def _path(self, index: Index) -> Path:
        return self._folder / str(self._metadata.encode_chunk_key(index))

    def _explicit(self, box: Box) -> Box:
        return tuple(slice(*part.indices(n)[:2]) for part, n in zip(box, self.shape, strict=True))

    def _chunk(self, index: Index) -> NDArray[Any]:
        """One at the array's end is stored at its full size."""
        try:
            stored = self._path(index).read_bytes()
        except FileNotFoundError:
            return np.broadcast_to(np.array(self._fill, self.dtype), self.chunks)
        if getattr(self._compressor, "codec_id", "") == "blosc":
            _check_blosc_length(stored, self._path(index))
        raw = self._compressor.decode(stored) if self._compressor else stored
        return np.frombuffer(raw, self.dtype).reshape(self.chunks)

    def __getitem__(self, box: Box) -> NDArray[Any]:
        box = self._explicit(box)
        indices = list(self._grid.touched_by(box))
        if len(indices) == 1 and lengths_of(box) == self.chunks:
            return self._chunk(indices[0])
        pixels = np.empty(lengths_of(box), self.dtype)

        def read(index: Index) -> None:
            own = self._grid.box(index)
            shared = overlap(own, box)
            pixels[within(shared, box)] = self._chunk(index)[within(shared, own)]

        _for_each(read, indices)
        return pixels

    def __setitem__(self, box: Box, pixels: NDArray[Any]) -> None:
        """The box is made of whole chunks, in a new array whose fill value is 0."""
        box = self._explicit(box)

        def write(index: Index) -> None:
            own = self._grid.box(index)
            make = np.empty if lengths_of(own) == self.chunks else np.zeros
            chunk = make(self.chunks, self.dtype)
            chunk[within(own, own)] = pixels[within(own, box)]
            if chunk.view(np.uint8).max():
                self._path(index).parent.mkdir(parents=True, exist_ok=True)
                self._path(index).write_bytes(self._compressor.encode(chunk))

        _for_each(write, self._grid.touched_by(box))


def _check_blosc_length(stored: bytes, path: Path) -> None:
    """Blosc trusts the length in its header, and would read beyond a chunk that is cut short."""
    if not 16 <= int.from_bytes(stored[12:16], "little") <= len(stored):
        raise ValueError(f"its chunk {path} is cut short")


def _for_each(work: Callable[[Index], None], chunks: Iterable[Index]) -> None:
    from concurrent.futures import ThreadPoolExecutor  # Slow to import.

    indices = list(chunks)
    if len(indices) == 1:
        work(indices[0])
        return
    with ThreadPoolExecutor(cpu_share().threads) as pool:
        list(pool.map(work, indices))
