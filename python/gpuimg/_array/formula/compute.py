"""Running a formula on arrays and numbers."""

from __future__ import annotations

from typing import Any, TypeAlias

import numpy as np

from gpuimg._array.array import Array, pixels_of
from gpuimg._array.formula.language import parse
from gpuimg._array.inputs import AnyArray, as_array, device_of
from gpuimg._base.arguments import number, pixel_type
from gpuimg._base.axes import Axes, common_axes
from gpuimg._base.errors import ArgumentError
from gpuimg._core import Image
from gpuimg._core.map import Expression, Sum

_NUMBERS = (int, float, np.integer, np.floating, np.bool_)
_Shape: TypeAlias = tuple[int, ...]
_Arguments: TypeAlias = tuple[Image, list[Any], _Shape, str | None, list[_Shape] | None]
"""Of the core's ``evaluate`` and ``add_up``."""


def compute(formula: str, dtype: object, like: AnyArray | None = None, /, **operands: Any) -> Array:
    """One pass over the pixels; ``gpuimg.evaluate`` describes the language.

    Without a ``dtype`` the result has the formula's own type. Images are broadcast against each
    other and against ``like``, which need not be read. Each text compiles a kernel, so a
    number that varies must be an operand.
    """
    expression, arguments, axes = _bound(formula, dtype, like, operands)
    return Array(expression.evaluate(*arguments), arguments[2], axes)


def add_up(formula: str, dtype: object, /, **operands: Any) -> Sum:
    """The exact sum of what ``compute`` would give."""
    expression, arguments, _ = _bound(formula, dtype, None, operands)
    return expression.add_up(*arguments)


def _bound(
    formula: str, dtype: object, like: AnyArray | None, operands: dict[str, Any]
) -> tuple[Expression, _Arguments, Axes]:
    expression, names, tables = parse(formula)
    first = None if like is None else as_array(like)
    values: list[Any] = []
    images, alike = [] if first is None else [first], True
    for name in names:
        value = operands[name]
        if type(value) is not Array:
            if isinstance(value, _NUMBERS):
                values.append(value if type(value) is float else number(value, name))
                continue
            value = operands[name] = as_array(value, device_of([first, *operands.values()]))
        values.append(pixels_of(value))
        if name not in tables:
            first = value if first is None else first
            alike = alike and value._shape == first._shape and value._axes == first._axes
            images.append(value)
    if first is None:
        raise ArgumentError(f"the expression {formula!r} needs at least one image")
    shape, axes, shapes = first._shape, first._axes, None
    if not alike:
        shape = _broadcast_shape([image._shape for image in images])
        axes = common_axes([image._axes for image in images])
        shapes = [() if name in tables else np.shape(operands[name]) for name in names]
    wanted = None if dtype is None else pixel_type(dtype)
    return expression, (pixels_of(first), values, shape, wanted, shapes), axes


def _broadcast_shape(shapes: list[tuple[int, ...]]) -> tuple[int, ...]:
    try:
        return np.broadcast_shapes(*shapes)
    except ValueError:
        listing = " and ".join(map(str, dict.fromkeys(shapes)))
        raise ArgumentError(f"the shapes {listing} cannot be broadcast together") from None
