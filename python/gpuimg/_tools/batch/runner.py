"""Reading, computing and writing side by side, on every device."""

from __future__ import annotations

import queue
import sys
import tempfile
import threading
import time
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, as_completed, wait
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from gpuimg._array import Array
from gpuimg._array.devices import device
from gpuimg._array.host import is_lazy
from gpuimg._array.provenance import provenance
from gpuimg._base.errors import FileError, GpuimgError
from gpuimg._base.progress import progress
from gpuimg._core import Device
from gpuimg._io.reading import imread
from gpuimg._io.tables import Table
from gpuimg._io.writing import imwrite
from gpuimg._tools.batch import archives
from gpuimg._tools.batch.inputs import Item
from gpuimg._tools.batch.results import Results

_Seat: TypeAlias = tuple[Device, "threading.Lock"]
"""A device, and the lock that is held while it computes."""


class Outcome(NamedTuple):
    images: Mapping[str, Any]
    """By the name of the folder that each goes to."""
    table: Table


@dataclass(frozen=True)
class Runner:
    work: Callable[[Any], Outcome]
    reading: Mapping[str, Any]
    """The options of ``imread``."""
    results: Results
    devices: Sequence[Device]

    def run(self, items: Mapping[str, Item]) -> int:
        """Returns how many failed."""
        # Each device has one image on its way in, one computed and one on its way out. For lazy
        # images Dask sees to that.
        seats = [(each, threading.Lock()) for each in self.devices]
        seats *= 1 if self.reading.get("lazy") else 3
        free: queue.SimpleQueue[_Seat] = queue.SimpleQueue()
        for seat in seats:
            free.put(seat)
        threads = len(seats)
        with (
            tempfile.TemporaryDirectory(prefix="gpuimg-") as scratch,
            ThreadPoolExecutor(threads) as pool,
        ):
            finished = self._finished(items, pool, threads, free, Path(scratch))
            return sum(not future.result() for future in progress(finished, len(items), "images"))

    def _finished(
        self,
        items: Mapping[str, Item],
        pool: ThreadPoolExecutor,
        threads: int,
        free: Any,
        scratch: Path,
    ) -> Iterator[Future[bool]]:
        running: set[Future[bool]] = set()
        for name, item, path, fault in _fetched(items, scratch):
            running.add(pool.submit(self._one, name, item, path, fault, free))
            if len(running) >= threads:
                done, running = wait(running, return_when=FIRST_COMPLETED)
                yield from done
        yield from as_completed(running)

    def _one(self, name: str, item: Item, path: Path, fault: str | None, free: Any) -> bool:
        start, table = time.monotonic(), {}
        record: dict[str, Any] = {
            "name": name,
            "status": "done",
            "stamp": item.stamp,
            "outputs": [],
        }
        try:
            self.results.forget(name)
            if fault:
                raise FileError(fault)
            table = dict(self._process(name, path, free, record))
        except (Exception, SystemExit) as error:  # A user's function may raise anything.
            cause = _described(error).replace(str(path), str(item.source))
            print(f"gpuimg: error: {name!r}: {cause}", file=sys.stderr, flush=True)
            record |= {"status": "failed", "error": cause}
        finally:
            if item.member and path != item.path:
                path.unlink(missing_ok=True)
        self.results.store(record | {"seconds": round(time.monotonic() - start, 3)}, table)
        return bool(record["status"] == "done")

    def _process(self, name: str, path: Path, free: Any, record: dict[str, Any]) -> Table:
        image = imread(path, device="cpu", **self.reading)
        with _borrowed(free) as (chosen, turn):
            is_there = is_lazy(image) or chosen.backend == "cpu"
            image = image if is_there else image.to(chosen)
            with turn:
                images, table = self.work(image)
            images = {
                kind: made.to("cpu") if isinstance(made, Array) and not is_there else made
                for kind, made in images.items()
            }
        with device(chosen):
            record["provenance"] = provenance()
            for kind, made in images.items():
                # The whole name stays, so that a.png and a.tif do not collide.
                output = Path(kind, f"{name}.{kind}{'.zarr' if is_lazy(made) else '.tif'}")
                (self.results.folder / output).parent.mkdir(parents=True, exist_ok=True)
                imwrite(self.results.folder / output, made)
                record["outputs"].append(str(output))
        return table


@contextmanager
def _borrowed(free: queue.SimpleQueue[_Seat]) -> Iterator[_Seat]:
    seat = free.get()
    try:
        with device(seat[0]):
            yield seat
    finally:
        free.put(seat)


def _described(error: BaseException) -> str:
    if isinstance(error, GpuimgError):
        return str(error)
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__}: {error} (line {place.lineno} of {place.filename})"


def _fetched(
    items: Mapping[str, Item], scratch: Path
) -> Iterator[tuple[str, Item, Path, str | None]]:
    """Members are unpacked in their order, since a compressed archive can only be read forward."""
    with ExitStack() as stack:
        current = None
        for number, (name, item) in enumerate(items.items()):
            path, fault = item.path, item.fault
            if item.member and not fault:
                path = scratch / f"{number}{item.source.suffix}"
                try:
                    if current != item.path:
                        stack.close()
                        archive, current = (
                            stack.enter_context(archives.opened(item.path)),
                            item.path,
                        )
                    archives.extract(archive, item.member, path)
                except FileError as error:
                    fault = str(error)
            yield name, item, path, fault
