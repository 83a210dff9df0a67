"""Operators and NumPy's ufuncs, on the array's device."""

from __future__ import annotations

from typing import Any

import numpy as np

from gpuimg._array.array import Array, methods, pixels_of, replace_pixels
from gpuimg._array.formula.compute import compute
from gpuimg._array.formula.language import FUNCTIONS
from gpuimg._array.inputs import as_array, device_of
from gpuimg._array.results import deliver
from gpuimg._array.shapes import converted
from gpuimg._array.wide_integers import by_operator, is_wide
from gpuimg._base.axes import plain_axes
from gpuimg._base.errors import ArgumentError
from gpuimg._core import filter as core_filter

_OPERANDS = (Array, np.ndarray, int, float, np.integer, np.floating, np.bool_, list, tuple)
_REDUCTIONS = {
    "add": "sum",
    "minimum": "min",
    "maximum": "max",
    "logical_or": "any",
    "logical_and": "all",
}


def unary(formula: str, array: Array) -> Array:
    return by_operator(formula, a=array) if is_wide(array) else compute(formula, None, a=array)


def binary(formula: str, array: Array, other: Any) -> Any:
    if not isinstance(other, _OPERANDS):
        return NotImplemented
    if is_wide(array) or is_wide(other):
        return by_operator(formula, a=array, b=other)
    return compute(formula, None, a=array, b=other)


def in_place(formula: str, array: Array, other: Any) -> Any:
    result = binary(formula, array, other)
    if result is NotImplemented or result.dtype == array.dtype or result.shape != array.shape:
        return result if result is NotImplemented else deliver(result, array, "the array")
    if pixels_of(array).is_shared:
        raise ArgumentError(
            f"the result is {result.dtype}, but NumPy shares this {array.dtype} array's memory; "
            "write a = a + b instead of a += b"
        )
    replace_pixels(array, pixels_of(result), result._axes)
    return array


def ufunc(function: np.ufunc, method: str, inputs: tuple[Any, ...], options: dict[str, Any]) -> Any:
    name = function.__name__
    (out, *more_outs), others = options.get("out") or (None,), options.keys() - {"out"}
    is_ours = getattr(np, name, None) is function and not isinstance(out, np.ndarray)
    if is_ours and method == "reduce" and name in _REDUCTIONS and others <= {"axis", "keepdims"}:
        return getattr(inputs[0], _REDUCTIONS[name])(**{"axis": 0, **options, "out": out})
    if is_ours and method == "__call__" and name in FUNCTIONS and not others:
        if not all(isinstance(value, _OPERANDS) for value in inputs):
            return NotImplemented
        operands = dict(zip("ab", inputs, strict=False))
        formula = f"{name}({', '.join(operands)})"
        if out is None and any(map(is_wide, inputs)):
            return by_operator(formula, **operands)
        result = compute(formula, None if out is None else out.dtype, out, **operands)
        return result if out is None else deliver(result, out, "out")
    if function is np.matmul and not options and [np.ndim(value) for value in inputs] == [2, 2]:
        device = device_of(inputs)
        return matrix_product(*(as_array(matrix, device) for matrix in inputs))
    if any(isinstance(target, Array) for target in (out, *more_outs, method == "at" and inputs[0])):
        raise ArgumentError(f"numpy.{name} cannot write to a gpuimg.Array when called this way")
    # This is NumPy's own function, so it works on a copy in NumPy, as SciPy's functions do.
    hosts = {key: _on_host(value) for key, value in options.items()}
    return getattr(function, method)(*map(_on_host, inputs), **hosts)


def matrix_product(left: Array, right: Array) -> Array:
    """In float32."""
    if left.ndim != 2 or right.ndim != 2:
        raise ArgumentError(
            f"matrices have two axes, but the shapes are {left.shape} and {right.shape}"
        )
    first, second = (pixels_of(converted(matrix, "float32")) for matrix in (left, right))
    product = core_filter.matrix_product(first, second)
    return Array(product, (left.shape[0], right.shape[1]), plain_axes(2))


def _on_host(value: object) -> object:
    return value.numpy() if isinstance(value, Array) else value


methods.unary, methods.binary, methods.in_place, methods.ufunc = unary, binary, in_place, ufunc
