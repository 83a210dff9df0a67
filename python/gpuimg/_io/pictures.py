"""PNG, GIF and JPEG."""

from __future__ import annotations

import functools
from dataclasses import replace
from pathlib import Path
from typing import Any

import imageio.v3 as iio
import numpy as np
from numpy.typing import NDArray

from gpuimg._base import units
from gpuimg._base.errors import ArgumentError
from gpuimg._core import Image
from gpuimg._io.stored import Length, Opener, Stored, Writing, from_resolution, record_in

_PNG = b"\x89PNG"
_SAMPLED_ROWS, _FEW_COLOURS, _SMOOTH_STEP = 64, 16, 12


def images_in(path: Path) -> list[Opener]:
    return [functools.partial(_picture, path)]


def _picture(path: Path) -> Stored:
    with path.open("rb") as file:
        start = file.read(32)
    try:
        picture = iio.imopen(path.absolute(), "r", plugin="pillow")
    except OSError as error:
        raise ValueError(
            str(error.__cause__)
            if "exceeds limit" in str(error.__cause__)
            else "it is not an image in any of the formats that imread knows"
        ) from None
    with picture:
        pixels, facts = picture.read(), picture.metadata(exclude_applied=False)
        is_indexed = start.startswith(_PNG) and facts.get("mode") == "P"
        indices = picture.read(mode="P") if is_indexed else None
        names = ("t" * picture.properties().is_batch + "yxs")[: pixels.ndim]
    if start.startswith(_PNG) and start[24] == 16 and names == "yxs":
        # Pillow would keep only 8 bits of each colour.
        import imagecodecs

        pixels = imagecodecs.png_decode(path.read_bytes())
    record = record_in(facts.get("Description"))
    if names.endswith("s") and pixels.shape[-1] == 2:
        pixels, names = pixels[..., 0], names[:-1]
    if names.endswith("s") and not record and Image.is_grey(pixels):
        pixels, names = pixels[..., 0], names[:-1]
    sizes: dict[str, Length] = from_resolution(facts["dpi"], "inch") if "dpi" in facts else {}
    if record:
        spacing = zip("xy", reversed(record.get("spacing") or ()), strict=False)
        sizes = {name: (size, record.get("unit")) for name, size in spacing}
    places = zip("xy", reversed(record.get("origin") or ()), strict=False)
    origin: dict[str, Length] = {name: (place, record.get("unit")) for name, place in places}
    stored = Stored(pixels, names, sizes, record=record, origin=origin)
    if indices is None or names != "yxs":
        return stored
    is_photograph = _is_photograph(indices, facts["palette"])
    return replace(stored, pixels=indices, names="yx", fuller=stored, means_fuller=is_photograph)


def _is_photograph(indices: NDArray[Any], palette: NDArray[Any]) -> bool:
    """Whether a palette only packs colours. Labels lie in patches; a look-up table is smooth."""
    rows = indices[:: max(1, len(indices) // _SAMPLED_ROWS)]
    left, right = rows[:, :-1], rows[:, 1:]
    changes = (left != right)[(left > 0) & (right > 0)]
    is_busy = len(np.unique(rows)) > _FEW_COLOURS and changes.sum() > changes.size / 4
    jumps = np.abs(np.diff(np.asarray(palette, int)[: int(rows.max()) + 1], axis=0)).sum(axis=1)
    return bool(is_busy and np.median(jumps) > _SMOOTH_STEP)


def write_png(path: Path, image: Writing) -> None:
    from PIL.PngImagePlugin import PngInfo

    pixels, names, axes = image.pixels, image.names, image.axes
    if names not in ("yx", "yxs"):
        raise ArgumentError(f"PNG holds one plane, not the axes {names!r}; write a .tif")
    narrow = np.uint8 if pixels.dtype.itemsize == 1 or names == "yxs" else np.uint16
    with np.errstate(invalid="ignore"):
        held = pixels.astype(narrow, copy=False)
    if not np.array_equal(held, pixels):
        raise ArgumentError(
            f"PNG holds {held.dtype}, which would change these pixels; write a .tif"
        )
    text = PngInfo()
    options: dict[str, Any] = {}
    place = {"origin": axes.origin} if axes.origin else {}
    text.add_text("Description", image.record_text(spacing=axes.spacing, unit=axes.unit, **place))
    inches = units.factor(axes.unit, "inch")
    if axes.spacing and inches and min(axes.spacing) * inches > 1e-7:
        options["dpi"] = [1 / (size * inches) for size in axes.spacing[::-1]]
    iio.imwrite(path, held, plugin="pillow", extension=".png", pnginfo=text, **options)
