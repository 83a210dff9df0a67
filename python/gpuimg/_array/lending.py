"""Lending an array's memory to other libraries, by DLPack and ``__cuda_array_interface__``."""

from __future__ import annotations

from typing import Any

from gpuimg._array.array import Array, methods, pixels_of
from gpuimg._base.errors import ArgumentError
from gpuimg._core import exchange

# DLPack's kinds of device.
HOST, CUDA, PINNED_HOST, OPENCL, MANAGED = 1, 2, 3, 4, 13
DEFAULT_STREAM = 1


def dlpack_device(image: Array) -> tuple[int, int]:
    device = image.device
    if device._ordinal is not None:
        return CUDA, device._ordinal
    return (HOST, 0) if device.backend == "cpu" else (OPENCL, int(device.selector.split(":")[1]))


def dlpack(image: Array, stream: int | None, version: Any, device: Any, copy: bool | None) -> Any:
    own = dlpack_device(image)
    wanted = own if device is None else (int(device[0]), int(device[1]))
    if wanted[0] == OPENCL or (wanted != own and (wanted != (HOST, 0) or copy is False)):
        raise BufferError(
            f"an array on {image.device.selector} cannot share its memory with the DLPack device "
            f"{wanted}; use pull() for a copy"
        )
    if (
        stream == 0
        or (stream is not None and stream < -1)
        or (wanted[0] == HOST and stream not in (None, -1))
    ):
        raise ArgumentError(f"DLPack has no stream {stream} on the device {wanted}")
    given = image.to("cpu") if wanted != own else image.copy() if copy else image
    later = None if stream == -1 or wanted[0] == HOST else stream or DEFAULT_STREAM
    is_versioned = version is not None and version[0] >= 1
    return exchange.capsule(
        pixels_of(given), given.shape, wanted, later, is_versioned, given is not image
    )


def cuda_array_interface(image: Array) -> dict[str, Any]:
    """Our work is finished first, because PyTorch and mpi4py ignore the entry ``stream``."""
    if image.device.backend != "cuda":
        raise AttributeError(f"an array on {image.device.selector} has no __cuda_array_interface__")
    address = exchange.address(pixels_of(image)) if image.size else 0
    return {
        "version": 3,
        "shape": image.shape,
        "typestr": image.dtype.str,
        "data": (address, pixels_of(image).is_read_only),
        "strides": None,
        "stream": None,
    }


methods.dlpack, methods.dlpack_device = dlpack, dlpack_device
methods.cuda_array_interface = cuda_array_interface
