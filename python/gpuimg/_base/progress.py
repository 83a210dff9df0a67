"""A progress bar that appears only when the work takes long."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

PATIENCE_SECONDS = 2.0
_SECONDS_BETWEEN_LINES = 10.0


def progress(items: Iterable[T], total: int, title: str) -> Iterator[T]:
    """In a log file, plain lines take the bar's place. ``GPUIMG_PROGRESS=0`` turns it off."""
    remaining, start, done = iter(items), time.monotonic(), 0
    for item in remaining:
        yield item
        done += 1
        if done < total and time.monotonic() - start > PATIENCE_SECONDS:
            break
    else:
        return
    if os.environ.get("GPUIMG_PROGRESS") == "0" or sys.stderr is None:
        yield from remaining
    elif sys.stderr.isatty() or "ipykernel" in sys.modules:
        from tqdm import tqdm

        # In a notebook, stderr has the colour of an error.
        stream = sys.stdout if "ipykernel" in sys.modules else sys.stderr
        yield from tqdm(remaining, title, total, initial=done, file=stream)
    else:
        yield from _with_lines(remaining, done, total, title, start)


def _with_lines(items: Iterator[T], done: int, total: int, title: str, start: float) -> Iterator[T]:
    def say() -> float:
        print(
            f"{title}: {done} of {total} in {time.monotonic() - start:.0f} s",
            file=sys.stderr,
            flush=True,
        )
        return time.monotonic()

    said = say()
    for item in items:
        yield item
        done += 1
        if done == total or time.monotonic() - said > _SECONDS_BETWEEN_LINES:
            said = say()
