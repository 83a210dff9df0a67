"""Checks on plain arguments, with errors that name the argument."""

from __future__ import annotations

import math
import operator
from typing import Any

import numpy as np

from gpuimg._base.errors import ArgumentError, ArgumentTypeError

LARGEST_EXACT_FLOAT32 = 2**24
PIXEL_TYPES = {
    name: np.dtype(name)
    for name in ("bool", "uint8", "int8", "uint16", "int16", "uint32", "int32", "float32")
}
_BY_KIND_AND_SIZE = {(dtype.kind, dtype.itemsize): name for name, dtype in PIXEL_TYPES.items()}
# Though ``float`` takes them.
_NOT_NUMBERS = str, bytes, np.complexfloating


def pixel_type(dtype: Any) -> str:
    """The name of the type in which a device holds ``dtype``: 32 bits stand in for wider ones."""
    if type(dtype) is str and dtype in PIXEL_TYPES:
        return dtype
    try:
        dtype = np.dtype(dtype)
    except TypeError:
        raise ArgumentTypeError(f"dtype={dtype!r} is not a NumPy type") from None
    size = 4 if dtype.kind == "f" else min(dtype.itemsize, 4)
    name = _BY_KIND_AND_SIZE.get((dtype.kind, size))
    if name is None:
        raise ArgumentTypeError(
            f"pixels of dtype {dtype} are not supported; convert them to bool, integers or floats"
        )
    return name


def number(value: Any, name: str) -> float:
    try:
        if not isinstance(value, _NOT_NUMBERS):
            return float(value)
    except OverflowError:
        raise ArgumentError(f"{name} is too large") from None
    except (TypeError, ValueError):
        pass
    raise ArgumentTypeError(f"{name} must be one number, not {type(value).__name__}")


def limit(value: Any, name: str = "each limit") -> float:
    """No value compares with NaN, so as a limit it would silently select nothing."""
    if math.isnan(found := number(value, name)):
        raise ArgumentError(f"{name} must be a number, not NaN")
    return found


def finite(value: Any, name: str) -> float:
    if not math.isfinite(found := number(value, name)):
        raise ArgumentError(f"{name} must be finite, not {found}")
    return found


def sequence(value: Any, name: str) -> list[Any]:
    if not np.iterable(value):
        raise ArgumentTypeError(f"{name} must be a list, not {type(value).__name__}")
    return list(value)


def whole_number(value: Any, name: str) -> int:
    """Floats with no fraction pass too, because ``maximum_of_all_pixels`` gives them."""
    try:
        whole = operator.index(value)
    except TypeError:
        if not number(value, name).is_integer():
            raise ArgumentError(f"{name} must be a whole number, not {value}") from None
        whole = int(value)
    if abs(whole) >= 2**63:
        raise ArgumentError(f"{name} is too large")
    return whole


def lengths(value: Any, name: str) -> tuple[int, ...]:
    """A shape, from one length or a sequence of them."""
    items = value if np.iterable(value) else [value]
    shape = tuple(whole_number(item, f"each length in {name}") for item in items)
    if any(length < 0 for length in shape):
        raise ArgumentError(f"{name} must not hold a negative length: {shape}")
    return shape
