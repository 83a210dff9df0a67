"""The decorator that holds what all operations share."""

from __future__ import annotations

import enum
import functools
from collections.abc import Callable
from typing import Any, NamedTuple, ParamSpec, TypeAlias, TypeVar, cast

import numpy as np

from gpuimg._arguments import LARGEST_EXACT_FLOAT32
from gpuimg._array import Array
from gpuimg._axes import common_axes
from gpuimg._calls import name_the_call
from gpuimg._destination import deliver, holding_type, result_type
from gpuimg._errors import ArgumentError, ArgumentTypeError, LazyInputError, OutOfMemoryError
from gpuimg._frames import frame_by_frame
from gpuimg._inputs import as_array, device_of
from gpuimg._profiling import is_inside, record, running

P = ParamSpec("P")
R = TypeVar("R")

SAME_VALUES = "same values"
"""As a ``result``: float32, unless that would round an input's integers. For pixels that are only
picked or moved, and may be ids."""

ResultType: TypeAlias = str | Callable[..., str]
"""The name of a type, or a function that gives it from the operation's arguments by name."""


class Reach(enum.Enum):
    """Which input pixels one output pixel depends on."""

    POINT = enum.auto()
    FRAME = enum.auto()
    """All of its own time point and channel."""
    ARRAY = enum.auto()


Halo: TypeAlias = Callable[..., tuple[int, int, int]]
"""From all the operation's arguments by name, how far it looks along z, y and x."""


class Declaration(NamedTuple):
    reach: Reach | Halo
    images: list[str]
    """The parameters that are taken frame by frame."""
    output: str | None


def operation(
    *,
    result: ResultType | None,
    reach: Reach | Halo,
    gives_ids: bool = False,
    same_shapes: bool = True,
) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Declare an operation. A parameter's annotation gives its role:

    ``ImageLike``
        An input; ``ImageLike | None`` if optional. The body gets one frame of it as an ``Array``.
        With ``same_shapes``, all must agree in shape and spacing.
    ``TableLike``
        An input with a shape of its own, such as a kernel. The body gets all of it as an ``Array``.
    ``Destination``
        Where the result goes. The body never sees it.
    ``Canvas``
        A destination whose size or content matters. The body gets it as an input, or ``None``.

    The body returns a new array and changes none. If it has a parameter ``dtype``, it gets the name
    of the wanted type there: the destination's, the caller's or ``result``. With ``gives_ids``
    the body always returns ``result``, and a conversion that would merge ids is refused. With
    ``result=None`` the body may return anything, and gets all frames at once.
    """

    def decorate(body: Callable[P, R]) -> Callable[P, R]:
        code, roles = body.__code__, body.__annotations__
        names = code.co_varnames[: code.co_argcount]

        def having(*wanted: str) -> list[str]:
            return [name for name, role in roles.items() if role in wanted]

        required = frozenset(having("ImageLike", "TableLike"))
        images = having("ImageLike", "ImageLike | None")
        framed = images + having("Canvas")
        inputs = framed + having("TableLike", "TableLike | None")
        (output,) = having("Destination", "Canvas") or [""]
        hides_output, takes_dtype = output not in inputs, "dtype" in roles
        compared = images if same_shapes and len(images) > 1 else []
        per_frame = result is not None and reach not in (Reach.POINT, Reach.ARRAY) and bool(images)
        run = cast("Callable[..., Any]", body)

        @functools.wraps(body)
        def call(*args: Any, **kwargs: Any) -> Any:
            if running and not is_inside():
                return record(call.__name__, call, args, kwargs)
            try:
                return in_memory(args, kwargs)
            except (LazyInputError, OutOfMemoryError) as error:
                failure = error.with_traceback(None)
            except (ArgumentError, ArgumentTypeError) as error:
                name_the_call(error, call, args, kwargs)
                raise
            return in_parts(call, args, kwargs, failure)

        def in_memory(args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
            arguments: dict[str, Any] = dict(zip(names, args), **kwargs)  # noqa: B905, it is slow
            if len(arguments) < len(args) + len(kwargs) or not required <= arguments.keys():
                return run(*args, **kwargs)  # Python itself says what is wrong with the call.
            destination = arguments.pop(output, None) if hides_output else arguments.get(output)
            dtype = result
            if result is not None and (destination is not None or "dtype" in kwargs):
                dtype = result_type(kwargs.get("dtype"), destination) or result
            _place_inputs(arguments, inputs, required, destination)
            if compared:
                _check_alike(arguments, compared)
            if dtype is None:
                return run(**arguments)
            if dtype is SAME_VALUES:
                dtype = holding_type(*(arguments[name] for name in images if name in required))
            elif not isinstance(dtype, str):
                dtype = dtype(**arguments)
            if takes_dtype:
                arguments["dtype"] = dtype
            if per_frame and arguments[images[0]]._axes.has_frames:
                stacks = {n: arguments[n] for n in framed if arguments.get(n) is not None}
                made = frame_by_frame(
                    lambda frames: run(**arguments | frames), stacks, call.__name__
                )
            else:
                made = run(**arguments)
            if gives_ids and dtype != result:
                made = ids_as(made, dtype)
            made = _independent(made, arguments, inputs)
            return made if destination is None else deliver(made, destination, output)

        call.__dict__["_declaration"] = Declaration(reach, framed, output or None)
        return cast("Callable[P, R]", call)

    return decorate


def entry(body: Callable[P, R]) -> Callable[P, R]:
    """Declare a public function that takes images, but does not fit ``operation``."""

    @functools.wraps(body)
    def call(*args: P.args, **kwargs: P.kwargs) -> R:
        if running and not is_inside():
            return record(call.__name__, call, args, kwargs)
        try:
            return body(*args, **kwargs)
        except (LazyInputError, OutOfMemoryError) as error:
            failure = error.with_traceback(None)
        except (ArgumentError, ArgumentTypeError) as error:
            name_the_call(error, call, args, kwargs)
            raise
        return cast("R", in_parts(call, args, kwargs, failure))

    return call


def in_parts(function: Callable[..., Any], args: Any, kwargs: Any, failure: Exception) -> Any:
    """The second try, for an image that is lazy or did not fit, with the first's memory freed."""
    if isinstance(failure, LazyInputError):
        from gpuimg._lazy.dispatch import lazily

        return lazily(function, args, kwargs)
    from gpuimg._lazy.tiles import in_tiles

    return in_tiles(function, args, kwargs, failure)


