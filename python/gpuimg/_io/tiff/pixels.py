"""Reading parts of a TIFF file's images."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpuimg._io.stored import Box, Unchanged, box_shape, stamp_of
from gpuimg._io.tiff import ome

# tifffile reads a whole series in threads, but first lists all the others again.
_FEW_SERIES = 16


class Series:
    def __init__(self, path: Path, tiff: Any, number: int) -> None:
        series = tiff.series[number]
        self.shape, self.dtype, page = series.shape, series.dtype, series.keyframe
        self._path, self._number, self._byte_order = path, number, tiff.byteorder
        self._offset = _offset_of(tiff, series)
        self._is_one_of_few = len(tiff.series) <= _FEW_SERIES
        pages = list(series.pages) if self._offset is None else [page]
        self.files = sorted({Path(p.parent.filehandle.path) for p in pages if p is not None})
        self._watched = {file: Unchanged(file) for file in self.files if file != path}
        self._has_gaps = any(each is None for each in pages)
        self._outer = len(self.shape) - len(page.shape)
        self._is_paged = self.shape[max(self._outer, 0) :] == page.shape and len(
            pages
        ) == math.prod(self.shape[: self._outer])
        self.chunks: tuple[int, ...] = self.shape
        if self._offset is not None:
            self.chunks = (1,) * len(self.shape)
        elif self._is_paged:
            tile = {"Y": page.rowsperstrip or page.imagelength}
            if page.is_tiled:
                tile = {"Y": page.tilelength, "X": page.tilewidth}
            within = (tile.get(name, n) for name, n in zip(page.axes, page.shape, strict=True))
            self.chunks = (*(1,) * self._outer, *within)

    def __getitem__(self, box: Box) -> NDArray[Any]:
        is_whole = box_shape(self.shape, box) == list(self.shape)
        if self._offset is not None:
            dtype, count = self.dtype.newbyteorder(self._byte_order), math.prod(self.shape)
            if is_whole:
                return np.fromfile(self._path, dtype, count, offset=self._offset).reshape(
                    self.shape
                )
            return np.array(np.memmap(self._path, dtype, "r", self._offset, self.shape)[box])
        if (is_whole and self._is_one_of_few) or not self._is_paged:
            _check_present(not self._has_gaps)
            with self._unchanged(self.files), ome.opened(self._path) as tiff:
                return np.asarray(tiff.series[self._number].asarray()[box])
        return self._from_pages(box)

    def _from_pages(self, box: Box) -> NDArray[Any]:
        with self._unchanged(self.files[-1:]):
            stamps = stamp_of(self._path), stamp_of(self.files[-1])
        pages = _pages(self._path, stamps)[self._number]
        outer, within = box[: self._outer], box[self._outer :]
        numbers = np.arange(len(pages)).reshape(self.shape[: self._outer])[outer]
        pixels = np.empty(box_shape(self.shape, box), self.dtype)
        for place, number in np.ndenumerate(numbers):
            page = pages[number]
            _check_present(page is not None)
            with self._unchanged([Path(page.parent.filehandle.path)]):
                pixels[place] = _part_of(page, within)
        return pixels

    def _unchanged(self, files: Sequence[Path]) -> ExitStack:
        checks = ExitStack()
        for watched in filter(None, map(self._watched.get, files)):
            checks.enter_context(watched)
        return checks


def _offset_of(tiff: Any, series: Any) -> int | None:
    """Of pixels that lie in this file in one piece, and so are read without their pages."""
    return series.dataoffset if series.keyframe.parent is tiff else None


def _check_present(is_present: bool) -> None:
    if not is_present:
        raise ValueError(
            "some of its planes are missing. Are they in files that belong beside it? If the "
            "acquisition was stopped early, pick those that are there with time= or series="
        )


@functools.lru_cache(maxsize=4)
def _pages(path: Path, _stamps: object) -> dict[int, list[Any]]:
    """Those of each series. Listing the pages of a large file takes longer than reading a few."""
    pages = {}
    with ome.opened(path) as tiff:
        for number, series in enumerate(tiff.series):
            if _offset_of(tiff, series) is None:
                _ = series.keyframe.decode  # Setting up a JPEG decoder needs the open file.
                pages[number] = list(series.pages)
    return pages


def _part_of(page: Any, box: Box) -> NDArray[Any]:
    """Decodes only the strips or tiles in the box. Each call has its own handle on the file."""
    first = page.keyframe
    # tifffile's five axes: separate colours, z, y, x and interleaved colours.
    places = {"Z": 1, "Y": 2, "X": 3, "S": 4 if first.planarconfig == 1 else 0}
    spans = [range(length) for length in first.shaped]
    for name, part in zip(first.axes, box, strict=True):
        spans[places[name]] = spans[places[name]][part]
    tile = 1, first.tiledepth, first.tilelength, first.tilewidth
    sides = tile if first.is_tiled else (1, 1, first.rowsperstrip, first.imagewidth)
    counts = [math.ceil(length / side) for length, side in zip(first.shaped, sides, strict=False)]
    touched = [
        range(span.start // side, span[-1] // side + 1)
        for span, side in zip(spans, sides, strict=False)
    ]
    pixels = np.full([len(span) for span in spans], first.nodata, first.dtype)
    with Path(page.parent.filehandle.path).open("rb") as file:
        for index in itertools.product(*touched):
            number = int(np.ravel_multi_index(index, counts))
            if page.dataoffsets[number] and page.databytecounts[number]:
                file.seek(page.dataoffsets[number])
                segment, corner, _ = first.decode(
                    file.read(page.databytecounts[number]),
                    number,
                    jpegtables=page.jpegtables,
                    jpegheader=first.jpegheader,
                )
                _paste(pixels, spans, segment[None], corner)
    return pixels.reshape(box_shape(first.shape, box))


def _paste(
    pixels: NDArray[Any], spans: Sequence[range], segment: NDArray[Any], corner: Sequence[int]
) -> None:
    source, target = [], []
    for span, start, length in zip(spans, corner, segment.shape, strict=True):
        low, high = max(span.start, start), min(span.stop, start + length)
        source.append(slice(low - start, high - start))
        target.append(slice(low - span.start, high - span.start))
    pixels[tuple(target)] = segment[tuple(source)]
