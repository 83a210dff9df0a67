"""The exceptions and the warning. The Rust core raises these same classes."""

from __future__ import annotations

import sys
import warnings

import numpy as np

__all__ = [
    "ArgumentError",
    "ArgumentTypeError",
    "AxisError",
    "DeviceError",
    "FileError",
    "GpuimgError",
    "GpuimgWarning",
    "IndexingError",
    "InternalError",
    "MissingExtraError",
    "MissingFileError",
    "OutOfMemoryError",
]


class GpuimgError(Exception):
    """The base of every error that gpuimg raises."""


class ArgumentError(GpuimgError, ValueError):
    """An argument has a value that the operation cannot use."""


class ArgumentTypeError(GpuimgError, TypeError):
    """An argument, or an image's dtype, is of the wrong kind."""


class IndexingError(GpuimgError, IndexError):
    """An index does not fit its array."""


class AxisError(GpuimgError, np.exceptions.AxisError):
    """An array has no such axis."""


class DeviceError(GpuimgError, RuntimeError):
    """A device is missing, or its driver or compiler failed."""


class OutOfMemoryError(GpuimgError, MemoryError):
    """An image does not fit the memory of the device or the host."""


class FileError(GpuimgError, OSError, ValueError):
    """A file cannot be read or written."""


class MissingFileError(FileError, FileNotFoundError):
    """A file does not exist."""


class MissingExtraError(GpuimgError, ImportError):
    """An optional library is not installed. The message gives the command."""


class LazyInputError(ArgumentTypeError):
    """A Dask array was given where the whole image is needed."""


class InternalError(GpuimgError, RuntimeError):
    """A fault in gpuimg itself."""


class GpuimgWarning(UserWarning):
    """The call goes on, but perhaps not as it was meant."""


def warn(message: str) -> None:
    """Warn at the user's line, however deep in the package the call is."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith(
        ("gpuimg.", "contextlib")
    ):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, GpuimgWarning, stacklevel=level)


def print_warnings() -> None:
    """For a command. Its own tell of results, so no setting may hide them."""

    def show(message: Warning | str, *_: object, **__: object) -> None:
        print(f"gpuimg: warning: {message}", file=sys.stderr, flush=True)

    warnings.showwarning = show
    warnings.simplefilter("default", GpuimgWarning)
