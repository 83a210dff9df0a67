"""OME-Zarr. Versions 0.1 to 0.5 are read; 0.4, which most viewers know, is written."""

from __future__ import annotations

import itertools
import json
import math
from pathlib import Path
from typing import Any

from gpuimg._base import units
from gpuimg._base.axes import UNKNOWN, Axes
from gpuimg._base.errors import ArgumentError
from gpuimg._base.extras import optional
from gpuimg._io.stored import Length, Stored, record_for

_MARKERS = (".zgroup", ".zarray", "zarr.json")
_OVERVIEW_SIDE = 1024


def is_zarr(folder: Path) -> bool:
    return any((folder / marker).exists() for marker in _MARKERS)


def open_zarr(location: str, series: int | None) -> Stored:
    node = optional("zarr", "zarr", "OME-Zarr").open(location, mode="r")
    if hasattr(node, "shape"):
        names = UNKNOWN * (node.ndim - 2) + "yx"[-node.ndim :]
        return Stored(node, names, chunks=node.chunks)
    if "bioformats2raw.layout" in _facts(node):
        node = node[str(series or 0)]
    elif series:
        raise ArgumentError(f"{location} has no series {series}")
    if "multiscales" not in _facts(node):
        raise ValueError("this Zarr group is no image; name one within it, such as a well's field")
    pyramid = _facts(node)["multiscales"][0]
    finest = pyramid["datasets"][0]
    pixels = node[finest["path"]]
    listed = pyramid.get("axes", list("tczyx"))
    axes = [axis if isinstance(axis, dict) else {"name": axis} for axis in listed]
    kinds = {"time": "t", "channel": "c"}
    letters = [kinds.get(axis.get("type", ""), axis["name"].lower()) for axis in axes]
    names = "".join(letter if letter in [*"tczyx"] else UNKNOWN for letter in letters)
    steps = [
        *finest.get("coordinateTransformations", []),
        *pyramid.get("coordinateTransformations", []),
    ]
    scales = [step["scale"] for step in steps if step["type"] == "scale"]
    sizes: dict[str, Length] = {
        name: (math.prod(scale[index] for scale in scales), axes[index].get("unit"))
        for index, name in enumerate(names)
        if name in "zyx"
    }
    if all(size == (1, None) for size in sizes.values()):
        sizes = {}
    return Stored(pixels, names, sizes, pixels.chunks, node.attrs.get("gpuimg", {}))


def _facts(group: Any) -> dict[str, Any]:
    return dict(group.attrs.get("ome", group.attrs))


def check_replaceable(folder: Path) -> None:
    """A folder may hold more than the image that is to take its place."""
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return
    try:
        facts = json.loads((folder / ".zattrs").read_text())
        levels = {level["path"] for level in facts["multiscales"][0]["datasets"]}
        is_ours = "gpuimg" in facts and {p.name for p in folder.iterdir()} <= {
            *levels,
            ".zattrs",
            ".zgroup",
        }
    except (OSError, ValueError, LookupError):
        is_ours = False
    if not is_ours:
        raise ArgumentError(
            f"{folder} exists, and is not just an image that gpuimg wrote; remove it first"
        )


def write_zarr(folder: Path, pixels: Any, names: str, axes: Axes) -> None:
    """``pixels`` is a NumPy or a Dask array."""
    zarr, writer, formats = (
        optional(module, "zarr", "OME-Zarr")
        for module in ("zarr", "ome_zarr.writer", "ome_zarr.format")
    )
    from numcodecs import Blosc

    if "y" not in names:
        pixels, names = pixels[..., None, :], names.replace("x", "yx")
    is_lazy, chunks = hasattr(pixels, "dask"), _chunks(pixels, names)
    group = zarr.open_group(str(folder.absolute()), mode="w", zarr_format=2)
    spacing = (1.0,) * len(names) + (axes.spacing or ())
    scale, datasets = list(spacing[-len(names) :]), []
    for level in itertools.count():
        target = group.create_array(
            str(level),
            shape=pixels.shape,
            dtype=pixels.dtype,
            chunks=chunks,
            fill_value=0,
            compressors=Blosc("zstd", 1, Blosc.SHUFFLE),
            chunk_key_encoding={"name": "v2", "separator": "/"},
        )
        if is_lazy:
            # Whole chunks of the file only, so that no two tasks write to one.
            regular = [-(-own // n) * n for own, n in zip(pixels.chunksize, chunks, strict=True)]
            pixels.rechunk(regular).store(target, lock=False)
        else:
            target[...] = pixels
        datasets.append(
            {"path": str(level), "coordinateTransformations": [{"type": "scale", "scale": scale}]}
        )
        if max(pixels.shape[-2:]) <= _OVERVIEW_SIDE:
            break
        if is_lazy:
            import dask.array

            pixels = dask.array.from_zarr(
                target, chunks=(*chunks[:-2], 8 * chunks[-2], 8 * chunks[-1])
            )
        # Picked, not averaged, so that labels stay labels.
        pixels, scale = pixels[..., ::2, ::2], [*scale[:-2], 2 * scale[-2], 2 * scale[-1]]
    unit = (
        units.LONG_NAMES.get(units.short_name(axes.unit) or "", axes.unit) if axes.spacing else None
    )
    described = [
        {"name": name, "type": {"t": "time", "c": "channel"}.get(name, "space")}
        | ({"unit": unit} if unit and name in "zyx" else {})
        for name in names
    ]
    writer.write_multiscales_metadata(group, datasets, formats.FormatV04(), described)
    group.attrs["gpuimg"] = record_for(axes)


def _chunks(pixels: Any, names: str) -> tuple[int, ...]:
    """About a million pixels, in lengths that divide those of a Dask array's chunks."""
    wanted = {"z": 64, "y": 128, "x": 128} if "z" in names else {"y": 1024, "x": 1024}
    chunks = []
    for name, whole, own in zip(
        names, pixels.shape, getattr(pixels, "chunksize", pixels.shape), strict=True
    ):
        side = min(wanted.get(name, 1), own)
        divisors = (n for n in range(side, side // 4, -1) if own == whole or own % n == 0)
        chunks.append(next(divisors, own))
    return tuple(chunks)
