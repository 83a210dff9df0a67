"""PNG, GIF and JPEG."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import imageio.v3 as iio
import numpy as np
from numpy.typing import NDArray

from gpuimg._base import units
from gpuimg._base.axes import Axes
from gpuimg._base.errors import ArgumentError
from gpuimg._core import Image
from gpuimg._io.stored import Length, Stored, from_resolution, record_in, record_text

_PNG = b"\x89PNG"


def open_picture(path: Path, start: bytes) -> Stored:
    try:
        picture = iio.imopen(path.absolute(), "r", plugin="pillow")
    except OSError as error:
        raise ValueError(
            str(error.__cause__)
            if "exceeds limit" in str(error.__cause__)
            else "it is not a TIFF, PNG, GIF, JPEG or NPY image"
        ) from None
    with picture:
        pixels, facts = picture.read(), picture.metadata()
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
    return Stored(pixels, names, sizes, record=record)


def write_png(path: Path, pixels: NDArray[Any], names: str, axes: Axes) -> None:
    from PIL.PngImagePlugin import PngInfo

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
    text.add_text("Description", record_text(axes, spacing=axes.spacing, unit=axes.unit))
    inches = units.factor(axes.unit, "inch")
    if axes.spacing and inches and min(axes.spacing) * inches > 1e-7:
        options["dpi"] = [1 / (size * inches) for size in axes.spacing[::-1]]
    iio.imwrite(path, held, plugin="pillow", extension=".png", pnginfo=text, **options)
