"""From the red, green and blue of a picture to stains, or to grey."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from gpuimg._array import Array, as_array, axes_of, device_of, pixels_of, viewed
from gpuimg._array.devices import get_device
from gpuimg._array.host import as_numpy, is_lazy
from gpuimg._array.inputs import from_numpy
from gpuimg._array.xarrays import as_xarray, named_pixels
from gpuimg._base.arguments import number, pixel_type
from gpuimg._base.axes import Axes, unnamed_axes
from gpuimg._base.errors import ArgumentError, warn
from gpuimg._base.profiling import profiled
from gpuimg._core import Image
from gpuimg._core import filter as core_filter
from gpuimg._engine.chunked.nodes import downloaded

__all__ = ["rgb_to_gray", "separate_stains"]

# The optical densities in red, green and blue that Ruifrok and Johnston published in 2001.
_HEMATOXYLIN, _EOSIN, _DAB = (0.65, 0.70, 0.29), (0.07, 0.99, 0.11), (0.27, 0.57, 0.78)
_STAINS = {
    "hed": {"hematoxylin": _HEMATOXYLIN, "eosin": _EOSIN, "dab": _DAB},
    "he": {"hematoxylin": _HEMATOXYLIN, "eosin": _EOSIN},
    "hdab": {"hematoxylin": _HEMATOXYLIN, "dab": _DAB},
}
# A stain of 1 lets this share of the light through, as in scikit-image.
_DARKEST = 1e-6
_LUMINANCE = (0.2125, 0.7154, 0.0721)


@profiled
def rgb_to_gray(image: Any, *, dtype: DTypeLike = "float32") -> Any:
    """Turn a colour picture into grey, as the eye weighs its colours.

    The weights are those of scikit-image's ``rgb2gray``, 0.2125, 0.7154 and 0.0721, but the
    intensities keep their scale, so white in uint8 is 255.

    Parameters
    ----------
    image : array_like
        Red, green and blue along the last axis, or along the channel axis. A fourth is ignored.
    dtype : dtype, optional
        The result's type. Integers are rounded to the nearest.

    Returns
    -------
    Array
        The grey image. That of a lazy one is lazy.

    Examples
    --------
    >>> print(gpuimg.rgb_to_gray([[[100, 100, 100], [0, 100, 0]]], dtype="uint8"))
    [[100  72]]
    """
    wanted = pixel_type(dtype)
    rounding = 0 if wanted in ("float32", "bool") else 0.5

    def mixed(picture: Array) -> Image:
        return _mixed(picture, np.array([_LUMINANCE]), wanted, offset=rounding)

    return _of_colours(image, mixed, wanted, None)


@profiled
def separate_stains(
    image: Any,
    stains: str | ArrayLike = "hed",
    *,
    colors: ArrayLike | None = None,
    white: float | None = None,
) -> Any:
    """Unmix a brightfield picture into the amount of each stain, by colour deconvolution.

    The values are those of scikit-image's ``rgb2hed`` and ``separate_stains``, but the channels
    come first. They are optical densities over 6, and never below 0.

    Parameters
    ----------
    image : array_like
        Red, green and blue along the last axis, or along the channel axis. A fourth is ignored.
    stains : {"hed", "he", "hdab"} or array_like, optional
        Haematoxylin with eosin, DAB or both. Or a separation matrix such as scikit-image's
        ``hed_from_rgb``, with a row for each colour and a column for each stain.
    colors : array_like, optional
        Instead of ``stains``: a row for each of two or three stains of your own, with its optical
        density in red, green and blue, as ImageJ and QuPath give them.
    white : float, optional
        The intensity of the empty slide. By default 255 for uint8, 65535 for uint16, and else 1.

    Returns
    -------
    Array
        Float32, with a channel for each stain. Two stains get a third channel for what they do not
        explain. That of a lazy image is lazy.

    Examples
    --------
    >>> stains = gpuimg.separate_stains(np.uint8([[[255, 255, 255], [70, 64, 144]]]), "hed")
    >>> print(stains.axes, stains.channel_names)
    cyx ('hematoxylin', 'eosin', 'dab')
    >>> print(stains[:, 0, 1].round(2))
    [0.14 0.   0.  ]
    """
    matrix, names = _separation(stains, colors)
    brightest = None if white is None else number(white, "white")
    if brightest is not None and not 1e-30 < brightest < 1e30:
        raise ArgumentError(f"white must be a positive intensity, not {white}")

    def mixed(picture: Array) -> Image:
        top = brightest or {"uint8": 255, "uint16": 65535}.get(picture.dtype.name)
        if top is None and picture.size and (found := pixels_of(picture).extremes()[1]) > 2:
            raise ArgumentError(
                f"white is 1 for {picture.dtype}, but the picture reaches {found:g}; give white=, "
                "such as white=255"
            )
        return _mixed(picture, matrix.T / math.log(_DARKEST), "float32", white=top or 1)

    return _of_colours(image, mixed, "float32", names)


def _matrix(values: Any, name: str) -> NDArray[np.float64]:
    matrix = as_numpy(values).astype(float)
    if matrix.ndim != 2 or not np.isfinite(matrix).all():
        raise ArgumentError(f"{name} must be a matrix of finite numbers")
    return matrix


def _separation(stains: Any, colors: Any) -> tuple[NDArray[np.float64], tuple[str, ...]]:
    """With a column for each channel, and their names."""
    if colors is not None:
        rows = _matrix(colors, "colors")
        return _inverse(rows), (*(f"stain {n}" for n in range(len(rows))), "residual")[:3]
    if isinstance(stains, str):
        if (known := _STAINS.get(stains.lower())) is None:
            raise ArgumentError(f"there are no stains {stains!r}, only {', '.join(_STAINS)}")
        return _inverse(np.array([*known.values()])), (*known, "residual")[:3]
    matrix = _matrix(stains, "stains")
    if len(matrix) != 3 or not 1 <= matrix.shape[1] <= 3:
        raise ArgumentError(f"stains must have 3 rows and up to 3 columns, not {matrix.shape}")
    if (matrix[:2] > 0).all() and matrix.shape[1] == 3:
        warn("stains looks like the stains' colours, not their inverse; if so, pass it as colors=")
    return matrix, tuple(f"stain {n}" for n in range(matrix.shape[1]))


def _inverse(rows: NDArray[np.float64]) -> NDArray[np.float64]:
    """By cross products, which round alike on every machine."""
    if rows.shape not in ((2, 3), (3, 3)):
        raise ArgumentError(
            f"colors must have 2 or 3 rows of 3 densities, not the shape {rows.shape}"
        )
    a, b, c = rows if len(rows) == 3 else (*rows, np.cross(*rows))
    volume = math.fsum(a * np.cross(b, c))
    if not abs(volume) > 1e-6 * math.prod(math.hypot(*row) for row in (a, b, c)):
        raise ArgumentError("one of the colors is a mixture of the others, so none can be unmixed")
    return np.asarray(np.transpose([np.cross(b, c), np.cross(c, a), np.cross(a, b)]) / volume)


def _mixed(
    picture: Array, weights: NDArray[Any], dtype: str, *, offset: float = 0, white: float = 0
) -> Image:
    """From the axes (frames, pixels, colours) to (frames, rows of weights, pixels)."""
    frames, pixels, colours = picture.shape
    darkest = (1 / white, _DARKEST) if white else None
    return core_filter.mix_colours(
        pixels_of(picture), (frames, pixels, colours), weights.tolist(), offset, darkest, dtype
    )


def _of_colours(
    image: Any, mix: Callable[[Array], Image], dtype: str, names: tuple[str, ...] | None
) -> Any:
    """With a channel for each of the names, or else without a channel axis."""
    data, axes = (image, axes_of(image)) if isinstance(image, Array) else named_pixels(image)
    if not isinstance(data, Array) and not is_lazy(data):
        data = as_array(data) if device_of([data]) else as_numpy(data)
    data, axes = _with_colours_last(data, axes)
    times = axes.frame_axes
    known = axes._replace(
        names=axes.names[:times] + "c" * bool(names) + axes.spatial, channel_names=names
    )
    device = data.device if isinstance(data, Array) else get_device()

    def of_part(part: Any) -> Array:
        picture = part if isinstance(part, Array) else from_numpy(part, axes, device, borrow=True)
        frames, plane = part.shape[:times], part.shape[times:-1]
        made = mix(viewed(picture, (math.prod(frames), math.prod(plane), part.shape[-1])))
        shape = (*frames, *[len(names or ())] * bool(names), *plane)
        return Array(made.viewed_as(shape), shape, known)

    if not is_lazy(data):
        return of_part(data)
    data = data.rechunk({-1: -1})
    chunks = (*data.chunks[:times], *[(len(names or ()),)] * bool(names), *data.chunks[times:-1])
    made = data.map_blocks(
        lambda part: downloaded(of_part(as_numpy(part))),
        chunks=chunks,
        drop_axis=data.ndim - 1,
        new_axis=[times] * bool(names),
        meta=np.empty((0,) * len(chunks), dtype),
    )
    return as_xarray(made, known)


def _with_colours_last(data: Any, axes: Axes | None) -> tuple[Any, Axes]:
    if axes and "c" in axes.names and not axes.has_colour:
        place = axes.names.index("c")
        data = data.transpose([*range(place), *range(place + 1, data.ndim), place])
        axes = axes._replace(names=axes.names.replace("c", "") + "s", channel_names=None)
    if data.ndim < 2 or data.shape[-1] not in (3, 4) or (axes and "c" in axes.names):
        raise ArgumentError(
            "a colour picture has 3 or 4 colours along its last axis or its channel axis, but "
            f"this has the shape {data.shape}"
        )
    if axes and axes.has_colour:
        return data, axes
    if axes and axes.frame_axes:
        return data, Axes(axes.names[: axes.frame_axes] + axes.spatial[1:] + "s")
    return data, Axes(unnamed_axes(data.shape[:-1]).names + "s")
