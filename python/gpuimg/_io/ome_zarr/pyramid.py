"""What OME-Zarr's ``multiscales`` say of an image, in versions 0.1 to 0.6."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from gpuimg._base import units
from gpuimg._base.axes import UNKNOWN
from gpuimg._io.stored import Calibration, Length

_KINDS = {"time": "t", "channel": "c"}


class Placement(NamedTuple):
    """Of the finest level. Each field has an entry for each axis."""

    axes: list[dict[str, str]]
    scale: list[float]
    shift: list[float]

    @property
    def names(self) -> str:
        letters = [_KINDS.get(axis.get("type", ""), axis["name"].lower()) for axis in self.axes]
        space = [n for n, axis in enumerate(self.axes) if axis.get("type") == "space"]
        if not {letters[n] for n in space} <= set("zyx"):
            for n, letter in zip(reversed(space), "xyz", strict=False):
                letters[n] = letter
        return "".join(letter if letter in [*"tczyx"] else UNKNOWN for letter in letters)


def facts_of(group: Any) -> dict[str, Any]:
    """Since 0.5 they lie under "ome"."""
    return dict(group.attrs.get("ome", group.attrs))


def placement_of(pyramid: Mapping[str, Any], count: int) -> Placement:
    """``count`` is the number of the array's axes."""
    steps = list(pyramid["datasets"][0].get("coordinateTransformations", []))
    if "coordinateSystems" in pyramid:
        # The pyramid's own transformations then lead to further systems, such as an atlas.
        systems = {system["name"]: system["axes"] for system in pyramid["coordinateSystems"]}
        output = steps[0].get("output") if steps else None
        name = output.get("name") if isinstance(output, Mapping) else output
        listed = systems.get(name) or next(iter(systems.values()))
    else:
        listed = pyramid.get("axes") or list("tczyx")[-count:]
        steps += pyramid.get("coordinateTransformations") or []
    axes = [axis if isinstance(axis, dict) else {"name": axis} for axis in listed]
    if len(axes) != count:
        raise ValueError(f"it names {len(axes)} axes, but its array has {count}")
    scale, shift = np.ones(count), np.zeros(count)
    for step in _flattened(steps):
        if step["type"] == "scale":
            scale, shift = scale * step["scale"], shift * step["scale"]
        elif step["type"] == "translation":
            shift += step["translation"]
        elif step["type"] != "identity":
            raise ValueError(f"its pixels are placed by a transformation {step['type']!r}")
    return Placement(axes, scale.tolist(), shift.tolist())


def _flattened(steps: Sequence[Mapping[str, Any]]) -> Iterator[Mapping[str, Any]]:
    for step in steps:
        yield from _flattened(step["transformations"]) if step["type"] == "sequence" else [step]


def calibration_of(placement: Placement, facts: Mapping[str, Any]) -> Calibration:
    sizes: dict[str, Length] = {}
    origin: dict[str, Length] = {}
    interval = None
    for name, axis, size, shift in zip(placement.names, *placement, strict=True):
        if name in "zyx":
            sizes[name], origin[name] = (size, axis.get("unit")), (shift, axis.get("unit"))
        elif name == "t":
            interval = size * units.SECONDS.get(axis.get("unit", ""), 0)
    is_plain = set(sizes.values()) <= {(1, None)} and set(origin.values()) <= {(0, None)}
    channels = (facts.get("omero") or {}).get("channels", ())
    names = [str(channel.get("label") or "") for channel in channels]
    return Calibration({} if is_plain else sizes, origin, interval, names)
