"""Races of labelling, distances, flooding and measuring."""

from __future__ import annotations

from typing import Any

import numpy as np

from gpuimg._core import cpu_share
from gpuimg._operations import everything as ops
from gpuimg._tools.bench.agreement import (
    as_many_objects,
    close,
    correlated,
    exact,
    same_basins,
    same_foreground,
    same_objects,
)
from gpuimg._tools.bench.idioms import binary, box, scalar
from gpuimg._tools.bench.races.pictures import LABELS, LANDSCAPES, MASKS, Scene
from gpuimg._tools.bench.races.race import Race
from gpuimg._tools.bench.scenes import Pixels, basins

_BLOBS = [scene for scene in MASKS if scene.picture == "blobs"]
_SPREAD = [scene for scene in LABELS if scene.picture != "labelled specks"]


def _threads() -> int:
    return cpu_share().threads


def _with_intensities(labels: Pixels) -> tuple[Pixels, Pixels]:
    return labels, Scene("nuclei", "uint16").draw(labels.shape)


def _with_rim_as_seed(picture: Pixels) -> tuple[Pixels, Pixels]:
    """For filling grey holes."""
    seed = picture.copy()
    seed[(slice(1, -1),) * seed.ndim] = seed.max()
    return seed, picture


def _flood_filled(cv: Any, mask: Pixels) -> Any:
    outside = cv.copyMakeBorder(mask, 1, 1, 1, 1, cv.BORDER_CONSTANT)
    cv.floodFill(outside, None, (0, 0), 2)
    return outside[1:-1, 1:-1] != 2


def _feature(dip: Any, labels: Pixels, image: Pixels, features: list[str]) -> Any:
    """Measures all the features, and gives the last."""
    table = dip.MeasurementTool.Measure(scalar(dip, labels), scalar(dip, image), features)
    return np.array(table[features[-1]]).ravel()[np.argsort(table.Objects())]


def _flooded(dip: Any, heights: Pixels, seeds: Pixels, mask: Pixels | None = None) -> Any:
    within = None if mask is None else binary(dip, mask)
    flags = {"labels", "no gaps"}
    return dip.SeededWatershed(scalar(dip, heights), scalar(dip, seeds), within, 1, -1, 0, flags)


def _contacts(labels: Pixels) -> Any:
    return len(ops.neighbor_graph(labels)["label_a"])


_BASIC = ["area", "centroid", "intensity_mean"]
_DEFAULT = ["Size", "Center", "Minimum", "Maximum", "MinVal", "MaxVal", "StandardDeviation", "Mean"]

