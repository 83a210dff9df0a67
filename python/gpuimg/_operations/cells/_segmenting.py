"""Nuclei of a known size."""

from __future__ import annotations

from gpuimg._array import Array
from gpuimg._engine import model_of
from gpuimg._engine.windows import pointwise
from gpuimg._operations._footprints import pixel_sizes
from gpuimg._operations._objects import Column, Objects
from gpuimg._operations.cells._foreground import foreground_codes
from gpuimg._operations.cells._sizes import Diameter
from gpuimg._operations.labels._choosing import Brightness, keep_by_intensity
from gpuimg._operations.labels._splitting import Splitting, split_clumps

# In diameters.
_DEPTH_BLUR = 0.125
_SEED_DISTANCE = 0.37
_SMALLEST = 0.25
_DEEPEST = 10
_LEAST_SOLID_SHARE = 0.55


def nuclei_of_size(
    image: Array, size: Diameter, threshold: float | None, max_extent: float
) -> Array:
    """``max_extent`` counts pixels along x."""
    how = Splitting(
        sigmas=size.times(_DEPTH_BLUR)[::-1],
        deepest=_DEEPEST * size.x * pixel_sizes(model_of(image))[2],
        least_distance=_SEED_DISTANCE * size.x,
    )

    def are_nuclei(objects: Objects, solid: Brightness) -> Column:
        is_large = objects.area >= size.pixels(_SMALLEST)
        return is_large & (solid.sum > _LEAST_SOLID_SHARE * objects.area)

    codes = foreground_codes(image, size, threshold)
    labels = split_clumps(codes, how, max_extent)
    return keep_by_intensity(labels, pointwise("a & 1", "uint8", a=codes), are_nuclei, relabel=True)
