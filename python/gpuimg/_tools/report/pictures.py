"""The thumbnails of a page, which are made smaller if there are very many."""

from __future__ import annotations

import base64
import io
import math
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from PIL import Image

from gpuimg._base.errors import GpuimgError
from gpuimg._base.progress import progress
from gpuimg._io.reading import imread
from gpuimg._tools.batch.manifest import Manifest
from gpuimg._tools.batch.records import Record
from gpuimg._tools.batch.results import Results
from gpuimg._tools.batch.thumbnails import CLOSE_UP, OVERVIEW, SIDE, as_jpeg, thumbnails

_MOST_BYTES = 40_000_000
_SMALLEST_SIDE = 32
_SAMPLED_IMAGES = 20


def page_pictures(
    results: Results,
    manifest: Manifest,
    records: Sequence[Record | None],
    favoured: Collection[int],
) -> Iterator[list[str]]:
    """For each image its overview, and its close-up if there is room, in Base64."""

    def stored(record: Record | None) -> list[bytes]:
        found = {}
        if record and "format_version" in record:
            found = results.records.pictures(record, (OVERVIEW, CLOSE_UP))
        elif record:
            found = _made_now(record, results.folder, manifest)
        return list(found.values())

    present = [record for record in records if record]
    sample = list(map(stored, present[:: max(len(present) // _SAMPLED_IMAGES, 1)]))
    room = _MOST_BYTES * len(sample) / max(len(present), 1)
    keeps_both = sum(len(picture) for both in sample for picture in both) <= room
    side = _side_that_fits([both[0] for both in sample if both], room)
    for number, record in enumerate(progress(records, len(records), "thumbnails")):
        pictures = stored(record)
        if not (keeps_both or number in favoured):
            pictures = [_shrunk(picture, side) for picture in pictures[:1]]
        yield [base64.b64encode(picture).decode() for picture in pictures]


def _side_that_fits(sample: Sequence[bytes], room: float) -> int:
    side = SIDE
    while side > _SMALLEST_SIDE and sum(len(_shrunk(each, side)) for each in sample) > room:
        side = math.ceil(side * 0.85)
    return side


def _shrunk(jpeg: bytes, side: int) -> bytes:
    if side == SIDE:
        return jpeg
    picture = Image.open(io.BytesIO(jpeg))
    picture.thumbnail((side, side), Image.Resampling.HAMMING)
    return as_jpeg(picture, 55)


def _made_now(record: Record, folder: Path, manifest: Manifest) -> dict[str, bytes]:
    """The first release kept none, so they are made from the files, if those are still there."""
    options = {name: manifest["parameters"].get(name) for name in ("channel", "axes")}
    outputs = [name for name in record["outputs"] if name.endswith(".labels.tif")]
    if manifest["parameters"].get("lazy"):
        return {}
    try:
        image = imread(Path(manifest["root"], record["name"]), **options, device="cpu")
        return thumbnails(image, [imread(folder / name, device="cpu") for name in outputs])
    except GpuimgError:
        return {}
