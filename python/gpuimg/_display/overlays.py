"""Labels, outlines and points in a figure."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.colors import ListedColormap

from gpuimg._array import Array, compute
from gpuimg._array.host import as_numpy
from gpuimg._base.errors import ArgumentError
from gpuimg._display.colours import label_palette, palette_indices
from gpuimg._display.planes import Plane
from gpuimg._display.shrinking import Shrinkable
from gpuimg._engine.frames import as_columns
from gpuimg._operations._filtering import diamond, near
from gpuimg._operations.labels._point_tables import places_in

# So many lines of an outline's width fit along the longer side.
_OUTLINE_SIDE = 320
_POINT_STYLE = {"s": 22, "facecolors": "none", "edgecolors": "#ff5a36", "linewidths": 0.7}


class _BeforeDrawing(Artist):
    """Only now are the figure's layout, zoom and resolution known."""

    zorder = -math.inf

    def __init__(self, prepare: Callable[[], None]) -> None:
        super().__init__()
        self._prepare = prepare
        self.set_in_layout(False)

    def draw(self, renderer: Any) -> None:
        self._prepare()


def _draw_ids(
    panel: Any,
    plane: Plane,
    most: tuple[int, int],
    ids_at: Callable[..., Array],
    alpha: float | None,
) -> Any:
    """With no more pixels than the screen gives it, or Matplotlib would skip some."""
    palette, shape = label_palette() / 255, None
    scale = {"cmap": ListedColormap(palette), "vmin": -0.5, "vmax": len(palette) - 0.5}
    drawn = panel.imshow([[0]], interpolation="nearest", alpha=alpha, **scale, **plane.placed())

    def fit() -> None:
        nonlocal shape
        across, down = np.abs(drawn.get_window_extent().size)
        wanted = max(int(min(down, most[0])), 1), max(int(min(across, most[1])), 1)
        if wanted != shape:
            shape, indices = wanted, palette_indices(ids_at(wanted)).numpy()
            drawn.set_data(indices if alpha is None else np.ma.masked_equal(indices, 0))

    panel.apply_aspect()
    fit()
    panel.add_artist(_BeforeDrawing(fit))
    return drawn


def draw_labels(panel: Any, plane: Plane, alpha: float | None) -> Any:
    ids = plane.pixels.max(axis=0) if "c" in plane.pixels.axes else plane.pixels
    # A copy, since the user may change the labels before the figure is drawn.
    ids = ids[..., 0] if ids.ndim > 2 else ids.copy()
    return _draw_ids(panel, plane, (ids.shape[0], ids.shape[1]), Shrinkable(ids).to_shape, alpha)


def draw_outlines(panel: Any, plane: Plane, longest: float) -> None:
    """On a grid of their own, so that they are equally thin at any size of pixel."""
    if plane.pixels.ndim != 2:
        raise ArgumentError(f"outlines has the axes {plane.axes.names!r}; pick one channel")
    labels = Shrinkable(plane.pixels.copy())
    differs = " or ".join(f"a != {near(*offset)}" for offset in diamond(2))

    def rims(shape: tuple[int, int]) -> Array:
        return compute(f"where({differs}, a, 0)", None, a=labels.to_shape(shape))

    rows, columns = (math.ceil(_OUTLINE_SIDE * side / longest) for side in plane.sides())
    aspect = panel.get_aspect()
    _draw_ids(panel, plane, (rows, columns), rims, 1)
    panel.set_aspect(aspect)


def point_places(points: Any, plane: Plane) -> Any:
    """A row of y and x for each point of the first frame."""
    if hasattr(points, "keys"):
        table = as_columns(points)
        places = places_in(table, plane.axes)
        places = (
            places[table["frame"] == 0] if "frame" in table and "t" in plane.axes.names else places
        )
    else:
        places = as_numpy(points)
        if places.size and (
            places.ndim != 2 or places.shape[1] not in (2, len(plane.axes.spatial))
        ):
            raise ArgumentError(
                "points must be a table, or have a row of indices in array order for each point, "
                f"not the shape {places.shape}"
            )
    return np.pad(places, [(0, 0), (1, 0)])[:, -2:] if places.size else np.zeros((0, 2))


def draw_points(panel: Any, places: Any) -> None:
    limits = {"xlim": panel.get_xlim(), "ylim": panel.get_ylim()}
    panel.scatter(places[:, 1], places[:, 0], **_POINT_STYLE)
    panel.set(**limits)
