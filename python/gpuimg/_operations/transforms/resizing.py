"""Resizing, with borders as bright as the image."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from gpuimg._array import Array, as_array, axes_of, pixels_of
from gpuimg._base.arguments import finite, lengths, pixel_type
from gpuimg._base.axes import Axes
from gpuimg._base.errors import ArgumentError
from gpuimg._core import resample as core_resample
from gpuimg._engine import ImageLike, Reach, operation
from gpuimg._engine.chunked.boxes import Box, Grid, Index, corner_of, lengths_of
from gpuimg._engine.chunked.image import Lazy, derive
from gpuimg._engine.chunked.nodes import Part
from gpuimg._engine.frames import map_frames
from gpuimg._operations.linear._gaussian import gaussian_filtered

__all__ = ["resize"]


class _Resizing(NamedTuple):
    """Of one frame."""

    old: Index
    new: Index
    is_linear: bool
    blurs: bool
    dtype: str

    @property
    def steps(self) -> list[float]:
        """Of the old pixels for each new one."""
        return [old / new for old, new in zip(self.old, self.new, strict=True)]

    @property
    def sigmas(self) -> list[float]:
        return [max(step - 1, 0) / 2 * self.blurs for step in self.steps]

    def axes(self, old: Axes) -> Axes:
        if old.spacing is None:
            return old
        moved = old.moved([(step - 1) / 2 for step in self.steps])
        return moved._replace(spacing=tuple(np.multiply(old.spacing, self.steps).tolist()))

    def source_of(self, box: Box) -> Box:
        sides = zip(box, self.steps, self.sigmas, self.old, strict=True)
        return tuple(
            slice(
                max(int(part.start * step - 4 * sigma) - 2, 0),
                min(int(part.stop * step + 4 * sigma) + 3, length),
            )
            for part, step, sigma, length in sides
        )

    def part(self, source: Array, corner: Index, box: Box) -> Array:
        """``source`` lies at this corner of the frame."""
        z, y, x = [0.0, 0.0, *self.sigmas][-3:]
        if z or y or x:
            source = gaussian_filtered(source, (z, y, x), (0, 0, 0), "float32")
        crops = [(0, 0, 1), (0, 0, 1), *zip(corner_of(box), corner, self.old, strict=True)]
        made = core_resample.stretch(
            pixels_of(source),
            lengths_of(box),
            [1.0, 1.0, *self.steps][:-4:-1],
            crops[:-4:-1],
            self.is_linear,
            self.dtype,
        )
        return Array(made, lengths_of(box), self.axes(axes_of(source)))


def _planned(
    old: Index,
    kind: np.dtype[Any],
    shape: Any,
    factor: Any,
    order: Any,
    anti_aliasing: Any,
    dtype: Any,
) -> _Resizing:
    if (shape is None) == (factor is None):
        raise ArgumentError("give either shape or factor")
    if shape is None:
        factors = list(factor) if np.iterable(factor) else [factor] * len(old)
        if len(factors) != len(old) or not all(0 < finite(n, "factor") < 1e9 for n in factors):
            raise ArgumentError(
                f"factor must be above 0, and one number or {len(old)}, not {factor}"
            )
        shape = [max(round(n * float(each)), 1) for n, each in zip(old, factors, strict=True)]
    new = lengths(shape, "shape")
    if len(new) != len(old) or not old or 0 in (*new, *old):
        raise ArgumentError(
            f"a frame of shape {old} cannot take the shape {new}; give a length above 0 for each "
            "of its spatial axes"
        )
    if order is not None and (np.ndim(order) or order not in (0, 1)):
        raise ArgumentError(f"order must be 0 or 1, not {order}")
    is_linear = kind.name not in ("bool", "uint32") if order is None else bool(order)
    blurs = is_linear if anti_aliasing is None else bool(anti_aliasing)
    usual = "float32" if is_linear or blurs else kind
    return _Resizing(old, new, is_linear, blurs, pixel_type(usual if dtype is None else dtype))


def _in_chunks(image: Lazy, **options: Any) -> Lazy:
    how = _planned(image.grid.shape, image.dtype, **options)

    def resized(part: Part) -> Array:
        return how.part(part.image(), corner_of(part.window), part.box)

    sides = zip(image.grid.chunks, how.steps, strict=True)
    grid = Grid.regular(how.new, [math.ceil(max(chunks) / max(step, 1)) for chunks, step in sides])
    made = derive(resized, [image], how.dtype, window=lambda _, box: how.source_of(box))
    return made.but(grid=grid, axes=how.axes(image.axes))


@operation(
    result=None, reach=Reach.ARRAY, categories=["transform"], chunks=_in_chunks, as_given=True
)
def resize(
    image: ImageLike,
    shape: Sequence[int] | None = None,
    *,
    factor: float | Sequence[float] | None = None,
    order: int | None = None,
    anti_aliasing: bool | None = None,
    dtype: DTypeLike | None = None,
) -> Array:
    """Stretch or shrink an image to a shape or by a factor, without darkening its border.

    The result covers the same field, so its spacing changes. Borders repeat the edge pixel, where
    ``scale`` blends with 0. This is scikit-image's ``resize(…, mode="edge", preserve_range=True)``.

    Parameters
    ----------
    image : array_like
        The image. Time points, channels and colours are taken one by one.
    shape : sequence of int, optional
        The new length of each spatial axis, in array order.
    factor : float or sequence of float, optional
        Instead of ``shape``: by how much to multiply those lengths, which are then rounded.
    order : {0, 1}, optional
        0 takes the nearest pixel, which keeps ids and masks, and 1 interpolates linearly. The
        default is 0 for bool and for uint32, the type of labels, and else 1.
    anti_aliasing : bool, optional
        Whether to blur along the axes that shrink, so that no fine detail turns into false
        patterns. By default it does if it interpolates.
    dtype : dtype, optional
        The result's type. By default the image's if pixels are only picked, and else float32.

    Returns
    -------
    Array
        The resized image.

    Examples
    --------
    >>> print(gpuimg.resize([10, 50], factor=2))
    [10. 20. 40. 50.]
    >>> print(gpuimg.resize(np.uint32([7, 42]), shape=[4]))
    [ 7  7 42 42]
    """

    def of_frame(frame: Array) -> Array:
        how = _planned(frame.shape, frame.dtype, shape, factor, order, anti_aliasing, dtype)
        return how.part(frame, (0,) * frame.ndim, tuple(slice(0, n) for n in how.new))

    resized: Array = map_frames(of_frame, as_array(image))
    return resized
