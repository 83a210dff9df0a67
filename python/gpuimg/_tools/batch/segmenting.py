"""The methods of ``gpuimg segment``."""

# Operations are imported where they are used, so that a resume with nothing to do loads none.

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from gpuimg._array.transfer import array
from gpuimg._base.errors import ArgumentError
from gpuimg._tools.batch.opening import axes_in, lengths_in


class Segmentation(NamedTuple):
    """The command's options of the same names."""

    method: str
    diameter: float | None
    threshold: float | None
    sigma: float
    sigma_z: float | None
    spot_sigma: float
    invert: bool
    max_extent: float | None
    unit: str | None

    def prepared(self) -> Callable[[Any], Any]:
        """Bad numbers should fail once, not for each image."""
        trial = self._replace(unit=None, diameter=self.diameter and 2)
        trial.labels(array(np.zeros((2, 2, 2)), device="cpu"))
        return self.labels

    def labels(self, image: Any) -> Any:
        """Of an ``Array`` or a ``Lazy``."""
        from gpuimg._operations.labels.components import connected_components_labeling_box
        from gpuimg._operations.linear.gaussian import gaussian_blur
        from gpuimg._operations.statistics.thresholds import threshold_otsu

        self._check(image)
        if self.invert:
            from gpuimg._operations.pointwise import subtract_image_from_scalar

            image = subtract_image_from_scalar(image, scalar=255 if image.dtype == "u1" else 0)
        extent: dict[str, Any] = {} if self.max_extent is None else {"max_extent": self.max_extent}
        if self.method == "nuclei":
            from gpuimg._operations.cells import segment_nuclei

            return segment_nuclei(
                image, diameter=self.diameter, threshold=self.threshold, unit=self.unit, **extent
            )
        if self.method == "voronoi-otsu":
            from gpuimg._operations.labels import voronoi_otsu_labeling

            return voronoi_otsu_labeling(image, None, self.spot_sigma, self.sigma, **extent)
        sigma_z = self.sigma if self.sigma_z is None else self.sigma_z
        blurred = gaussian_blur(image, sigma_x=self.sigma, sigma_y=self.sigma, sigma_z=sigma_z)
        return connected_components_labeling_box(threshold_otsu(blurred))

    def _check(self, image: Any) -> None:
        if several := [length for name, length in lengths_in(image).items() if name in "cs"]:
            raise ArgumentError(f"choose a channel with --channel, from 0 to {several[0] - 1}")
        if self.unit and not axes_in(image).spacing:
            raise ArgumentError("--unit needs --spacing, since the file gives no pixel size")
