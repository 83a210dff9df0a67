"""Arithmetic is in float32, which rounds whole numbers beyond 2²⁴. Here it is exact, or warns."""

from __future__ import annotations

import itertools
import operator
import re
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from gpuimg._array.array import Array, pixels_of
from gpuimg._array.formula.compute import compute
from gpuimg._array.inputs import as_array, device_of
from gpuimg._array.shapes import converted
from gpuimg._base.arguments import LARGEST_EXACT_FLOAT32
from gpuimg._base.errors import warn

_WIDE = "int32", "uint32"
# The core computes these exactly if it is asked for an integer result.
_EXACT: dict[str, Callable[[int, int], int]] = {
    "a + b": operator.add,
    "b + a": operator.add,
    "add(a, b)": operator.add,
    "a - b": operator.sub,
    "b - a": lambda a, b: b - a,
    "subtract(a, b)": operator.sub,
    "a * b": operator.mul,
    "b * a": operator.mul,
    "multiply(a, b)": operator.mul,
}
# Arithmetic on whole numbers that gives whole numbers. Of a quotient nobody expects every digit.
_WHOLE_ARITHMETIC = re.compile(
    r"[-+*%]|//|\b(abs|absolute|add|floor_divide|fmod|multiply|negative|power|remainder|square"
    r"|subtract)\("
)
_DIVISION = re.compile(r"(?<!/)/(?!/)")


def is_wide(value: object) -> bool:
    if type(value) is Array:
        return pixels_of(value).dtype in _WIDE
    return isinstance(value, np.ndarray) and value.dtype.kind in "iu" and value.itemsize >= 4


def by_operator(formula: str, **operands: Any) -> Array:
    """With a wide operand. The result is float32, as ever, as long as that holds it."""
    if formula in _EXACT:
        operands = _as_arrays(operands)
        is_whole = all(map(_is_whole, operands.values()))
        if is_whole and (dtype := _exact_type(_EXACT[formula], operands["a"], operands["b"])):
            typed = operands if dtype == "float32" else _as(dtype, operands)
            return compute(formula, dtype, **typed)
    return computed_aloud(formula, None, **operands)


def computed_aloud(formula: str, dtype: object, /, **operands: Any) -> Array:
    """As ``compute``, but warns if float32 has rounded what 32-bit integers gave."""
    has_wide = any(map(is_wide, operands.values()))
    if not has_wide or not _WHOLE_ARITHMETIC.search(formula) or _DIVISION.search(formula):
        return compute(formula, dtype, **operands)
    operands = _as_arrays(operands)
    result, given = compute(formula, dtype, **operands), operands.values()
    if not result.size or result.dtype == bool:
        return result
    if not all(map(_is_whole, given)) or _is_exact(formula, result, given):
        return result
    has_large = not all(pixels_of(each).is_small() for each in given if is_wide(each))
    if has_large or max(map(abs, pixels_of(result).extremes())) > LARGEST_EXACT_FLOAT32:
        warn(
            "this arithmetic is in float32, which rounds whole numbers beyond 16,777,216, so ids "
            "may merge. The operators +, - and * are exact as long as 32 bits hold the result; "
            "for anything else, use NumPy"
        )
    return result


def _is_exact(formula: str, result: Array, operands: Iterable[Any]) -> bool:
    """One sum, difference or product is, if one integer type holds the operands and the result."""
    signs = _WHOLE_ARITHMETIC.finditer(formula)
    if result.dtype.kind == "f" or [sign[0] for sign in signs] not in (["+"], ["-"], ["*"]):
        return False
    types = (v.dtype if isinstance(v, Array) else np.min_scalar_type(int(v)) for v in operands)
    return np.result_type(result.dtype, *types).itemsize <= 4


def _as_arrays(operands: dict[str, Any]) -> dict[str, Any]:
    device = device_of(operands.values())
    return {
        n: value if np.isscalar(value) else as_array(value, device) for n, value in operands.items()
    }


def _as(dtype: str, operands: dict[str, Any]) -> dict[str, Any]:
    """Signed and unsigned pixels would meet in float32."""
    return {n: converted(v, dtype) if isinstance(v, Array) else v for n, v in operands.items()}


def _exact_type(function: Callable[[int, int], int], a: Any, b: Any) -> str | None:
    """The first that holds every result that the operands' ranges allow."""
    ends = _ends(a), _ends(b)
    values = [*itertools.starmap(function, itertools.product(*ends)), *ends[0], *ends[1]]
    if max(map(abs, values)) <= LARGEST_EXACT_FLOAT32:
        return "float32"
    kinds = {value.dtype.kind for value in (a, b) if isinstance(value, Array) and is_wide(value)}
    for dtype in _WIDE[::-1] if "u" in kinds else _WIDE:
        limits = np.iinfo(dtype)
        if limits.min <= min(values) and max(values) <= limits.max:
            return dtype
    return None


def _is_whole(value: Any) -> bool:
    if isinstance(value, Array):
        return pixels_of(value).dtype != "float32"
    return float(value).is_integer()


def _ends(value: Any) -> tuple[int, ...]:
    if not isinstance(value, Array):
        return (int(value),)
    if not value.size or pixels_of(value).dtype == "bool":
        return 0, 1
    return tuple(map(int, pixels_of(value).extremes()))
