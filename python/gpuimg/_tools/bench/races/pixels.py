"""Races of arithmetic, statistics, projections and thresholds."""

from __future__ import annotations

import numpy as np

from gpuimg._array import as_array
from gpuimg._operations import everything as ops
from gpuimg._tools.bench.agreement import close, correlated, exact, same_foreground
from gpuimg._tools.bench.idioms import CV_32F, scalar, with_mirrored
from gpuimg._tools.bench.races.pictures import ANY_PIXELS, FLOATS, MASKS, STACKS, Scene
from gpuimg._tools.bench.races.race import Call, Race

_NUCLEI = [
    Scene("nuclei", "uint16", is_large=False),
    *(Scene("nuclei", dtype) for dtype in ("uint8", "uint16", "float32")),
]
_STACKS = [Scene("nuclei", "uint16", 3, is_large=False), *STACKS]
_TABLE = np.arange(4096, dtype=np.float32)[::-1].copy()


def _function(ours: Call, numpy: str, opencv: str = "") -> Race:
    """Of floats from 0 to 4."""
    peers = {"numpy": lambda np, a: getattr(np, numpy)(a)}
    peers |= {"opencv": lambda cv, a: getattr(cv, opencv)(a)} if opencv else {}
    return Race(
        ours.__name__, FLOATS, close, ours, settings=(), images=lambda a: ((a + 1) / 1024,),
        does_less=None, **peers,
    )  # fmt: skip


def _projection(ours: Call, axis: int, numpy: str, diplib: str, **options: object) -> Race:
    picks = numpy in ("max", "min")
    turned = np.transpose if axis == 2 else np.asarray
    along = [index == axis for index in (2, 1, 0)]
    return Race(
        ours.__name__, _STACKS, close, lambda a: ours(a, dtype=a.dtype if picks else None),
        numpy=lambda np, a: turned(getattr(np, numpy)(a, axis, **options)),
        diplib=lambda dip, a: turned(getattr(dip, diplib)(scalar(dip, a), process=along).Squeeze()),
    )  # fmt: skip


def _threshold(ours: Call) -> Race:
    """scikit-image has it under the same name."""
    name = ours.__name__
    return Race(
        name, _NUCLEI[::3], same_foreground, ours,
        skimage=lambda sk, a: a > getattr(sk.filters, name)(a),
    )  # fmt: skip


