"""Micro-Manager's metadata, which its stacks and NDTiff share."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from gpuimg._io.stored import Calibration, Length


def calibration_of(summary: Mapping[str, Any], plane: Mapping[str, Any]) -> Calibration:
    """A pixel size of 0 means that there is none, although the resolution tags then give 1 µm."""
    sizes: dict[str, Length] = {}
    given = [
        facts[key]
        for facts, key in ((plane, "PixelSizeUm"), (summary, "PixelSize_um"))
        if key in facts
    ]
    if given:
        sizes = dict.fromkeys("yx", (next(filter(None, map(float, given)), 0.0), "um"))
    if depth := abs(float(summary.get("z-step_um") or 0)):
        sizes["z"] = depth, "um"
    interval = float(summary.get("Interval_ms") or 0) / 1000
    names = summary.get("ChNames")
    return Calibration(
        sizes, {}, interval, list(map(str, names)) if isinstance(names, list) else ()
    )
