"""Mathematical functions of one image, in float32."""

from __future__ import annotations

from collections.abc import Callable

from gpuimg._array import Array
from gpuimg._engine import SAME_VALUES
from gpuimg._operations._family import publish
from gpuimg._operations.pointwise._families import of_one

__all__ = [
    "absolute",
    "acos",
    "asin",
    "atan",
    "cbrt",
    "ceil",
    "cos",
    "cosh",
    "cubic_root",
    "degrees_to_radians",
    "exp",
    "exponential",
    "exponential2",
    "exponential10",
    "fabs",
    "floor",
    "log",
    "logarithm",
    "logarithm2",
    "logarithm10",
    "radians_to_degrees",
    "reciprocal",
    "round",
    "sign",
    "sin",
    "sinh",
    "sqrt",
    "square",
    "square_root",
    "tan",
    "tanh",
    "truncate",
]

# Those that the prototype lacks have the parameters of pyclesperanto 0.25.
_NEWER = "input_image output_image"


def _transcendental(formula: str, summary: str, parameters: str = _NEWER) -> Callable[..., Array]:
    return of_one(
        formula, f"{summary}\n\nThe last few bits may differ between devices.", parameters
    )


absolute = fabs = of_one("abs(a)", "The absolute value.")
sign = of_one("sign(a)", "−1, 0 or 1 by the sign of each pixel; NaN stays.")
square = of_one("a * a", "The square.")
square_root = sqrt = of_one("sqrt(a)", "The square root.")
reciprocal = of_one("1 / a", "``1 / source``.")
degrees_to_radians = of_one("radians(a)", "Convert degrees to radians.")
radians_to_degrees = of_one("degrees(a)", "Convert radians to degrees.")

cubic_root = cbrt = _transcendental("cbrt(a)", "The cube root.", "")
exponential = exp = _transcendental("exp(a)", "e to the power of each pixel.", "")
logarithm = log = _transcendental("log(a)", "The natural logarithm.", "")
exponential2 = _transcendental("exp2(a)", "2 to the power of each pixel.")
exponential10 = _transcendental("10 ** a", "10 to the power of each pixel.")
logarithm2 = _transcendental("log2(a)", "The logarithm to the base 2.")
logarithm10 = _transcendental("log10(a)", "The logarithm to the base 10.")
sin = _transcendental("sin(a)", "The sine of angles in radians.")
cos = _transcendental("cos(a)", "The cosine of angles in radians.")
tan = _transcendental("tan(a)", "The tangent of angles in radians.")
asin = _transcendental("arcsin(a)", "The inverse sine, in radians.")
acos = _transcendental("arccos(a)", "The inverse cosine, in radians.")
atan = _transcendental("arctan(a)", "The inverse tangent, in radians.")
sinh = _transcendental("sinh(a)", "The hyperbolic sine.")
cosh = _transcendental("cosh(a)", "The hyperbolic cosine.")
tanh = _transcendental("tanh(a)", "The hyperbolic tangent.")

ceil = of_one("ceil(a)", "Round up.", _NEWER, SAME_VALUES)
floor = of_one("floor(a)", "Round down.", _NEWER, SAME_VALUES)
truncate = of_one("trunc(a)", "Round toward 0.", _NEWER, SAME_VALUES)
round = of_one(
    """rest = saturating_subtract(a, trunc(a))
    where(abs(rest) == 0.5, saturating_add(a, rest), rint(a))""",
    "Round to the nearest integer, and halves away from 0. ``Array.round`` rounds them to even.",
    _NEWER,
    SAME_VALUES,
)

publish(globals())
