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
from gpuimg._engine import Reach, operation
from gpuimg._operations.custom.dialect import header

__all__ = ["execute"]


@operation(result=None, reach=Reach.ARRAY, as_given=True)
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

    The kernel writes its results into arrays among its parameters, NumPy arrays included. For each
    array it gets macros such as ``READ_IMAGE`` and ``WRITE_IMAGE``, which docs/custom-kernels.md
    lists. Reading with them beyond a border repeats the edge pixel. A kernel that indexes an array
    directly is not checked, and can crash the process.

    Parameters
    ----------
    anchor : str or path or None
        A file in whose folder the kernel lies: usually ``__file__``, or ``None`` for the working
        folder.
    opencl_kernel_filename : str or path
        The kernel's file, relative to that folder.
    kernel_name : str
        The name of the ``__kernel`` function in it.
    global_size : sequence of int
        The number of threads along each axis, in array order: usually the destination's shape.
    parameters : dict
        The kernel's arguments by name, in its order. An array has up to three axes. An ``int`` or
        ``float`` has 32 bits, and so has NumPy's int64 or float64; any other NumPy scalar has its
        own type. The kernel may write to any array.
    prog : object, optional
        Ignored.
    constants : dict, optional
        Names to ``#define``, with their values.
    image_size_independent_kernel_compilation : bool, optional
        Ignored. A kernel is compiled once for each combination of shapes and types.
    device : Device or str or int, optional
        The OpenCL device to run on. By default it is that of the arrays, or else the selected one.

    See Also
    --------
    evaluate : A formula for each pixel, on any device.

    Examples
    --------
    >>> from pathlib import Path
    >>> kernel = "__kernel void twice(IMAGE_a_TYPE a) { a[get_global_id(0)] *= 2; }"
    >>> _ = Path("twice.cl").write_text(kernel)
    >>> a = np.array([1, 2, 3], np.float32)
    >>> gpuimg.execute(None, "twice.cl", "twice", [3], {"a": a}, device="opencl")  # doctest: +SKIP
    >>> print(a)  # doctest: +SKIP
    [2. 4. 6.]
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
