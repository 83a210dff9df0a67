"""The libraries that gpuimg meets on the CPU."""

from __future__ import annotations

import importlib
from typing import Any

import numpy as np

from gpuimg._core import cpu_share
from gpuimg._tools.bench.idioms import ball
from gpuimg._tools.bench.libraries import WARP, Library


def _backward() -> Any:
    """From the destination's x and y to the source's, where pixel n is centred on n."""
    matrix = np.linalg.inv(WARP)[:2][:, [0, 1, 3]]
    matrix[:, 2] += matrix[:, :2].sum(axis=1) / 2 - 0.5
    return matrix


class Edt(Library):
    name = "edt"

    def __init__(self) -> None:
        self.edt = importlib.import_module("edt")

    def distances(self, mask: Any) -> Any:
        return self.edt.edt(mask.view(bool), parallel=cpu_share().threads)


class Numpy(Library):
    name = "NumPy"
    numpy: Any = np

    def add(self, image: Any, other: Any) -> Any:
        return image + other

    def project(self, image: Any) -> Any:
        return image.max(axis=0)

    def percentile(self, image: Any, percent: float) -> Any:
        return self.numpy.percentile(image, percent)

    def measure(self, image: Any, labels: Any) -> Any:
        ids = labels.ravel().view(np.int32)
        return self.numpy.bincount(ids, image.ravel())[1:] / self.numpy.bincount(ids)[1:]

    def keep_large(self, labels: Any, area: int) -> Any:
        ids = labels.view(np.int32)
        stays = self.numpy.bincount(ids.ravel()) >= area
        stays[0] = False
        return (self.numpy.cumsum(stays) * stays).astype(np.uint32)[ids]

    def transpose(self, image: Any) -> Any:
        return self.numpy.ascontiguousarray(image.T)

    def nonzero(self, mask: Any) -> Any:
        return self.numpy.flatnonzero(mask.view(bool))


class OpenCv(Library):
    name = "OpenCV"

    def __init__(self) -> None:
        self.cv = importlib.import_module("cv2")

    def blur(self, image: Any, sigma: float) -> Any:
        if image.ndim != 2:
            raise NotImplementedError
        size = 2 * int(4 * sigma) + 1
        return self.cv.GaussianBlur(image, (size, size), sigma, borderType=self.cv.BORDER_REPLICATE)

    def otsu(self, image: Any) -> Any:
        return self.cv.threshold(image, 0, 1, self.cv.THRESH_BINARY | self.cv.THRESH_OTSU)[1]

    def label(self, mask: Any) -> Any:
        if mask.ndim != 2:
            raise NotImplementedError
        return self.cv.connectedComponents(mask, connectivity=8)[1]

    def script(self, image: Any) -> Any:
        """In uint8 throughout, and the count comes with the labels."""
        return self.label(self.otsu(self.blur(self.cv.bitwise_not(image), 1)))

    def median(self, image: Any, radius: int) -> Any:
        if image.ndim != 2 or radius > 2:
            raise NotImplementedError
        return self.cv.medianBlur(image, 2 * radius + 1)

    def top_hat(self, image: Any, radius: int) -> Any:
        if image.ndim != 2:
            raise NotImplementedError
        return self.cv.morphologyEx(
            image, self.cv.MORPH_TOPHAT, np.ones([2 * radius + 1] * 2, "u1")
        )

    def disc_minimum(self, image: Any, radius: int) -> Any:
        return self.cv.erode(image, ball(radius).astype("u1"))

    def add(self, image: Any, other: Any) -> Any:
        return self.cv.add(image, other)

    def warp(self, image: Any) -> Any:
        flags = self.cv.INTER_LINEAR | self.cv.WARP_INVERSE_MAP
        return self.cv.warpAffine(image, _backward(), image.shape[::-1], flags=flags)

    def fft(self, image: Any) -> Any:
        return self.cv.dft(image, flags=self.cv.DFT_COMPLEX_OUTPUT)[..., 0]

    def convolve(self, image: Any, kernel: Any) -> Any:
        return self.cv.filter2D(image, -1, kernel, borderType=self.cv.BORDER_REPLICATE)

    def shift(self, reference: Any, moving: Any) -> Any:
        return np.array(self.cv.phaseCorrelate(moving, reference)[0][::-1])


class Diplib(Library):
    name = "DIPlib"

    def __init__(self) -> None:
        self.dip = importlib.import_module("diplib")

    def _scalar(self, image: Any) -> Any:
        return self.dip.Image(image, None) if isinstance(image, np.ndarray) else image

    def blur(self, image: Any, sigma: float) -> Any:
        border = ["zero order"]
        return self.dip.Gauss(self._scalar(image), [sigma], [0], "FIR", border, 4)

    def otsu(self, image: Any) -> Any:
        return self.dip.OtsuThreshold(self._scalar(image))

    def label(self, mask: Any) -> Any:
        return self.dip.Label(self._scalar(np.asarray(mask).view(bool)), np.asarray(mask).ndim)

    def script(self, image: Any) -> Any:
        return self.label(self.otsu(self.blur(255 - image, 1)))

    def median(self, image: Any, radius: int) -> Any:
        box = self.dip.Kernel(2 * radius + 1, "rectangular")
        return self.dip.MedianFilter(self._scalar(image), box, ["zero order"])

    def top_hat(self, image: Any, radius: int) -> Any:
        return self.dip.Tophat(self._scalar(image), self.dip.SE(2 * radius + 1, "rectangular"))

    def disc_minimum(self, image: Any, radius: int) -> Any:
        return self.dip.Erosion(self._scalar(image), self.dip.SE(self._scalar(ball(radius))))

    def distances(self, mask: Any) -> Any:
        return self.dip.EuclideanDistanceTransform(self._scalar(mask.view(bool)), "object")

    def watershed(self, heights: Any, seeds: Any, mask: Any) -> Any:
        images = map(self._scalar, (heights, seeds, mask.view(bool)))
        return self.dip.SeededWatershed(*images, 1, -1, 0, {"labels", "no gaps"})

    def statistics(self, image: Any, labels: Any) -> Any:
        features = ["Size", "Center", "Minimum", "Maximum", "Gravity", "Mass", "Mean"]
        features += ["StandardDeviation", "MinVal", "MaxVal"]
        table = self.dip.MeasurementTool.Measure(
            self._scalar(labels), self._scalar(image), features
        )
        return np.array(table["Mean"]).ravel()[np.argsort(table.Objects())]


