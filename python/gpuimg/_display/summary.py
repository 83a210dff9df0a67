"""What a notebook shows for an ``Array`` at the end of a cell."""

from __future__ import annotations

import base64
import io
import math
from html import escape
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpuimg._array import Array, pixels_of
from gpuimg._array.indexing import read
from gpuimg._base import units
from gpuimg._core import histogram
from gpuimg._display.colours import Contrast, as_rgb, label_palette, palette_indices, stretched
from gpuimg._display.planes import plane_of
from gpuimg._operations.statistics._levels import finite_range

_SIDE = 320
_CONTRAST = Contrast(percentiles=(0.1, 99.9))
_BINS, _BAR_HEIGHT = 64, 48
_MOST_SAMPLES = 1 << 22
# Up to here the numbers say more than a picture.
_MOST_PRINTED = 100


def as_html(image: Array) -> str:
    spacing = " × ".join(f"{size:.4g}" for size in image.spacing or ())
    facts = {
        "shape": f"{image.shape} {image.axes}",
        "dtype": f"{image.dtype}, {image.nbytes / 1e6:,.2f} MB",
        "spacing": f"{spacing} {units.symbol(image.unit)}" if spacing else "none",
        "device": f"{image.device.selector}: {image.device.name}",
    }
    rows, left = "", f"<pre>{escape(str(image))}</pre>"
    if image.size > _MOST_PRINTED and "?" not in image.axes:
        left, note = _thumbnail(image)
        facts["range"] = "{:.7g} to {:.7g}".format(*pixels_of(image).extremes())
        facts |= {"shown": note} if note else {}
        rows = _row("histogram", _histogram(image))
    rows = "".join(_row(name, escape(text)) for name, text in facts.items()) + rows
    return (
        '<table><tr style="background: none">'
        f'<td style="text-align: left; vertical-align: top">{left}</td>'
        f'<td style="vertical-align: top"><table>{rows}</table></td></tr></table>'
    )


def _row(name: str, content: str) -> str:
    return f'<tr><th>{name}</th><td style="text-align: left">{content}</td></tr>'


def _picture(pixels: NDArray[Any], width: float, height: float, text: str) -> str:
    from PIL import Image

    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "png", compress_level=1)
    size = (
        f"width: {max(width, 8):.0f}px; height: {max(height, 8):.0f}px; image-rendering: pixelated"
    )
    source = base64.b64encode(file.getvalue()).decode()
    return f'<img src="data:image/png;base64,{source}" alt="{text}" title="{text}" style="{size}">'


def _thumbnail(image: Array) -> tuple[str, str]:
    is_labels = image.dtype == np.uint32
    is_mask = image.dtype.itemsize == 1 and pixels_of(image).extremes() == (0, 1)
    plane = plane_of(image, _SIDE, is_labels or is_mask)
    if plane.pixels.ndim > 2:
        colours = as_rgb(
            plane.pixels, Contrast() if "s" in image.axes and image.itemsize == 1 else _CONTRAST
        )
        pixels = colours if colours.dtype == np.uint8 else (255 * colours).astype(np.uint8)
    elif is_labels:
        pixels = label_palette()[palette_indices(plane.pixels).numpy()]
    else:
        pixels = (stretched(plane.pixels, _CONTRAST) * 255).astype("uint8").numpy()
    *_, y, x = 1, 1, *(image.spacing or ())
    height, width = plane.height * (y if plane.height > 1 else x), plane.width * x
    scale = _SIDE / max(height, width)
    return _picture(pixels, width * scale, height * scale, "thumbnail"), plane.note


def _histogram(image: Array) -> str:
    """Of evenly spread rows, if the image is large."""
    step = max(math.ceil((image.size / _MOST_SAMPLES) ** (1 / max(image.ndim - 1, 1))), 1)
    steps = [step if n >= 4 * step else 1 for n in image.shape[: max(image.ndim - 1, 1)]]
    sample = read(image, tuple(slice(None, None, n) for n in steps)) if step > 1 else image
    low, high = finite_range(sample)
    bins = _BINS if sample.dtype.kind == "f" else int(min(high - low + 1, _BINS))
    heights = np.log1p(histogram.count(pixels_of(sample), bins, None))
    is_bar = np.arange(_BAR_HEIGHT)[::-1, None] < heights * _BAR_HEIGHT / (heights.max() or 1)
    bars = np.where(is_bar[..., None], (70, 140, 200, 255), 0).astype(np.uint8)
    text = "logarithmic" + ", of a sample" * (step > 1)
    return f"{_picture(bars, 3 * _BINS, _BAR_HEIGHT, 'histogram')}<br><small>{text}</small>"
