"""Writing OME-Zarr 0.4, which most viewers know, or 0.5."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from gpuimg._base import units
from gpuimg._base.arguments import lengths
from gpuimg._base.axes import Axes
from gpuimg._base.errors import ArgumentError
from gpuimg._base.extras import optional
from gpuimg._base.replacing import replacing_folder
from gpuimg._io.ome_zarr.chunks import with_direct_chunks
from gpuimg._io.ome_zarr.levels import Level, Survey, fill_levels
from gpuimg._io.ome_zarr.pyramid import Placement, facts_of
from gpuimg._io.stored import Writing

ZARR_FORMATS = {"0.4": 2, "0.5": 3}
_OVERVIEW_SIDE = 1024
_SHARD_PIXELS = 1 << 26
_HEADERS = {".zattrs", ".zgroup", "zarr.json"}


class Layout(NamedTuple):
    version: str
    shards: bool | tuple[int, ...]
    """Their lengths along the spatial axes, or whether to choose some."""


def checked_layout(version: str | None, shards: bool | Sequence[int], axes: Axes) -> Layout:
    sides = shards if isinstance(shards, bool) else tuple(lengths(shards, "shards"))
    if not isinstance(sides, bool) and (len(sides) != len(axes.spatial) or 0 in sides):
        raise ArgumentError(
            f"shards={shards} must give a positive length for each of {axes.spatial!r}"
        )
    version = ("0.5" if sides else "0.4") if version is None else str(version)
    if version not in ZARR_FORMATS:
        raise ArgumentError(f"version must be '0.4' or '0.5', not {version!r}")
    if sides and version == "0.4":
        raise ArgumentError("OME-Zarr 0.4 has no shards; they need version '0.5'")
    return Layout(version, sides)


def opened(folder: Path, mode: str, **options: Any) -> Any:
    return optional("zarr", "zarr", "OME-Zarr").open_group(
        str(folder.absolute()), mode=mode, **options
    )


def set_facts(group: Any, version: str, facts: dict[str, Any]) -> None:
    """The counterpart of ``facts_of``."""
    group.attrs.update(facts if version == "0.4" else {"ome": {"version": version, **facts}})


def write_image(folder: Path, image: Writing, layout: Layout, beside: Survey | None) -> Any:
    """Returns what ``fill_levels`` does."""
    pixels, names, axes = image.pixels, image.names, image.axes
    if "y" not in names:
        pixels, names = pixels[..., None, :], names.replace("x", "yx")
    halvings = max(0, math.ceil(math.log2(max(pixels.shape[-2:]) / _OVERVIEW_SIDE)))
    steps = [(*[1] * (len(names) - 2), 2, 2)] * halvings
    facts = {"omero": _channels(axes.channel_names, pixels.dtype)} if axes.channel_names else {}
    image = image._replace(pixels=pixels, names=names)
    return write_pyramid(folder, image, _placement(names, axes), steps, layout, facts, beside)


def _placement(names: str, axes: Axes) -> Placement:
    unit = units.LONG_NAMES.get(units.short_name(axes.unit) or "", axes.unit)
    in_units = dict.fromkeys(axes.spatial if unit and axes.spacing else "", unit)
    sizes = dict(zip(axes.spatial, axes.spacing or (), strict=False))
    if axes.frame_interval:
        in_units["t"], sizes["t"] = "second", axes.frame_interval
    origin = dict(zip(axes.spatial, axes.origin or (), strict=False))
    described = [
        {"name": name, "type": {"t": "time", "c": "channel"}.get(name, "space")}
        | ({"unit": str(in_units[name])} if name in in_units else {})
        for name in names
    ]
    return Placement(
        described, [sizes.get(n, 1.0) for n in names], [origin.get(n, 0.0) for n in names]
    )


def _channels(names: Sequence[str], dtype: Any) -> dict[str, Any]:
    """The format wants a colour and a range of values with each name."""
    top = 1 if dtype.kind == "f" else 256**dtype.itemsize - 1
    window = {"min": 0, "max": top, "start": 0, "end": top}
    colours = itertools.cycle(["00FFFF", "FF00FF", "FFFF00", "FF0000", "00FF00", "0000FF"])
    listed = zip(names, colours, strict=False)
    return {
        "channels": [{"label": n, "color": c, "window": window, "active": True} for n, c in listed]
    }


def write_pyramid(
    folder: Path,
    image: Writing,
    placement: Placement,
    steps: Sequence[Sequence[int]],
    layout: Layout,
    facts: dict[str, Any],
    beside: Survey | None,
) -> Any:
    """Each level picks from the one before in its ``steps``, so that labels stay labels."""
    _check_replaceable(folder)
    pixels, datasets, levels = image.pixels, [], []
    shifts = [{"type": "translation", "translation": placement.shift}] * any(placement.shift)
    encoding = _encoding(layout, placement, image)
    with replacing_folder(folder) as draft:
        group = opened(draft, "w", zarr_format=ZARR_FORMATS[layout.version])
        for name, step in enumerate(np.cumprod([(1,) * pixels.ndim, *steps], axis=0).tolist()):
            shape = [-(-length // n) for length, n in zip(pixels.shape, step, strict=True)]
            array = group.create_array(
                str(name), shape=shape, dtype=pixels.dtype, fill_value=0, **encoding
            )
            target = with_direct_chunks(array, draft.absolute() / str(name))
            levels.append(Level(target, array.shards or array.chunks, tuple(step)))
            scale = [size * n for size, n in zip(placement.scale, step, strict=True)]
            places = [{"type": "scale", "scale": scale}, *shifts]
            datasets.append({"path": str(name), "coordinateTransformations": places})
        computed = fill_levels(levels, pixels, beside)
        pyramid = {"name": folder.name, "axes": placement.axes, "datasets": datasets}
        pyramid |= {"version": "0.4"} if layout.version == "0.4" else {}
        set_facts(group, layout.version, {"multiscales": [pyramid], **facts})
        group.attrs["gpuimg"] = image.record()
    return computed


def _chunks(pixels: Any, names: str) -> tuple[int, ...]:
    """About a million pixels, in lengths that divide those of a Dask array's chunks."""
    is_deep = dict(zip(names, pixels.shape, strict=True)).get("z", 1) > 1
    wanted = {"z": 64, "y": 128, "x": 128} if is_deep else {"y": 1024, "x": 1024}
    chunks = []
    for name, whole, own in zip(
        names, pixels.shape, getattr(pixels, "chunksize", pixels.shape), strict=True
    ):
        side = min(wanted.get(name, 1), own)
        divisors = (n for n in range(side, side // 4, -1) if own == whole or own % n == 0)
        chunks.append(next(divisors, own))
    return tuple(chunks)


def _encoding(layout: Layout, placement: Placement, image: Writing) -> dict[str, Any]:
    chunks, shape = _chunks(image.pixels, placement.names), image.pixels.shape
    # Labels shrink to a few percent with the fastest method, and shuffling only slows that.
    method, shuffles = ("lz4", False) if image.are_labels else ("zstd", True)
    if layout.version == "0.4":
        codecs = optional("numcodecs", "zarr", "OME-Zarr")
        return {
            "chunks": chunks,
            "compressors": codecs.Blosc(method, 1, int(shuffles)),
            "chunk_key_encoding": {"name": "v2", "separator": "/"},
        }
    codecs, shards = optional("zarr.codecs", "zarr", "OME-Zarr"), None
    if layout.shards is True:
        shards = _shards(chunks, shape, placement.names)
    elif layout.shards:
        shards = (*[1] * len(shape), *layout.shards)[-len(shape) :]
        chunks = tuple(_divisor_of(side, chunk) for side, chunk in zip(shards, chunks, strict=True))
    return {
        "chunks": chunks,
        "shards": shards,
        "compressors": codecs.BloscCodec(
            cname=method, clevel=1, shuffle="shuffle" if shuffles else "noshuffle"
        ),
        "dimension_names": [axis["name"] for axis in placement.axes],
    }


def _divisor_of(side: int, chunk: int) -> int:
    """The one nearest to ``chunk``, since a shard is made of whole chunks."""
    divisors = (n for n in range(1, side + 1) if side % n == 0)
    return min(divisors, key=lambda n: abs(math.log(n / chunk)))


def _shards(chunks: Sequence[int], shape: Sequence[int], names: str) -> tuple[int, ...]:
    """Doubles the sides in turn, as long as the image and ``_SHARD_PIXELS`` allow."""
    sides = list(chunks)
    while 2 * math.prod(sides) <= _SHARD_PIXELS:
        short = [n for n, name in enumerate(names) if name in "zyx" and sides[n] < shape[n]]
        if not short:
            break
        sides[min(short, key=sides.__getitem__)] *= 2
    return tuple(sides)


def _check_replaceable(folder: Path) -> None:
    """A folder may hold more than the image that is to take its place."""
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return
    try:
        group = opened(folder, "r")
        levels = {level["path"] for level in facts_of(group)["multiscales"][0]["datasets"]}
        is_ours = (
            "gpuimg" in group.attrs and {p.name for p in folder.iterdir()} <= levels | _HEADERS
        )
    except (OSError, ValueError, LookupError):
        is_ours = False
    if not is_ours:
        raise ArgumentError(
            f"{folder} exists, and is not just an image that gpuimg wrote; remove it first"
        )
