"""Uneven light, estimated from many images and divided out."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from gpuimg._array import Array, as_array, axes_of, compute, device_of, pixels_of, table, viewed
from gpuimg._array.host import is_lazy
from gpuimg._array.indexing import read
from gpuimg._array.xarrays import named_pixels
from gpuimg._base.arguments import finite, pixel_type
from gpuimg._base.axes import Axes
from gpuimg._base.errors import ArgumentError
from gpuimg._base.profiling import profiled
from gpuimg._core import Image
from gpuimg._core import filter as core_filter
from gpuimg._engine import STEP_BY_STEP, ImageLike, Reach, TableLike, operation
from gpuimg._engine.chunked.image import Lazy
from gpuimg._engine.frames import map_frames
from gpuimg._engine.windows import Window, by_windows
from gpuimg._operations._footprints import in_pixels
from gpuimg._operations.statistics._percentiles import percentiles
from gpuimg._operations.statistics._projecting import percentile_along

__all__ = ["correct_illumination", "estimate_illumination"]

_SAMPLES_ALONG_AN_AXIS = 128
# So many images wait for their median. More take the median of such medians, in bounded memory.
_GROUP = 255
_SIGMAS_ACROSS = 10
_ROUNDS = 20
_DIMMEST = 0.01


@profiled
def estimate_illumination(
    images: Any, *, sigma: float | None = None, unit: str | None = None, dark: float = 0
) -> Array:
    """Estimate how unevenly the microscope lights its field, from many images of different places.

    Each image is divided by its own median. The median of all at each place then leaves most
    objects out. That is smoothed by local parabolas, which stay true up to the border, and which
    pass over the objects that remain. So the background must be lit, and must fill over half of the
    field. A few dozen images will do; memory hardly grows with more.

    Parameters
    ----------
    images : iterable of array_like, or array_like
        Images of one channel and one size: a list, a generator that reads files, or an array that
        may be lazy. Every plane of a stack or a time-lapse counts as an image.
    sigma : float, optional
        Of the smoothing; by default a tenth of the longer side. It counts pixels along x unless
        ``unit`` is given.
    unit : str, optional
        The unit of ``sigma``, such as "um". The images must then have a spacing and a unit.
    dark : float, optional
        What the camera reads without any light.

    Returns
    -------
    Array
        A float32 plane with a mean of 1, for ``correct_illumination``.

    Examples
    --------
    >>> light = np.linspace(0.5, 1.5, 5) * np.ones((4, 1))
    >>> print(gpuimg.estimate_illumination([100 * light, 300 * light])[0].round(2))
    [0.5  0.75 1.   1.25 1.5 ]
    """
    offset, first, waiting = finite(dark, "dark"), None, list[list[Array]]()
    for plane in _planes(images):
        first = plane if first is None else first
        if plane.shape != first.shape:
            raise ArgumentError(
                f"the images have different shapes, {first.shape} and {plane.shape}"
            )
        key = tuple(slice(int(at[0]), None, at.step) for at in map(_samples, plane.shape))
        sample = read(plane, key).to(first.device)
        if (typical := percentiles(sample, [50], "the median")[0] - offset) > 0:
            _add(waiting, compute("(a - b) / c", None, a=sample, b=offset, c=typical))
    if first is None or not waiting:
        raise ArgumentError(
            "no image has a median above dark and no NaN, so none tells of the light"
        )
    widths = (max(first.shape) / _SIGMAS_ACROSS, None) if sigma is None else (sigma, unit)
    sigmas = in_pixels(first, *widths, "sigma")[1:]
    field = _fitted(_overall(waiting), first.shape, sigmas)
    mean = pixels_of(field).sum() / field.size
    if not math.isfinite(mean):
        raise ArgumentError("most images are not finite at some place, so its light is unknown")
    even = compute(f"maximum(a / b, {_DIMMEST})", None, a=field, b=mean)
    return viewed(even, first.shape, axes_of(first)._replace(origin=None))


def _planes(images: Any) -> Iterator[Array]:
    if not hasattr(images, "shape"):
        if not isinstance(images, Iterable) or isinstance(images, str):
            raise ArgumentError(f"images must be arrays, not {images!r}; read the files first")
        for image in images:
            yield from _planes(image if hasattr(image, "shape") else as_array(image))
        return
    axes = axes_of(images) if isinstance(images, Array) else named_pixels(images)[1]
    lengths = dict(zip((axes or Axes("")).names, images.shape, strict=False))
    if lengths.get("c", 1) > 1 or "s" in lengths:
        raise ArgumentError(
            "each channel has its own light; pick one, as with imread(…, channel=0)"
        )
    if len(images.shape) < 2 or 0 in images.shape[-2:]:
        raise ArgumentError(f"an image of shape {images.shape} has no planes")
    for index in np.ndindex(*images.shape[:-2]):
        plane = images[index] if index else images
        yield as_array(plane.compute() if is_lazy(plane) else plane)


def _samples(length: int) -> range:
    step = math.ceil(length / _SAMPLES_ALONG_AN_AXIS)
    return range((length - 1) % step // 2, length, step)


def _add(waiting: list[list[Array]], sample: Array, level: int = 0) -> None:
    if level == len(waiting):
        waiting.append([])
    waiting[level].append(sample)
    if len(waiting[level]) == _GROUP:
        _add(waiting, _median(waiting[level]), level + 1)
        waiting[level].clear()


def _median(samples: list[Array]) -> Array:
    shape = (len(samples), *samples[0].shape)
    stack = Image.zeros(samples[0].device, shape, "float32")
    for index, sample in enumerate(samples):
        stack.set_frame(index, pixels_of(sample))
    return percentile_along(Array(stack, shape, Axes("zyx")), 0, 50, "float32")


def _overall(waiting: list[list[Array]]) -> Array:
    """The medians of all levels, each by the images that it stands for."""
    mean: Any = 0
    counts = [len(samples) * _GROUP**level for level, samples in enumerate(waiting)]
    for samples, count in zip(waiting, counts, strict=True):
        if samples:
            mean = compute("a + b * c", None, a=mean, b=_median(samples), c=count / sum(counts))
    return as_array(mean)


def _fitted(samples: Array, shape: tuple[int, ...], sigmas: tuple[float, ...]) -> Array:
    """What lies far from the fit is drawn toward it, time after time, as by Huber's estimator."""
    weights = [_smoothing(length, sigma) for length, sigma in zip(shape, sigmas, strict=True)]

    def smoother(down: NDArray[Any], across: NDArray[Any]) -> Callable[[Array], Array]:
        left, right = (table(each, "float32", samples.device) for each in (down, across.T))
        return lambda values: _product(_product(left, values), right)

    at_samples = smoother(*(each[_samples(len(each))] for each in weights))
    tamed = samples
    for _ in range(_ROUNDS):
        fit = at_samples(tamed)
        usual = percentiles(compute("abs(a - b)", None, a=samples, b=fit), [50], "the median")[0]
        tamed = compute("clip(a, b - c, b + c)", None, a=samples, b=fit, c=usual)
    return smoother(*weights)(tamed)


