"""A lazy image, and the ways to make another from it."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from gpuimg._array import Array
from gpuimg._array.devices import find_device
from gpuimg._base.arguments import pixel_type
from gpuimg._base.axes import Axes, common_axes
from gpuimg._base.errors import ArgumentError
from gpuimg._core import Image
from gpuimg._engine.chunked import graphs
from gpuimg._engine.chunked.boxes import Box, Grid, Index, grown
from gpuimg._engine.chunked.nodes import Chunks, Derived, Given, Node, Picked, downloaded

# A node runs again for each node that reads it, which in a long chain would multiply.
_MOST_STEPS = 32


class Lazy:
    """``frames`` are the lengths of the time and channel axes. ``inputs`` are the Dask arrays whose
    chunks the node needs, by the names that it knows them by. ``held_as`` makes the same pixels of
    a type in compressed form, if there is a way with fewer passes than holding the node's.
    """

    def __init__(
        self,
        node: Node,
        dtype: np.dtype[Any],
        axes: Axes,
        frames: Index,
        grid: Grid,
        inputs: Mapping[str, Any] | None = None,
        held_as: Callable[[str], Lazy] | None = None,
    ) -> None:
        self.node, self.dtype, self.axes, self.held_as = node, dtype, axes, held_as
        self.frames, self.grid, self.inputs = frames, grid, inputs or {}

    @classmethod
    def of_dask(cls, data: Any, axes: Axes) -> Lazy:
        split = axes.frame_axes
        data = data.rechunk(
            {
                axis: 1 if axis < split else tuple(filter(None, data.chunks[axis]))
                for axis in range(data.ndim)
            }
        )
        grid, name = Grid(data.chunks[split:]), f"input-{data.name}"
        return cls(
            Chunks(name, grid, data.dtype), data.dtype, axes, data.shape[:split], grid, {name: data}
        )

    @property
    def shape(self) -> tuple[int, ...]:
        return self.frames + self.grid.shape

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def ndim(self) -> int:
        """Of one frame."""
        return len(self.grid.shape)

    @property
    def frame_axes(self) -> Axes:
        """Those of one frame."""
        return self.axes._replace(names=self.axes.spatial, frame_interval=None, channel_names=None)

    def but(self, **changes: Any) -> Lazy:
        outdated: dict[str, Any] = {"held_as": None} if "node" in changes else {}
        return Lazy(**vars(self) | outdated | changes)

    def picked(self, place: int, indices: Index) -> Lazy:
        """Without the frame axes from ``place`` on that ``indices`` choose along."""
        end = place + len(indices)
        return self.but(
            node=Picked(self.node, place, indices),
            axes=self.axes.picked([*range(place), *range(end, len(self.shape))]),
            frames=self.frames[:place] + self.frames[end:],
        )

    def probe(self, shape: Sequence[int] | None = None) -> Array:
        """Zeros that stand for a frame, to check arguments and to learn a result's type."""
        shape = tuple(shape or (min(n, 2) for n in self.grid.shape))
        return Array(
            Image.zeros(find_device("cpu"), shape, pixel_type(self.dtype)), shape, self.frame_axes
        )

    def array(self) -> Any:
        node, frame_axes = self.node, (None,) * len(self.frames)

        def pixels(frame: Index, box: Box, given: Given) -> Any:
            return downloaded(node.read(frame, box, given))[frame_axes]

        job = graphs.Pass(node, self.frames, self.grid, pixels)
        return graphs.one_pass(job, self.inputs, "gpuimg-", self.dtype, self)


def alike(images: Sequence[Lazy]) -> list[Lazy]:
    """With what they know of their axes together, and the chunks of the first."""
    for other in images[1:]:
        if other.shape != images[0].shape:
            raise ArgumentError(
                f"the images have different shapes, {images[0].shape} and {other.shape}"
            )
    axes = common_axes([image.axes for image in images])
    framed = [
        i if len(i.frames) == axes.frame_axes else Lazy.of_dask(i.array(), axes) for i in images
    ]
    return [image.but(axes=axes) for image in framed]


