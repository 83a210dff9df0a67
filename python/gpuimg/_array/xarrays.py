"""xarray's ``DataArray``, whose names and coordinates carry axes and spacing."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from gpuimg._base import units
from gpuimg._base.axes import Axes, checked_axes, unnamed_axes
from gpuimg._base.errors import ArgumentError
from gpuimg._base.extras import optional

_LETTERS = {"time": "t", "frame": "t", "channel": "c", "rgb": "s"}
# Not the dimensions' own coordinates, so that .sel(t=3, c=0) still counts.
_SECONDS, _CHANNEL_NAME = "seconds", "channel_name"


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
    has_places = spatial and all(dim in named.coords for dim in spatial)
    if has_places:
        unit = units.short_name(named[spatial[-1]].attrs.get("units", unit))
        spacing = [_step(named[dim], unit) for dim in spatial]
    axes = checked_axes(named.shape, letters, spacing, unit)
    dims = dict(zip(names, named.dims, strict=True))
    return axes._replace(
        origin=_origin([named[dim] for dim in spatial], unit) if has_places else None,
        frame_interval=_interval(named, dims["t"]) if "t" in dims else None,
        channel_names=_channel_names(named, dims["c"]) if "c" in dims else None,
    )


def _origin(coordinates: Sequence[Any], unit: str | None) -> tuple[float, ...] | None:
    """Our own coordinates count from 0, and have the origin as an attribute if there is one."""
    if any(not c.size or ("step" in c.attrs and "origin" not in c.attrs) for c in coordinates):
        return None
    origin = tuple(
        (float(each.min()) + each.attrs.get("origin", 0))
        * (units.factor(each.attrs.get("units", unit), unit) or 1)
        for each in coordinates
    )
    return origin if any(origin) else None


def _interval(named: Any, dim: str) -> float | None:
    times = named.coords.get(_SECONDS, named[dim])
    if times.dims != (dim,) or times.dtype.kind not in "fiu":
        return None
    steps = np.abs(np.diff(times.values)) * units.SECONDS.get(times.attrs.get("units"), 0)
    is_even = steps.size and np.allclose(steps, steps[0], rtol=1e-3, atol=0)
    return float(f"{steps[0]:.12g}") or None if is_even else None


def _channel_names(named: Any, dim: str) -> tuple[str, ...] | None:
    names = named.coords.get(_CHANNEL_NAME, named[dim])
    is_text = names.dims == (dim,) and all(isinstance(name, str) for name in names.values)
    return tuple(map(str, names.values)) if is_text else None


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
    coordinates: dict[str, Any] = {}
    for axis, size in enumerate(axes.spacing or ()):
        name, origin = axes.spatial[axis], {"origin": axes.origin[axis]} if axes.origin else {}
        facts = {"step": size, **in_unit, **origin}
        coordinates[name] = name, np.arange(lengths[name]) * size, facts
    if axes.frame_interval:
        coordinates[_SECONDS] = "t", np.arange(lengths["t"]) * axes.frame_interval, {"units": "s"}
    if channel_names := axes.channel_names_for(data.shape):
        coordinates[_CHANNEL_NAME] = "c", list(channel_names)
    result = xarray.DataArray(data, coordinates, list(axes.names))
    result.name = None
    return result
