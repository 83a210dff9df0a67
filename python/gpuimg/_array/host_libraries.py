"""Serving libraries that take an ``Array`` for a NumPy array: the one look at the call stack.

NumPy's protocols serve every library that calls ``numpy.asarray``, a ufunc or a NumPy function.
But some call a method instead, as in ``image.astype("float64")`` or ``image[box]``, and hand the
result to compiled code that needs real NumPy memory, 64-bit types or six axes. No protocol covers a
method, and the same call from a user must stay on the device, so only the caller tells the two
apart. Without this, ``skimage.measure.regionprops`` and ``tifffile.imwrite`` fail on an ``Array``,
and ``rescale_intensity`` gives other values.
"""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])

# They compute on the host anyway, so a copy there costs them nothing more.
_LIBRARIES = ("imageio.", "matplotlib.", "scipy.", "skimage.", "tifffile.")


def _is_host_library(caller: FrameType) -> bool:
    """NumPy's own functions call methods on behalf of their caller."""
    while caller.f_back and str(caller.f_globals.get("__name__")).startswith("numpy."):
        caller = caller.f_back
    return str(caller.f_globals.get("__name__")).startswith(_LIBRARIES)


def for_host_libraries(instead: Callable[..., Any]) -> Callable[[F], F]:
    """When one of these libraries calls the method, ``instead`` gets the call."""

    def declare(method: F) -> F:
        @functools.wraps(method)
        def call(*args: Any, **kwargs: Any) -> Any:
            return (instead if _is_host_library(sys._getframe(1)) else method)(*args, **kwargs)

        return cast("F", call)

    return declare


def on_numpy_copy(method: Callable[..., Any]) -> Callable[..., Any]:
    """From a method of ``numpy.ndarray``, one for an ``Array``."""
    return lambda array, *args, **kwargs: method(array.numpy(), *args, **kwargs)
