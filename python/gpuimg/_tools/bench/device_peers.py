"""The libraries that gpuimg meets on CUDA and OpenCL devices."""

from __future__ import annotations

import contextlib
import functools
import importlib
from typing import Any

import numpy as np

from gpuimg._core import Device
from gpuimg._tools.bench.cpu_peers import Numpy, ScikitImage, Scipy
from gpuimg._tools.bench.libraries import WARP, Library
from gpuimg._tools.bench.stopwatch import CudaStopwatch, Stopwatch


class OnCupy(Library):
    """Moves a SciPy-like library to the GPU."""

    def __init__(self, device: Device) -> None:
        self.cupy = importlib.import_module("cupy")
        self.card, self.device = device, self.cupy.cuda.Device(device._ordinal)
        self.device.use()
        super().__init__()

    def upload(self, image: Any) -> Any:
        self.device.use()
        return self.cupy.asarray(image)

    def download(self, result: Any) -> Any:
        return self.cupy.asnumpy(result)

    def wait(self) -> None:
        self.device.synchronize()

    @functools.cached_property
    def stopwatch(self) -> Stopwatch:
        return CudaStopwatch(self.card, self.cupy.cuda.get_current_stream().ptr, self.wait)

    def give_memory_back(self) -> None:
        with contextlib.suppress(Exception):  # Its failure was reported with the case.
            self.cupy.get_default_memory_pool().free_all_blocks()


class Cupy(OnCupy, Scipy, Numpy):
    name = "CuPy"
    module = "cupyx.scipy.ndimage"

    def __init__(self, device: Device) -> None:
        super().__init__(device)
        self.numpy = self.cupy

    def distances(self, mask: Any) -> Any:
        return self.ndimage.distance_transform_edt(mask, float64_distances=False)

    def otsu(self, image: Any) -> Any:
        """CuPy has no Otsu, so this is the usual few lines over its histogram."""
        cupy = self.cupy
        counts, edges = cupy.histogram(image, 256)
        dark, dark_total = cupy.cumsum(counts)[:-1], cupy.cumsum(counts * edges[1:])
        gap = dark_total[:-1] * image.size - dark_total[-1] * dark
        return image > edges[1:][cupy.argmax(gap**2 / dark / (image.size - dark))]

    def script(self, image: Any) -> Any:
        return self.label(self.otsu(self.blur((255 - image).astype("f4"), 1)))


class Cucim(OnCupy, ScikitImage):
    name = "cuCIM"
    module = "cucim.skimage"


class Pyclesperanto(Library):
    name = "pyclesperanto"

    def __init__(self, device: Device) -> None:
        self.cle = importlib.import_module("pyclesperanto")
        if device.name not in self.cle.list_available_devices():
            raise ImportError(f"it does not find {device.name}")
        self.device = self.cle.select_device(device.name)

    def upload(self, image: Any) -> Any:
        return self.cle.push(image, device=self.device)

    def download(self, result: Any) -> Any:
        return result if isinstance(result, np.ndarray) else self.cle.pull(result)

    def wait(self) -> None:
        # Its queue is in order, so reading one pixel back waits for everything.
        self.cle.pull(self.upload(np.zeros(1, np.uint8)))

    def blur(self, image: Any, sigma: float) -> Any:
        sigma_z = sigma if image.ndim == 3 else 0
        return self.cle.gaussian_blur(image, sigma_x=sigma, sigma_y=sigma, sigma_z=sigma_z)

    def otsu(self, image: Any) -> Any:
        return self.cle.threshold_otsu(image)

    def label(self, mask: Any) -> Any:
        return self.cle.connected_component_labeling(mask, connectivity="box")

    def script(self, image: Any) -> Any:
        inverted = self.cle.subtract_image_from_scalar(image, scalar=255)
        labels = self.label(self.otsu(self.blur(inverted, 1)))
        self.cle.maximum_of_all_pixels(labels)
        return labels

    def _radii(self, image: Any, radius: int) -> dict[str, int]:
        return {"radius_x": radius, "radius_y": radius, "radius_z": radius * (image.ndim == 3)}

    def median(self, image: Any, radius: int) -> Any:
        return self.cle.median(image, **self._radii(image, radius))

    def top_hat(self, image: Any, radius: int) -> Any:
        return self.cle.top_hat(image, **self._radii(image, radius))

    def disc_minimum(self, image: Any, radius: int) -> Any:
        return self.cle.minimum_filter(image, **self._radii(image, radius), connectivity="sphere")

    def add(self, image: Any, other: Any) -> Any:
        return self.cle.add_images_weighted(image, other, self.cle.create_like(image), 1, 1)

    def project(self, image: Any) -> Any:
        return self.cle.maximum_z_projection(image)

    def warp(self, image: Any) -> Any:
        return self.cle.affine_transform(
            image, transform_matrix=WARP.ravel().tolist(), interpolate=True
        )

    def voronoi_otsu(self, image: Any) -> Any:
        return self.cle.voronoi_otsu_labeling(image, spot_sigma=2, outline_sigma=2)

    def statistics(self, image: Any, labels: Any) -> Any:
        return np.array(self.cle.statistics_of_labelled_pixels(image, labels)["mean_intensity"])
