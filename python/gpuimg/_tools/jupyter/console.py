"""Messages and progress. They go to standard error, so that standard output holds results."""

import sys
from typing import NoReturn

from tqdm import tqdm


def say(message: str) -> None:
    tqdm.write(message, file=sys.stderr)


def megabytes(size: int) -> str:
    return f"{size / 1e6:,.0f} MB"


def progress_bar(total: int, done: int) -> "tqdm[NoReturn]":
    # A job's log keeps every redraw.
    interval = 0.1 if sys.stderr.isatty() else 10
    return tqdm(
        total=total, initial=done, unit="B", unit_scale=True, mininterval=interval, file=sys.stderr
    )