class Cc3d(Library):
    name = "cc3d"

    def __init__(self) -> None:
        self.cc3d = importlib.import_module("cc3d")

    def label(self, mask: Any) -> Any:
        neighbours = 3**mask.ndim - 1
        return self.cc3d.connected_components(mask, connectivity=neighbours, binary_image=True)


class Scipy(Library):
    name = "SciPy"
    module = "scipy.ndimage"

    def __init__(self) -> None:
        self.ndimage = importlib.import_module(self.module)

    def blur(self, image: Any, sigma: float) -> Any:
        return self.ndimage.gaussian_filter(image, sigma, mode="nearest")

    def label(self, mask: Any) -> Any:
        return self.ndimage.label(mask, np.ones((3,) * mask.ndim, bool))[0]

    def median(self, image: Any, radius: int) -> Any:
        return self.ndimage.median_filter(image, 2 * radius + 1, mode="nearest")

    def top_hat(self, image: Any, radius: int) -> Any:
        return self.ndimage.white_tophat(image, (2 * radius + 1,) * image.ndim, mode="nearest")

    def disc_minimum(self, image: Any, radius: int) -> Any:
        return self.ndimage.minimum_filter(
            image, footprint=self.upload(ball(radius)), mode="nearest"
        )

    def sphere_maximum(self, image: Any, radius: int) -> Any:
        footprint = self.upload(ball(radius, image.ndim))
        return self.ndimage.maximum_filter(image, footprint=footprint, mode="nearest")

    def box_maximum(self, image: Any, radius: int) -> Any:
        return self.ndimage.maximum_filter(image, 2 * radius + 1, mode="nearest")

    def mean(self, image: Any, radius: int) -> Any:
        return self.ndimage.uniform_filter(image, 2 * radius + 1, mode="nearest")

    def variance(self, image: Any, radius: int) -> Any:
        mean = self.mean(image, radius)
        return self.mean(image * image, radius) - mean * mean

    def warp(self, image: Any) -> Any:
        matrix = self.upload(np.ascontiguousarray(_backward()[::-1, [1, 0, 2]]))
        return self.ndimage.affine_transform(image, matrix, order=1, mode="grid-constant")

    def distances(self, mask: Any) -> Any:
        return self.ndimage.distance_transform_edt(mask)

    def _sibling(self, name: str) -> Any:
        return importlib.import_module(self.module.replace("ndimage", name))

    def fft(self, image: Any) -> Any:
        transforms = self._sibling("fft")
        threads = {"workers": -1} if self.module == Scipy.module else {}
        return transforms.fftn(image, **threads).real

    def convolve(self, image: Any, kernel: Any) -> Any:
        padded = np.pad(image, [(length // 2,) * 2 for length in kernel.shape], mode="edge")
        return self._sibling("signal").fftconvolve(padded, kernel[::-1, ::-1], mode="valid")


class ScikitImage(Library):
    name = "scikit-image"
    module = "skimage"

    def __init__(self) -> None:
        self.filters = importlib.import_module(f"{self.module}.filters")
        self.measure = importlib.import_module(f"{self.module}.measure")

    def blur(self, image: Any, sigma: float) -> Any:
        return self.filters.gaussian(image, sigma=sigma, preserve_range=True)

    def otsu(self, image: Any) -> Any:
        return image > self.filters.threshold_otsu(image)

    def label(self, mask: Any) -> Any:
        return self.measure.label(mask.view(bool))

    def script(self, image: Any) -> Any:
        return self.label(self.otsu(self.blur((255 - image).astype("f4"), 1)))

    def watershed(self, heights: Any, seeds: Any, mask: Any) -> Any:
        segmentation = importlib.import_module(f"{self.module}.segmentation")
        if not hasattr(segmentation, "watershed"):
            raise NotImplementedError
        return segmentation.watershed(heights, seeds, mask=mask)

    def deconvolve(self, image: Any, psf: Any) -> Any:
        restoration = importlib.import_module(f"{self.module}.restoration")
        return restoration.richardson_lucy(image, psf, 10, clip=False)

    def shift(self, reference: Any, moving: Any) -> Any:
        registration = importlib.import_module(f"{self.module}.registration")
        found = registration.phase_cross_correlation(reference, moving, upsample_factor=10)[0]
        return np.array([float(distance) for distance in found])
