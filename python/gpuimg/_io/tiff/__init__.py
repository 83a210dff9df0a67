"""TIFF, as microscopes, Fiji and OME write it."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

import tifffile

from gpuimg._base.axes import UNKNOWN
from gpuimg._base.errors import warn
from gpuimg._io import ndtiff
from gpuimg._io.stored import (
    POSITION,
    Calibration,
    Opener,
    Stored,
    each_position,
    record_in,
    stacked,
)
from gpuimg._io.tiff import ome
from gpuimg._io.tiff.calibration import calibration_of
from gpuimg._io.tiff.damage import check_whole, damage_in
from gpuimg._io.tiff.pixels import Series

# tifffile's letters for tiles, mosaics, columns and rows.
_PLACES = "RMJK"
_NAMELESS = "IQ"


def images_in(path: Path) -> Sequence[Opener]:
    with ome.opened(path) as tiff:
        if tiff.is_ndtiff and path.with_name(ndtiff.INDEX).exists():
            return ndtiff.images_in(path.parent)
        check_whole(tiff)
        if absent := ome.companion_of(tiff):
            warn(f"{path} is only a part of an image; {absent}, which describes it, is missing")
        described = ome.images_of(tiff)
        numbers = [n for n, series in enumerate(tiff.series) if not series.keyframe.is_reduced]
        numbers = numbers or list(range(len(tiff.series)))
        images = [_described(path, tiff, number, described[number]) for number in numbers]
        damages = [damage_in(tiff, tiff.series[number]) for number in numbers]
        if not any(damages) and _are_appended(tiff, images):
            images = _stackable(images)
    return [
        functools.partial(_refuse, damage) if damage else opener
        for image, damage in zip(images, damages, strict=True)
        for opener in each_position(image)
    ]


def _refuse(damage: str) -> Stored:
    raise ValueError(damage)


def _described(path: Path, tiff: Any, number: int, ome_image: Element | None) -> Stored:
    series, pixels = tiff.series[number], Series(path, tiff, number)
    names, doubt = _names(tiff, series)
    try:
        known = calibration_of(tiff, number, ome_image)
    except (LookupError, TypeError, ValueError) as error:
        warn(f"the calibration in {path} is damaged ({error!r}); pass spacing= and unit=")
        known = Calibration()
    text = (tiff.imagej_metadata or {}).get("Info")
    return Stored(
        pixels,
        names,
        chunks=pixels.chunks,
        record=record_in(text if ome_image is None else ome_image.findtext("{*}Description")),
        title=series.name or "",
        members=pixels.files,
        doubt=doubt,
    ).with_calibration(known)


def _names(tiff: Any, series: Any) -> tuple[str, str]:
    """The axes' letters, and what is doubtful about them."""
    if _are_planes_as_colours(tiff, series):
        return f"{UNKNOWN}yx", f"{series.shape[0]} planes that tifffile saved as colours"
    letters = {name: name.lower() for name in "TCZYXS"}
    letters |= dict.fromkeys(_PLACES + "P" * tiff.is_lsm, POSITION)
    if "C" not in series.axes:
        is_planar = "S" in series.axes[:-1]
        letters["S" if is_planar else "E"] = "c"  # E is a scan through wavelengths.
    others = [
        f"an axis {tifffile.TIFF.AXES_NAMES.get(name, name)!r}"
        for name in series.axes
        if name not in letters and name not in _NAMELESS
    ]
    return "".join(letters.get(name, UNKNOWN) for name in series.axes), " and ".join(others)


def _are_planes_as_colours(tiff: Any, series: Any) -> bool:
    """Unless it is told otherwise, tifffile saves any three or four planes as an RGB picture."""
    return (
        series.axes == "SYX"
        and series.keyframe.software.startswith("tifffile")
        and not (tiff.is_ome or tiff.is_imagej or '"axes"' in series.keyframe.description)
    )


def _are_appended(tiff: Any, images: Sequence[Stored]) -> bool:
    """tifffile makes an image of each array that is appended to a file."""
    kinds = {(image.pixels.shape, image.pixels.dtype, image.names) for image in images}
    return tiff.series[0].kind == "shaped" and len(images) > len(kinds) == 1


def _stackable(images: Sequence[Stored]) -> list[Stored]:
    stack = stacked(images[0], [image.pixels for image in images])
    are_planes = images[0].names in ("yx", "yxs")
    return [replace(image, fuller=stack, means_fuller=are_planes) for image in images]
