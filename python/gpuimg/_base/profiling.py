"""Where the time goes."""

from __future__ import annotations

import atexit
import functools
import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, ParamSpec, TypeVar

from gpuimg._core import activity, set_waiting

__all__ = ["Profile", "profile"]

P = ParamSpec("P")
R = TypeVar("R")

BUSY_LOG_VARIABLE = "GPUIMG_BUSY_LOG"
_COLUMNS = (
    "calls",
    "seconds",
    "busy_seconds",
    "transfer_seconds",
    "compile_seconds",
    "launches",
    "uploaded",
    "downloaded",
)
_UNNAMED = "operators, indexing and the rest"

running: list[Profile] = []
_inside = threading.local()


def _counts() -> dict[str, float]:
    totals = activity.totals()
    return {
        "device": totals.device_seconds,
        "transfer_seconds": totals.transfer_seconds,
        "compile_seconds": totals.compile_seconds,
        "launches": totals.launches,
        "uploaded": totals.uploaded_bytes,
        "downloaded": totals.downloaded_bytes,
        "seconds": time.perf_counter(),
    }


def _since(start: dict[str, float]) -> dict[str, float]:
    spent = {name: now - start[name] for name, now in _counts().items()}
    idle = spent["transfer_seconds"] + spent["compile_seconds"]
    return spent | {"busy_seconds": max(spent["device"] - idle, 0)}


def timed(name: str, function: Callable[..., R], args: Any, kwargs: Any) -> R:
    """Calls that an operation makes count as its own."""
    _inside.flag, start = True, _counts()
    try:
        return function(*args, **kwargs)
    finally:
        _inside.flag, spent = False, _since(start) | {"calls": 1}
        for each in running:
            row = each._rows.setdefault(name, dict.fromkeys(spent, 0))
            row.update({key: row[key] + amount for key, amount in spent.items()})


def _log_busy_time(path: str, start: dict[str, float]) -> None:
    with suppress(OSError), open(path, "a") as log:  # noqa: PTH123, pathlib is slow to import
        log.write(f"{_since(start)['busy_seconds']}\n")


# A job asks this of its processes where no tool of the vendor's can tell.
if _busy_log := os.environ.get(BUSY_LOG_VARIABLE):
    set_waiting(True)
    atexit.register(_log_busy_time, _busy_log, _counts())


def is_inside() -> bool:
    return getattr(_inside, "flag", False)


def profiled(function: Callable[P, R]) -> Callable[P, R]:
    """Give a public function that is no ``operation`` a row of its own."""

    @functools.wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> R:
        if running and not is_inside():
            return timed(call.__name__, function, args, kwargs)
        return function(*args, **kwargs)

    return call


class Profile:
    """What ``profile`` found. Print it, or leave it at the end of a notebook's cell."""

    __module__ = "gpuimg"

    def __init__(self) -> None:
        self._rows: dict[str, dict[str, float]] = {}
        self._total = _since(_counts())
        self._peaks = 0, 0

    def __enter__(self) -> Profile:
        self._note_peaks()
        self._waited, self._start = set_waiting(True), _counts()
        self._rows, self._peaks = {}, (0, 0)
        running.append(self)
        return self

    def __exit__(self, *_: object) -> None:
        self._total = _since(self._start)
        self._note_peaks()
        running.remove(self)
        set_waiting(self._waited)

    @staticmethod
    def _note_peaks() -> None:
        peaks = activity.take_peaks()
        for each in running:
            host, gpu = each._peaks
            each._peaks = max(host, peaks.host_bytes), max(gpu, peaks.gpu_bytes)

    @property
    def seconds(self) -> float:
        """The wall time of the block."""
        return self._total["seconds"]

    @property
    def busy(self) -> float:
        """The share of the wall time in which the device computed, from 0 to 1."""
        return min(self._total["busy_seconds"] / self.seconds, 1) if self.seconds else 0

    @property
    def peak_memory(self) -> int:
        """The most bytes that images took at once: on GPUs if any was used, else on the host."""
        return self._peaks[any(self._total[name] for name in ("launches", "uploaded"))]

    @property
    def table(self) -> dict[str, list[Any]]:
        """Columns with a row for each function, the slowest first, as pandas takes them.

        ``uploaded`` and ``downloaded`` count bytes.
        """
        rest = {
            key: max(total - sum(row[key] for row in self._rows.values()), 0)
            for key, total in self._total.items()
        }
        rest |= {"seconds": rest["device"], "calls": 0}
        rows = self._rows | ({_UNNAMED: rest} if rest["device"] > 1e-6 else {})
        names = sorted(rows, key=lambda name: -rows[name]["seconds"])
        return {"operation": names} | {key: [rows[name][key] for name in names] for key in _COLUMNS}

    def _cells(self) -> list[list[str]]:
        def line(name: str, calls: float, *rest: float) -> list[str]:
            *seconds, launches, up, down = rest
            times = (f"{1000 * each:,.1f}" for each in seconds)
            return [
                name,
                f"{calls or ''}",
                *times,
                f"{launches}",
                f"{up / 1e6:,.1f}",
                f"{down / 1e6:,.1f}",
            ]

        heads = [
            "operation",
            "calls",
            "ms",
            "computing",
            "transfers",
            "compiling",
            "launches",
            "MB in",
            "MB out",
        ]
        return [heads, *(line(*row) for row in zip(*self.table.values(), strict=True))]

    def _remarks(self) -> list[str]:
        total = self._total
        remarks = [
            f"The device was busy for {self.busy:.0%} of {1000 * self.seconds:,.1f} ms. Images "
            f"took up to {self.peak_memory / 1e6:,.1f} MB."
        ]
        if total["transfer_seconds"] > total["busy_seconds"]:
            remarks.append(
                "Transfers took longer than computing. Push an image once, pass each result on "
                "as it is, and pull only the last."
            )
        if total["compile_seconds"] > total["busy_seconds"]:
            remarks.append(
                "Compiling took longer than computing. It happens once, so run this again."
            )
        return remarks

    def __repr__(self) -> str:
        cells = self._cells()
        first, *widths = (max(map(len, column)) for column in zip(*cells, strict=True))
        lines = (
            "  ".join([row[0].ljust(first), *map(str.rjust, row[1:], widths)]) for row in cells
        )
        return "\n".join([*lines, *self._remarks()])

    def _repr_html_(self) -> str:
        from html import escape

        def row(cells: list[str], tag: str) -> str:
            return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>"

        heads, *rows = self._cells()
        body = "".join(row(cells, "td") for cells in rows)
        remarks = "".join(f"<p>{escape(remark)}</p>" for remark in self._remarks())
        return f"<table><thead>{row(heads, 'th')}</thead><tbody>{body}</tbody></table>{remarks}"


def profile() -> Profile:
    """Measure where the time of a ``with`` block goes.

    It finds the time, transfers and launches of each operation, the peak memory, and the share of
    the wall time in which the device was busy.

    Within the block each step waits for the device, so that its time is its own; a GPU runs a
    little slower for that. The counts cover the whole process, so threads blur the rows.

    Returns
    -------
    Profile
        To use in ``with``. After the block, print it, or read its ``table``, ``seconds``, ``busy``
        and ``peak_memory``.

    Examples
    --------
    >>> with gpuimg.profile() as p:
    ...     blurred = gpuimg.gaussian_blur(np.ones((9, 9)), sigma_x=1)
    >>> p.table["operation"], p.table["calls"]
    (['gaussian_blur'], [1])
    """
    return Profile()