def _place_inputs(
    arguments: dict[str, Any], inputs: list[str], required: frozenset[str], destination: object
) -> None:
    """Bring host inputs to the device of the other arguments."""
    device = None
    if len(inputs) > 1 or destination is not None:
        device = device_of([*map(arguments.get, inputs), destination])
    for name in inputs:
        value: Any = arguments.get(name)
        if type(value) is not Array and (value is not None or name in required):
            arguments[name] = as_array(value, device)


def _check_alike(arguments: dict[str, Any], names: list[str]) -> None:
    first: Array = arguments[names[0]]
    for name in names[1:]:
        other: Array | None = arguments.get(name)
        if other is None:
            continue
        if other._shape != first._shape:
            raise ArgumentError(f"{names[0]} has shape {first.shape}, but {name} {other.shape}")
        if other._axes != first._axes:
            axes = common_axes([first._axes, other._axes])
            first = arguments[names[0]] = Array(first._image, first._shape, axes)


def _independent(made: Array, arguments: dict[str, Any], inputs: list[str]) -> Array:
    """A body with nothing to do may return its input, but the user must get a copy."""
    image = made._image
    for name in inputs:
        if getattr(arguments.get(name), "_image", None) is image:
            return made._like(image.cast(image.dtype))
    made._image = image.own()
    return made


def ids_as(labels: Array, dtype: str) -> Array:
    if dtype == "float32" and labels._image.is_small():
        return labels._like(labels._image.cast(dtype))
    largest = int(labels._image.extremes()[1]) if labels.size else 0
    room = {"bool": 1, "float32": LARGEST_EXACT_FLOAT32}.get(dtype) or np.iinfo(dtype).max
    if largest > room:
        raise ArgumentError(f"{dtype} cannot keep {largest} labels apart; use uint32")
    return labels._like(labels._image.cast(dtype))
