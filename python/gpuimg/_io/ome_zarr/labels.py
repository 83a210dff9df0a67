"""Writing labels into an image's ``labels`` group, where viewers lay them over it."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from gpuimg._base.errors import ArgumentError
from gpuimg._io.formats import is_data_set
from gpuimg._io.ome_zarr import writing
from gpuimg._io.ome_zarr.levels import Survey
from gpuimg._io.ome_zarr.pyramid import facts_of, placement_of
from gpuimg._io.stored import Writing


def is_in_labels_group(path: Path) -> bool:
    return path.parent.name == "labels" and is_data_set(path.parent.parent)


def write_labels(
    folder: Path,
    labels: Writing,
    version: str | None,
    shards: bool | Sequence[int],
    beside: Survey | None,
) -> Any:
    """They get the image's version, axes, place and levels. Else as ``writing.write_image``."""
    pixels, axes = labels.pixels, labels.axes
    image = writing.opened(folder.parent.parent, "r")
    if "multiscales" not in facts_of(image):
        raise ArgumentError(f"{folder.parent.parent} is no image; in a plate, name a well's field")
    if pixels.dtype.kind not in "iu":
        raise ArgumentError(f"labels are whole numbers, not {pixels.dtype}; use astype('uint32')")
    own_version = "0.4" if image.metadata.zarr_format == 2 else "0.5"
    if str(version or own_version) != own_version:
        raise ArgumentError(f"labels must have the version of their image, {own_version}")
    layout = writing.checked_layout(own_version, shards, axes)
    pyramid = facts_of(image)["multiscales"][0]
    shapes = [image[level["path"]].shape for level in pyramid["datasets"]]
    placement = placement_of(pyramid, len(shapes[0]))
    steps = [
        [max(1, round(fine / coarse)) for fine, coarse in zip(*pair, strict=True)]
        for pair in itertools.pairwise(shapes)
    ]
    pixels = _along(placement.names, shapes[0], pixels, axes.names)
    source = {"source": {"image": "../../"}} | ({"version": "0.4"} if own_version == "0.4" else {})
    group = writing.opened(folder.parent, "a", zarr_format=image.metadata.zarr_format)
    facts = {"image-label": source}
    placed = labels._replace(pixels=pixels, names=placement.names, are_labels=True)
    computed = writing.write_pyramid(folder, placed, placement, steps, layout, facts, beside)
    listed = dict.fromkeys([*facts_of(group).get("labels", []), folder.name])
    writing.set_facts(group, own_version, facts_of(group) | {"labels": list(listed)})
    return computed


def _along(names: str, shape: Sequence[int], pixels: Any, own_names: str) -> Any:
    """With the image's axes. Along time, channels and z, labels may have the length 1."""
    own = dict(zip(own_names, pixels.shape, strict=True))
    wanted = dict(zip(names, shape, strict=True))
    if any(
        own.get(name, 1) not in (wanted.get(name, 1), *[1] * (name not in "yx"))
        for name in own | wanted
    ):
        raise ArgumentError(
            f"labels of shape {pixels.shape} {own_names!r} do not fit their image, {tuple(shape)} "
            f"{names!r}"
        )
    pixels = pixels[tuple(slice(None) if name in names else 0 for name in own_names)]
    kept = [name for name in own_names if name in names]
    pixels = pixels.transpose([kept.index(name) for name in names if name in kept])
    return pixels[tuple(slice(None) if name in kept else None for name in names)]
