"""A generated field of crowded cells, with the truth about it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpuimg._array import Array, axes_of, viewed
from gpuimg._array.devices import device
from gpuimg._array.transfer import array
from gpuimg._base.arguments import lengths, whole_number
from gpuimg._base.errors import ArgumentError
from gpuimg._core import regions

_CHANNELS = ("nuclei", "cytoplasm", "membrane", "spots")
_MICROMETRES_PER_PIXEL = 0.5
_SMALLEST_RADIUS = 3
# The share of the field that the nuclei fill, by its number of axes.
_FILLED = {2: 0.15, 3: 0.06}
# In the radii of a nucleus: between the centres of neighbours, and from a centre to a cell's edge.
_NEIGHBOURS = (1.9, 4.2)
_CELL = (2.0, 2.8)
_IN_COLONIES = 0.85
_SPOT_SIGMA = 1.3
_CAMERA_OFFSET, _READ_NOISE = 100, 4


class CellSample(NamedTuple):
    """What ``sample_cells`` gives."""

    image: Array
    nuclei: Array
    cells: Array
    spots: dict[str, NDArray[Any]]


def sample_cells(shape: Sequence[int] = (512, 512), count: int = 90, seed: int = 0) -> CellSample:
    """Make a noisy image of crowded cells in four stains, with their true labels, to try things on.

    The cells grow in colonies. Their nuclei differ in size, shape and brightness, are mottled, and
    often touch. The light falls off toward the corners.

    Parameters
    ----------
    shape : sequence of int, optional
        The lengths (y, x) or (z, y, x), in pixels.
    count : int, optional
        How many cells; the more, the smaller they are. Too many for the shape are an error.
    seed : int, optional
        The same seed gives the same image.

    Returns
    -------
    image : Array
        In uint16, with pixels of 0.5 µm and the channels nuclei, cytoplasm, membrane and spots.
    nuclei, cells : Array
        The true labels, which share their ids.
    spots : dict
        The true spots as a table, with the columns of ``measure`` for a centroid, and the
        ``parent`` cell. Their standard deviation is 0.65 µm.

    See Also
    --------
    sample_nuclei : Only nuclei, which lie apart.

    Examples
    --------
    >>> sample = gpuimg.sample_cells((160, 160), count=12)
    >>> print(sample.image.shape, sample.image.channel_names, sample.cells.max())
    (4, 160, 160) ('nuclei', 'cytoplasm', 'membrane', 'spots') 12
    """
    shape, count = lengths(shape, "shape"), whole_number(count, "count")
    if len(shape) not in (2, 3) or count < 1:
        raise ArgumentError(f"a sample has 2 or 3 axes and a cell at least, not {shape}, {count}")
    ball = math.pi if len(shape) == 2 else 4 / 3 * math.pi
    radius = (_FILLED[len(shape)] * math.prod(shape) / count / ball) ** (1 / len(shape))
    if radius < _SMALLEST_RADIUS or min(shape) < 2 * _SMALLEST_RADIUS:
        raise ArgumentError(f"{count} cells do not fit the shape {shape}; ask for fewer")
    random = np.random.default_rng(seed)
    with device("cpu"):
        field = _Field(shape, radius, random)
        for label, centre in enumerate(_centres(shape, count, radius, random), 1):
            field.add_cell(label, centre)
        places = field.spot_places()
        pixels = field.photographed(places)
    spacing = (_MICROMETRES_PER_PIXEL,) * len(shape)
    image = array(pixels, axes="c" + "zyx"[-len(shape) :], spacing=spacing, unit="um")
    spots = {"label": np.arange(len(places)) + 1} | {
        f"centroid-{axis}": column * _MICROMETRES_PER_PIXEL for axis, column in enumerate(places.T)
    }
    spots |= {"parent": field.cells[tuple(places.round().astype(int).T)].astype(np.int64)}
    return CellSample(
        viewed(image, image.shape, axes_of(image)._replace(channel_names=_CHANNELS)),
        array(field.nuclei, spacing=spacing, unit="um"),
        array(field.cells, spacing=spacing, unit="um"),
        spots | {"unit": np.full(len(places), "um")},
    )


def _centres(
    shape: tuple[int, ...], count: int, radius: float, random: np.random.Generator
) -> list[NDArray[np.float64]]:
    """Most beside an earlier one. A grid of them finds the neighbours."""
    least, centres = _NEIGHBOURS[0] * radius, list[NDArray[np.float64]]()
    by_square: dict[tuple[int, ...], list[NDArray[np.float64]]] = {}
    around = np.array(list(np.ndindex(*[3] * len(shape)))) - 1
    while len(centres) < count:
        centre = random.random(len(shape)) * np.subtract(shape, 1)
        if centres and random.random() < _IN_COLONIES:
            way = random.normal(size=len(shape))
            away = radius * random.uniform(*_NEIGHBOURS) / math.hypot(*way)
            centre = centres[random.integers(len(centres))] + way * away
        square = (centre // least).astype(int)
        near = (by_square.get(key, ()) for key in map(tuple, (square + around).tolist()))
        is_inside = (centre >= 0).all() and (centre <= np.subtract(shape, 1)).all()
        if is_inside and all(math.dist(centre, other) >= least for some in near for other in some):
            centres.append(centre)
            by_square.setdefault(tuple(square.tolist()), []).append(centre)
    return centres


class _Field:
    """Each pixel belongs to the nucleus and the cell in which it lies deepest."""

    def __init__(self, shape: tuple[int, ...], radius: float, random: np.random.Generator) -> None:
        self.shape, self.radius, self.random = shape, radius, random
        self.nuclei, self.cells = np.zeros(shape, np.uint32), np.zeros(shape, np.uint32)
        # From 0 at a centre to 1 at the edge.
        self.in_nucleus, self.in_cell = np.ones(shape, np.float32), np.ones(shape, np.float32)
        self.warps = [0.22 * radius * self.clouds(radius) for _ in shape]

    def clouds(self, sigma: float) -> NDArray[np.float32]:
        """Smooth noise with a standard deviation of 1."""
        margin = int(2 * sigma)
        noise = self.random.standard_normal([n + 2 * margin for n in self.shape], np.float32)
        smooth = _blurred(noise, sigma)[tuple(slice(margin, margin + n) for n in self.shape)]
        return np.asarray(smooth / smooth.std(dtype=float), np.float32)

    def add_cell(self, label: int, centre: NDArray[np.float64]) -> None:
        random, axes, reach = self.random, len(self.shape), 5 * self.radius
        box = tuple(slice(max(int(at - reach), 0), int(at + reach) + 1) for at in centre)
        grid = np.ogrid[
            tuple(slice(*part.indices(n)) for part, n in zip(box, self.shape, strict=True))
        ]
        way = random.normal(size=axes)
        way /= math.hypot(*way)

        def depth(size: float, stretch: float, warp: float) -> NDArray[Any]:
            sides = zip(grid, centre, self.warps, strict=True)
            offsets = [along - at + warp * shift[box] for along, at, shift in sides]
            lengthwise = sum(offset * part for offset, part in zip(offsets, way, strict=True))
            squares = sum(offset**2 for offset in offsets)
            return np.asarray(
                np.sqrt(squares * stretch + lengthwise**2 * (1 / stretch - stretch)) / size
            )

        size = self.radius * random.uniform(0.85, 1.15)
        nucleus = depth(size, random.uniform(1, 1.45), 0.3)
        cell = depth(size * random.uniform(*_CELL), random.uniform(1, 1.6), 1)
        for labels, deepest, own in (
            (self.nuclei, self.in_nucleus, nucleus),
            (self.cells, self.in_cell, cell),
        ):
            labels[box][own < deepest[box]] = label
            np.minimum(deepest[box], own, out=deepest[box])
        self.cells[box] = np.where(self.nuclei[box], self.nuclei[box], self.cells[box])

    def by_cell(self, labels: NDArray[np.uint32], low: float, high: float) -> NDArray[np.float32]:
        values = self.random.uniform(low, high, labels.max() + 1).astype(np.float32)
        values[0] = 0
        return np.asarray(values[labels])

    def spot_places(self) -> NDArray[np.float64]:
        """Some cells have many, and some none."""
        per_pixel = np.square(self.by_cell(self.cells, 0, 1)) * 3 / self.radius ** len(self.shape)
        inside = np.zeros(self.shape, bool)
        inside[(slice(3, -3),) * len(self.shape)] = True
        pixels = np.argwhere((self.random.random(self.shape, np.float32) < per_pixel / 2) & inside)
        places = self.random.uniform(-0.45, 0.45, pixels.shape) + pixels
        in_space = np.pad(places, [(0, 0), (3 - len(self.shape), 0)])
        return np.asarray(places[regions.spaced_out(in_space, 5 * _SPOT_SIGMA)])

    def photographed(self, spots: NDArray[np.float64]) -> NDArray[np.uint16]:
        is_wall = np.zeros(self.shape, bool)
        for axis in range(len(self.shape)):
            before, after = (
                (slice(None),) * axis + (part,) for part in (slice(-1), slice(1, None))
            )
            differs = self.cells[before] != self.cells[after]
            is_wall[before] |= differs
            is_wall[after] |= differs
        nuclei = self.by_cell(self.nuclei, 500, 1500) * (1 - 0.3 * self.in_nucleus**4)
        cytoplasm = self.by_cell(self.cells, 350, 650) * (1 - 0.5 * self.in_cell**2)
        cytoplasm *= np.where(self.nuclei, 0.45, np.where(is_wall, 0.6, 1)).astype(np.float32)
        stains = [
            nuclei * (1 + 0.1 * self.clouds(self.radius / 7)),
            cytoplasm * (1 + 0.08 * self.clouds(self.radius / 5)),
            450 * is_wall * (1 + 0.25 * self.clouds(self.radius / 3)) + 25 * (self.cells > 0),
            0.08 * cytoplasm,
        ]
        light = np.array([_blurred(stain, 0.9) for stain in stains]).clip(0) + 30
        for place in spots:
            box = tuple(
                slice(max(int(at) - 5, 0), min(int(at) + 7, n))
                for at, n in zip(place, self.shape, strict=True)
            )
            squares = sum((along - at) ** 2 for along, at in zip(np.ogrid[box], place, strict=True))
            light[3][box] += self.random.uniform(150, 400) * np.exp(-squares / (2 * _SPOT_SIGMA**2))
        y, x = np.ix_(*(np.linspace(-1, 1, length) for length in self.shape[-2:]))
        photons = self.random.poisson(light * (1 - 0.2 * (y**2 + x**2)))
        noisy = photons + self.random.normal(_CAMERA_OFFSET, _READ_NOISE, photons.shape)
        return np.asarray(noisy.round(), np.uint16)


def _blurred(pixels: NDArray[Any], sigma: float) -> NDArray[np.float32]:
    from gpuimg._operations.linear import gaussian_blur  # A plain sample needs no operation.

    return gaussian_blur(pixels, None, sigma, sigma, sigma).get()
