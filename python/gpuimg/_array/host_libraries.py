"""Serving libraries that take an ``Array`` for a NumPy array.

They call its methods and hand the result to compiled code, which needs real NumPy memory and
64-bit types. They compute on the host anyway, so such a call from them is answered by NumPy.
"""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])

_LIBRARIES = ("imageio.", "matplotlib.", "scipy.", "skimage.", "tifffile.")


def numpys_for_host_libraries(method: F) -> F:
    @functools.wraps(method)
    def call(self: Any, *args: Any, **kwargs: Any) -> Any:
        frame = sys._getframe(1)
        while frame.f_back and str(frame.f_globals.get("__name__")).startswith("numpy."):
            frame = frame.f_back
        if not str(frame.f_globals.get("__name__")).startswith(_LIBRARIES):
            return method(self, *args, **kwargs)
        if method.__name__ == "__getitem__":
            part = method(self, *args)
            return part.numpy() if type(part) is type(self) else part
        return getattr(self.numpy(), method.__name__)(*args, **kwargs)

    return cast("F", call)
