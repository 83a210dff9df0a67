"""TIFF, as microscopes, Fiji and OME write it."""

from __future__ import annotations

import functools
import math
import os
import re
import struct
from fractions import Fraction
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
import tifffile
from numpy.typing import NDArray

from gpuimg._base import units
from gpuimg._base.axes import UNKNOWN, Axes
from gpuimg._base.errors import ArgumentError, warn
from gpuimg._io.stored import ORDER, Box, Length, Stored, from_resolution, record_in, record_text

SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_LARGEST_CLASSIC_FILE = 2**32 - 2**25


def open_tiff(path: Path, index: int | None) -> Stored:
    with tifffile.TiffFile(path) as tiff:
        _check_whole(tiff)
        images = [s for s in tiff.series if not s.keyframe.is_reduced] or tiff.series
        if index is None and len(images) > 1:
            warn(f"{path} holds {len(images)} images, and this is the first; choose with series=")
        if not 0 <= (index or 0) < len(images):
            raise ArgumentError(f"{path} has no series {index}, only 0 to {len(images) - 1}")
        series = images[index or 0]
        _check_series(tiff, series)
        names = "".join(name if name in ORDER else UNKNOWN for name in series.axes.lower())
        if "c" not in names and not names.endswith("s"):
            names = names.replace("s", "c")
        pixels = _Series(path, tiff, series)
        sizes, text = (
            _ome(tiff, tiff.series.index(series)) if series.kind == "ome" else _tags(tiff, series)
        )
        return Stored(pixels, names, sizes, pixels.chunks, record_in(text))


def _check_whole(tiff: Any) -> None:
    """tifffile gives what it can of a file that was cut short, and only logs the rest."""
    if not len(tiff.pages):
        raise ValueError("it holds no image; it may be cut short")
    tiff.filehandle.seek(tiff.pages.next_page_offset)
    link = tiff.filehandle.read(tiff.tiff.offsetsize)
    if (
        len(link) < tiff.tiff.offsetsize
        or struct.unpack(tiff.tiff.offsetformat, link)[0] >= tiff.filehandle.size
    ):
        raise ValueError(f"it is cut short after {len(tiff.pages)} planes")


def _check_series(tiff: Any, series: Any) -> None:
    first, promised = series.keyframe, (tiff.imagej_metadata or {}).get("images", 1)
    if series.size < promised * first.imagelength * first.imagewidth:
        raise ValueError(f"it is cut short: its header promises {promised} planes")
    if series.dataoffset is not None:
        if series.dataoffset + series.nbytes > series.parent.filehandle.size:
            raise ValueError(
                f"it is cut short: its header promises {series.nbytes} bytes of pixels"
            )
        return
    for page in series.pages:
        if page is None:
            raise ValueError("some of its planes are missing; are they in files beside it?")
        ends = np.add(page.dataoffsets, page.databytecounts)
        if ends.max(initial=0) > page.parent.filehandle.size:
            raise ValueError("it is cut short: pixels lie beyond its end")
        if (
            first.compression == 1
            and not first.is_tiled
            and 8 * sum(page.databytecounts) < first.size * first.bitspersample
        ):
            raise ValueError(f"it is cut short: its header promises planes of {first.shape}")


class _Series:
    def __init__(self, path: Path, tiff: Any, series: Any) -> None:
        self.shape, self.dtype, page = series.shape, series.dtype, series.keyframe
        self._path, self._index = path.absolute(), tiff.series.index(series)
        self._offset = series.dataoffset if series.parent is tiff else None
        self._byte_order = tiff.byteorder
        self._outer = len(self.shape) - len(page.shape)
        self._is_paged = self.shape[max(self._outer, 0) :] == page.shape
        self._is_tiled = page.is_tiled
        self.chunks: tuple[int, ...] = self.shape
        if self._offset is not None:
            self.chunks = (1,) * len(self.shape)
        elif self._is_paged:
            tile = {"Y": page.tilelength, "X": page.tilewidth} if page.is_tiled else {}
            within = (tile.get(name, n) for name, n in zip(page.axes, page.shape, strict=True))
            self.chunks = (*(1,) * self._outer, *within)

    def __getitem__(self, box: Box) -> NDArray[Any]:
        is_whole = all(
            part == slice(None) or n == 1 for part, n in zip(box, self.shape, strict=True)
        )
        if self._offset is not None and not is_whole:
            dtype = self.dtype.newbyteorder(self._byte_order)
            return np.array(np.memmap(self._path, dtype, "r", self._offset, self.shape)[box])
        if is_whole or not self._is_paged:
            with tifffile.TiffFile(self._path) as tiff:
                return np.asarray(tiff.series[self._index].asarray()[box])
        stamp = self._path.stat().st_mtime_ns
        pages = _open_pages(self._path, self._index, stamp, os.getpid())
        outer, within = box[: self._outer], box[self._outer :]
        indices = np.arange(len(pages)).reshape(self.shape[: self._outer])[outer]
        planes = np.array([self._plane(pages[index])[within] for index in np.ravel(indices)])
        return planes.reshape(np.shape(indices) + planes.shape[1:])

    def _plane(self, page: Any) -> Any:
        if self._is_tiled:
            try:
                import zarr

                return zarr.open(page.aszarr(), mode="r")
            except (ImportError, ValueError):  # Whole planes then, which is only slower.
                pass
        return page.asarray()


