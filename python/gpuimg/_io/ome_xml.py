"""The calibration in an ``Image`` element of OME's XML."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any
from xml.etree.ElementTree import Element

from gpuimg._base import units
from gpuimg._io.stored import Calibration, Length


def calibration_of(image: Element) -> Calibration:
    (pixels,) = image.findall("{*}Pixels")
    planes = [plane.attrib for plane in pixels.iterfind("{*}Plane")]
    first = next((plane for plane in planes if plane.get("TheZ", "0") == "0"), {})
    return Calibration(
        lengths_in(pixels.attrib, "PhysicalSize"),
        lengths_in(first, "Position"),
        _seconds(pixels.attrib, "TimeIncrement") or _between_frames(planes),
        [channel.get("Name", "") for channel in pixels.iterfind("{*}Channel")],
    )


def lengths_in(facts: Mapping[str, Any], prefix: str) -> dict[str, Length]:
    return {
        name: (float(facts[key]), facts.get(f"{key}Unit", "um"))
        for name in "zyx"
        if (key := prefix + name.upper()) in facts
    }


def _seconds(facts: Mapping[str, Any], key: str) -> float:
    return float(facts.get(key, 0)) * units.SECONDS.get(facts.get(f"{key}Unit", "s"), 0)


def _between_frames(planes: list[dict[str, str]]) -> float | None:
    times = {
        int(plane.get("TheT", 0)): _seconds(plane, "DeltaT")
        for plane in planes
        if "DeltaT" in plane and plane.get("TheZ", "0") == plane.get("TheC", "0") == "0"
    }
    first, last = min(times, default=0), max(times, default=0)
    return (times[last] - times[first]) / (last - first) if last > first else None