def _smoothing(length: int, sigma: float) -> NDArray[np.float64]:
    """For each pixel of an axis, the weights of the samples that give a fitted parabola's value."""
    samples = _samples(length)
    sigma = min(max(sigma, samples.step), 100 * length)
    offsets = (np.array(samples) - np.arange(length)[:, None]) / sigma
    # A power of a parabola is nearly a Gaussian, and rounds alike on every machine.
    weights = np.square(np.square(np.square(np.maximum(1 - np.square(offsets) / 16, 0))))
    fitted, earlier = np.zeros_like(weights), list[tuple[NDArray[Any], NDArray[Any]]]()

    def inner(a: NDArray[Any], b: NDArray[Any]) -> Any:
        return (weights * a * b).sum(axis=1, keepdims=True)

    # Polynomials that are orthogonal under the weights, each with its value at the pixel.
    for power in range(min(3, len(samples))):
        values, own = offsets**power, np.full((length, 1), float(power == 0))
        for other, others_own in earlier:
            share = inner(values, other) / inner(other, other)
            values, own = values - share * other, own - share * others_own
        fitted += weights * values * (own / inner(values, values))
        earlier.append((values, own))
    return np.asarray(fitted)


def _product(left: Array, right: Array) -> Array:
    made = core_filter.matrix_product(pixels_of(left), pixels_of(right))
    return Array(made, (left.shape[0], right.shape[1]), Axes("yx"))


@operation(
    result=None,
    reach=Reach.ARRAY,
    categories=["background removal"],
    chunks=STEP_BY_STEP,
    as_given=True,
)
def correct_illumination(
    image: ImageLike,
    illumination: TableLike,
    *,
    dark: float = 0,
    dtype: DTypeLike = "float32",
) -> Array:
    """Make an object equally bright anywhere in the field, as ``(image - dark) / illumination``.

    Parameters
    ----------
    image : array_like
        The image to correct. All its planes, time points and channels get the same correction.
    illumination : array_like
        A positive plane of the image's size, such as that of ``estimate_illumination``.
    dark : float, optional
        What the camera reads without any light; give the same as for the estimate.
    dtype : dtype, optional
        The result's type, instead of float32.

    Returns
    -------
    Array
        The corrected image.

    Examples
    --------
    >>> print(gpuimg.correct_illumination([[60, 110, 160]], [[0.5, 1, 1.5]], dark=10))
    [[100. 100. 100.]]
    """
    place = device_of([image, illumination])
    light, offset = as_array(illumination, place), finite(dark, "dark")
    if light.size and not pixels_of(light).extremes()[0] > 0:
        raise ArgumentError("the illumination must be above 0 everywhere, and nowhere NaN")

    def of_frames(frames: Any, field: Any) -> Array:
        if field.shape != frames.shape[-2:]:
            raise ArgumentError(
                f"the illumination has shape {field.shape}, but the planes {frames.shape[-2:]}"
            )

        def corrected(window: Window, part: Array) -> Array:
            box = [slice(at, at + n) for at, n in zip(window.corner, part.shape, strict=True)]
            own = field if part.shape[-2:] == field.shape else field[tuple(box[-2:])]
            return compute("(a - b) / c", dtype, a=part, b=offset, c=own)

        return by_windows(frames, make=corrected, dtype=pixel_type(dtype))

    # A task may run on another device.
    if isinstance(image, Lazy):
        return of_frames(image, light.numpy())
    even: Array = map_frames(of_frames, as_array(image, place), light)
    return even
