"""Borrowing other libraries' memory, by DLPack and ``__cuda_array_interface__``."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any

import numpy as np

from gpuimg._array.array import Array, pixels_of
from gpuimg._array.devices import find_device
from gpuimg._array.host import as_numpy
from gpuimg._array.lending import CUDA, DEFAULT_STREAM, HOST, MANAGED, PINNED_HOST
from gpuimg._base.arguments import PIXEL_TYPES
from gpuimg._base.axes import Axes, checked_axes, plain_axes, unnamed_axes
from gpuimg._base.errors import ArgumentError, ArgumentTypeError, DeviceError
from gpuimg._core import Device, Image, exchange, layout, matching_devices

__all__ = ["from_dlpack"]

_KINDS = {0: "i", 1: "u", 2: "f", 6: "b"}


def _current_stream(source: Any, device: Device) -> tuple[int | None, object]:
    """Where the library of ``source`` will work on it next, which DLPack does not tell, and the
    object that keeps that stream alive."""
    libraries = {kind.__module__.partition(".")[0] for kind in type(source).__mro__}
    if "torch" in libraries:
        stream = sys.modules["torch"].cuda.current_stream(device._ordinal)
        return int(stream.cuda_stream) or DEFAULT_STREAM, stream
    if "cupy" in libraries:
        with source.device:
            stream = sys.modules["cupy"].cuda.get_current_stream()
        return int(stream.ptr) or DEFAULT_STREAM, stream
    return None, None


def from_dlpack(
    source: Any,
    *,
    axes: str | None = None,
    spacing: Sequence[float] | None = None,
    unit: str | None = None,
    copy: bool | None = None,
) -> Array:
    """Share the memory of a PyTorch, CuPy, JAX, TensorFlow or NumPy array.

    It stays on the CPU or the CUDA device where it is. The other way round, pass an ``Array`` to
    that library's own ``from_dlpack``.

    Pixels that do not lie in a row are copied, and so are 64-bit ones on the CPU; on a GPU those
    are refused.

    Parameters
    ----------
    source : object
        The other library's array. It may also be a DLPack capsule, or have only
        ``__cuda_array_interface__``.
    axes : str, optional
        A letter of ``"tczyx"`` for each axis, as in ``array``.
    spacing : sequence of float, optional
        The size of a pixel along each spatial axis, in array order.
    unit : str, optional
        The unit of ``spacing``, such as ``"um"``.
    copy : bool, optional
        ``False`` makes any copy an error, and ``True`` always makes one.

    Returns
    -------
    Array
        An array over the same memory, unless it was copied: a change to one shows in the other.

    Examples
    --------
    >>> theirs = np.zeros(2, np.uint8)
    >>> gpuimg.from_dlpack(theirs)[0] = 7
    >>> theirs
    array([7, 0], dtype=uint8)
    """
    image = borrowed(source)
    shape = image.shape
    meaning = checked_axes(
        shape, unnamed_axes(shape).names if axes is None else axes, spacing, unit
    )
    if copy is False and not pixels_of(image).is_shared and image.size:
        raise BufferError("the pixels must be copied: they are strided, unaligned or 64 bits wide")
    return Array(
        pixels_of(image).cast(pixels_of(image).dtype) if copy else pixels_of(image), shape, meaning
    )


def cuda_device_of(source: Any) -> Device | None:
    """Of another library's array, if it is on a CUDA device."""
    if hasattr(source, "__dlpack_device__"):
        kind, ordinal = source.__dlpack_device__()
        return _cuda_device(ordinal) if kind in (CUDA, MANAGED) else None
    if not hasattr(source, "__cuda_array_interface__"):
        return None
    address, first = source.__cuda_array_interface__["data"][0], _cuda_device(None)
    return _cuda_device(exchange.cuda_ordinal(address)) if address else first


def _cuda_device(ordinal: int | None) -> Device:
    for device in matching_devices("cuda"):
        if ordinal in (None, device._ordinal):
            return device
    raise DeviceError(
        f"the array is on CUDA device {ordinal or 0}, which gpuimg cannot use; `gpuimg info` says "
        "why"
    )


