"""Figures, drawn with Matplotlib."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from gpuimg._array import Array, as_array, axes_of, viewed
from gpuimg._base import units
from gpuimg._base.arguments import lengths
from gpuimg._base.axes import Axes, common_axes
from gpuimg._base.errors import ArgumentError
from gpuimg._base.profiling import profiled
from gpuimg._display.colours import Contrast, as_rgb, checked_percentiles
from gpuimg._display.planes import Plane, plane_of
from gpuimg._engine import ImageLike

__all__ = ["imshow", "imshow_orthogonal"]

_LONGEST_SIDE = 4096
# Fewer than a figure has.
_FEW_PIXELS = 320


@profiled
def imshow(
    image: ImageLike,
    title: str | None = None,
    labels: bool = False,
    min_display_intensity: float | None = None,
    max_display_intensity: float | None = None,
    color_map: Any = None,
    plot: Any = None,
    colorbar: bool = False,
    colormap: Any = None,
    alpha: float | None = None,
    continue_drawing: bool = False,
    mute_warning: bool = False,
    *,
    outlines: ImageLike | None = None,
    scale_bar: bool = True,
    points: Any = None,
    percentiles: Sequence[float] | None = None,
) -> None:
    """Show an image: a stack as its maximum along z, and a time-lapse by its first frame.

    RGB stays RGB, and channels are mixed in cyan, magenta and yellow. An image with a spacing is
    drawn at its true aspect ratio. The ticks count pixels.

    Parameters
    ----------
    image : array_like
        The image to show.
    title : str, optional
        Text to put above it.
    labels : bool, optional
        Give each id its own colour, the same in every picture, on black. With ``alpha`` the
        background is clear. Where the figure has fewer pixels than the image, small objects and
        thin lines are drawn wider, so that none vanishes.
    min_display_intensity, max_display_intensity : float, optional
        The values at the dark and the bright end. The default follows the values shown.
    color_map : str or matplotlib.colors.Colormap, optional
        Another name for ``colormap``, which wins if both are given.
    plot : matplotlib.axes.Axes, optional
        Axes to draw in; the figure is then yours to show.
    colorbar : bool, optional
        Whether to add a bar that tells the value of each colour.
    colormap : str or matplotlib.colors.Colormap, optional
        Matplotlib's name or object, for an image of one channel. The default is grey.
    alpha : float, optional
        How opaque it is, from 0 to 1, for drawing over another image.
    continue_drawing : bool, optional
        Do not show the figure yet, so that the next call draws over this one.
    mute_warning : bool, optional
        Has no effect; it is here for older notebooks.
    outlines : array_like, optional
        Labels of the image's shape, whose rims are drawn over it.
    scale_bar : bool, optional
        Whether to add one if the image has a spacing and a unit.
    points : dict or array_like, optional
        Places to circle: a table with centroids, such as that of ``detect_spots`` or ``measure``,
        or a row of indices in array order for each, as from ``find_peaks``.
    percentiles : pair of float, optional
        Take the dark and the bright end from these percentiles of each channel, such as
        ``(0.1, 99.9)``, so that a hot pixel does not turn the picture black.

    See Also
    --------
    imshow_orthogonal : Shows a stack from three sides.

    Examples
    --------
    >>> image = gpuimg.sample_nuclei((64, 64), count=4)
    >>> gpuimg.imshow(image, "Nuclei", outlines=gpuimg.gauss_otsu_labeling(image))
    """
    from matplotlib import pyplot

    from gpuimg._display import overlays

    plane, shares = plane_of(image, _LONGEST_SIDE, labels), checked_percentiles(percentiles)
    places = None if points is None else overlays.point_places(points, plane)
    rims = None if outlines is None else plane_of(outlines, _LONGEST_SIDE, labels=True)
    if rims and (rims.height, rims.width) != (plane.height, plane.width):
        raise ArgumentError(f"outlines has planes of {rims[1:3]}, but the image {plane[1:3]}")
    panel = pyplot.gca() if plot is None else plot
    limits = Contrast(min_display_intensity, max_display_intensity, shares)
    drawn = _draw(panel, plane, labels, limits, color_map if colormap is None else colormap, alpha)
    if rims:
        overlays.draw_outlines(panel, rims._replace(axes=plane.axes), max(plane.sides()))
    if places is not None:
        overlays.draw_points(panel, places)
    if colorbar:
        panel.figure.colorbar(drawn, cax=panel.inset_axes((1.03, 0, 0.04, 1)))
    if title is not None:
        panel.set_title(title)
    if "frames" in plane.note:
        panel.set_xlabel(plane.note)
    if scale_bar:
        _draw_scale_bar(panel, plane.axes, plane.width)
    if plot is None:
        pyplot.sci(drawn)
        if not continue_drawing:
            _show()


def _show() -> None:
    import matplotlib
    from matplotlib import pyplot

    # With no display there is nothing to open, and the figure stays for `savefig`.
    if matplotlib.get_backend().lower() != "agg":
        pyplot.show()


def _draw(
    panel: Any,
    plane: Plane,
    labels: bool,
    contrast: Contrast,
    colormap: Any,
    alpha: float | None,
) -> Any:
    from gpuimg._display.overlays import draw_labels

    if labels:
        return draw_labels(panel, plane, alpha)
    pixels = plane.pixels
    # Smoothing keeps fine detail from vanishing where the figure has fewer pixels than the image.
    style = {
        "interpolation": "nearest" if max(pixels.shape) <= _FEW_PIXELS else "antialiased",
        "alpha": alpha,
    }
    if pixels.ndim > 2:
        return panel.imshow(as_rgb(pixels, contrast), **style, **plane.placed())
    grey = "gray" if colormap is None else colormap
    low, high = contrast.ends(pixels) if contrast.percentiles else contrast[:2]
    return panel.imshow(pixels.numpy(), cmap=grey, vmin=low, vmax=high, **style, **plane.placed())


def _draw_scale_bar(panel: Any, axes: Axes, width: int) -> None:
    from mpl_toolkits.axes_grid1.anchored_artists import AnchoredSizeBar

    if not axes.spacing or not axes.unit:
        return
    most = width * axes.spacing[-1] / 4
    decade = 10.0 ** math.floor(math.log10(most))
    length = max(step for step in (1, 2, 5) if step == 1 or step * decade <= most) * decade
    text = f"{length:g} {units.symbol(axes.unit)}".replace("$", r"\$")
    across = length / axes.spacing[-1]
    style = {"pad": 0.35, "borderpad": 0.4, "sep": 4, "color": "white", "label_top": True}
    bar = AnchoredSizeBar(panel.transData, across, text, "lower right", **style)
    bar.size_bar.get_children()[0].set(linewidth=3)
    bar.patch.set(facecolor="black", alpha=0.6, linewidth=0)
    for earlier in [each for each in panel.artists if isinstance(each, AnchoredSizeBar)]:
        earlier.remove()
    panel.add_artist(bar)


@profiled
def imshow_orthogonal(
    image: ImageLike,
    *,
    position: Sequence[int] | None = None,
    projection: bool = False,
    labels: bool = False,
    outlines: ImageLike | None = None,
    title: str | None = None,
    colormap: Any = None,
    min_display_intensity: float | None = None,
    max_display_intensity: float | None = None,
    figure: Any = None,
    percentiles: Sequence[float] | None = None,
) -> None:
    """Show a stack from above, from the side and from the front, at its true aspect ratio.

    Parameters
    ----------
    image : array_like
        The stack to show. Of a time-lapse, the first frame is taken.
    position : sequence of int, optional
        The pixel (z, y, x) that the three planes pass through. The default is the centre.
    projection : bool, optional
        Show the maximum along each axis, instead of one plane.
    labels : bool, optional
        Give each id its own colour, the same in every picture, on black.
    outlines : array_like, optional
        Labels of the stack's shape, whose rims are drawn over it.
    title : str, optional
        Text to put above the views.
    colormap : str or matplotlib.colors.Colormap, optional
        Matplotlib's name or object, for a stack of one channel. The default is grey.
    min_display_intensity, max_display_intensity : float, optional
        The values at the dark and the bright end. The default follows the values shown.
    figure : matplotlib.figure.Figure, optional
        A figure to draw in, which is then yours to show.
    percentiles : pair of float, optional
        Take the dark and the bright end from these percentiles of each channel, such as
        ``(0.1, 99.9)``, so that a hot pixel does not turn the picture black.

    Examples
    --------
    >>> stack = gpuimg.sample_nuclei((16, 48, 48), count=4)
    >>> gpuimg.imshow_orthogonal(stack, projection=True)
    """
    from matplotlib import pyplot

    from gpuimg._display.overlays import draw_outlines

    stack = _one_stack(image)
    rims = None if outlines is None else _one_stack(outlines)
    shape = stack.shape[-3:]
    if rims is not None and rims.shape != shape:
        raise ArgumentError(f"outlines has shape {rims.shape}, but the image {stack.shape}")
    place = [n // 2 for n in shape] if position is None else lengths(position, "position")
    if len(place) != 3 or any(at >= n for at, n in zip(place, shape, strict=False)):
        raise ArgumentError(f"position={position} must be a pixel (z, y, x) within {shape}")
    known = common_axes([axes_of(each) for each in (stack, rims) if each is not None])
    stack = viewed(stack, stack.shape, known)

    def view(volume: Array, axis: int) -> Plane:
        key = (..., place[axis], *[slice(None)] * (2 - axis))
        flat = volume.max(axis=axis - 3) if projection else volume[key]
        turned = flat.swapaxes(-1, -2) if axis == 2 else flat
        return plane_of(turned, _LONGEST_SIDE, labels or volume is rims)

    planes = [view(stack, axis) for axis in range(3)]
    limits = Contrast(
        min_display_intensity, max_display_intensity, checked_percentiles(percentiles)
    )
    if stack.ndim == 3:
        ends = np.array([limits.ends(plane.pixels) for plane in planes])
        limits = Contrast(ends[:, 0].min(), ends[:, 1].max()) if np.isfinite(ends).all() else limits
    z, y, x = np.multiply(shape, known.spacing or 1)
    inches = np.maximum(5.5 * np.array([x + z, y + z]) / (max(x, y) + z), 1) + 0.9
    sheet = pyplot.figure(figsize=tuple(inches), layout="compressed") if figure is None else figure
    grid = sheet.add_gridspec(2, 2, width_ratios=[x, z], height_ratios=[y, z])
    for axis, (cell, across, down) in enumerate(
        [(grid[0, 0], "x", "y"), (grid[1, 0], "x", "z"), (grid[0, 1], "z", "y")]
    ):
        panel = sheet.add_subplot(cell)
        _draw(panel, planes[axis], labels, limits, colormap, None)
        if rims is not None:
            draw_outlines(panel, view(rims, axis)._replace(axes=planes[axis].axes), max(x, y) + z)
        panel.set(xlabel=across * (axis > 0), ylabel=down * (axis < 2))
        panel.tick_params(labelbottom=axis > 0, labelleft=axis < 2)
        if axis == 0:
            _draw_scale_bar(panel, known, shape[2])
    if title is not None:
        sheet.suptitle(title)
    if figure is None:
        _show()


def _one_stack(image: ImageLike) -> Array:
    stack = as_array(image)
    if axes_of(stack).spatial != "zyx" or axes_of(stack).has_colour or not stack.size:
        raise ArgumentError(
            f"three views need a grey stack, not {stack.shape} with the axes {stack.axes!r}"
        )
    return stack[0] if stack.axes.startswith("t") else stack
