"""The calibration in vendors' own tags, which tifffile parses."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from gpuimg._base import units
from gpuimg._io import micro_manager
from gpuimg._io.stored import UNCALIBRATED, Calibration, Length

_MILLISECONDS_A_DAY = 86_400_000


def calibration_of(tiff: Any, series: Any) -> Calibration:
    readers = (reader for flag, reader in _READERS.items() if getattr(tiff, f"is_{flag}"))
    return next((reader(tiff, series) for reader in readers), Calibration())


def _in_micrometres(**metres: float | None) -> dict[str, Length]:
    return {name: (units.rounded(size * 1e6), "um") for name, size in metres.items() if size}


def _zeiss_lsm(tiff: Any, _: Any) -> Calibration:
    facts = tiff.lsm_metadata
    return Calibration(
        {name: (facts[f"VoxelSize{name.upper()}"] * 1e6, "um") for name in "zyx"},
        frame_interval=facts.get("TimeIntervall"),
        channel_names=facts.get("ChannelColors", {}).get("ColorNames", ()),
    )


def _metamorph_stack(tiff: Any, _: Any) -> Calibration:
    facts = tiff.stk_metadata or {}
    unit, sizes = facts.get("CalibrationUnits"), dict(UNCALIBRATED)
    if facts.get("SpatialCalibration") and units.short_name(unit):
        sizes = {name: (facts.get(f"{name.upper()}Calibration", 0), unit) for name in "yx"}
        if depth := abs(float(np.ravel(facts.get("ZDistance", 0))[0])):
            sizes["z"] = depth, unit
    days, times = (
        np.ravel(facts.get(key, 0)).astype(float) for key in ("DateCreated", "TimeCreated")
    )
    steps = np.diff(days * _MILLISECONDS_A_DAY + times) / 1000
    return Calibration(sizes, frame_interval=float(steps.mean()) if steps.size else None)


def _metaseries(tiff: Any, series: Any) -> Calibration:
    """MetaMorph's and MetaXpress's XML, which each plane has of its own."""
    facts = tiff.metaseries_metadata.get("PlaneInfo", {})
    unit = facts.get("spatial-calibration-units")
    if not facts.get("spatial-calibration-state") or not units.short_name(unit):
        return Calibration(UNCALIBRATED)
    sizes = {name: (facts.get(f"spatial-calibration-{name}", 0), unit) for name in "yx"}
    if len(series.pages) > 1:
        text = series.pages[-1].aspage().description
        last = re.search(r'id="z-position"[^>]*value="([^"]+)"', text)
        if last and "z-position" in facts:
            sizes["z"] = abs(float(last[1]) - facts["z-position"]) / (len(series.pages) - 1), "um"
    return Calibration(sizes)


def _micro_manager(tiff: Any, series: Any) -> Calibration:
    summary = (tiff.micromanager_metadata or {}).get("Summary", {})
    plane = series.keyframe.tags.valueof("MicroManagerMetadata")
    return micro_manager.calibration_of(summary, plane if isinstance(plane, Mapping) else {})


def _olympus_fluoview(tiff: Any, _: Any) -> Calibration:
    """Andor's programs write it too."""
    steps = {
        name.lower(): (abs(float(step)), unit.strip())
        for name, _, _, step, unit in tiff.fluoview_metadata["Dimensions"]
    }
    time, time_unit = steps.get("t") or steps.get("time") or (0, "")
    sizes = {n: steps[n] for n in "zyx" if n in steps and units.short_name(steps[n][1])}
    return Calibration(sizes, frame_interval=time * units.SECONDS.get(time_unit, 0))


def _olympus_sis(tiff: Any, _: Any) -> Calibration:
    facts = tiff.sis_metadata or {}
    x, y = facts.get("pixelsizex"), facts.get("pixelsizey")
    # An image that was never calibrated has pixels of one metre.
    return Calibration(UNCALIBRATED if x == 1 else _in_micrometres(x=x, y=y))


def _fei(tiff: Any, _: Any) -> Calibration:
    scan = (tiff.fei_metadata or {}).get("Scan", {})
    return Calibration(_in_micrometres(x=scan.get("PixelWidth"), y=scan.get("PixelHeight")))


def _zeiss_sem(tiff: Any, _: Any) -> Calibration:
    entry = (tiff.sem_metadata or {}).get("ap_image_pixel_size", ())
    if len(entry) != 3:
        return Calibration()
    _, size, unit = entry
    return Calibration(dict.fromkeys("yx", (float(size), unit)))


def _aperio(tiff: Any, series: Any) -> Calibration:
    """The slide's label and its overview are images too, at other scales."""
    size = re.search(r"\|MPP = ([\d.]+)", tiff.pages.first.description)
    is_scan = series is tiff.series[0]
    return Calibration(dict.fromkeys("yx", (float(size[1]), "um")) if size and is_scan else {})


def _scanimage(tiff: Any, _: Any) -> Calibration:
    """Its resolution tags give y and x."""
    facts = (tiff.scanimage_metadata or {}).get("FrameData", {})
    depth = facts.get("SI.hStackManager.actualStackZStepSize")
    depth = depth or facts.get("SI.hStackManager.stackZStepSize")
    return Calibration({"z": (abs(depth), "um")} if isinstance(depth, int | float) else {})


_READERS: dict[str, Callable[[Any, Any], Calibration]] = {
    "lsm": _zeiss_lsm,
    "stk": _metamorph_stack,
    "metaseries": _metaseries,
    "micromanager": _micro_manager,
    "fluoview": _olympus_fluoview,
    "sis": _olympus_sis,
    "fei": _fei,
    "sem": _zeiss_sem,
    "svs": _aperio,
    "scanimage": _scanimage,
}
