"""A NumPy image that does not fit its GPU."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpuimg._array import device_of
from gpuimg._array.devices import get_device
from gpuimg._base.errors import ArgumentError, MissingExtraError, OutOfMemoryError
from gpuimg._base.progress import progress
from gpuimg._engine.chunked import graphs
from gpuimg._engine.chunked.boxes import Grid
from gpuimg._engine.chunked.executor import each_value, planned
from gpuimg._engine.chunked.image import Lazy
from gpuimg._engine.record import Operation
from gpuimg._engine.roles import Role

# Room for a halo, and for the most intermediate images that an operation makes.
_BYTES_PER_PIXEL = 96
_SMALLEST_TILE = 1 << 10
_WAY_OUT = (
    "Filters, thresholds, labelling and measure work in tiles when they are given a NumPy or a "
    "Dask array; see docs/large-images.md. select_device('cpu') uses the host's memory."
)


def in_tiles(
    record: Operation, given: Mapping[str, Any], destination: Any, failure: OutOfMemoryError
) -> Any:
    """The result is a NumPy array, since it would not fit the GPU either."""
    import logging  # Slow to import, and rarely needed.

    values = [*each_value(given.values()), destination]
    # A kernel or a PSF may lie on the GPU, since every tile gets its own copy.
    small = [
        given.get(name) for name, role in record.parameters.roles.items() if role is Role.TABLE
    ]
    resident = device_of(value for value in values if not any(value is each for each in small))
    if (resident or get_device()).backend == "cpu":
        raise failure
    advice = "" if _WAY_OUT in str(failure) else f" {_WAY_OUT}"
    if resident or not record.takes_any_chunks:
        raise OutOfMemoryError(f"{failure}{advice}") from None
    arguments = given if destination is None else {**given, "dtype": destination.dtype}
    sizes = [np.size(value) for value in values if hasattr(value, "shape")]
    pixels = min(get_device().memory // _BYTES_PER_PIXEL, max(sizes, default=0) // 2)
    while pixels >= _SMALLEST_TILE:
        logging.getLogger("gpuimg").info("%s runs in tiles of %d pixels", record.name, pixels)
        try:
            return _delivered(_computed(record, arguments, pixels), destination)
        except OutOfMemoryError:
            pixels //= 4
        except MissingExtraError as error:
            raise OutOfMemoryError(f"{failure} In tiles, {error}") from None
    raise OutOfMemoryError(f"{failure}{advice}") from None


def _computed(record: Operation, arguments: Mapping[str, Any], pixels: int) -> Any:
    if record.is_local:
        image: Lazy = planned(record, arguments)
        grid = Grid.of_about(pixels, image.grid.shape, (1,) * image.ndim)
        return _filled(image.but(grid=grid), record.name)
    with graphs.dask("config").set(scheduler="synchronous"):
        made = planned(record, arguments, pixels)
        if not isinstance(made, Lazy):
            return made
        result = np.empty(made.shape, made.dtype)
        made.array().store(result, lock=False)
        return result


def _filled(image: Lazy, title: str) -> NDArray[Any]:
    result = np.empty(image.shape, image.dtype)
    places = [
        (frame, image.grid.box(index))
        for frame in np.ndindex(*image.frames)
        for index in image.grid
    ]
    for frame, box in progress(places, len(places), title):
        result[(*frame, *box)] = image.node.read(frame, box, {})
    return result


def _delivered(result: Any, destination: NDArray[Any] | None) -> Any:
    if destination is None:
        return result
    if destination.shape != result.shape:
        raise ArgumentError(
            f"the destination has shape {destination.shape}, but the result {result.shape}"
        )
    destination[...] = result
    return destination