# fmt: off
RACES = [
    Race("add_images", ANY_PIXELS, exact, lambda a, b: ops.add_images(a, b, dtype=a.dtype),
        images=with_mirrored,
        opencv=lambda cv, a, b: cv.add(a, b),
        numpy=lambda np, a, b: a + b),
    Race("add_images_weighted", ANY_PIXELS, close,
        lambda a, b: ops.add_images_weighted(a, b, None, 0.3, 0.7), images=with_mirrored,
        opencv=lambda cv, a, b: cv.addWeighted(a, 0.3, b, 0.7, 0, dtype=CV_32F),
        numpy=lambda np, a, b: a * np.float32(0.3) + b * np.float32(0.7)),
    Race("multiply_image_and_scalar", ANY_PIXELS, close,
        lambda a: ops.multiply_image_and_scalar(a, None, 1.5),
        opencv=lambda cv, a: cv.multiply(a, 1.5, dtype=CV_32F),
        numpy=lambda np, a: a * np.float32(1.5)),
    Race("absolute_difference", ANY_PIXELS, exact,
        lambda a, b: ops.absolute_difference(a, b, dtype=a.dtype), images=with_mirrored,
        opencv=lambda cv, a, b: cv.absdiff(a, b)),
    Race("greater_constant", ANY_PIXELS, exact, lambda a: ops.greater_constant(a, None, 100),
        opencv=lambda cv, a: cv.threshold(a, 100, 1, cv.THRESH_BINARY)[1],
        numpy=lambda np, a: a > 100),
    Race("clip", ANY_PIXELS, exact, lambda a: ops.clip(a, None, 20, 200, dtype=a.dtype),
        numpy=lambda np, a: np.clip(a, 20, 200)),
    Race("mask", ANY_PIXELS, exact, lambda a, b: ops.mask(a, b, dtype=a.dtype),
        images=lambda a: (a, (a > a.mean()).view("u1")),
        opencv=lambda cv, a, b: cv.copyTo(a, b),
        numpy=lambda np, a, b: a * b),
    Race("binary_and", MASKS[:2], exact, ops.binary_and, images=with_mirrored,
        opencv=lambda cv, a, b: cv.bitwise_and(a, b),
        numpy=lambda np, a, b: np.logical_and(a, b)),
    Race("copy as float32", ANY_PIXELS, exact, lambda a: ops.copy(a, dtype="float32"),
        numpy=lambda np, a: a.astype("f4")),
    Race("replace_intensities", ANY_PIXELS[:3], exact,
        lambda a: ops.replace_intensities(a, _TABLE),
        opencv=lambda cv, a: cv.LUT(a, _TABLE[:256]),
        numpy=lambda np, a: _TABLE.take(a)),
    _function(ops.square_root, "sqrt", "sqrt"),
    _function(ops.exponential, "exp", "exp"),
    _function(ops.logarithm, "log", "log"),
    _function(ops.sin, "sin"),
    _function(ops.atan, "arctan"),
    _function(ops.tanh, "tanh"),
    Race("power", FLOATS, close, lambda a: ops.power(a, None, 0.7), images=lambda a: (a + 1,),
        opencv=lambda cv, a: cv.pow(a, 0.7),
        numpy=lambda np, a: a ** np.float32(0.7)),
    Race("normalize", ANY_PIXELS, close, ops.normalize,
        opencv=lambda cv, a: cv.normalize(a, None, 0, 1, cv.NORM_MINMAX, CV_32F)),
    Race("maximum_of_all_pixels", ANY_PIXELS, exact, ops.maximum_of_all_pixels,
        opencv=lambda cv, a: cv.minMaxLoc(a)[1],
        numpy=lambda np, a: a.max()),
    Race("maximum_position", ANY_PIXELS, exact, ops.maximum_position,
        opencv=lambda cv, a: cv.minMaxLoc(a)[3][::-1],
        numpy=lambda np, a: np.unravel_index(a.argmax(), a.shape)),
    Race("mean_of_all_pixels", ANY_PIXELS, close, ops.mean_of_all_pixels,
        does_less={"opencv": "rounds a sum of floats", "numpy": "rounds a sum of floats"},
        opencv=lambda cv, a: cv.mean(a)[0],
        numpy=lambda np, a: a.mean()),
    Race("std", ANY_PIXELS, close, lambda a: as_array(a).std(),
        does_less={"opencv": "subtracts rounded sums of large squares"},
        opencv=lambda cv, a: cv.meanStdDev(a)[1],
        numpy=lambda np, a: a.std()),
    Race("percentile", ANY_PIXELS, close, lambda a: ops.percentile(a, 99),
        diplib=lambda dip, a: dip.Percentile(scalar(dip, a), None, 99),
        numpy=lambda np, a: np.percentile(a, 99)),
    Race("histogram", _NUCLEI, correlated,
        lambda a: ops.histogram(a, None, 256, 0, 255 if a.itemsize == 1 else 4095, False),
        opencv=lambda cv, a: cv.calcHist(
            [a], [0], None, [256], [0, 256 if a.itemsize == 1 else 4096]),
        numpy=lambda np, a: np.histogram(a, 256, (0, 256 if a.itemsize == 1 else 4096))[0]),
    Race("center_of_mass", _NUCLEI, close, lambda a: ops.center_of_mass(a)[:2],
        opencv=lambda cv, a: [(m := cv.moments(a))["m10"] / m["m00"], m["m01"] / m["m00"]],
        diplib=lambda dip, a: dip.CenterOfMass(scalar(dip, a))),
    Race("bounding_box", MASKS[:2] + MASKS[4:5], exact, lambda a: ops.bounding_box(a)[:2],
        opencv=lambda cv, a: cv.boundingRect(a)[:2],
        numpy=lambda np, a: [np.flatnonzero(a.any(axis))[0] for axis in (0, 1)]),
    _projection(ops.maximum_z_projection, 0, "max", "Maximum"),
    _projection(ops.minimum_y_projection, 1, "min", "Minimum"),
    _projection(ops.maximum_x_projection, 2, "max", "Maximum"),
    _projection(ops.mean_z_projection, 0, "mean", "Mean", dtype="f4"),
    _projection(ops.sum_x_projection, 2, "sum", "Sum", dtype="f4"),
    _projection(ops.standard_deviation_z_projection, 0, "std", "StandardDeviation", ddof=1),
    Race("arg_maximum_z_projection", _STACKS, exact, ops.arg_maximum_z_projection,
        diplib=lambda dip, a: dip.PositionMaximum(scalar(dip, a), None, 2),
        numpy=lambda np, a: a.argmax(0)),
    Race("threshold_otsu", _NUCLEI, same_foreground, ops.threshold_otsu,
        opencv=lambda cv, a: cv.threshold(a, 0, 1, cv.THRESH_BINARY | cv.THRESH_OTSU)[1],
        diplib=lambda dip, a: dip.OtsuThreshold(scalar(dip, a)),
        skimage=lambda sk, a: a > sk.filters.threshold_otsu(a)),
    _threshold(ops.threshold_isodata),
    _threshold(ops.threshold_li),
    _threshold(ops.threshold_mean),
    _threshold(ops.threshold_triangle),
    _threshold(ops.threshold_yen),
]
# fmt: on
