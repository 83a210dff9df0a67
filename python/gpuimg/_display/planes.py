"""Reducing an image, on its device, to the one plane that a picture shows."""

from __future__ import annotations

from typing import Any, NamedTuple

from gpuimg._array import Array, as_array, axes_of, device_of, viewed, with_axes
from gpuimg._array.devices import get_device
from gpuimg._array.host import as_numpy, is_lazy
from gpuimg._array.indexing import read
from gpuimg._array.inputs import from_numpy
from gpuimg._array.xarrays import named_pixels
from gpuimg._base.axes import Axes, unnamed_axes
from gpuimg._base.errors import ArgumentError
from gpuimg._display.previews import projected
from gpuimg._display.shrinking import Shrinkable


class Plane(NamedTuple):
    pixels: Array
    """With the axes yx, cyx or yxs."""
    height: int
    width: int
    """Before any pixels were skipped."""
    axes: Axes
    note: str

    def sides(self) -> tuple[float, float]:
        """In the image's unit."""
        *_, y, x = 1, 1, *(self.axes.spacing or ())
        return self.height * y, self.width * x

    def placed(self) -> dict[str, Any]:
        """As Matplotlib's ``imshow`` takes it."""
        *_, y, x = 1, 1, *(self.axes.spacing or ())
        return {
            "extent": (-0.5, self.width - 0.5, self.height - 0.5, -0.5),
            "origin": "upper",
            "aspect": y / x if len(self.axes.spatial) > 1 else 1,
        }


def for_display(image: Any, labels: bool) -> Array:
    """An unnamed last axis of 3 or 4 is colour, as it is for Matplotlib."""
    if not isinstance(image, Array) and not device_of([image]) and not named_pixels(image)[1]:
        pixels = as_numpy(image)
        while pixels.ndim > 3 and len(pixels) == 1:
            pixels = pixels[0]
        is_colour = pixels.ndim > 2 and pixels.shape[-1] in (3, 4) and min(pixels.shape[-3:-1]) > 4
        axes = unnamed_axes(pixels.shape[: pixels.ndim - is_colour])
        return from_numpy(pixels, Axes(axes.names + "s" * is_colour), get_device(), borrow=True)
    given = as_array(image)
    is_pushed_colour = (
        axes_of(given) == Axes("zyx") and given.shape[2] in (3, 4) and min(given.shape[:2]) > 4
    )
    if is_pushed_colour and not labels:
        shown = (
            given.astype("uint8") if given.dtype.kind == "f" and 1 < given.max() <= 255 else given
        )
        return viewed(shown, given.shape, Axes("yxs"))
    return given


def plane_of(image: Any, side: int, labels: bool = False) -> Plane:
    """The first time point, as a maximum along z, with at most ``side`` pixels along y and x.

    Of labels no object is skipped.
    """
    if is_lazy(image):
        axes = named_pixels(image)[1] or unnamed_axes(image.shape)
        key, lengths = thinning(axes.names, image.shape, side)
        pixels = plane_of(projected(image, key, labels), side, labels).pixels
        return Plane(pixels, lengths.get("y", 1), lengths["x"], axes, describe(lengths))
    source = for_display(image, labels)
    if not source.size or "?" in source.axes:
        raise ArgumentError(
            f"an image of shape {source.shape} and axes {source.axes!r} has no plane to show"
        )
    if len(axes_of(source).spatial) < 2:
        source = read(source, (..., None, slice(None))) if source.ndim else with_axes(source, 2)
    key, lengths = thinning(source.axes, source.shape, side)
    shape = [len(range(lengths[name])[key[source.axes.index(name)]]) for name in "yx"]
    shrinks = labels and not {"c", "s"} & set(source.axes) and max(source.shape[-2:]) > side
    key = (*key[:-2], slice(None, None, 1), slice(None, None, 1)) if shrinks else key
    plane = read(source, key) if any(part != slice(None, None, 1) for part in key) else source
    if "z" in source.axes:
        plane = plane.max(axis=plane.axes.index("z"))
    if shrinks:
        plane = Shrinkable(plane).to_shape(shape)
    return Plane(plane, lengths["y"], lengths["x"], axes_of(source), describe(lengths))


def thinning(
    names: str, shape: tuple[int, ...], side: int
) -> tuple[tuple[Any, ...], dict[str, int]]:
    lengths = dict(zip(names, shape, strict=True))
    steps = {
        name: slice(None, None, -(-lengths[name] // side) if name in "yx" else 1) for name in names
    }
    has_both = "c" in names and "s" in names
    return tuple(0 if n == "t" or (n == "c" and has_both) else steps[n] for n in names), lengths


def describe(lengths: dict[str, int]) -> str:
    notes = {"t": "first of {} frames", "z": "maximum of {} planes"}
    return ", ".join(note.format(lengths[n]) for n, note in notes.items() if lengths.get(n, 1) > 1)
