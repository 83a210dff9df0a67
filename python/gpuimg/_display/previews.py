"""The plane that a picture shows of a lazy image."""

from __future__ import annotations

from typing import Any

from gpuimg._array import Array
from gpuimg._array.devices import get_device
from gpuimg._array.host import as_numpy
from gpuimg._array.inputs import from_numpy
from gpuimg._array.xarrays import as_xarray, named_pixels
from gpuimg._base.axes import unnamed_axes
from gpuimg._operations.statistics.projections import maximum_z_projection


def projected(image: Any, key: tuple[Any, ...]) -> Array:
    """The maximum along z of the part that ``key`` picks."""
    data, axes = named_pixels(image)
    axes = axes or unnamed_axes(data.shape)
    kept = axes.picked(axis for axis, part in enumerate(key) if isinstance(part, slice))
    part = data[key]
    if "z" in kept.names and not kept.has_colour:
        flat: Any = maximum_z_projection(as_xarray(part, kept), dtype=part.dtype)
        part, kept = named_pixels(flat)  # type: ignore[assignment]
    return from_numpy(as_numpy(part.compute()), kept, get_device(), borrow=False)
