"""OME-Zarr: images, plates, wells and bioformats2raw's collections. Plain Zarr arrays open too."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from gpuimg._base.axes import UNKNOWN
from gpuimg._base.errors import warn
from gpuimg._base.extras import optional
from gpuimg._io import ome_xml
from gpuimg._io.formats import natural_order
from gpuimg._io.ome_zarr.chunks import with_direct_chunks
from gpuimg._io.ome_zarr.pyramid import calibration_of, facts_of, placement_of
from gpuimg._io.stored import ORDER, Opener, Stored, plain_names

Location = Path | str
"""A folder, or an address on the web."""


def images_in(location: Location) -> list[Opener]:
    root = optional("zarr", "zarr", "OME-Zarr").open(str(location), mode="r")
    paths = list(_paths_in(root, location))
    return [functools.partial(_image, root, location, path, n) for n, path in enumerate(paths)]


def fields_of_plate(folder: Path) -> list[str]:
    """Their paths, such as "B/3/0". None if it is no plate."""
    is_group = (folder / ".zgroup").exists() or (folder / "zarr.json").exists()
    root = optional("zarr", "zarr", "OME-Zarr").open(str(folder), mode="r") if is_group else None
    if root is None or "plate" not in facts_of(root):
        return []
    fields: list[str] = []
    for name in (well["path"] for well in facts_of(root)["plate"]["wells"]):
        well = root.get(name)
        # A well that is missing must fail as an image, not go unnoticed.
        fields += [f"{name}/0"] if well is None else _paths_in(well, folder)
    return fields


def _paths_in(node: Any, location: Location) -> Iterator[str]:
    """Of the images, from the root on."""
    facts = facts_of(node)
    if hasattr(node, "shape") or "multiscales" in facts:
        if getattr(node, "ndim", 2) >= 2 or not node.path:
            yield node.path
    elif "well" in facts:
        yield from (f"{node.path}/{field['path']}".strip("/") for field in facts["well"]["images"])
    else:
        for child in _children(node, facts, location):
            yield from _paths_in(child, location)


def _children(group: Any, facts: Mapping[str, Any], location: Location) -> list[Any]:
    if "plate" in facts:
        names = [well["path"] for well in facts["plate"]["wells"]]
    elif "bioformats2raw.layout" in facts:
        listed = facts_of(group["OME"]).get("series") if "OME" in group else None
        names = listed or list(itertools.takewhile(group.__contains__, map(str, itertools.count())))
    else:
        names = facts.get("labels") or sorted(group, key=natural_order)
    children = {name: group.get(name) for name in names}
    if absent := [name for name, child in children.items() if child is None]:
        warn(f"{location} lacks {len(absent)} of the parts that it lists, such as {absent[0]}")
    return [child for child in children.values() if child is not None]


def _image(root: Any, location: Location, path: str, number: int) -> Stored:
    node = root[path] if path else root
    if hasattr(node, "shape"):
        return replace(_stored(node, location, _plain_names(node)), title=path)
    facts = facts_of(node)
    pyramid = facts["multiscales"][0]
    pixels = node[pyramid["datasets"][0]["path"]]
    placement = placement_of(pyramid, pixels.ndim)
    known = calibration_of(placement, facts)
    is_collection = "bioformats2raw.layout" in facts_of(root)
    if is_collection and isinstance(location, Path) and list(pyramid["datasets"][0]) == ["path"]:
        # Before 0.4 only the XML has the calibration.
        xml = location / "OME/METADATA.ome.xml"
        images = ElementTree.parse(xml).findall("{*}Image") if xml.exists() else []
        known = ome_xml.calibration_of(images[number]) if number < len(images) else known
    is_named = is_collection and "plate" not in facts_of(root)
    others = zip(placement.names, placement.axes, strict=True)
    return replace(
        _stored(pixels, location, placement.names).with_calibration(known),
        record=node.attrs.get("gpuimg", {}),
        title=pyramid.get("name") or path if is_named else path,
        doubt=" and ".join(f"an axis {axis['name']!r}" for name, axis in others if name == UNKNOWN),
    )


def _plain_names(array: Any) -> str:
    """From Zarr's own names of dimensions, or xarray's."""
    given = getattr(array.metadata, "dimension_names", None) or array.attrs.get("_ARRAY_DIMENSIONS")
    letters = [str(name).lower() for name in given or ()]
    is_usable = len(letters) == array.ndim and {"y", "x"} <= set(letters) <= set(ORDER)
    return "".join(letters) if is_usable else plain_names(array.ndim)


def _stored(array: Any, location: Location, names: str) -> Stored:
    if _is_nested_in_silence(array, location):
        nested = array.metadata.to_dict() | {"dimension_separator": "/"}
        array = type(array).from_dict(array.store_path, nested)
    # Zarr takes a chunk that is gone for zeros, so a store that was moved must be noticed.
    header = ".zarray" if array.metadata.zarr_format == 2 else "zarr.json"
    if not isinstance(location, Path):
        return Stored(array, names, chunks=array.chunks)
    pixels = with_direct_chunks(array, location / array.path)
    return Stored(pixels, names, chunks=array.chunks, files=[location / array.path / header])


def _is_nested_in_silence(array: Any, location: Location) -> bool:
    """Version 0.2 put chunks into folders before Zarr had a way to say so."""
    if array.ndim < 2 or getattr(array.metadata, "dimension_separator", None) != ".":
        return False
    if isinstance(location, Path):
        return any(entry.is_dir() for entry in (location / array.path).glob("[0-9]*/"))
    first_chunk = "/".join(filter(None, [location.rstrip("/"), array.path, *"0" * array.ndim]))
    return bool(optional("fsspec", "zarr", "OME-Zarr").filesystem("http").exists(first_chunk))
