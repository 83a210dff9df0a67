"""Comparisons, which are exact for any two types, and logic. All give uint8 masks of 0 and 1."""

from __future__ import annotations

from collections.abc import Callable

from gpuimg._array import Array
from gpuimg._operations._family import publish
from gpuimg._operations.pointwise._families import of_one, of_two, with_number

__all__ = [
    "binary_and",
    "binary_intersection",
    "binary_not",
    "binary_or",
    "binary_subtract",
    "binary_union",
    "binary_xor",
    "equal",
    "equal_constant",
    "greater",
    "greater_constant",
    "greater_or_equal",
    "greater_or_equal_constant",
    "logical_and",
    "logical_not",
    "logical_or",
    "logical_xor",
    "not_equal",
    "not_equal_constant",
    "smaller",
    "smaller_constant",
    "smaller_or_equal",
    "smaller_or_equal_constant",
    "threshold",
]


def _comparisons(symbol: str) -> tuple[Callable[..., Array], Callable[..., Array]]:
    formula, summary = f"a {symbol} b", "A uint8 mask that is 1 where ``{} " + symbol + " {}``."
    return (
        of_two(formula, summary.format("source1", "source2"), result="uint8"),
        with_number(formula, summary.format("source", "constant"), "constant", "uint8"),
    )


def _logic(formula: str, rule: str, parameters: str = "operand1 operand2") -> Callable[..., Array]:
    return of_two(formula, f"A uint8 mask that is 1 where {rule} non-zero.", parameters, "uint8")


equal, equal_constant = _comparisons("==")
not_equal, not_equal_constant = _comparisons("!=")
greater, greater_constant = _comparisons(">")
greater_or_equal, greater_or_equal_constant = _comparisons(">=")
smaller, smaller_constant = _comparisons("<")
smaller_or_equal, smaller_or_equal_constant = _comparisons("<=")
threshold = greater_constant

binary_not = logical_not = of_one(
    "not a", "A uint8 mask that is 1 where the image is 0.", result="uint8"
)
binary_and = binary_intersection = logical_and = _logic("a and b", "both images are")
binary_or = binary_union = logical_or = _logic("a or b", "either image is")
binary_xor = logical_xor = _logic("logical_xor(a, b)", "exactly one image is")
binary_subtract = _logic("a and not b", "only ``minuend`` is", "minuend subtrahend")

publish(globals())