@functools.lru_cache(maxsize=4)
def _open_pages(path: Path, index: int, _stamp: int, _process: int) -> list[Any]:
    """Listing the pages of a large file takes longer than reading a few."""
    pages = list(tifffile.TiffFile(path).series[index].pages)
    for page in pages:
        if page is not None:
            page.parent.filehandle.set_lock(True)
            page.parent.filehandle.open()
    return pages


def _ome(tiff: Any, index: int) -> tuple[dict[str, Length], str | None]:
    image = ElementTree.fromstring(tiff.ome_metadata).findall("{*}Image")[index]
    facts = image.findall("{*}Pixels")[0].attrib
    sizes: dict[str, Length] = {
        name.lower(): (float(facts[key]), facts.get(f"{key}Unit", "um"))
        for name in "ZYX"
        if (key := f"PhysicalSize{name}") in facts
    }
    return sizes, image.findtext("{*}Description")


def _tags(tiff: Any, series: Any) -> tuple[dict[str, Length], str | None]:
    tags, imagej = series.keyframe.tags, tiff.imagej_metadata or {}
    if tiff.is_lsm:
        facts = tiff.lsm_metadata
        return {n.lower(): (facts[f"VoxelSize{n}"] * 1e6, "um") for n in "ZYX"}, None
    ratios = [tags.valueof(f"{name}Resolution", (1, 1)) for name in "XY"]
    if not all(count > 0 and length > 0 for count, length in ratios):
        return {}, imagej.get("Info")
    unit = _unescaped(imagej.get("unit"))
    paper = (
        units.short_name(unit)
        if unit
        else {2: "inch", 3: "cm", 4: "mm", 5: "um"}.get(tags.valueof("ResolutionUnit", 2))
    )
    sizes: dict[str, Length] = {}
    if paper in ("inch", "cm") or (paper and not unit):
        sizes = from_resolution([count / length for count, length in ratios], paper)
    elif unit and (paper or ratios != [(1, 1), (1, 1)] or imagej.get("spacing", 1) != 1):
        given = unit, _unescaped(imagej.get("yunit")) or unit
        sizes = {n: (r[1] / r[0], own) for n, r, own in zip("xy", ratios, given, strict=True)}
    # ImageJ leaves out a depth of 1.
    if sizes and unit and ("spacing" in imagej or "slices" in imagej):
        sizes["z"] = abs(float(imagej.get("spacing", 1))), _unescaped(imagej.get("zunit")) or unit
    return sizes, imagej.get("Info")


def _unescaped(text: object) -> str:
    """ImageJ writes what is not ASCII as Java's escapes."""
    return re.sub(r"\\u([0-9a-fA-F]{4})", lambda found: chr(int(found[1], 16)), str(text or ""))


def _escaped(text: str) -> str:
    return re.sub(r"[^ -\[\]-~]", lambda found: f"\\u{ord(found[0]):04X}", text)


def _fraction(size: float) -> tuple[int, int]:
    """Pixels to the unit, in TIFF's two 32-bit integers."""
    if not 1e-9 < size < 1e9:
        raise ArgumentError(f"TIFF cannot hold a pixel size of {size}; choose another unit")
    near = Fraction(min(size, 1 / size)).limit_denominator(2**31)
    return (near.denominator, near.numerator) if size < 1 else (near.numerator, near.denominator)


def write_imagej(path: Path, pixels: NDArray[Any], names: str, axes: Axes) -> None:
    """``names`` are those of ``pixels``. The header is made here because tifffile refuses ImageJ's
    32-bit integers, which ImageJ itself reads.
    """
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
    tifffile.imwrite(
        path,
        moved.astype(np.int16 if pixels.dtype == np.int8 else pixels.dtype, copy=False).reshape(
            shape
        ),
        byteorder="<",
        bigtiff=pixels.nbytes + 256 * math.prod(shape[:3]) > _LARGEST_CLASSIC_FILE,
        photometric="rgb" if "s" in names else "minisblack",
        description=tifffile.imagej_description(shape, order.upper(), rgb="s" in names, **facts),
        metadata=None,
        resolution=(_fraction(x), _fraction(y)),
        resolutionunit="NONE",
        extratags=tifffile.imagej_metadata_tag({"Info": record_text(axes)}, "<"),
    )


def write_ome(path: Path, pixels: NDArray[Any], names: str, axes: Axes) -> None:
    if "y" not in names:
        pixels, names = pixels[..., None, :], names.replace("x", "yx")
    facts: dict[str, Any] = {"axes": names.upper(), "Description": record_text(axes)}
    if axes.unit and units.short_name(axes.unit) not in units.NANOMETRES:
        raise ArgumentError(f"OME-TIFF has no unit {axes.unit!r}; use one such as 'um' or 'nm'")
    for name, size in zip("XYZ", reversed(axes.spacing or ()), strict=False):
        unit = units.symbol(axes.unit).replace("inch", "in") or "pixel"
        facts |= {f"PhysicalSize{name}": size, f"PhysicalSize{name}Unit": unit}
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
