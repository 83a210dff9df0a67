"""Finding how far an image has moved, and holding a time-lapse still."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from gpuimg._array import Array, as_array, axes_of, converted, viewed
from gpuimg._array.transfer import array
from gpuimg._array.xarrays import as_xarray, named_pixels
from gpuimg._base.arguments import whole_number
from gpuimg._base.axes import Axes
from gpuimg._base.errors import ArgumentError
from gpuimg._base.progress import progress
from gpuimg._engine import ImageLike, Reach, operation
from gpuimg._engine.chunked.image import Lazy, derive
from gpuimg._engine.chunked.nodes import Part
from gpuimg._engine.each_frame import for_each_frame
from gpuimg._engine.frames import colour_as_channels, frame_at, frame_by_frame
from gpuimg._engine.windows import part_of
from gpuimg._operations.fourier._correlation import shift_between
from gpuimg._operations.fourier._shifting import shifted

__all__ = ["correct_drift", "estimate_shift"]


@operation(result=None, reach=Reach.ARRAY, as_given=True)
def estimate_shift(reference: ImageLike, moving: ImageLike) -> NDArray[np.float64]:
    """Find the shift that brings one image onto another, to within about a tenth of a pixel.

    The two may differ in brightness, noise and illumination, and need not be periodic. They
    should share about half of their field or more. Turns and changes of scale are not found.

    Parameters
    ----------
    reference : array_like
        The image that stays.
    moving : array_like
        The same scene after it has moved, in the same shape. Time points and channels are taken
        one by one, and the reference may lack them.

    Returns
    -------
    numpy.ndarray
        Pixels along each axis, in array order, as ``scipy.ndimage.shift(moving, …)`` takes them.
        They are 0 if an image is flat. Time points and channels give a row each.

    See Also
    --------
    correct_drift : For a whole time-lapse.

    Examples
    --------
    >>> scene = np.asarray(gpuimg.sample_nuclei((140, 140), count=12))
    >>> gpuimg.estimate_shift(scene[10:130, 10:130], scene[13:133, 5:125]).round(1).tolist()
    [3.0, -5.0]
    """

    def of_frames(reference: Array, moving: Array) -> list[float]:
        return list(shift_between(reference, moving).tolist())

    return np.asarray(for_each_frame(of_frames, reference=reference, moving=moving), float)


def _drift(frame: Callable[[int], Array], count: int, reference: int | str) -> NDArray[np.float64]:
    if isinstance(reference, str) and reference not in ("previous", "first"):
        raise ArgumentError(
            f"reference must be 'previous', 'first' or a time point, not {reference!r}"
        )
    start = 0 if isinstance(reference, str) else whole_number(reference, "reference")
    if not -count <= start < count:
        raise ArgumentError(f"the image has no time point {start}, only 0 to {count - 1}")
    fixed = frame(start % count)
    shifts, offset = np.zeros((count, fixed.ndim)), np.zeros(fixed.ndim)
    for time in progress(range(count), count, "shifts"):
        if time != start % count:
            moving = frame(time)
            shifts[time] = (offset + shift_between(fixed, moving)).round(3)
            # A frame that was dropped, and is blank, must not break the chain.
            if (
                isinstance(reference, str)
                and reference == "previous"
                and moving.min() < moving.max()
            ):
                fixed, offset = moving, shifts[time]
    return shifts


def _channel_index(axes: Axes, shape: tuple[int, ...], channel: int | str) -> int:
    lengths, names = dict(zip(axes.names, shape, strict=True)), axes.channel_names or ()
    count = lengths.get("c") or lengths.get("s") or 1
    if isinstance(channel, str):
        if channel not in names:
            raise ArgumentError(
                f"the image has no channel {channel!r}; its names are {list(names)}"
            )
        return names.index(channel)
    if not -count <= whole_number(channel, "channel") < count:
        raise ArgumentError(f"the image has no channel {channel}, only 0 to {count - 1}")
    return int(channel) % count


def _moved(frame: Array, shift: NDArray[Any], interpolate: bool) -> Array:
    if interpolate:
        return converted(shifted(frame, shift.tolist()), "float32")
    return shifted(frame, shift.round().tolist())


def _with_time(image: Any) -> Array:
    """An array that names no axes, and has three or four, begins with time."""
    is_list = isinstance(image, list | tuple) and len(image) > 0
    ndim = getattr(image[0] if is_list else image, "ndim", 0) + is_list
    if not isinstance(image, Array) and not named_pixels(image)[1] and ndim == 4:
        return array(image, axes="tzyx")
    movie = as_array(image)
    if movie.axes == "zyx" and not movie.spacing:
        return viewed(movie, movie.shape, Axes("tyx"))
    _check_time(axes_of(movie))
    return movie


def _check_time(axes: Axes) -> None:
    if not axes.names.startswith("t") or not axes.spatial:
        raise ArgumentError(
            f"the image has the axes {axes.names!r}, but must be a time-lapse; name them, as in "
            "gpuimg.array(image, axes='tyx')"
        )


def _in_chunks(image: Lazy, channel: int | str, reference: int | str, interpolate: bool) -> Any:
    _check_time(image.axes)
    own = (_channel_index(image.axes, image.shape, channel),)[: len(image.frames) - 1]
    whole = tuple(slice(0, length) for length in image.grid.shape)
    shifts = _drift(
        lambda time: part_of(image.picked(0, (time, *own)), whole), image.frames[0], reference
    )

    def moved(part: Part) -> Array:
        return _moved(part.image(), shifts[part.frame[0]], interpolate)

    halo = [math.ceil(farthest) + 2 for farthest in np.abs(shifts).max(axis=0)]
    still = derive(moved, [image], np.float32 if interpolate else image.dtype, halo=halo)
    return as_xarray(still.array(), still.axes), shifts


@operation(result=None, reach=Reach.ARRAY, chunks=_in_chunks, as_given=True)
def correct_drift(
    image: ImageLike,
    *,
    channel: int | str = 0,
    reference: int | str = "previous",
    interpolate: bool = True,
) -> tuple[Array, NDArray[np.float64]]:
    """Hold a time-lapse still, in 2D or 3D, by shifting each time point onto the first.

    The drift is found in one channel, and all are moved alike. Pixels that come from beyond the
    field are 0. Of a lazy image the shifts are found at once, from whole frames, and the result
    is lazy.

    Parameters
    ----------
    image : array_like
        The time-lapse. If it names no axes, time is taken to come first.
    channel : int or str, optional
        The channel to follow, by its number or name. Choose one whose structures keep their place.
    reference : {"previous", "first"} or int, optional
        What each time point is compared with. The previous one suits a scene that changes. The
        first, or another by its number, suits one that does not, and adds up no errors; that time
        point then stays where it is.
    interpolate : bool, optional
        Move by fractions of a pixel, with linear interpolation, and give float32. Otherwise move
        by whole pixels, which keeps the type and the values, as labels need.

    Returns
    -------
    aligned : Array
        The time-lapse without its drift.
    shifts : numpy.ndarray
        A row for each time point, with the shift that undoes its drift, in pixels and array order.

    See Also
    --------
    estimate_shift : For two images.

    Examples
    --------
    >>> scene = np.asarray(gpuimg.sample_nuclei((140, 140), count=12))
    >>> movie = gpuimg.array([scene[n : n + 120, :120] for n in (0, 2, 5)], axes="tyx")
    >>> aligned, shifts = gpuimg.correct_drift(movie)
    >>> abs(shifts.round(1)).tolist()
    [[0.0, 0.0], [2.0, 0.0], [5.0, 0.0]]
    """
    movie = _with_time(image)
    own, stack = _channel_index(axes_of(movie), movie.shape, channel), colour_as_channels(movie)
    shifts = _drift(lambda time: frame_at(stack, {"t": time, "c": own}), len(movie), reference)
    channels = stack.shape[1] if "c" in stack.axes else 1
    each = iter(np.repeat(shifts, channels, axis=0))
    still = frame_by_frame(
        lambda frames: _moved(frames[0], next(each), interpolate), {0: movie}, "correct_drift"
    )
    return cast("Array", still), shifts
