"""Telling the user which call an error is about, in the names that they used."""

from __future__ import annotations

import re
from typing import Any

from gpuimg._engine.record import Operation

_PLAIN = (int, float, str, type(None))


def name_the_call(
    error: Exception, record: Operation, args: tuple[Any, ...], kwargs: dict[str, Any]
) -> None:
    """Helpers know an argument by their own name for it, or not at all. The outermost call wins."""
    message = vars(error).setdefault("_message", str(error))
    by_place = zip(record.parameters.positional, args, strict=False)
    given = {name: value for name, value in by_place if value is not None} | kwargs
    words = set(re.findall(r"\w+", message))
    if not given or any(name in words for name in given if isinstance(given[name], _PLAIN)):
        error.args = (message,)
    else:
        listed = ", ".join(f"{name}={_brief(value)}" for name, value in given.items())
        error.args = (f"{message}\nThe call was {record.name}({listed})",)


def _brief(value: Any) -> str:
    if isinstance(value, int) and abs(value) > 2**64:
        return "<a huge number>"
    if isinstance(value, _PLAIN):
        return f"{value!r:.40}"
    if hasattr(value, "dtype") and hasattr(value, "shape"):
        return f"<{value.dtype} of shape {value.shape}>" if value.shape else str(value)
    return f"<{type(value).__name__}>"
