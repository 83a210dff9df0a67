"""tifffile gives what it can of a file that was cut short, and only logs the rest."""

from __future__ import annotations

import math
import operator
import struct
from typing import Any

_DESCRIPTION = 270


def check_whole(tiff: Any) -> None:
    if not len(tiff.pages):
        raise ValueError("it holds no image; it may be cut short")
    tiff.filehandle.seek(tiff.pages.next_page_offset)
    link = tiff.filehandle.read(tiff.tiff.offsetsize)
    if (
        len(link) < tiff.tiff.offsetsize
        or struct.unpack(tiff.tiff.offsetformat, link)[0] >= tiff.filehandle.size
    ):
        raise ValueError(f"it is cut short after {len(tiff.pages)} planes")
    if _lost_its_description(tiff):
        raise ValueError("it is cut short within the description of its axes and its calibration")


def _lost_its_description(tiff: Any) -> bool:
    """That may come last in the file. tifffile drops a tag whose value it cannot reach."""
    first, layout, file = tiff.pages.first, tiff.tiff, tiff.filehandle
    if _DESCRIPTION in first.tags:
        return False
    file.seek(first.offset)
    (count,) = struct.unpack(layout.tagnoformat, file.read(layout.tagnosize))
    tags = (file.read(layout.tagsize) for _ in range(count))
    return any(struct.unpack_from(f"{tiff.byteorder}H", tag) == (_DESCRIPTION,) for tag in tags)


def damage_in(tiff: Any, series: Any) -> str | None:
    """Why the series cannot be read, if it cannot."""
    first, promised = series.keyframe, (tiff.imagej_metadata or {}).get("images", 1)
    if not tiff.is_ome and series.size < promised * first.imagelength * first.imagewidth:
        return f"it is cut short: its header promises {promised} planes"
    if series.dataoffset is None:
        pages = (page for page in series.pages if page is not None)
        return next(filter(None, (_damage_in_page(page, first) for page in pages)), None)
    if series.dataoffset + series.nbytes > first.parent.filehandle.size:
        return f"it is cut short: its header promises {series.nbytes} bytes of pixels"
    # Some programs give a wrong count of bytes for a single strip, which is then of no weight.
    return _damage_in_page(first, first) if len(first.dataoffsets) > 1 else None


def _damage_in_page(page: Any, first: Any) -> str | None:
    ends = map(operator.add, page.dataoffsets, page.databytecounts)
    if max(ends, default=0) > page.parent.filehandle.size:
        return "it is cut short: pixels lie beyond its end"
    if first.compression == 1 and not first.is_tiled:
        is_short = 8 * sum(page.databytecounts) < first.size * first.bitspersample
    else:
        is_short = min(len(page.dataoffsets), len(page.databytecounts)) < math.prod(first.chunked)
    return f"it is cut short: its header promises planes of {first.shape}" if is_short else None
