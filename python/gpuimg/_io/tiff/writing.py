"""Writing ImageJ's hyperstacks and OME-TIFF."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any
from xml.sax.saxutils import quoteattr

import numpy as np
import tifffile

from gpuimg._base import units
from gpuimg._base.axes import Axes
from gpuimg._base.errors import ArgumentError
from gpuimg._core.encoding import deflated_labels
from gpuimg._io.stored import Writing

_LARGEST_CLASSIC_FILE = 2**32 - 2**25
_STRIP_BYTES = 1 << 19


def _escaped(text: str) -> str:
    return re.sub(r"[^ -\[\]-~]", lambda found: f"\\u{ord(found[0]):04X}", text)


def _fraction(size: float) -> tuple[int, int]:
    """Pixels to the unit, in TIFF's two 32-bit integers."""
    if not 1e-9 < size < 1e9:
        raise ArgumentError(f"TIFF cannot hold a pixel size of {size}; choose another unit")
    near = Fraction(min(size, 1 / size)).limit_denominator(2**31)
    return (near.denominator, near.numerator) if size < 1 else (near.numerator, near.denominator)


def write_imagej(path: Path, image: Writing) -> None:
    """The header is made here because tifffile refuses ImageJ's 32-bit integers, which ImageJ
    itself reads.
    """
    pixels, names, axes = image.pixels, image.names, image.axes
    order = "tzcyx" + "s" * ("s" in names)
    lengths = dict(zip(names, pixels.shape, strict=True))
    moved = pixels.transpose([names.index(name) for name in order if name in names])
    shape = [lengths.get(name, 1) for name in order]
    z, y, x = (1.0, 1.0, 1.0, *(axes.spacing or ()))[-3:]
    facts: dict[str, Any] = {}
    if axes.spacing:
        facts = {
            "unit": _escaped("micron" if axes.unit == "um" else axes.unit or "pixel"),
            "spacing": z,
        }
        # ImageJ names the pixel at which a coordinate is zero.
        for name, place, size in zip(axes.spatial, axes.origin or (), axes.spacing, strict=False):
            facts[f"{name}origin"] = -place / size
    if axes.frame_interval:
        facts["finterval"] = axes.frame_interval
    notes: dict[str, Any] = {"Info": image.record_text()}
    if axes.channel_names:
        notes["Labels"] = list(axes.channel_names) * math.prod(shape[:2])
    dtype = np.dtype(np.int16 if pixels.dtype == np.int8 else pixels.dtype).newbyteorder("<")
    data: Any = moved.astype(dtype, copy=False).reshape(shape)
    size = data.nbytes
    packing: dict[str, Any] = {"compression": "zlib"} if image.are_labels else {}
    if image.are_labels and dtype.itemsize == 4:
        rows = min(max(_STRIP_BYTES // data[0, 0, 0, 0].nbytes, 1), shape[3])
        strips = deflated_labels(
            data.ravel().view(np.uint32), math.prod(shape[3:]), rows * math.prod(shape[4:])
        )
        data, size = iter(strips), sum(len(strip) + 8 for strip in strips)
        packing |= {"shape": shape, "dtype": dtype, "rowsperstrip": rows}
    tifffile.imwrite(
        path,
        data,
        **packing,
        byteorder="<",
        bigtiff=size + 256 * math.prod(shape[:3]) > _LARGEST_CLASSIC_FILE,
        photometric="rgb" if "s" in names else "minisblack",
        description=tifffile.imagej_description(shape, order.upper(), rgb="s" in names, **facts),
        metadata=None,
        resolution=(_fraction(x), _fraction(y)),
        resolutionunit="NONE",
        extratags=tifffile.imagej_metadata_tag(notes, "<"),
    )


def write_ome(path: Path, image: Writing) -> None:
    pixels, names, axes = image.pixels, image.names, image.axes
    if "y" not in names:
        pixels, names = pixels[..., None, :], names.replace("x", "yx")
    facts: dict[str, Any] = {"axes": names.upper(), "Description": image.record_text()}
    if axes.unit and units.short_name(axes.unit) not in units.NANOMETRES:
        raise ArgumentError(f"OME-TIFF has no unit {axes.unit!r}; use one such as 'um' or 'nm'")
    unit = units.symbol(axes.unit).replace("inch", "in") or "pixel"
    for name, size in zip("XYZ", reversed(axes.spacing or ()), strict=False):
        facts |= {f"PhysicalSize{name}": size, f"PhysicalSize{name}Unit": unit}
    if axes.origin:
        facts["Plane"] = _plane_positions(pixels.shape[: names.index("y")], axes, unit)
    if axes.frame_interval:
        facts |= {"TimeIncrement": axes.frame_interval, "TimeIncrementUnit": "s"}
    photometric = "rgb" if "s" in names else "minisblack"
    is_large = pixels.nbytes > _LARGEST_CLASSIC_FILE // 2
    tifffile.imwrite(
        path,
        pixels,
        ome=True,
        bigtiff=is_large,
        photometric=photometric,
        compression="zlib",
        metadata=facts,
    )
    if axes.channel_names:
        _name_channels(path, axes.channel_names)


def _name_channels(path: Path, names: Sequence[str]) -> None:
    """Afterwards, because tifffile for Python 3.10 leaves quotation marks unescaped."""
    quoted = map(quoteattr, names)
    xml = re.sub(
        "<Channel ", lambda _: f"<Channel Name={next(quoted)} ", tifffile.tiffcomment(path)
    )
    tifffile.tiffcomment(path, xml.encode())


def _plane_positions(outer: tuple[int, ...], axes: Axes, unit: str) -> dict[str, list[Any]]:
    """``outer`` are the lengths of the axes before y."""
    count, positions = math.prod(outer), {}
    for name, place, size in zip(axes.spatial, axes.origin or (), axes.spacing or (), strict=True):
        steps = np.arange(count) % outer[-1] if name == "z" else np.zeros(count)
        positions[f"Position{name.upper()}"] = (place + size * steps).tolist()
        positions[f"Position{name.upper()}Unit"] = [unit] * count
    return positions
