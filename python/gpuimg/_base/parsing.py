"""Python's own parser, made safe for threads."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

_Parsed = TypeVar("_Parsed")
_MOST_INTERRUPTIONS = 20


def parsed_undisturbed(parse: Callable[[], _Parsed]) -> _Parsed:
    """Repeat `parse` if another thread's parsing interrupts it.

    Before Python 3.11.8, all threads share the parser's count of its depth. A lock would not
    cure that, since tracebacks and other libraries parse without taking it.
    """
    for _ in range(_MOST_INTERRUPTIONS):
        try:
            return parse()
        except SystemError as error:
            if "recursion depth mismatch" not in str(error):
                raise
    return parse()
