"""Where a TIFF file's calibration is taken from, and in which order."""

from __future__ import annotations

import math
import re
from collections import ChainMap
from collections.abc import Mapping
from typing import Any
from xml.etree.ElementTree import Element

from gpuimg._base import units
from gpuimg._io import ome_xml
from gpuimg._io.stored import Calibration, Length, from_resolution
from gpuimg._io.tiff import vendors

_TAG_UNITS = {2: "inch", 3: "cm", 4: "mm", 5: "um"}
_NO_UNIT = 1
# ImageJ turns any picture's dpi into a calibration, and saves it as one.
_SCREENS_DPI = (72, 96, 100, 120, 144, 150, 192, 200, 300)


def calibration_of(tiff: Any, number: int, ome_image: Element | None) -> Calibration:
    """Of a series. Each fact comes from the first source that has it."""
    series = tiff.series[number]
    sources = [
        Calibration() if ome_image is None else ome_xml.calibration_of(ome_image),
        vendors.calibration_of(tiff, series),
        _imagej(_header(tiff, number), series),
        Calibration(_from_tags(series.keyframe)),
    ]
    return Calibration(
        ChainMap(*(dict(source.sizes) for source in sources)),
        ChainMap(*(dict(source.origin) for source in sources)),
        next((source.frame_interval for source in sources if source.frame_interval), None),
        next((source.channel_names for source in sources if any(source.channel_names)), ()),
    )


def _header(tiff: Any, number: int) -> Mapping[str, Any]:
    """ImageJ's, or tifffile's JSON, into which people put the same keys."""
    if tiff.series[number].kind == "shaped":
        listed = tiff.shaped_metadata
        header: Mapping[str, Any] = listed[min(number, len(listed) - 1)]
        return header
    return tiff.imagej_metadata or {}


def _imagej(header: Mapping[str, Any], series: Any) -> Calibration:
    sizes = _imagej_sizes(header, series) | ome_xml.lengths_in(header, "PhysicalSize")
    origin = {
        name: (-pixel * size, unit)
        for name, (size, unit) in sizes.items()
        if (pixel := _number(header, f"{name}origin"))
    }
    seconds = units.SECONDS.get(_unescaped(header.get("tunit", "s")), 0)
    interval = _number(header, "finterval") * seconds
    return Calibration(sizes, origin, interval, _channel_names(header, series))


def _imagej_sizes(header: Mapping[str, Any], series: Any) -> dict[str, Length]:
    page, unit = series.keyframe, _unescaped(header.get("unit"))
    per_unit, short = _resolution(page), units.short_name(unit)
    if not unit or min(per_unit) <= 0:
        return {}
    depth = abs(_number(header, "spacing"))
    sizes: dict[str, Length] = {}
    if page.resolutionunit == 3 or short == "inch":
        # Micro-Manager counts pixels to the centimetre, whatever unit it names for ImageJ.
        sizes = from_resolution(per_unit, "cm" if page.resolutionunit == 3 else "inch")
    is_for_screens = short == "inch" or (short == "cm" and _is_a_screens(per_unit[0]))
    is_unset = per_unit == (1, 1) and (
        page.resolutionunit == _NO_UNIT
        if series.kind == "shaped"
        else not short and depth in (0, 1)
    )
    if not (sizes or is_for_screens or is_unset):
        given = unit, _unescaped(header.get("yunit")) or unit
        sizes = {
            n: (length / count, own)
            for n, (count, length), own in zip("xy", _ratios(page), given, strict=True)
        }
    # ImageJ leaves out a depth of 1.
    if sizes and ("slices" in header or depth):
        sizes["z"] = depth or 1.0, _unescaped(header.get("zunit")) or unit
    return sizes


def _is_a_screens(per_centimetre: float) -> bool:
    usual = (1, *(dpi / 2.54 for dpi in _SCREENS_DPI))
    return any(math.isclose(per_centimetre, count, rel_tol=0.02) for count in usual)


def _channel_names(header: Mapping[str, Any], series: Any) -> list[str]:
    """ImageJ has a label for each plane. They name the channels if they repeat with them."""
    labels, count = (
        header.get("Labels"),
        dict(zip(series.axes, series.shape, strict=True)).get("C", 1),
    )
    listed = labels if isinstance(labels, list) else [labels or ""]
    names = [str(label).partition("\n")[0] for label in listed]
    is_counted = any(re.match(r"[czt]:\d+/\d+", name) for name in names)  # Bio-Formats' labels.
    return (
        names[:count] if names == names[:count] * (len(names) // count) and not is_counted else []
    )


def _ratios(page: Any) -> list[tuple[int, int]]:
    return [page.tags.valueof(f"{name}Resolution", (1, 1))[:2] for name in "XY"]


def _resolution(page: Any) -> tuple[float, ...]:
    return tuple(count / length if length else 0 for count, length in _ratios(page))


def _from_tags(page: Any) -> dict[str, Length]:
    unit = _TAG_UNITS.get(page.resolutionunit)
    return from_resolution(_resolution(page), unit) if unit else {}


def _number(header: Mapping[str, Any], key: str) -> float:
    """0 if there is none; JSON may hold anything."""
    value = header.get(key)
    return float(value) if isinstance(value, int | float) else 0.0


def _unescaped(text: object) -> str:
    """ImageJ writes what is not ASCII as Java's escapes."""
    return re.sub(r"\\u([0-9a-fA-F]{4})", lambda found: chr(int(found[1], 16)), str(text or ""))
