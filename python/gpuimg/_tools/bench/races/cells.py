"""Races of the analysis of cells. Where no peer has the function, the usual recipe stands in."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np

from gpuimg._operations import everything as ops
from gpuimg._tools.bench.agreement import as_many_objects, close, correlated, exact, same_foreground
from gpuimg._tools.bench.idioms import binary, box, scalar, with_mirrored
from gpuimg._tools.bench.races.pictures import Scene
from gpuimg._tools.bench.races.race import Race
from gpuimg._tools.bench.scenes import Pixels

_LABELS = [
    Scene("labelled blobs", "uint32", is_large=False),
    Scene("labelled blobs", "uint32"),
    Scene("labelled blobs", "uint32", 3),
]
_BLOBS = [scene._replace(picture="blobs", dtype="uint8") for scene in _LABELS]
_NUCLEI = [scene._replace(picture="nuclei", dtype="uint16") for scene in _LABELS]
_SHAPES = ["extent", "euler_number", "equivalent_diameter_area", "centroid_weighted"]
_SHAPES += ["feret_diameter_max", "solidity"]
_LEVELS = 32


def _with_intensities(labels: Pixels) -> tuple[Pixels, Pixels]:
    return labels, Scene("nuclei", "uint16").draw(labels.shape)


def _with_two_channels(labels: Pixels) -> tuple[Pixels, ...]:
    image = _with_intensities(labels)[1]
    return labels, image, np.roll(image, 3, axis=-1)


def _with_moved(labels: Pixels) -> tuple[Pixels, Pixels]:
    return labels, np.roll(labels, 2, axis=-1)


def _with_cytoplasm(labels: Pixels) -> tuple[Pixels, Pixels]:
    cells = ops.expand_labels(labels, distance=5) > 0
    return labels, Scene("noise", "uint8").draw(labels.shape) // 8 + 200 * cells.get().view("u1")


def _with_spots(picture: Pixels) -> tuple[Pixels]:
    points = np.zeros(picture.shape, np.float32)
    points[(slice(7, None, 15),) * picture.ndim] = 400 * 3.8**picture.ndim
    return (ops.gaussian_blur(points, None, 1.5, 1.5, 1.5).get().astype("u2") + picture // 64,)


def _skeleton(tissue: Pixels) -> tuple[Pixels]:
    return (ops.skeletonize(ops.detect_label_edges(tissue)).get(),)


def _shapes(labels: Pixels) -> list[str]:
    return _SHAPES + ["eccentricity", "orientation"] * (labels.ndim == 2)


def _contrasts(sk: Any, labels: Pixels, image: Pixels) -> Any:
    """The background gets a level of its own, whose pairs are dropped."""
    levels, found = (image // (4096 // _LEVELS)).astype(np.uint8), []
    for region in sk.measure.regionprops(labels, levels):
        own = np.where(region.image, region.image_intensity, _LEVELS)
        pairs = sk.feature.graycomatrix(own, [1], np.arange(4) * np.pi / 4, _LEVELS + 1, True)
        names = "contrast", "correlation", "homogeneity", "ASM", "entropy"
        found.append([sk.feature.graycoprops(pairs[:-1, :-1], name).mean() for name in names])
    return np.array(found)[:, 0]


def _pearsons(_: Any, labels: Pixels, a: Pixels, b: Pixels) -> Any:
    inside = labels > 0
    ids, x, y = labels[inside], a[inside].astype(float), b[inside].astype(float)
    terms = x, y, x * y, x * x, y * y, x * (y > 1000), y * (x > 1000)
    n, sx, sy, xy, xx, yy, *_shares = (np.bincount(ids, term)[1:] for term in (None, *terms))
    return (n * xy - sx * sy) / np.sqrt((n * xx - sx * sx) * (n * yy - sy * sy))


def _pearson(dip: Any, a: Pixels, b: Pixels) -> Any:
    first, second = scalar(dip, a), scalar(dip, b)
    dip.MandersColocalizationCoefficients(first, second, None, 1000, 1000)
    return dip.PearsonCorrelation(first, second)


def _overlaps(a: Pixels, b: Pixels) -> tuple[Pixels, Pixels, Pixels]:
    both = (a > 0) & (b > 0)
    pairs, pixels = np.unique(a[both].astype(np.uint64) << 32 | b[both], return_counts=True)
    return (pairs >> 32).astype(int), (pairs & 0xFFFFFFFF).astype(int), pixels


def _matches(_: Any, a: Pixels, b: Pixels) -> Any:
    ours, theirs, pixels = _overlaps(a, b)
    both = np.bincount(a.ravel())[ours] + np.bincount(b.ravel())[theirs]
    return np.count_nonzero(3 * pixels >= both)


def _parents(_: Any, a: Pixels, b: Pixels) -> Any:
    parents, children, pixels = _overlaps(a, b)
    found, order = np.zeros(b.max() + 1, int), np.argsort(pixels)
    found[children[order]] = parents[order]
    return found[1:]


def _split(dip: Any, mask: Pixels) -> Any:
    depth = dip.EuclideanDistanceTransform(binary(dip, mask))
    flags = {"labels", "high first", "correct"}
    return dip.Watershed(depth, binary(dip, mask), 0, 1, 0, flags)


def _nuclei(sk: Any, a: Pixels) -> Any:
    from scipy import ndimage

    smooth = ndimage.gaussian_filter(a, 1, output=np.float32)
    mask = smooth > sk.filters.threshold_otsu(smooth)
    depth = ndimage.gaussian_filter(ndimage.distance_transform_edt(mask), 2)
    seeds = sk.measure.label((depth == ndimage.maximum_filter(depth, 9)) & mask)
    return sk.segmentation.watershed(-depth, seeds, mask=mask)


def _cells(dip: Any, labels: Pixels, stain: Pixels) -> Any:
    smooth = dip.Gauss(scalar(dip, stain), [1.5])
    flags = {"labels", "no gaps", "high first"}
    return dip.SeededWatershed(smooth, scalar(dip, labels), smooth > 75, 1, -1, 0, flags)


def _spots(dip: Any, a: Pixels) -> Any:
    response = dip.Gauss(scalar(dip, a), [1.5]) - dip.Gauss(scalar(dip, a), [3])
    return len(dip.SubpixelMaxima(response, response > 50, "parabolic separable"))


def _junctions(ndi: Any, skeleton: Pixels) -> Any:
    """It measures the branches too, in pixels."""
    around = box(1, skeleton.ndim)
    forks = (ndi.correlate(skeleton, around, mode="constant") > 3) & (skeleton > 0)
    np.bincount(ndi.label(skeleton > forks, around)[0].ravel())
    return ndi.label(forks, around)[1]


def _about(share: float, theirs: Any, ours: Any) -> bool:
    return bool(abs(theirs - ours) <= share * ours)


# fmt: off
RACES = [
    Race("measure shapes", _LABELS, close,
        lambda a, image: ops.measure(a, image, properties=_shapes(a))["solidity"],
        images=_with_intensities,
        skimage=lambda sk, a, image: sk.measure.regionprops_table(
            a, image, _shapes(a))["solidity"]),
    Race("measure_texture", _LABELS[:2], close,
        lambda a, image: ops.measure_texture(a, image, limits=(0, 4096))["texture_contrast"],
        images=_with_intensities, does_less={"skimage": "5 of the 14 features"},
        skimage=_contrasts),
    Race("colocalization", _NUCLEI, close,
        lambda a, b: ops.colocalization(a, b, thresholds=(1000, 1000))["pearson"],
        images=with_mirrored, diplib=_pearson),
    Race("measure_colocalization", _LABELS, close,
        lambda *images: ops.measure_colocalization(*images, thresholds=(1000, 1000))["pearson"],
        images=_with_two_channels, numpy=_pearsons),
    Race("match_labels", _LABELS, exact, lambda a, b: ops.match_labels(a, b)["true_positives"],
        images=_with_moved, numpy=_matches),
    Race("relate", _LABELS, exact, lambda a, b: ops.relate(a, b)[1]["parent"],
        images=_with_moved, numpy=_parents),
    Race("split_objects", _BLOBS, as_many_objects, ops.split_objects, diplib=_split),
    Race("segment_nuclei", _NUCLEI, as_many_objects,
        lambda a: ops.segment_nuclei(a, diameter=23 if a.ndim == 2 else 12),
        does_less={"skimage": "a plain watershed, with no background or noise"},
        skimage=_nuclei),
    Race("segment_cells", _LABELS, correlated, ops.segment_cells, images=_with_cytoplasm,
        does_less={"diplib": "a plain watershed, with a given threshold"}, diplib=_cells),
    Race("ring_labels", _LABELS, same_foreground, ops.ring_labels,
        skimage=lambda sk, a: sk.segmentation.expand_labels(a, 3) - a),
    Race("detect_spots", _NUCLEI, functools.partial(_about, 0.1),
        lambda a: len(ops.detect_spots(a, sigma=1.5, threshold=150)["label"]), images=_with_spots,
        does_less={"diplib": "no noise, and no test of roundness"}, diplib=_spots,
        skimage=lambda sk, a: len(sk.feature.blob_log(a.astype(np.float32), 1.5, 1.5, 1, 80))),
    Race("skeleton_junctions", [scene._replace(picture="tissue") for scene in _LABELS[:2]],
        functools.partial(_about, 0.2), lambda a: len(ops.skeleton_junctions(a)["label"]),
        images=_skeleton, does_less={"scipy": "counts neighbours, so corners are junctions"},
        scipy=_junctions),
]
# fmt: on
