"""Local maxima and minima."""

from __future__ import annotations

from collections.abc import Callable

from numpy.typing import DTypeLike

from gpuimg._array import Array, as_array, compute
from gpuimg._engine import Destination, ImageLike, operation
from gpuimg._operations._family import member, publish
from gpuimg._operations._filtering import filtered
from gpuimg._operations._footprints import halo_of, radii

__all__ = ["detect_maxima_box", "detect_minima_box"]


def _peaks(image: Array, extreme: str, dtype: object) -> Array:
    """A pixel must beat the neighbours before it, unless the border leaves none, and match the
    rest.

    Those beside it along x are covered by their extreme over y and z, and those along y by theirs
    over z.
    """
    beats, is_stack = ">" if extreme == "maximum" else "<", image.ndim == 3
    layers = {"z": image, "y": filtered(image, extreme, (1, 0, 0)) if is_stack else image}
    layers["x"] = filtered(layers["y"], extreme, (0, 1, 0))
    terms = []
    for name, step in [("x", "{}, 0, 0"), ("y", "0, {}, 0"), ("z", "0, 0, {}")][: 2 + is_stack]:
        before, after = (f"neighbour({name}, {step.format(by)})" for by in (-1, 1))
        terms.append(f"z {beats}= {after} and (z {beats} {before} or ramp_{name}() == 0)")
    return compute(" and ".join([*terms, f"z {beats}= x"]), dtype, **layers)


def _detector(extreme: str) -> Callable[..., Array]:
    def body(
        source: ImageLike,
        destination: Destination = None,
        radius_x: float = 0,
        radius_y: float = 0,
        radius_z: float = 0,
        *,
        dtype: DTypeLike | None = None,
    ) -> Array:
        """The radii are those of a ``mean_box`` that smooths the image first. Of equal neighbours
        the first counts, by x, then y, then z; so a flat area marks its corner.
        """
        image = as_array(source)
        if any(reach := radii(image, radius_x, radius_y, radius_z)):
            image = filtered(image, "mean", reach, "float32")
        return _peaks(image, extreme, dtype)

    summary = f"A uint8 mask of the pixels that are the {extreme} among their 8 or 26 neighbours."
    return operation(result="uint8", reach=halo_of("radius", beyond=1))(member(body, summary))


detect_maxima_box = _detector("maximum")
detect_minima_box = _detector("minimum")

publish(globals())
