"""The widgets of napari.yaml. Lengths are in the units of a layer's scale.

magicgui builds each widget from the annotations, so those must be real objects.
"""

from collections.abc import Callable
from typing import Annotated, Any, Literal

import numpy as np
from magicgui import magic_factory
from magicgui.widgets import Table
from napari import current_viewer, layers
from napari.types import LayerDataTuple

from gpuimg._array import Array, axes_of
from gpuimg._array.host import is_lazy
from gpuimg._array.transfer import array
from gpuimg._array.xarrays import as_xarray
from gpuimg._base.axes import Axes
from gpuimg._base.errors import ArgumentError
from gpuimg._operations import everything as ops

Length = Annotated[
    float, {"min": 0, "max": 1e6, "step": 0.001, "tooltip": "in the units of the layer's scale"}
]
FirstAxis = Annotated[Literal["z", "time"], {"label": "first of 3 axes"}]

_FILTERS: dict[str, dict[str, Callable[..., Array]]] = {
    "median": {"box": ops.median_box, "sphere": ops.median_sphere},
    "mean": {"box": ops.mean_box, "sphere": ops.mean_sphere},
    "minimum": {"box": ops.minimum_box, "sphere": ops.minimum_sphere},
    "maximum": {"box": ops.maximum_box, "sphere": ops.maximum_sphere},
    "variance": {"box": ops.variance_box, "sphere": ops.variance_sphere},
    "opening": {"box": ops.opening_box, "sphere": ops.opening_sphere},
    "closing": {"box": ops.closing_box, "sphere": ops.closing_sphere},
    "top_hat": {"box": ops.top_hat_box, "sphere": ops.top_hat_sphere},
}
_THRESHOLDS: dict[str, Callable[..., Array]] = {
    "otsu": ops.threshold_otsu,
    "li": ops.threshold_li,
    "yen": ops.threshold_yen,
    "triangle": ops.threshold_triangle,
    "isodata": ops.threshold_isodata,
    "mean": ops.threshold_mean,
}

widget: Callable[[Callable[..., Any]], Any] = magic_factory(call_button="Run")


def _image_of(layer: Any, first_axis: str) -> Any:
    if layer is None:
        raise ArgumentError("choose a layer first")
    data = layer.data[0] if layer.multiscale else layer.data
    names = {1: "x", 2: "yx", 3: "zyx" if first_axis == "z" else "tyx", 4: "tzyx", 5: "tczyx"}[
        layer.ndim
    ]
    names += "s" * getattr(layer, "rgb", False)
    if isinstance(data, Array) and axes_of(data).has_frames:
        names = data.axes
    spacing = np.abs(layer.scale[-len(names.strip("tcs")) :]).tolist()
    if is_lazy(data):
        return as_xarray(data, Axes(names, tuple(spacing)))
    return array(data, axes=names, spacing=spacing)


def _in_pixels(layer: Any, length: float) -> list[float]:
    """Along x, y and z."""
    return [length / abs(size) for size in (*layer.scale[::-1], 1, 1)[:3]]


def _beside(layer: Any, result: Any, title: str, kind: str = "image") -> Any:
    place = {
        name: getattr(layer, name)
        for name in ("scale", "translate", "rotate", "shear", "affine", "units")
    }
    data = result.data if is_lazy(result) else result.numpy()
    return data, {"name": f"{layer.name}: {title}", **place}, kind


@widget
def blur(image: layers.Image, sigma: Length = 1, first_axis: FirstAxis = "z") -> LayerDataTuple:
    result = ops.gaussian_blur(_image_of(image, first_axis), None, *_in_pixels(image, sigma))
    return _beside(image, result, "blur")


@widget
def neighbourhood_filter(
    image: layers.Image,
    kind: Annotated[str, {"choices": list(_FILTERS)}] = "median",
    radius: Length = 1,
    shape: Literal["box", "sphere"] = "box",
    first_axis: FirstAxis = "z",
) -> LayerDataTuple:
    source, radii = _image_of(image, first_axis), map(round, _in_pixels(image, radius))
    return _beside(image, _FILTERS[kind][shape](source, None, *radii), kind)


@widget
def background(
    image: layers.Image, radius: Length = 50, first_axis: FirstAxis = "z"
) -> LayerDataTuple:
    source = _image_of(image, first_axis)
    result = ops.subtract_background(source, radius=_in_pixels(image, radius)[0])
    return _beside(image, result, "without background")


@widget
def threshold(
    image: layers.Image,
    method: Annotated[str, {"choices": list(_THRESHOLDS)}] = "otsu",
    sigma: Length = 1,
    first_axis: FirstAxis = "z",
) -> LayerDataTuple:
    blurred = ops.gaussian_blur(_image_of(image, first_axis), None, *_in_pixels(image, sigma))
    mask = _THRESHOLDS[method](blurred)
    return _beside(image, ops.label(mask), f"{method} labels", "labels")


@widget
def voronoi_otsu(
    image: layers.Image,
    spot_sigma: Length = 2,
    outline_sigma: Length = 2,
    first_axis: FirstAxis = "z",
) -> LayerDataTuple:
    # voronoi_otsu_labeling counts pixels, so its steps are taken here with the layer's scale.
    source = _image_of(image, first_axis)
    spots, outlines = (
        ops.gaussian_blur(source, None, *_in_pixels(image, s)) for s in (spot_sigma, outline_sigma)
    )
    mask = ops.threshold_otsu(outlines)
    seeds = ops.binary_and(ops.detect_maxima_box(spots), mask)
    return _beside(image, ops.masked_voronoi_labeling(seeds, mask), "Voronoi-Otsu", "labels")


@widget
def nuclei(
    image: layers.Image, diameter: Length = 10, first_axis: FirstAxis = "z"
) -> LayerDataTuple:
    source = _image_of(image, first_axis)
    result = ops.segment_nuclei(source, diameter=_in_pixels(image, diameter)[0])
    return _beside(image, result, "nuclei", "labels")


@widget
def measure(
    labels: layers.Labels, image: layers.Image | None = None, first_axis: FirstAxis = "z"
) -> None:
    intensity = None if image is None else _image_of(image, first_axis)
    table = ops.measure(_image_of(labels, first_axis), intensity)
    labels.features = {"index": table["label"], **table}
    if viewer := current_viewer():
        shown = Table({name: column.tolist() for name, column in table.items()})
        viewer.window.add_dock_widget(shown, name=f"{labels.name}: measurements", area="bottom")
