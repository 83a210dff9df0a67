"""Small pictures of an image with its objects' outlines, for the report."""

from __future__ import annotations

import io
from collections.abc import Sequence

from PIL import Image

from gpuimg._array import Array, compute
from gpuimg._array.indexing import read
from gpuimg._display.colours import Contrast, stretched
from gpuimg._engine.frames import colour_as_channels, frame_at, frame_lengths
from gpuimg._operations.transforms.resizing import resize

SIDE = 256
OVERVIEW, CLOSE_UP = "overview", "close_up"
OUTLINE_COLOURS = ((255, 110, 0), (0, 220, 255), (255, 80, 220))
_CLOSE_UP_FROM = 3 * SIDE
_CONTRAST = Contrast(percentiles=(0.5, 99.9))
# Two objects that touch share one line.
_RIMS = """ends = a != neighbour(a, 1, 0, 0) or a != neighbour(a, 0, 1, 0)
begins = neighbour(a, -1, 0, 0) == 0 or neighbour(a, 0, -1, 0) == 0
where(a != 0 and (ends or begins), 255, 0)"""


def thumbnails(image: Array, labels: Sequence[Array]) -> dict[str, bytes]:
    """Of the first frame, as JPEG. A large image gets a second one, of its middle at full size."""
    grey, *ids = _planes(image, labels)
    longest = max(grey.shape)
    shape = [max(round(SIDE * length / longest), 1) for length in grey.shape]
    # Smoothing first would take as long as segmenting.
    small = resize(grey, shape, anti_aliasing=False)
    pictures = {OVERVIEW: _picture(small, [_picked(each, shape) for each in ids])}
    if longest >= _CLOSE_UP_FROM:
        middle = tuple(slice(max(n - SIDE, 0) // 2, (n + SIDE) // 2) for n in grey.shape)
        pictures[CLOSE_UP] = _picture(read(grey, middle), [read(each, middle) for each in ids])
    return pictures


def _first_frame(image: Array) -> Array:
    stack = colour_as_channels(image)
    lengths = frame_lengths(stack)
    frame = frame_at(stack, dict.fromkeys(lengths, 0)) if lengths else stack
    return frame if frame.ndim > 1 else frame.reshape(1, -1)


def _planes(image: Array, labels: Sequence[Array]) -> list[Array]:
    """Of a stack, the plane with the most labels. Labels of another field are left out."""
    grey = _first_frame(image)
    ids = [each for each in map(_first_frame, labels) if each.shape == grey.shape[-each.ndim :]]
    if grey.ndim < 3:
        return [grey, *ids]
    stacks = [each for each in ids if each.ndim == 3]
    if not stacks:
        return [grey.max(axis=0), *ids]
    filled = (stacks[0][:, ::4, ::4] != 0).sum(axis=(1, 2)).numpy()
    height = int(filled.argmax()) if filled.any() else len(filled) // 2
    return [each[height] if each.ndim == 3 else each for each in (grey, *ids)]


def _picked(plane: Array, shape: Sequence[int]) -> Array:
    return resize(plane, shape, order=0, anti_aliasing=False, dtype=plane.dtype)


def _picture(grey: Array, labels: Sequence[Array]) -> bytes:
    # Short of white, so that an outline shows on the brightest object too.
    shades = compute("a * 225", "uint8", a=stretched(grey, _CONTRAST))
    picture = Image.fromarray(shades.numpy()).convert("RGB")
    for ids, colour in reversed(list(zip(labels, OUTLINE_COLOURS, strict=False))):
        rims = compute(_RIMS, "uint8", a=ids)
        picture.paste(colour, mask=Image.fromarray(rims.numpy()))
    return as_jpeg(picture, 70)


def as_jpeg(picture: Image.Image, quality: int) -> bytes:
    file = io.BytesIO()
    # At half the resolution, the colour of a thin line would be lost.
    picture.save(file, "JPEG", quality=quality, subsampling=0)
    return file.getvalue()
