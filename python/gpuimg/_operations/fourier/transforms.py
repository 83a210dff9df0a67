"""The Fourier transform of an image, and its inverse."""

from __future__ import annotations

from typing import Any, cast

from gpuimg._array import Array, as_array, converted, pixels_of, with_pixels
from gpuimg._core import fourier
from gpuimg._engine import ImageLike, Reach, operation
from gpuimg._engine.frames import map_frames
from gpuimg._operations._spectra import Domain, check_finite

__all__ = ["fft", "ifft"]


@operation(result=None, reach=Reach.ARRAY)
def fft(image: ImageLike) -> tuple[Array, Array]:
    """Split an image into waves: its discrete Fourier transform.

    The spectrum is that of ``numpy.fft.fftn``, with the frequency 0 at index 0, to within a
    millionth of its norm. Any lengths work; those with no other factors than 2, 3 and 5 are
    several times as fast. Time points and channels are transformed one by one.

    Parameters
    ----------
    image : array_like
        The image, without NaN or infinity.

    Returns
    -------
    real, imaginary : Array
        The two parts, as float32 in the image's shape. They keep its spacing, for ``ifft``.

    See Also
    --------
    ifft : The way back.
    band_pass : Keeps structures of some sizes.

    Examples
    --------
    >>> real, imaginary = gpuimg.fft([1, 2, 3, 4])
    >>> print(real, abs(imaginary))
    [10. -2. -2. -2.] [0. 2. 0. 2.]
    """

    def of_frame(frame: Array) -> Any:
        parts = fourier.forward_in_full(pixels_of(frame), Domain.exactly(frame).axes)
        return tuple(with_pixels(frame, part) for part in parts)

    check_finite(as_array(image), "the image")
    return cast("tuple[Array, Array]", map_frames(of_frame, image))


@operation(result="float32", reach=Reach.FRAME)
def ifft(real: ImageLike, imaginary: ImageLike) -> Array:
    """Put an image together from its spectrum, which undoes ``fft``.

    If the spectrum was changed so that it is no longer that of a real image, this is the real part
    of ``numpy.fft.ifftn``.

    Parameters
    ----------
    real, imaginary : array_like
        The two parts of the spectrum.

    Returns
    -------
    Array
        The image, as float32.

    Examples
    --------
    >>> print(gpuimg.ifft(*gpuimg.fft([1, 2, 3, 4])))
    [1. 2. 3. 4.]
    """
    first, second = (converted(as_array(part), "float32") for part in (real, imaginary))
    for part in (first, second):
        check_finite(part, "the spectrum")
    parts, axes = (pixels_of(first), pixels_of(second)), Domain.exactly(first).axes
    return with_pixels(first, fourier.backward_from_full(parts, axes, 1 / first.size))
