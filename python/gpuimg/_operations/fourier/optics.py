"""Point spread functions from the optics, by Debye's scalar theory without aberrations."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpuimg._array import Array, axes_of, compute, table, viewed
from gpuimg._array.devices import get_device
from gpuimg._array.xarrays import named_pixels
from gpuimg._base import units
from gpuimg._base.arguments import finite, lengths, sequence
from gpuimg._base.axes import Axes
from gpuimg._base.errors import ArgumentError
from gpuimg._engine import Reach, operation

__all__ = ["confocal_psf", "widefield_psf"]

_NANOMETRES_OF_LIGHT = 150, 3000
_AIRY_RADIUS = 0.61
"""In wavelengths over the aperture."""
_STEPS_IN_AN_AIRY_RADIUS = 24
_MOST_PIXELS, _MOST_SAMPLES = 1 << 27, 1 << 25
_LONGEST_USUAL_SIDE = 255
_MOST_SUBPIXELS = 9
_PINHOLE_RINGS = 12


class _Optics(NamedTuple):
    """Lengths are in nanometres."""

    aperture: float
    immersion: float
    wavelength: float

    @property
    def airy_radius(self) -> float:
        return _AIRY_RADIUS * self.wavelength / self.aperture

    @property
    def cosine(self) -> float:
        """Of the steepest ray's angle."""
        return math.sqrt(1 - (self.aperture / self.immersion) ** 2)

    @property
    def focal_depth(self) -> float:
        """From the focus to the first dark point on the axis."""
        return self.wavelength / (self.immersion * (1 - self.cosine))

    def intensities(self, heights: NDArray[Any], radii: NDArray[Any]) -> NDArray[Any]:
        """A row for each height. The waves from all angles of the aperture are added up."""
        wavenumber, steepest = (
            2 * math.pi * self.immersion / self.wavelength,
            math.acos(self.cosine),
        )
        phase = wavenumber * (radii.max() * math.sin(steepest) + heights.max() * (1 - self.cosine))
        count = 64 + math.ceil(2 * phase)
        if count * max(len(radii), len(heights), phase) > _MOST_SAMPLES:
            raise ArgumentError("this PSF would span thousands of wavelengths; is the unit right?")
        angles = (np.arange(count) + 0.5) * steepest / count
        rings = _bessel(wavenumber * np.outer(np.sin(angles), radii))
        waves = np.exp(1j * wavenumber * np.outer(heights, np.cos(angles)))
        waves *= np.sqrt(np.cos(angles)) * np.sin(angles)
        parts = (np.einsum("ha,ar->hr", part, rings) for part in (waves.real, waves.imag))
        return np.asarray(sum(part * part for part in parts) / count**2)


def _bessel(values: NDArray[Any]) -> NDArray[Any]:
    """J₀, as the mean of waves from all directions; read from a table where that is shorter."""
    places, count = np.arange(0, values.max() + 0.04, 0.02), 16 + math.ceil(values.max() / 3)
    directions = np.cos((np.arange(count) + 0.5) * math.pi / 2 / count)
    known = sum(np.cos(places * direction) for direction in directions) / count
    return np.asarray(np.interp(values, places, known))


def _checked_optics(aperture: float, index: float, wavelength: float, name: str) -> _Optics:
    optics = _Optics(
        finite(aperture, "numerical_aperture"),
        finite(index, "refractive_index"),
        finite(wavelength, name),
    )
    if not 0.01 <= optics.aperture < optics.immersion <= 4:
        raise ArgumentError(
            f"numerical_aperture, {aperture}, must be from 0.01 up and below refractive_index, "
            f"{index}, which is 1 for air, 1.33 for water and 1.518 for oil"
        )
    if not _NANOMETRES_OF_LIGHT[0] <= optics.wavelength <= _NANOMETRES_OF_LIGHT[1]:
        raise ArgumentError(f"{name} is in nanometres, such as 520, and cannot be {wavelength}")
    return optics


