"""A user's own pointwise formula."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from gpuimg._array import Array
from gpuimg._array.formula.language import CONSTANTS, parse
from gpuimg._array.host import is_lazy
from gpuimg._array.wide_integers import computed_aloud
from gpuimg._base.errors import ArgumentError, ArgumentTypeError
from gpuimg._engine import Reach, operation
from gpuimg._engine.chunked.image import Lazy, derive
from gpuimg._engine.chunked.local import checked_call, rehearsed
from gpuimg._engine.chunked.sources import as_lazy

__all__ = ["evaluate"]


def _in_chunks(
    expression: str, parameters: Mapping[str, Any] | None, dtype: DTypeLike | None, **operands: Any
) -> Lazy:
    given, formula = {**(parameters or {}), **operands}, parse(expression)
    if any(word in expression for word in ("ramp_", "pixel_index", "neighbour")):
        raise ArgumentError("a formula for a lazy image cannot use coordinates or neighbours")
    used = {name: given[name] for name in formula.operands if name in given}
    names = [name for name in used if name not in formula.tables and np.ndim(used[name])]
    # The first image sets the chunks.
    names.sort(key=lambda name: (-np.ndim(used[name]), not is_lazy(used[name])))
    shape = np.broadcast_shapes(*(np.shape(used[name]) for name in names))
    images = {name: as_lazy(_broadcast(used[name], shape)) for name in names}
    values = images | {name: value for name, value in used.items() if name not in images}

    def run(**values: Any) -> Array:
        return evaluate(expression, values, dtype=dtype)

    made = rehearsed(run, values).dtype
    return derive(checked_call("evaluate", run, values, made), list(images.values()), made)


def _broadcast(image: Any, shape: tuple[int, ...]) -> Any:
    if np.shape(image) == shape:
        return image
    return np.broadcast_to(
        getattr(image, "data", image) if is_lazy(image) else np.asarray(image), shape
    )


@operation(result=None, reach=Reach.POINT, chunks=_in_chunks, as_given=True)
def evaluate(
    expression: str,
    parameters: Mapping[str, Any] | None = None,
    *,
    dtype: DTypeLike | None = None,
    **operands: Any,
) -> Array:
    """Compute a formula for every pixel, in one pass and with no intermediate image.

    The formula is in Python's syntax, but is never run by Python. Its names are images and numbers;
    images are broadcast as in NumPy. It may use:

    - arithmetic, comparisons, ``& | ^ ~ << >>``, ``and``, ``or``, ``not``, and ``x if c else y``;
    - NumPy's ``where``, ``clip``, ``minimum``, ``maximum``, ``abs``, ``sqrt``, ``exp``, ``log``,
      ``sin``, ``arctan2``, ``floor``, ``isnan`` and their like, and ``pi``, ``inf`` and ``nan``;
    - a conversion such as ``uint8(x)``; ``table[index]``, which is 0 beyond the table's end; and
      the coordinates ``ramp_x()``, ``ramp_y()`` and ``ramp_z()``;
    - lines of the form ``name = value`` before the last.

    Arithmetic is in float32. Comparing and choosing are exact and keep integer types, and a
    comparison gives bool. On a GPU each new formula compiles a kernel, so pass a number that varies
    as a name. A formula for a lazy image cannot use coordinates.

    Parameters
    ----------
    expression : str
        The formula. It must read at least one image.
    parameters : dict, optional
        The images and numbers that the formula reads, by name.
    dtype : dtype, optional
        The result's type, instead of the formula's own.
    **operands : array_like or float
        Images and numbers by keyword. They win over those in ``parameters``.

    Returns
    -------
    Array
        The formula's value at each pixel.

    Examples
    --------
    >>> print(gpuimg.evaluate("(raw - dark) / flat", raw=[5, 9], dark=1, flat=[2, 4]))
    [2. 2.]
    """
    if not isinstance(expression, str) or not isinstance(parameters, Mapping | None):
        raise ArgumentTypeError("evaluate takes a formula as text, then its values by name")
    given = {**(parameters or {}), **operands}
    if hidden := sorted(given.keys() & CONSTANTS.keys()):
        raise ArgumentError(f"{', '.join(hidden)} is a constant in formulas; choose another name")
    names = parse(expression).operands
    if missing := [name for name in names if name not in given]:
        raise ArgumentError(f"the formula needs a value for {', '.join(missing)}")
    return computed_aloud(expression, dtype, **{name: given[name] for name in names})
