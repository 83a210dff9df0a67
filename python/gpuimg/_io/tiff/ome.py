"""OME's XML, which may lie in a companion file beside the planes."""

from __future__ import annotations

from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import tifffile

_COMPANION = ".ome"


def opened(path: Path) -> Any:
    """The ``TiffFile`` of any member of an image, or of its companion, with all the planes."""
    if path.suffix.lower() == _COMPANION:
        xml = _xml_in(path)
        member = ElementTree.fromstring(xml).find(".//{*}TiffData/{*}UUID[@FileName]")
        if member is None:
            raise ValueError("it names no TIFF file")
        return tifffile.TiffFile(_beside(path, member.attrib["FileName"]), omexml=xml)
    tiff = tifffile.TiffFile(path)
    name = companion_of(tiff)
    if not name or not (path.parent / name).exists():
        return tiff
    tiff.close()
    return tifffile.TiffFile(path, omexml=_xml_in(path.parent / name))


def _beside(companion: Path, name: str) -> Path:
    if not (companion.parent / name).exists():
        raise ValueError(f"its planes are in {name}, which is not beside it")
    return companion.parent / name


def _xml_in(path: Path) -> str:
    is_text = path.suffix.lower() in (_COMPANION, ".xml")
    return path.read_text("utf-8-sig") if is_text else str(tifffile.tiffcomment(path))


def companion_of(tiff: Any) -> str | None:
    """The name of the file that describes this one, if it does not do so itself."""
    if not tiff.is_ome or "BinaryOnly" not in tiff.ome_metadata:
        return None
    link = ElementTree.fromstring(tiff.ome_metadata).find("{*}BinaryOnly")
    return None if link is None else link.get("MetadataFile")


def images_of(tiff: Any) -> list[Element | None]:
    """The element that describes each series. tifffile leaves out images that have no planes."""
    if not tiff.series or tiff.series[0].kind != "ome":
        return [None] * len(tiff.series)
    images = ElementTree.fromstring(tiff.ome_metadata).findall("{*}Image")
    if len(images) == len(tiff.series):
        return list(images)
    remaining = (image for image in images if image.find(".//{*}TiffData") is not None)
    return [
        next((image for image in remaining if image.get("Name", "") == series.name), None)
        for series in tiff.series
    ]