def borrowed(source: Any) -> Array:
    device = cuda_device_of(source)
    if device and not hasattr(source, "__dlpack__"):
        return _from_interface(source, device)
    if isinstance(source, np.ndarray):
        return _from_host(source)
    stream, stream_owner = _current_stream(source, device) if device else (None, None)
    if hasattr(source, "__dlpack__"):
        options = {"stream": exchange.stream(device)} if device else {}
        try:
            source = source.__dlpack__(max_version=(1, 0), **options)
        except TypeError:  # It predates versions.
            source = source.__dlpack__(**options)
    elif type(source).__name__ != "PyCapsule":
        raise ArgumentTypeError(f"a {type(source).__name__} offers no DLPack; use gpuimg.array")
    taken = exchange.take(source)
    (code, bits, lanes), (kind, ordinal) = taken.element, taken.device
    if code not in _KINDS or lanes != 1 or bits % 8:
        raise ArgumentTypeError(
            f"pixels of DLPack type {taken.element} are not supported; convert them to float32"
        )
    facts = {
        "version": 3,
        "shape": tuple(taken.shape),
        "typestr": np.dtype(f"{_KINDS[code]}{bits // 8}").str,
        "data": (taken.address, taken.is_read_only),
        "strides": tuple(step * bits // 8 for step in taken.strides) if taken.strides else None,
    }
    if kind in (HOST, PINNED_HOST):
        if 0 in taken.shape:
            return _from_host(np.empty(taken.shape, str(facts["typestr"])))
        return _from_host(np.asarray(SimpleNamespace(__array_interface__=facts, lender=taken)))
    if kind not in (CUDA, MANAGED):
        raise ArgumentError(
            f"only CPU and CUDA memory can be shared, not that of DLPack device {kind}"
        )
    lender = SimpleNamespace(
        __cuda_array_interface__=facts | {"stream": stream}, kept=(taken, stream_owner)
    )
    return _from_interface(lender, _cuda_device(ordinal))


def _from_host(pixels: Any) -> Array:
    device, flags, shape = find_device("cpu"), pixels.flags, pixels.shape
    if (
        pixels.dtype in PIXEL_TYPES.values()
        and flags.c_contiguous
        and flags.aligned
        and pixels.size
    ):
        described = pixels.ctypes.data, shape, pixels.dtype.name
        image = exchange.borrow(device, described, not flags.writeable, None, pixels)
    else:
        image = Image.from_numpy(as_numpy(pixels), device, False)
    return Array(image, shape, plain_axes(len(shape)))


def _from_interface(lender: Any, device: Device) -> Array:
    facts = lender.__cuda_array_interface__
    shape, dtype, (address, is_read_only) = (
        tuple(facts["shape"]),
        np.dtype(facts["typestr"]),
        facts["data"],
    )
    axes: Axes = plain_axes(len(shape))
    if dtype not in PIXEL_TYPES.values() or facts.get("mask") is not None:
        raise ArgumentTypeError(
            f"{dtype} or masked pixels on a GPU are not supported; convert them there to float32 "
            "or int32"
        )
    if 0 in shape:
        return Array(Image.zeros(device, shape, dtype.name), shape, axes)
    in_a_row = [int(np.prod(shape[axis + 1 :])) * dtype.itemsize for axis in range(len(shape))]
    strides = [
        own if n > 1 else usual
        for n, own, usual in zip(shape, facts.get("strides") or in_a_row, in_a_row, strict=True)
    ]
    if any(offset % dtype.itemsize for offset in (address, *strides)):
        raise ArgumentError("the pixels are not aligned in memory; pass a copy")
    reaches = [step * (length - 1) for step, length in zip(strides, shape, strict=True)]
    before = -sum(reach for reach in reaches if reach < 0)
    span = shape if strides == in_a_row else (sum(map(abs, reaches)) // dtype.itemsize + 1,)
    described = address - before, span, dtype.name
    image = exchange.borrow(device, described, is_read_only, facts.get("stream"), lender)
    if strides != in_a_row:
        steps = [step // dtype.itemsize for step in strides]
        image = layout.read(image, (before // dtype.itemsize, steps), shape)
    return Array(image, shape, axes)
