"""Operations that need only a halo, or whose frames are whole chunks."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from gpuimg._array import Array, axes_of
from gpuimg._array.devices import device
from gpuimg._array.host import as_numpy, is_lazy
from gpuimg._array.indexing import read
from gpuimg._base.errors import ArgumentError
from gpuimg._engine.chunked.boxes import Box, Grid, Index
from gpuimg._engine.chunked.image import Lazy, alike, derive
from gpuimg._engine.chunked.nodes import Part
from gpuimg._engine.record import Operation


def split(arguments: Mapping[str, Any]) -> tuple[dict[str, Lazy], dict[str, Any]]:
    """The images, and the rest in a form that any device can use."""
    images = {name: value for name, value in arguments.items() if isinstance(value, Lazy)}
    others = {
        name: as_numpy(value) if isinstance(value, Array) or is_lazy(value) else value
        for name, value in arguments.items()
        if name not in images
    }
    return dict(zip(images, alike(list(images.values())), strict=True)), others


def rehearsed(
    function: Callable[..., Any], arguments: Mapping[str, Any], shape: Index | None = None
) -> Any:
    """The result for zeros. It raises now what bad arguments would raise in every task."""
    images, others = split(arguments)
    with device("cpu"):
        return function(**{name: image.probe(shape) for name, image in images.items()}, **others)


def check_type(name: str, found: object, promised: object) -> None:
    if found != promised:
        raise ArgumentError(
            f"{name} gives {found} for some chunks, whose values {promised} cannot hold; pass "
            f"dtype='{found}'"
        )


def checked_call(
    name: str, function: Callable[..., Array], arguments: Mapping[str, Any], dtype: Any
) -> Callable[[Part], Array]:
    images, others = split(arguments)
    names = list(images)

    def run(part: Part) -> Array:
        made = function(**dict(zip(names, part.images(), strict=True)), **others)
        check_type(name, made.dtype, dtype)
        return made

    return run


def locally(record: Operation, arguments: Mapping[str, Any]) -> Lazy:
    dtype, images = rehearsed(record.function, arguments).dtype, list(split(arguments)[0].values())
    halo = None
    if callable(record.reach):
        halo = rehearsed(record.reach, {**record.parameters.defaults, **arguments})
        halo = halo[-images[0].ndim :]
    run = checked_call(record.name, record.function, arguments, dtype)
    return derive(run, images, dtype, halo=halo)


def by_whole_frames(record: Operation, arguments: Mapping[str, Any]) -> Lazy:
    """Any operation can take an image whose frames are one chunk each."""
    images = list(split(arguments)[0].values())
    first = images[0]
    model = rehearsed(record.function, arguments, first.grid.shape)
    name, whole, shape = record.name, first.grid.box((0,) * first.ndim), model.shape
    run = checked_call(name, record.function, arguments, model.dtype)

    def checked(part: Part) -> Array:
        made = run(part)
        if made.shape != shape:
            raise ArgumentError(
                f"the shape of {name}'s result depends on the pixels, so it cannot be lazy"
            )
        return made if part.box == whole_result else read(made, part.box)

    def window(_: Index, __: Box) -> Box:
        return whole

    grid = Grid([[length] for length in shape])
    whole_result = grid.box((0,) * len(shape))
    axes = axes_of(model).behind_frames_of(first.axes)
    return derive(checked, images, model.dtype, window=window).but(grid=grid, axes=axes)