def derive(
    function: Callable[..., Any],
    images: Sequence[Lazy],
    dtype: Any = object,
    *,
    halo: Sequence[int] | None = None,
    window: Callable[[Index, Box], Box | None] | None = None,
    tables: Sequence[Any] = (),
) -> Lazy:
    """The image that ``function(part, *tables)`` makes. ``tables`` come from ``survey``."""
    images = [
        i if i.node.steps < _MOST_STEPS else Lazy.of_dask(i.array(), i.axes) for i in alike(images)
    ]
    first = images[0]
    shape, reach = first.grid.shape, halo or (0,) * first.ndim
    node = Derived(
        function,
        [image.node for image in images],
        shape,
        first.frame_axes,
        window or (lambda _, box: grown(box, reach, shape)),
        [table.name for table in tables],
    )
    inputs = {name: data for image in images for name, data in image.inputs.items()}
    return first.but(node=node, dtype=np.dtype(dtype), inputs=inputs | {t.name: t for t in tables})


def staggered(derived: Lazy) -> Lazy:
    """With chunks that begin earlier by their halo, for a pass whose chunks do not matter.

    A window then ends where a file's parts do. So a task leaves thin rims to later ones, where it
    would have left whole parts.
    """
    first, frame = derived.grid.box((0,) * derived.ndim), (0,) * len(derived.frames)
    readings = derived.node.readings(frame, first)
    # An image that was resized or projected has other coordinates than its file.
    boxes = [
        box[-derived.ndim :]
        for file, box in readings
        if file.parts.shape[-derived.ndim :] == derived.grid.shape
    ]
    chunks = [list(lengths) for lengths in derived.grid.chunks]
    for axis, lengths in enumerate(chunks[:-1]):
        halo = max((box[axis].stop for box in boxes), default=0) - lengths[0]
        if 0 < halo <= lengths[0] // 4:
            lengths[0], lengths[-1] = lengths[0] - halo, lengths[-1] + halo
    return derived.but(grid=Grid(chunks))


def each_chunk(derived: Lazy, prefix: str) -> Any:
    """A Dask array with whatever the function of ``derived`` returns, for each chunk."""
    node = derived.node
    assert isinstance(node, Derived)
    job = graphs.Pass(
        node, derived.frames, derived.grid, lambda frame, box, given: node.run(frame, box, given)[0]
    )
    return graphs.one_pass(job, derived.inputs, prefix, object)


def joined(lists: Iterable[list[Any]]) -> list[Any]:
    return list(itertools.chain.from_iterable(lists))


def added(parts: Sequence[Any]) -> Any:
    return sum(parts[1:], parts[0])


def survey(
    derived: Lazy,
    merge: Callable[[list[Any]], Any] = joined,
    finish: Callable[[Any], Any] = lambda table: table,
) -> Any:
    """A pass that leaves one table for each frame, and no pixels."""
    return graphs.reduced(each_chunk(derived, "gpuimg-survey-"), derived.frames, merge, finish)


def total(image: Lazy, function: Callable[..., Any], *args: Any) -> Any:
    """The sum of ``function(chunk, *args)`` over all chunks and frames, computed now."""
    return added(
        graphs.computed(survey(derive(lambda part: function(part.image(), *args), [image]), added))
    )


def listed(function: Callable[..., Any], *images: Lazy) -> list[Any]:
    """``function(part, *chunks)`` for each chunk of each frame, computed now."""
    tables = graphs.computed(survey(derive(lambda part: [function(part, *part.images())], images)))
    return joined(tables)


def ready(*images: Lazy) -> list[Lazy]:
    """For several passes that are each computed at once."""
    inputs = graphs.persisted(
        {name: data for image in images for name, data in image.inputs.items()}
    )
    return [image.but(inputs={name: inputs[name] for name in image.inputs}) for image in images]
