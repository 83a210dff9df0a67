"""Generated images to try things on."""

from __future__ import annotations

import numpy as np

from gpuimg._array import Array
from gpuimg._array.transfer import create
from gpuimg._base.arguments import finite, lengths
from gpuimg._base.errors import ArgumentError
from gpuimg._operations.labels._growing import grown
from gpuimg._operations.labels._pointlists import write_at
from gpuimg._operations.labels.reshaping import detect_label_edges

__all__ = ["artificial_objects_2d", "artificial_tissue_2d"]


def artificial_tissue_2d(
    width: int = 256,
    height: int = 256,
    delta_x: float = 24,
    delta_y: float = 16,
    random_sigma_x: float = 3,
    random_sigma_y: float = 3,
) -> Array:
    """Make labels of cells that fill an image, like an epithelium.

    The cells grow around a honeycomb of points. The points are shaken with NumPy's global
    generator, so ``np.random.seed`` repeats a result.

    Parameters
    ----------
    width, height : int, optional
        The image's size in pixels.
    delta_x, delta_y : float, optional
        The distance between points within a row, and between rows, in pixels; at least 1.
    random_sigma_x, random_sigma_y : float, optional
        The standard deviation of each point's shift, in pixels; 0 gives a regular pattern.

    Returns
    -------
    Array
        The uint32 labels, of shape (height, width), without background.

    Examples
    --------
    >>> cells = gpuimg.artificial_tissue_2d(60, 40, 20, 20, random_sigma_x=0, random_sigma_y=0)
    >>> cells.shape, int(cells.max())
    ((40, 60), 6)
    """
    shape, steps = (
        lengths((height, width), "the size"),
        (finite(delta_x, "delta_x"), finite(delta_y, "delta_y")),
    )
    sigmas = finite(random_sigma_x, "random_sigma_x"), finite(random_sigma_y, "random_sigma_y")
    if not all(step >= 1 for step in steps) or not all(sigma >= 0 for sigma in sigmas):
        raise ArgumentError(
            f"delta_x and delta_y {steps} must be at least 1, and the sigmas {sigmas} 0"
        )
    x, y = np.meshgrid(np.arange(0, shape[1], steps[0]), np.arange(0, shape[0], steps[1]))
    x[1::2] += steps[0] / 2
    shake = np.random.normal(0, sigmas, (x.size, 2))
    points = np.pad(np.stack([x.ravel(), y.ravel()], axis=1) + shake, [(0, 0), (0, 1)])
    points = points.clip(0, [shape[1] - 1, shape[0] - 1, 0])
    return grown(write_at(create(shape, "uint32"), points, np.arange(1, x.size + 1)))


def artificial_objects_2d() -> Array:
    """Make a test card with lines, blobs, membranes and nuclei in its four quarters.

    It is the same at every call. Use it to see what a filter does to each kind of structure.

    Returns
    -------
    Array
        A float32 image of 512 × 512 pixels.

    See Also
    --------
    sample_nuclei : A more realistic image of nuclei.

    Examples
    --------
    >>> gpuimg.artificial_objects_2d().shape
    (512, 512)
    """
    # Here, so that labelling does not load that family.
    from gpuimg._operations.layout.drawing import draw_line, draw_sphere

    image = create((512, 512))
    for index in range(1, 6):
        draw_line(image, 40 * index - 16, 24, 0, 40 * index + 16, 232, 0, index, 512 - 64 * index)
        for row in range(1, 6):
            draw_sphere(
                image, 232 + 46 * index, 46 * row - 12, 0, 4 * index, 4 * index, 1, 102.4 * row
            )
            draw_sphere(
                image,
                240 + 44 * index + 6 * (row % 2),
                244 + 44 * row,
                0,
                16 + row,
                14 + index,
                1,
                256,
            )
    cells = artificial_tissue_2d(224, 224, 32, 28, 0, 0)
    image[272:496, 16:240] = detect_label_edges(cells) * 256
    return image
