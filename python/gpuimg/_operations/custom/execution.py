"""Compiling and launching a user's kernel."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from gpuimg._array import Array, as_array, device_of, pixels_of
from gpuimg._array.devices import DeviceLike, find_device, get_device
from gpuimg._base.arguments import lengths
from gpuimg._base.errors import ArgumentError, ArgumentTypeError, DeviceError
from gpuimg._core import Image, custom
from gpuimg._operations.custom.dialect import header

__all__ = ["execute"]


def execute(
    anchor: str | os.PathLike[str] | None,
    opencl_kernel_filename: str | os.PathLike[str],
    kernel_name: str,
    global_size: Sequence[int],
    parameters: Mapping[str, Any],
    prog: object = None,
    constants: Mapping[str, object] | None = None,
    image_size_independent_kernel_compilation: bool | None = None,
    device: DeviceLike | None = None,
) -> None:
    """Run a kernel of your own, written in CLIJ's dialect of OpenCL C, on an OpenCL device.

    Parameters
    ----------
    anchor, opencl_kernel_filename
        The kernel's file, relative to the folder of the file ``anchor``: usually ``__file__``, or
        ``None`` for the working folder.
    global_size
        The number of threads along each axis, in array order: usually the destination's shape.
    parameters
        The kernel's arguments by name, in its order. An ``int`` or ``float`` has 32 bits, and a
        NumPy scalar its own type. The kernel may write to any array.
    constants
        Names to ``#define``.
    prog, image_size_independent_kernel_compilation
        Ignored. A kernel is compiled once for each combination of shapes and types.
    """
    from pathlib import Path  # It is slow to import.

    owner = device_of(parameters.values())
    chosen = (owner or get_device()) if device is None else find_device(device, strict=True)
    if chosen.backend != "opencl":
        raise DeviceError(
            f"execute runs OpenCL C, so it needs an OpenCL device, not {chosen.selector}. Call "
            "select_device('opencl') before making the arrays, or move them with .to('opencl')."
        )
    path = Path(anchor).parent / opencl_kernel_filename if anchor else Path(opencl_kernel_filename)
    try:
        text = path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise ArgumentError(f"cannot read the kernel {path}: {error.strerror}") from None
    threads = lengths(global_size, "global_size")[::-1]
    if len(threads) > 3:
        raise ArgumentError(f"global_size has up to three axes, not {len(threads)}")
    if bad := [name for name in (*parameters, *(constants or {})) if not str(name).isidentifier()]:
        raise ArgumentError(f"{bad[0]!r} cannot be a name in OpenCL C")
    images = {
        n: as_array(v, chosen) for n, v in parameters.items() if isinstance(v, Array | np.ndarray)
    }
    if bad := [name for name, image in images.items() if image.ndim > 3 or not image.size]:
        raise ArgumentError(f"{bad[0]} must have up to three axes, and at least one pixel")
    arguments = [
        pixels_of(images[n]) if n in images else _bytes(n, v) for n, v in parameters.items()
    ]
    if not all(threads):
        return
    # To tell afterwards which NumPy arrays the kernel wrote to.
    copies = {name: image.copy() for name, image in images.items() if image is not parameters[name]}
    source, beside = header(images, constants or {}) + text, Image.zeros(chosen, (1,), "uint8")
    custom.run(beside, source, kernel_name, (*threads, 1, 1, 1)[:3], arguments)
    for name, before in copies.items():
        if ((images[name] != before) & ((images[name] == images[name]) | (before == before))).any():
            if not parameters[name].flags.writeable:
                raise ArgumentError(f"the kernel wrote to {name}, which is read-only")
            parameters[name][...] = images[name].numpy()


def _bytes(name: str, value: object) -> bytes:
    if isinstance(value, float):
        return np.float32(value).tobytes()
    if isinstance(value, np.number) and not isinstance(value, np.int64):
        return value.tobytes()
    if not isinstance(value, int | np.integer | np.bool_):
        raise ArgumentTypeError(f"{name} must be an array or a number, not {type(value).__name__}")
    if not -(2**31) <= int(value) < 2**32:
        raise ArgumentError(f"{name}={value} does not fit 32 bits")
    return np.uint32(int(value) % 2**32).tobytes()
