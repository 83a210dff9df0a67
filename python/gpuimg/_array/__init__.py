"""``Array``, its devices and its methods, and the way in and out for other libraries' arrays."""

# These register the methods of Array.
import gpuimg._array.indexing
import gpuimg._array.lending
import gpuimg._array.operators
import gpuimg._array.reductions  # noqa: F401
from gpuimg._array.array import Array, axes_of, pixels_of, with_pixels
from gpuimg._array.formula.compute import add_up, compute
from gpuimg._array.inputs import as_array, device_of
from gpuimg._array.results import holding_type
from gpuimg._array.shapes import converted, table, viewed, with_axes

__all__ = [
    "Array",
    "add_up",
    "as_array",
    "axes_of",
    "compute",
    "converted",
    "device_of",
    "holding_type",
    "pixels_of",
    "table",
    "viewed",
    "with_axes",
    "with_pixels",
]
