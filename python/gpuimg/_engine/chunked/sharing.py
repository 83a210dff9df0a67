"""Decoding each part of a file once in a pass, however many windows reach into it.

A task that decodes a part leaves the others their pieces of it. Pieces for which there is no room
are decoded again, so this changes only the time.
"""

from __future__ import annotations

import functools
import threading
import weakref
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpuimg._array.devices import find_device
from gpuimg._array.host import pooled
from gpuimg._engine.chunked.boxes import Box, Grid, Index, corner_of, lengths_of, overlap, within

MOST_SHARED_BYTES = 512 << 20
# The rest is for tasks that follow soon, since their pieces make room again at once.
_SHARE_FOR_LATE_TASKS = 0.8
# For each task, so that a slow file system or server has several requests at hand.
_READERS = 4


class Source:
    """Pixels that are decoded in whole ``parts``. Boxes here include the axes of frames."""

    def __init__(self, pixels: Any, parts: Grid) -> None:
        self.pixels, self.parts = pixels, parts


class Reading(NamedTuple):
    source: Source
    box: Box


_AT_WORK: weakref.WeakSet[SharedReads] = weakref.WeakSet()
_LOCK = threading.Lock()


@functools.cache
def _room() -> int:
    return min(MOST_SHARED_BYTES, find_device("cpu").memory // 4)


class _Windows:
    """The box around all that each task may read of one source."""

    def __init__(self, boxes: dict[int, list[Box]]) -> None:
        self.boxes = boxes
        self.hulls = {task: _hull(own) for task, own in boxes.items()}
        self._tasks = np.array(sorted(boxes, key=lambda task: self.hulls[task][0].start))
        self._lows = np.array([corner_of(self.hulls[task]) for task in self._tasks])
        self._highs = self._lows + [lengths_of(self.hulls[task]) for task in self._tasks]
        self._starts = self._lows[:, 0].copy()
        self._longest = (self._highs - self._lows)[:, 0].max()

    def reaching(self, box: Box) -> list[int]:
        near = slice(*self._starts.searchsorted([box[0].start - self._longest, box[0].stop]))
        meets = (self._lows[near] < [side.stop for side in box]) & (
            self._highs[near] > corner_of(box)
        )
        return list(self._tasks[near][meets.all(axis=1)].tolist())


def _hull(boxes: Sequence[Box]) -> Box:
    return tuple(
        slice(min(side.start for side in sides), max(side.stop for side in sides))
        for sides in zip(*boxes, strict=True)
    )


class SharedReads:
    """Of one computation of a pass. Tasks are numbered in row-major order, and those whose numbers
    differ by no more than ``soon`` are taken to run close together.
    """

    def __init__(self, readings: Iterable[Iterable[Reading]], soon: int) -> None:
        boxes: dict[Source, dict[int, list[Box]]] = defaultdict(lambda: defaultdict(list))
        for task, own in enumerate(readings):
            for source, box in own:
                boxes[source][task].append(box)
        self._windows = {source: _Windows(own) for source, own in boxes.items()}
        self._pieces: dict[int, dict[tuple[Source, Index], NDArray[Any]]] = defaultdict(dict)
        self._decoding: dict[tuple[Source, Index], threading.Lock] = {}
        self._waiting: Counter[tuple[Source, Index]] = Counter()
        self._finished: set[int] = set()
        self._soon, self.bytes = soon, 0
        with _LOCK:
            _AT_WORK.add(self)

    def finish(self, task: int) -> None:
        with _LOCK:
            self._finished.add(task)
            self.bytes -= sum(piece.nbytes for piece in self._pieces.pop(task, {}).values())

    def read(self, task: int, source: Source, box: Box) -> NDArray[Any]:
        from concurrent.futures import ThreadPoolExecutor  # Slow to import.

        pixels = pooled(lengths_of(box), source.pixels.dtype)
        is_only_read = self._windows[source].boxes[task] == [box]

        def fill(index: Index) -> None:
            part = source.parts.box(index)
            piece, place = self._piece(task, source, index, is_only_read)
            shared = overlap(part, box)
            pixels[within(shared, box)] = piece[within(shared, place)]

        indices = list(source.parts.touched_by(box))
        with ThreadPoolExecutor(_READERS) as readers:
            list(readers.map(fill, indices))
        return pixels

    def _piece(
        self, task: int, source: Source, index: Index, is_last_use: bool
    ) -> tuple[NDArray[Any], Box]:
        """Pixels that include the task's share of this part, and where they lie."""
        key, part, windows = (source, index), source.parts.box(index), self._windows[source]
        with _LOCK:
            turn = self._decoding.setdefault(key, threading.Lock())
            self._waiting[key] += 1
        try:
            with turn:
                with _LOCK:
                    piece = self._pieces[task].get(key)
                    if piece is not None and is_last_use:
                        self.bytes -= self._pieces[task].pop(key).nbytes
                if piece is not None:
                    return piece, overlap(part, windows.hulls[task])
                decoded = np.asarray(source.pixels[part])
                for other in windows.reaching(part):
                    if other != task or not is_last_use:
                        piece = decoded[within(overlap(part, windows.hulls[other]), part)]
                        self._keep(other, key, piece, decoded, abs(other - task) <= self._soon)
                return decoded, part
        finally:
            with _LOCK:
                self._waiting[key] -= 1
                if not self._waiting[key]:
                    del self._waiting[key], self._decoding[key]

    def _keep(
        self, task: int, key: Any, piece: NDArray[Any], decoded: NDArray[Any], is_soon: bool
    ) -> None:
        def is_wanted() -> bool:
            room = _room() * (1 if is_soon else _SHARE_FOR_LATE_TASKS)
            has_room = sum(each.bytes for each in _AT_WORK) + piece.nbytes <= room
            return has_room and task not in self._finished and key not in self._pieces[task]

        with _LOCK:
            if not is_wanted():
                return
        # A view would hold all of the part.
        piece = piece if piece.size == decoded.size else piece.copy()
        with _LOCK:
            if is_wanted():
                self._pieces[task][key] = piece
                self.bytes += piece.nbytes


class TaskReads(NamedTuple):
    shared: SharedReads
    task: int
