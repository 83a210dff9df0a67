"""Images that are not on a device: NumPy arrays, what NumPy can read, and Dask arrays."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpuimg._array.devices import find_device
from gpuimg._base.arguments import PIXEL_TYPES, pixel_type
from gpuimg._base.errors import ArgumentError, ArgumentTypeError, LazyInputError, warn
from gpuimg._core import Image


def is_lazy(value: Any) -> bool:
    """Whether this is a Dask array, or a ``DataArray`` over one."""
    return (
        hasattr(type(value), "__dask_graph__")
        and value.__dask_graph__() is not None
        and hasattr(value, "chunks")
    )


def shape_of(data: Any) -> tuple[int, ...]:
    """Without moving or computing any pixels."""
    return tuple(data.shape if hasattr(data, "shape") else as_numpy(data).shape)


def as_numpy(data: Any) -> NDArray[Any]:
    """An array of a type that the core can read, without a copy where that is possible."""
    pixels = data if type(data) is np.ndarray else _converted(data)
    kind = pixels.dtype.kind
    if kind not in "buif":
        pixel_type(pixels.dtype)
    if kind == "f" and pixels.itemsize not in (4, 8):
        return pixels.astype(np.float32)
    return pixels


def _converted(data: Any) -> NDArray[Any]:
    if data is None or isinstance(data, str | bytes) or hasattr(data, "__fspath__"):
        raise ArgumentTypeError(f"an image must be an array, not {data!r}; read a file first")
    if is_lazy(data):
        raise LazyInputError(
            "this needs the whole image in memory, and cannot work chunk by chunk. Pass "
            "image.compute(), or a part of the image; docs/large-images.md lists what can."
        )
    if isinstance(data, np.ndarray) and np.ma.is_masked(data):
        raise ArgumentError("a masked array's mask would be ignored; pass image.filled(0) instead")
    try:
        return np.asarray(data)
    except (TypeError, ValueError) as error:
        raise ArgumentTypeError(f"this {type(data).__name__} is not an image: {error}") from None


def pooled(shape: Sequence[int], dtype: np.dtype[Any]) -> NDArray[Any]:
    """To be filled. Memory from the pool is several times as quick to write as fresh pages."""
    if dtype not in PIXEL_TYPES.values():
        return np.empty(shape, dtype)
    return Image.zeros(find_device("cpu"), shape, dtype.name).to_numpy(shape, True)


def without_colour(pixels: NDArray[Any]) -> NDArray[Any]:
    """A grey GIF is read as one colour frame; make it the 2D image that it is."""
    if pixels.ndim < 3 or pixels.shape[-1] not in (3, 4):
        return pixels
    if pixels.ndim == 4 and len(pixels) == 1 and Image.is_grey(pixels):
        return pixels[0, :, :, 0]
    if pixels.ndim == 3 and pixels.dtype == np.uint8:
        warn(
            f"an image of shape {pixels.shape} looks like RGB, but is taken as a thin volume. Pick "
            "a colour with image[..., 0], or say which with gpuimg.array(image, axes='zyx') or "
            "'yxs'."
        )
    return pixels