def _grid_of(spacing: Any, unit: str | None) -> Axes:
    """``spacing`` may be an image that has one."""
    axes = axes_of(spacing) if isinstance(spacing, Array) else named_pixels(spacing)[1]
    if axes is not None or getattr(spacing, "ndim", 0) > 1:
        if axes is None or not axes.spacing:
            raise ArgumentError("this image has no spacing; give its pixel sizes in its place")
        spacing, unit = axes.spacing, axes.unit or unit
    sizes = tuple(finite(size, "each size in spacing") for size in sequence(spacing, "spacing"))
    if len(sizes) not in (2, 3) or min(sizes) <= 0:
        raise ArgumentError(f"spacing must be a pixel's size along (z,) y and x, not {sizes}")
    if not isinstance(unit, str) or units.factor(unit, "nm") is None:
        raise ArgumentError(f"unit must be a length such as 'um' or 'nm', not {unit!r}")
    return Axes("zyx"[3 - len(sizes) :], sizes, unit)


def _sampled(
    intensities: Callable[[NDArray[Any], NDArray[Any]], NDArray[Any]],
    optics: _Optics,
    grid: Axes,
    shape: Sequence[int] | None,
    usual_reach: tuple[float, float],
) -> Array:
    """``usual_reach`` is along z and across. A camera's pixel gathers the light of all its area."""
    sizes = np.multiply(grid.spacing or (), units.factor(grid.unit, "nm") or 1)
    if shape is None:
        reach = np.array([usual_reach[0], usual_reach[1], usual_reach[1]][-len(sizes) :])
        shape = np.minimum(2 * np.ceil(reach / sizes) + 1, _LONGEST_USUAL_SIDE).astype(int).tolist()
    shape = lengths(shape, "shape")
    if len(shape) != len(sizes) or not 0 < math.prod(shape) <= _MOST_PIXELS:
        raise ArgumentError(
            f"shape must have {len(sizes)} lengths and at most 2²⁷ pixels, not {shape}"
        )
    *planes, rows, columns = (np.arange(n) - n // 2 for n in shape)
    step = optics.airy_radius / _STEPS_IN_AN_AIRY_RADIUS
    steps = sizes[-2:] / step
    farthest = math.hypot(*(steps * (np.array(shape[-2:]) // 2 + 1)))
    if not farthest < math.sqrt(_MOST_SAMPLES):
        raise ArgumentError("this PSF would span hundreds of wavelengths; is the unit right?")
    distances = np.abs(planes[0]) if planes else np.zeros(1, int)
    radii = step * np.arange(math.ceil(farthest) + 2)
    profiles = intensities(np.arange(distances.max() + 1) * sizes[0], radii)[distances]
    own = functools.partial(table, device=get_device())
    operands = {
        "profiles": own((profiles / profiles.max()).ravel(), "float32"),
        "start": own(len(radii) * np.arange(len(profiles))[:, None, None], "float32"),
    }
    formula = """radius = sqrt(y * y + x * x)
index = uint32(start + floor(radius))
a + profiles[index] + (radius - floor(radius)) * (profiles[uint32(index + 1)] - profiles[index])"""
    count = min(math.ceil(4 * sizes[-2:].max() / optics.airy_radius) | 1, _MOST_SUBPIXELS)
    total: Any = 0.0
    for down, across in np.ndindex(count, count):
        y = own((rows[:, None] + (down + 0.5) / count - 0.5) * steps[0], "float32")
        x = own((columns + (across + 0.5) / count - 0.5) * steps[1], "float32")
        total = compute(formula, "float32", a=total, y=y, x=x, **operands)
    return viewed(compute("a / b", None, a=total, b=float(total.sum())), shape, grid)


@operation(result=None, reach=Reach.ARRAY, as_given=True)
def widefield_psf(
    spacing: Any,
    *,
    numerical_aperture: float,
    wavelength: float,
    refractive_index: float,
    unit: str = "um",
    shape: Sequence[int] | None = None,
) -> Array:
    """Calculate the image of a point in a widefield microscope, for ``deconvolve``.

    It is that of perfect optics, with a sample whose refractive index matches the immersion.
    Deep in a sample that does not, ``psf_from_beads`` is truer.

    Parameters
    ----------
    spacing : sequence of float, or Array
        The size of a pixel along (z,) y and x, or an image that knows its own.
    numerical_aperture : float
        Of the objective, where it is written after the magnification.
    wavelength : float
        Of the emitted light, in nanometres.
    refractive_index : float
        Of the immersion: 1 for air, 1.33 for water, 1.518 for oil.
    unit : str, optional
        Of a ``spacing`` that is given as numbers.
    shape : sequence of int, optional
        The default holds the cone of light to three times the focal depth. Light spreads farther,
        so a shape as deep as the stack removes more haze.

    Returns
    -------
    Array
        The PSF, with that spacing and a sum of 1. Its focus is the pixel ``length // 2``.

    Examples
    --------
    >>> psf = gpuimg.widefield_psf(
    ...     (0.3, 0.1, 0.1), numerical_aperture=1.2, wavelength=520, refractive_index=1.33
    ... )
    >>> psf.shape, psf.spacing
    ((15, 105, 105), (0.3, 0.1, 0.1))
    """
    optics = _checked_optics(numerical_aperture, refractive_index, wavelength, "wavelength")
    grid, depth = _grid_of(spacing, unit), 3 * optics.focal_depth
    cone = depth * optics.aperture / optics.immersion / optics.cosine if "z" in grid.names else 0
    across = max(cone + 3 * optics.airy_radius, 8 * optics.airy_radius)
    return _sampled(optics.intensities, optics, grid, shape, (depth, across))


@operation(result=None, reach=Reach.ARRAY, as_given=True)
def confocal_psf(
    spacing: Any,
    *,
    numerical_aperture: float,
    wavelength: float,
    refractive_index: float,
    excitation: float | None = None,
    pinhole: float = 1,
    unit: str = "um",
    shape: Sequence[int] | None = None,
) -> Array:
    """Calculate the image of a point in a confocal microscope, for ``deconvolve``.

    It is the light that excites a point, times the share of its own that passes the pinhole. The
    optics are taken to be perfect, as in ``widefield_psf``.

    Parameters
    ----------
    spacing : sequence of float, or Array
        The size of a pixel along (z,) y and x, or an image that knows its own.
    numerical_aperture : float
        Of the objective.
    wavelength : float
        Of the emitted light, in nanometres.
    refractive_index : float
        Of the immersion: 1 for air, 1.33 for water, 1.518 for oil.
    excitation : float, optional
        The laser's wavelength in nanometres. The default is that of the emitted light.
    pinhole : float, optional
        Its diameter in Airy units of the emitted light, up to 20.
    unit : str, optional
        Of a ``spacing`` that is given as numbers.
    shape : sequence of int, optional
        The default holds all but the faintest light.

    Returns
    -------
    Array
        The PSF, with that spacing and a sum of 1. Its focus is the pixel ``length // 2``.

    Examples
    --------
    >>> psf = gpuimg.confocal_psf(
    ...     (0.2, 0.05, 0.05), numerical_aperture=1.4, wavelength=520, refractive_index=1.518
    ... )
    >>> round(float(psf.sum()), 4)
    1.0
    """
    emitted = _checked_optics(numerical_aperture, refractive_index, wavelength, "wavelength")
    laser = wavelength if excitation is None else excitation
    exciting = _checked_optics(numerical_aperture, refractive_index, laser, "excitation")
    if not 0 <= (opening := finite(pinhole, "pinhole")) <= 20:
        raise ArgumentError(f"pinhole must be from 0 to 20 Airy units, not {pinhole}")
    rim, rings = opening * emitted.airy_radius, _PINHOLE_RINGS * math.ceil(max(opening, 1))

    def intensities(heights: NDArray[Any], radii: NDArray[Any]) -> NDArray[Any]:
        wider = np.arange(0, radii[-1] + rim + 2 * radii[1], radii[1])
        shares = (np.arange(rings) + 0.5) / rings
        offsets = rim * np.outer(shares, np.exp(1j * math.pi * shares)).ravel()
        distances, areas = np.abs(radii[:, None] + offsets), np.repeat(shares, rings)
        passed = [
            (np.interp(distances, wider, row) * areas).sum(axis=1)
            for row in emitted.intensities(heights, wider)
        ]
        return np.asarray(exciting.intensities(heights, radii) * passed)

    reach = (2 + opening) * emitted.focal_depth, (3 + opening) * emitted.airy_radius
    return _sampled(intensities, emitted, _grid_of(spacing, unit), shape, reach)
