"""xarray's ``DataArray``, whose names and coordinates carry axes and spacing."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from gpuimg._base import units
from gpuimg._base.axes import Axes, checked_axes, unnamed_axes
from gpuimg._base.errors import ArgumentError
from gpuimg._base.extras import optional

_LETTERS = {"time": "t", "frame": "t", "channel": "c", "rgb": "s"}


def named_pixels(data: Any) -> tuple[Any, Axes | None]:
    """What a ``DataArray`` holds, and its axes."""
    if not (hasattr(data, "dims") and hasattr(data, "coords")):
        return data, None
    return data.data, _axes_in(data)


def _axes_in(named: Any) -> Axes:
    names = [_LETTERS.get(str(name).lower(), str(name).lower()) for name in named.dims]
    if all(name.startswith("dim_") for name in names):
        return unnamed_axes(named.shape)
    if any(len(name) != 1 for name in names):
        raise ArgumentError(f"the dimensions {named.dims} must be named t, c, z, y and x")
    spatial = [dim for dim, name in zip(named.dims, names, strict=True) if name in "zyx"]
    # What is left of a stack after picking one row is a plane too.
    letters = (
        "".join(name for name in names if name in "tc")
        + "zyx"[3 - len(spatial) :]
        + "s" * ("s" in names)
    )
    if "".join(names) != "".join(sorted(names, key="tczyxs".find)):
        letters = "".join(names)  # Refused below, with advice.
    spacing, unit = named.attrs.get("spacing"), named.attrs.get("unit")
    if spatial and all(dim in named.coords for dim in spatial):
        unit = units.short_name(named[spatial[-1]].attrs.get("units", unit))
        spacing = [_step(named[dim], unit) for dim in spatial]
    return checked_axes(named.shape, letters, spacing, unit)


def _step(coordinates: Any, unit: str | None) -> float:
    values, known = np.asarray(coordinates, float), coordinates.attrs.get("step")
    step = abs(values[1] - values[0]) if len(values) > 1 else known or 1.0
    if not np.allclose(np.abs(np.diff(values)), step, rtol=1e-3, atol=0):
        raise ArgumentError(f"the coordinates of {coordinates.name} are not evenly spaced")
    # Differences of coordinates are rounded, but a result must not depend on where a crop starts.
    if known and math.isclose(step, round(step / known) * known, rel_tol=1e-6):
        step = round(step / known) * known
    return float(step * (units.factor(coordinates.attrs.get("units", unit), unit) or 1))


def as_xarray(data: Any, axes: Axes) -> Any:
    xarray = optional("xarray", "dask", "a lazy image with named axes")
    lengths = dict(zip(axes.names, data.shape, strict=True))
    in_unit = {"units": axes.unit} if axes.unit else {}
    coordinates = {
        name: (name, np.arange(lengths[name]) * size, {"step": size, **in_unit})
        for name, size in zip(axes.spatial, axes.spacing or (), strict=False)
    }
    result = xarray.DataArray(data, coordinates, list(axes.names))
    result.name = None
    return result
