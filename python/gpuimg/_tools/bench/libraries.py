"""Each task in gpuimg, and the form of a peer, which is called in the fastest way that it offers.

A library is a class with a method for each task that it can do. Making one raises ``ImportError``
if it is not installed; a method raises ``NotImplementedError`` for an image it cannot take.
"""

from __future__ import annotations

import functools
from typing import Any

import numpy as np

from gpuimg._array import Array, as_array
from gpuimg._array.transfer import array, pull
from gpuimg._core import Device, exchange
from gpuimg._operations import everything as ops
from gpuimg._tools.bench.stopwatch import CudaStopwatch, Stopwatch

# A turn by 10° with a shift, from the source's x, y and z to the destination's.
WARP = np.asarray(ops.AffineTransform3D().rotate(2, 10).translate(20.3, -30.6))


class Library:
    name: str

    def upload(self, image: Any) -> Any:
        return image

    def download(self, result: Any) -> Any:
        return np.asarray(result)

    def wait(self) -> None:
        """For a device that works in the background."""

    @functools.cached_property
    def stopwatch(self) -> Stopwatch:
        """For calls that leave their result on the device."""
        return Stopwatch(self.wait)

    def give_memory_back(self) -> None:
        """For a library that keeps all the device memory that it ever used."""


class Gpuimg(Library):
    name = "gpuimg"

    def __init__(self, device: Device) -> None:
        self.device = device

    def upload(self, image: Any) -> Any:
        # The CPU device reads NumPy's memory directly.
        return image if self.device.backend == "cpu" else array(image)

    def download(self, result: Any) -> Any:
        shares = self.device.backend == "cpu" and isinstance(result, Array)
        return result.numpy(copy=False) if shares else pull(result)

    def wait(self) -> None:
        self.device.synchronize()

    @functools.cached_property
    def stopwatch(self) -> Stopwatch:
        stream = exchange.stream(self.device)
        return CudaStopwatch(self.device, stream, self.wait) if stream else Stopwatch(self.wait)

    def blur(self, image: Any, sigma: float) -> Any:
        return ops.gaussian_blur(image, sigma_x=sigma, sigma_y=sigma, sigma_z=sigma)

    def otsu(self, image: Any) -> Any:
        return ops.threshold_otsu(image)

    def label(self, mask: Any) -> Any:
        return ops.connected_components_labeling_box(mask)

    def script(self, image: Any) -> Any:
        inverted = ops.subtract_image_from_scalar(image, scalar=255)
        blurred = ops.gaussian_blur(inverted, sigma_x=1, sigma_y=1)
        labels = self.label(self.otsu(blurred))
        ops.maximum_of_all_pixels(labels)
        return labels

    def median(self, image: Any, radius: int) -> Any:
        return ops.median_box(image, None, radius, radius, radius, dtype=image.dtype)

    def top_hat(self, image: Any, radius: int) -> Any:
        return ops.top_hat_box(image, None, radius, radius, radius, dtype=image.dtype)

    def disc_minimum(self, image: Any, radius: int) -> Any:
        return ops.minimum_sphere(image, None, radius, radius, dtype=image.dtype)

    def add(self, image: Any, other: Any) -> Any:
        return ops.add_images(image, other, dtype=image.dtype)

    def project(self, image: Any) -> Any:
        return ops.maximum_z_projection(image, dtype=image.dtype)

    def warp(self, image: Any) -> Any:
        return ops.affine_transform(image, None, WARP, True, dtype=image.dtype)

    def distances(self, mask: Any) -> Any:
        return ops.distance_transform(mask)

    def watershed(self, heights: Any, seeds: Any, mask: Any) -> Any:
        return ops.watershed(heights, seeds, mask=mask)

    def voronoi_otsu(self, image: Any) -> Any:
        return ops.voronoi_otsu_labeling(image)

    def statistics(self, image: Any, labels: Any) -> Any:
        return ops.statistics_of_labelled_pixels(image, labels)["mean_intensity"]

    def mode(self, image: Any, radius: int) -> Any:
        return ops.mode_box(image, None, radius, radius, radius, dtype=image.dtype)

    def sphere_maximum(self, image: Any, radius: int) -> Any:
        return ops.maximum_sphere(image, None, radius, radius, radius, dtype=image.dtype)

    def box_maximum(self, image: Any, radius: int) -> Any:
        return ops.maximum_box(image, None, radius, radius, radius, dtype=image.dtype)

    def mean(self, image: Any, radius: int) -> Any:
        return ops.mean_box(image, None, radius, radius, radius)

    def variance(self, image: Any, radius: int) -> Any:
        return ops.variance_box(image, None, radius, radius, radius)

    def grow(self, labels: Any) -> Any:
        return ops.extend_labeling_via_voronoi(labels)

    def expand(self, labels: Any, distance: float) -> Any:
        return ops.expand_labels(labels, distance=distance)

    def percentile(self, image: Any, percent: float) -> Any:
        return ops.percentile(image, percent)

    def measure(self, image: Any, labels: Any) -> Any:
        table = ops.measure(labels, image, properties=["area", "intensity_mean"])
        return table["intensity_mean"]

    def keep_large(self, labels: Any, area: int) -> Any:
        return ops.exclude_labels_outside_size_range(labels, None, area, labels.size)

    def transpose(self, image: Any) -> Any:
        return ops.transpose_xy(image)

    def nonzero(self, mask: Any) -> Any:
        return as_array(mask).nonzero()[0]

    def segment(self, image: Any, diameter: float) -> Any:
        return ops.segment_nuclei(image, diameter=diameter)

    def fft(self, image: Any) -> Any:
        """Both parts are made, and the real one is compared."""
        return ops.fft(image)[0]

    def convolve(self, image: Any, kernel: Any) -> Any:
        return ops.convolve(image, kernel, method="fft")

    def deconvolve(self, image: Any, psf: Any) -> Any:
        return ops.deconvolve(image, psf, iterations=10)

    def shift(self, reference: Any, moving: Any) -> Any:
        return ops.estimate_shift(reference, moving)
