"""Growing and shrinking masks by one pixel. Any non-zero pixel is foreground."""

from __future__ import annotations

from collections.abc import Callable

from numpy.typing import DTypeLike

from gpuimg._array import Array, as_array, converted
from gpuimg._engine import Destination, ImageLike, operation
from gpuimg._operations._family import member, publish
from gpuimg._operations._filtering import diamond, filtered, near, stencil
from gpuimg._operations._footprints import fixed_halo, radii

__all__ = [
    "binary_edge_detection",
    "dilate_box",
    "dilate_box_slice_by_slice",
    "dilate_sphere",
    "dilate_sphere_slice_by_slice",
    "erode_box",
    "erode_box_slice_by_slice",
    "erode_sphere",
    "erode_sphere_slice_by_slice",
]


def _step(name: str, shape: str, radius_z: int = 1, parameters: str = "") -> Callable[..., Array]:
    def body(
        source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
    ) -> Array:
        """Any non-zero pixel is foreground, and the result is a uint8 mask of 0 and 1. Borders
        repeat the edge pixel.
        """
        mask = converted(as_array(source), "bool")
        return filtered(mask, name, radii(mask, 1, 1, radius_z), dtype, sphere=shape == "sphere")

    verb, scope = (
        "Grow" if name == "maximum" else "Shrink",
        "" if radius_z else " within each plane",
    )
    ways = "faces, edges and corners" if shape == "box" else "faces only"
    described = member(body, f"{verb} a mask by one pixel{scope}, across {ways}.", parameters)
    return operation(result="uint8", reach=fixed_halo(radius_z, 1, 1))(described)


dilate_box = _step("maximum", "box")
dilate_sphere = _step("maximum", "sphere")
dilate_box_slice_by_slice = _step("maximum", "box", 0, "src dst")
dilate_sphere_slice_by_slice = _step("maximum", "sphere", 0, "src dst")
erode_box = _step("minimum", "box")
erode_sphere = _step("minimum", "sphere")
erode_box_slice_by_slice = _step("minimum", "box", 0)
erode_sphere_slice_by_slice = _step("minimum", "sphere", 0)

binary_edge_detection = stencil(
    lambda axes: f"a and not ({' and '.join(near(*offset) for offset in diamond(axes))})",
    "A uint8 mask of the non-zero pixels that share a face with a pixel of 0.",
    "uint8",
)

publish(globals())
