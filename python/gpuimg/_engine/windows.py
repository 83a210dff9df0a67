"""Steps whose work is written once, for a whole frame or for a chunk with its halo."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from gpuimg._array import Array, as_array, compute, viewed
from gpuimg._array.indexing import read
from gpuimg._engine.chunked import graphs
from gpuimg._engine.chunked.boxes import Box, Index, corner_of, lengths_of, within
from gpuimg._engine.chunked.image import Lazy, added, derive, staggered, survey
from gpuimg._engine.chunked.nodes import Part, uploaded
from gpuimg._engine.steps import step


class Window(NamedTuple):
    """Where the pixels at hand lie."""

    corner: Index
    """Of their first, in the frame."""
    own: Box
    """Those of them that are not halo."""
    frame_shape: Index

    @classmethod
    def whole(cls, image: Array) -> Window:
        return cls(
            (0,) * image.ndim, tuple(slice(0, length) for length in image.shape), image.shape
        )

    @classmethod
    def of(cls, part: Part) -> Window:
        return cls(corner_of(part.window), within(part.box, part.window), part.frame_shape)

    def own_part(self, image: Array) -> Array:
        return image if lengths_of(self.own) == image.shape else read(image, self.own)

    def cut_faces(self, shape: Index) -> list[Box]:
        """The outermost pixels of the sides on which the frame goes on."""
        faces = []
        for axis, (start, length) in enumerate(zip(self.corner, shape, strict=True)):
            ends = [0] * (start > 0) + [length - 1] * (start + length < self.frame_shape[axis])
            faces += [(*[slice(None)] * axis, slice(end, end + 1)) for end in ends]
        return faces


def _last_axes(halo: Sequence[int] | None, image: Lazy) -> Sequence[int] | None:
    return halo and halo[-image.ndim :]


def _surveyed_in_chunks(
    *images: Lazy,
    look: Callable[..., Any],
    finish: Callable[[Any], Any] = lambda total: total,
    halo: Sequence[int] | None = None,
) -> Any:
    def of_part(part: Part) -> Any:
        return look(Window.of(part), *part.images())

    parts = derive(of_part, images, halo=_last_axes(halo, images[0]))
    return survey(staggered(parts), added, finish)


@step(chunks=_surveyed_in_chunks)
def surveyed(
    *images: Any,
    look: Callable[..., Any],
    finish: Callable[[Any], Any] = lambda total: total,
    halo: Sequence[int] | None = None,
) -> Any:
    """A table for each frame: ``finish`` of the sum of ``look(window, *images)``.

    That of lazy images is lazy too, and serves as one of the ``tables`` of ``by_windows``.
    """
    return finish(look(Window.whole(images[0]), *images))


def _by_windows_in_chunks(
    *images: Lazy,
    make: Callable[..., Array],
    dtype: Any,
    halo: Sequence[int] | None = None,
    tables: Sequence[Any] = (),
) -> Lazy:
    def of_part(part: Part, *known: Any) -> Array:
        return make(Window.of(part), *part.images(), *known)

    return derive(of_part, images, dtype, halo=_last_axes(halo, images[0]), tables=tables)


@step(chunks=_by_windows_in_chunks)
def by_windows(
    *images: Any,
    make: Callable[..., Array],
    dtype: Any,
    halo: Sequence[int] | None = None,
    tables: Sequence[Any] = (),
) -> Array:
    """The image ``make(window, *images, *tables)``, which looks no farther than the halo."""
    return make(Window.whole(images[0]), *images, *tables)


def pointwise(formula: str, dtype: Any, **operands: Any) -> Array:
    """``compute``, for images that may be lazy. The formula must not ask for neighbours."""
    names = [name for name, value in operands.items() if isinstance(value, Array | Lazy)]
    numbers = {name: value for name, value in operands.items() if name not in names}

    def make(_: Window, *images: Array) -> Array:
        return compute(formula, dtype, **dict(zip(names, images, strict=True)), **numbers)

    return by_windows(*(operands[name] for name in names), make=make, dtype=dtype)


def _in_two_passes_in_chunks(
    image: Lazy,
    *,
    prepare: Callable[[Array], Any],
    look: Callable[[Window, Any], Any],
    finish: Callable[[Any], Any],
    make: Callable[[Any, Any], Array],
    dtype: Any,
    halos: tuple[Sequence[int], Sequence[int]],
) -> Lazy:
    table = _surveyed_in_chunks(
        image, look=lambda at, chunk: look(at, prepare(chunk)), finish=finish, halo=halos[0]
    )
    return _by_windows_in_chunks(
        image,
        make=lambda _, chunk, known: make(prepare(chunk), known),
        dtype=dtype,
        halo=halos[1],
        tables=[table],
    )


@step(chunks=_in_two_passes_in_chunks)
def in_two_passes(
    image: Any,
    *,
    prepare: Callable[[Array], Any],
    look: Callable[[Window, Any], Any],
    finish: Callable[[Any], Any],
    make: Callable[[Any, Any], Array],
    dtype: Any,
    halos: tuple[Sequence[int], Sequence[int]],
) -> Array:
    """``surveyed`` and then ``by_windows``, on what ``prepare`` makes once of a frame in memory."""
    prepared = prepare(image)
    return make(prepared, finish(look(Window.whole(image), prepared)))


def _part_of_chunks(image: Lazy, box: Box) -> Array:
    pixels = uploaded(image.array()[box].compute())
    return viewed(pixels, pixels.shape, image.frame_axes)


@step(chunks=_part_of_chunks)
def part_of(frame: Any, box: Box) -> Array:
    """In memory, and computed now."""
    return as_array(frame) if lengths_of(box) == frame.shape else read(frame, box)


def at_once(table: Any, image: object) -> Any:
    """What a survey of one frame of this image has found."""
    return graphs.computed(table)[0] if isinstance(image, Lazy) else table
