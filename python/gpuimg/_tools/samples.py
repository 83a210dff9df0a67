"""Generated images with a known answer, for demonstrations, checks and benchmarks."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gpuimg._base.arguments import lengths, whole_number
from gpuimg._base.errors import ArgumentError
from gpuimg._tools.cell_samples import sample_cells

__all__ = ["sample_cells", "sample_nuclei"]

_SMALLEST_CELL = 12
_BACKGROUND, _NOISE = 400, 40


def sample_nuclei(
    shape: Sequence[int] = (512, 512), count: int = 60, seed: int = 0
) -> NDArray[np.uint16]:
    """Make a noisy image of bright, elliptical nuclei that do not touch, to try things on.

    A blur of σ = 1, Otsu's threshold and labelling find exactly ``count`` objects.

    Parameters
    ----------
    shape : sequence of int, optional
        The lengths (y, x) or (z, y, x), in pixels.
    count : int, optional
        How many nuclei; the more, the smaller they are. Each needs at least 12 pixels along every
        axis, and too many for the shape are an error.
    seed : int, optional
        The same seed gives the same image.

    Returns
    -------
    numpy.ndarray
        The image in uint16, with a background of about 400 and nuclei of 2000 to 3500.

    Examples
    --------
    >>> image = gpuimg.sample_nuclei((96, 96), count=7)
    >>> int(gpuimg.gauss_otsu_labeling(image, outline_sigma=1).max())
    7
    """
    shape, count = lengths(shape, "shape"), whole_number(count, "count")
    if len(shape) not in (2, 3) or count < 1:
        raise ArgumentError(
            f"a sample has 2 or 3 axes and a nucleus at least, not {shape}, {count}"
        )
    grid = _grid(shape, count)
    cell = np.array(shape) / grid
    random = np.random.default_rng(seed)
    image = random.standard_normal(shape, np.float32)
    image *= _NOISE
    image += _BACKGROUND
    # One nucleus to a cell, clear of its walls.
    for index in random.choice(math.prod(grid), count, replace=False):
        radii = random.uniform(0.24, 0.34, len(shape)) * cell.min()
        corner = np.unravel_index(index, grid) * cell
        margin = radii + 2
        centre = corner + margin + random.random(len(shape)) * np.maximum(cell - 2 * margin, 0)
        _add_nucleus(image, centre - 0.5, radii, random.uniform(2000, 3000))
    return image.clip(0, None, out=image).astype(np.uint16)


def _grid(shape: tuple[int, ...], count: int) -> list[int]:
    """Cells along each axis: as few as hold ``count``, and as near to cubes as they can be."""
    grid = [1] * len(shape)
    while min(length / cells for length, cells in zip(shape, grid, strict=True)) >= _SMALLEST_CELL:
        if math.prod(grid) >= count:
            return grid
        grid[max(range(len(shape)), key=lambda axis: shape[axis] / (grid[axis] + 1))] += 1
    raise ArgumentError(f"{count} nuclei do not fit the shape {shape}; ask for fewer")


def _add_nucleus(
    image: NDArray[np.float32],
    centre: NDArray[np.float64],
    radii: NDArray[np.float64],
    brightness: float,
) -> None:
    box = tuple(
        slice(max(int(middle - radius - 1), 0), min(int(middle + radius + 2), length))
        for middle, radius, length in zip(centre, radii, image.shape, strict=True)
    )
    offsets = zip(np.ogrid[box], centre, radii, strict=True)
    distance = np.sqrt(sum(((along - middle) / radius) ** 2 for along, middle, radius in offsets))
    # Brightest in the middle, with an edge about two pixels wide.
    edge = np.clip((1 - distance) * radii.min() / 2 + 0.5, 0, 1)
    image[box] += brightness * edge * (1 - 0.15 * np.minimum(distance, 1) ** 2)
