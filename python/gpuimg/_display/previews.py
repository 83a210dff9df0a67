"""The plane that a picture shows of a lazy image."""

from __future__ import annotations

from typing import Any

from gpuimg._array import Array
from gpuimg._array.devices import get_device
from gpuimg._array.host import as_numpy
from gpuimg._array.inputs import from_numpy
from gpuimg._array.xarrays import as_xarray, named_pixels
from gpuimg._base.axes import unnamed_axes
from gpuimg._display.shrinking import gap_radius, picks
from gpuimg._operations.morphology.grey import maximum_box
from gpuimg._operations.statistics.projections import maximum_z_projection


def projected(image: Any, key: tuple[Any, ...], labels: bool) -> Array:
    """The maximum along z of the part that ``key`` picks. Labels spread over what it skips."""
    data, axes = named_pixels(image)
    axes = axes or unnamed_axes(data.shape)
    kept = axes.picked(axis for axis, part in enumerate(key) if isinstance(part, slice))
    spreads = labels and kept.names.endswith("yx")
    part = data[key[:-2] if spreads else key]
    if "z" in kept.names and not kept.has_colour:
        flat: Any = maximum_z_projection(as_xarray(part, kept), dtype=part.dtype)
        part, kept = named_pixels(flat)  # type: ignore[assignment]
    if spreads:
        sides = [
            (n, len(range(n)[step])) for n, step in zip(part.shape[-2:], key[-2:], strict=True)
        ]
        y, x = (gap_radius(*side) for side in sides)
        wide: Any = maximum_box(as_xarray(part, kept), None, x, y, 0, dtype=part.dtype)
        part = wide.data[..., picks(*sides[0]), :][..., picks(*sides[1])]
    return from_numpy(as_numpy(part.compute()), kept, get_device(), borrow=False)
