"""The private parts of pipelines, which are written once and run in memory or in chunks."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar, cast

from gpuimg._array import Array, as_array, pixels_of
from gpuimg._engine.chunked.held import held
from gpuimg._engine.chunked.image import Lazy
from gpuimg._engine.roles import ImageLike

P = ParamSpec("P")
R = TypeVar("R")


def step(*, chunks: Callable[..., Any]) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Declare a private part of operations that work ``STEP_BY_STEP``.

    If its first argument is a ``Lazy``, ``chunks`` gets the call instead of the body.
    """

    def declare(body: Callable[P, R]) -> Callable[P, R]:
        @functools.wraps(body)
        def function(*args: P.args, **kwargs: P.kwargs) -> R:
            return cast("R", (chunks if type(args[0]) is Lazy else body)(*args, **kwargs))

        return function

    return declare


@step(chunks=Lazy.probe)
def model_of(image: ImageLike) -> Array:
    """An array with the type, the axes and the spacing of a frame. Its pixels may be others."""
    return as_array(image)


@step(chunks=lambda mask: held(mask, mask.dtype.name))
def reused(mask: Array) -> Array:
    """For a mask or labels that several steps read, so that chunks are not computed for each."""
    return mask


@step(chunks=lambda _: False)
def is_known_to_be_empty(labels: Array) -> bool:
    """For a short cut that changes no result. Lazy labels are not computed to find out."""
    return not labels.size or not pixels_of(labels).extremes()[1]