# fmt: off
RACES = [
    Race("label", MASKS, same_objects, ops.label,
        opencv=lambda cv, a: cv.connectedComponents(a, connectivity=8)[1],
        cc3d=lambda cc, a: cc.connected_components(
            a, connectivity=3**a.ndim - 1, binary_image=True),
        scipy=lambda ndi, a: ndi.label(a, box(1, a.ndim))[0]),
    Race("label across faces", MASKS[1::2], same_objects,
        ops.connected_components_labeling_diamond,
        opencv=lambda cv, a: cv.connectedComponents(a, connectivity=4)[1],
        cc3d=lambda cc, a: cc.connected_components(a, connectivity=2 * a.ndim, binary_image=True),
        scipy=lambda ndi, a: ndi.label(a)[0]),
    Race("distance_transform", MASKS, close, ops.distance_transform,
        opencv=lambda cv, a: cv.distanceTransform(a, cv.DIST_L2, cv.DIST_MASK_PRECISE),
        edt=lambda edt, a: edt.edt(a.view(bool), parallel=_threads()),
        diplib=lambda dip, a: dip.EuclideanDistanceTransform(binary(dip, a), "object"),
        scipy=lambda ndi, a: ndi.distance_transform_edt(a)),
    Race("fill_holes", MASKS, exact, ops.fill_holes,
        opencv=_flood_filled,
        diplib=lambda dip, a: dip.FillHoles(binary(dip, a), 1),
        scipy=lambda ndi, a: ndi.binary_fill_holes(a)),
    Race("skeletonize", [*_BLOBS, *MASKS[3:5]], as_many_objects, ops.skeletonize,
        diplib=lambda dip, a: dip.EuclideanSkeleton(binary(dip, a)),
        skimage=lambda sk, a: sk.morphology.skeletonize(a)),
    Race("watershed", _BLOBS, same_basins,
        lambda a, seeds, mask: ops.watershed(a, seeds, mask=mask), images=basins,
        diplib=_flooded,
        skimage=lambda sk, a, seeds, mask: sk.segmentation.watershed(a, seeds, mask=mask)),
    Race("watershed without a mask", _BLOBS, same_foreground, ops.watershed,
        images=lambda mask: basins(mask)[:2],
        diplib=_flooded,
        skimage=lambda sk, a, seeds: sk.segmentation.watershed(a, seeds)),
    Race("reconstruction", LANDSCAPES, exact,
        lambda seed, a: ops.reconstruction(seed, a, method="erosion", dtype=a.dtype),
        images=_with_rim_as_seed,
        diplib=lambda dip, seed, a: dip.MorphologicalReconstruction(
            scalar(dip, seed), scalar(dip, a), 0, "erosion"),
        skimage=lambda sk, seed, a: sk.morphology.reconstruction(seed, a, "erosion")),
    Race("h_maxima", LANDSCAPES, same_foreground, lambda a: ops.h_maxima(a, h=50),
        diplib=lambda dip, a: a - np.asarray(dip.HMaxima(scalar(dip, a), 50, 0)) >= 50,
        skimage=lambda sk, a: sk.morphology.h_maxima(a, 50)),
    Race("find_peaks", [scene for scene in LANDSCAPES if scene.picture == "nuclei"],
        lambda theirs, ours: bool(abs(theirs - ours) <= 0.2 * ours),
        lambda a: len(ops.find_peaks(a, min_distance=1)),
        images=lambda a: (ops.gaussian_blur(a, None, 3, 3, 3).get(),),
        skimage=lambda sk, a: len(sk.feature.peak_local_max(a, 1, exclude_border=False))),
    Race("expand_labels", _SPREAD, same_basins, lambda a, r: ops.expand_labels(a, distance=r),
        settings=(5, 10_000),
        skimage=lambda sk, a, r: sk.segmentation.expand_labels(a, r)),
    Race("dilate_labels", _SPREAD, correlated, lambda a, r: ops.dilate_labels(a, None, r),
        settings=(2, 20),
        diplib=lambda dip, a, r: dip.GrowRegions(scalar(dip, a), None, -a.ndim, r)),
    Race("extend_labeling_via_voronoi", _SPREAD, correlated, ops.extend_labeling_via_voronoi,
        diplib=lambda dip, a: dip.GrowRegions(scalar(dip, a), None, -a.ndim, 0)),
    Race("detect_label_edges", LABELS[::2], exact, ops.detect_label_edges,
        skimage=lambda sk, a: sk.segmentation.find_boundaries(a)),
    Race("relabel_sequential", LABELS, same_objects, ops.relabel_sequential,
        diplib=lambda dip, a: dip.Relabel(scalar(dip, a)),
        skimage=lambda sk, a: sk.segmentation.relabel_sequential(a)[0]),
    Race("exclude_small_labels", LABELS, same_foreground,
        lambda a: ops.exclude_small_labels(a, None, 399.5),
        diplib=lambda dip, a: dip.SmallObjectsRemove(scalar(dip, a), 400),
        numpy=lambda np, a: a * (np.bincount(a.ravel()) >= 400)[a]),
    Race("exclude_labels_on_edges", LABELS[::2], same_foreground, ops.exclude_labels_on_edges,
        diplib=lambda dip, a: dip.EdgeObjectsRemove(scalar(dip, a)),
        skimage=lambda sk, a: sk.segmentation.clear_border(a)),
    Race("measure sizes and places", LABELS, exact,
        lambda a: ops.measure(a, properties=["area", "centroid", "bbox"])["area"],
        cc3d=lambda cc, a: cc.statistics(a, no_slice_conversion=True)["voxel_counts"][1:],
        diplib=lambda dip, a: _feature(dip, a, a, ["Center", "Minimum", "Maximum", "Size"])),
    Race("measure mean intensities", LABELS, close,
        lambda a, image: ops.measure(a, image, properties=_BASIC)["intensity_mean"],
        images=_with_intensities,
        diplib=lambda dip, a, image: _feature(dip, a, image, ["Size", "Center", "Mean"])),
    Race("measure the default columns", LABELS, close,
        lambda a, image: ops.measure(a, image)["intensity_mean"],
        images=_with_intensities, does_less={"diplib": "no median and no perimeter"},
        diplib=lambda dip, a, image: _feature(dip, a, image, _DEFAULT)),
    Race("neighbor_graph", [Scene("tissue", "uint32", 2, False), Scene("tissue", "uint16"),
        Scene("tissue", "uint32", 3)], exact, _contacts,
        cc3d=lambda cc, a: len(cc.contacts(a, connectivity=2 * a.ndim))),
]
# fmt: on
