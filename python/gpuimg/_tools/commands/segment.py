"""Label the objects in images, measure them, and print their number."""

# The functions below import their own operations, so that other commands start without any.

from __future__ import annotations

import argparse
import functools
from pathlib import Path
from typing import Any

import numpy as np

from gpuimg._array import Array, axes_of
from gpuimg._array.devices import device
from gpuimg._array.transfer import array
from gpuimg._array.xarrays import named_pixels
from gpuimg._base.errors import ArgumentError
from gpuimg._io import formats, imread, imwrite
from gpuimg._io.tables import check_table_name, write_table
from gpuimg._io.writing import SUFFIXES
from gpuimg._tools.batch import inputs
from gpuimg._tools.batch.runner import Outcome
from gpuimg._tools.commands import batch

_PARAMETERS = ("method", "diameter", "sigma", "sigma_z", "spot_sigma", "invert", "max_extent")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-o", "--output", type=Path, help="a .tif or .zarr for one image's labels, or a folder")
    add(
        "--method",
        choices=["threshold", "voronoi-otsu", "nuclei"],
        help="the last two split touching objects (default: threshold, or nuclei with --diameter)",
    )
    add(
        "--diameter",
        type=float,
        help="of a typical nucleus: in --unit, or else in pixels along x (default: estimated)",
    )
    add("--threshold", type=float, help="the intensity that nuclei exceed (default: automatic)")
    add(
        "--spot-sigma",
        type=float,
        default=2.0,
        help="of voronoi-otsu's blur for maxima (default: 2)",
    )
    add("--sigma", type=float, default=1.0, help="of the blur, in pixels (default: 1)")
    add("--sigma-z", type=float, help="of the blur along z (default: the same)")
    add("--invert", action="store_true", help="the objects are darker than the background")
    add("--max-extent", type=float, help="with --lazy, of the longest clump of touching objects")
    batch.add_arguments(parser)


def _is_folder(output: Path | None) -> bool:
    return output is not None and output.suffix.lower() not in (*SUFFIXES, *formats.SUFFIXES)


def is_batch(options: argparse.Namespace) -> bool:
    return _is_folder(options.output) or not inputs.is_one_image(options.inputs)


def run(options: argparse.Namespace) -> int:
    options.method = options.method or ("threshold" if options.diameter is None else "nuclei")
    if options.method != "nuclei" and (options.diameter, options.threshold) != (None, None):
        raise ArgumentError("only --method nuclei takes --diameter or --threshold")
    if options.method == "voronoi-otsu" and options.sigma_z is not None:
        raise ArgumentError("--method voronoi-otsu blurs all axes alike, so it takes no --sigma-z")
    # Bad numbers should fail once, not for each image.
    _segment(
        array(np.zeros((2, 2, 2)), device="cpu"),
        options,
        unit=None,
        diameter=options.diameter and 2,
    )
    if not is_batch(options):
        return _run_one(Path(options.inputs[0]), options)
    if not _is_folder(options.output):
        raise ArgumentError("many images need a folder for the results: -o FOLDER")
    parameters = {"command": "segment"} | {name: getattr(options, name) for name in _PARAMETERS}
    if options.threshold is not None:  # Older manifests do not name it.
        parameters["threshold"] = options.threshold
    return batch.run_many(options, functools.partial(_outcome, options), parameters)


def _outcome(options: argparse.Namespace, image: Any) -> Outcome:
    from gpuimg._operations.labels import measure

    labels = _labels(image, options)
    return Outcome({"labels": labels}, measure(labels, image))


def _run_one(path: Path, options: argparse.Namespace) -> int:
    """Prints one count for each time point."""
    from gpuimg._operations.labels import measure
    from gpuimg._operations.statistics import maximum_of_all_pixels

    if options.table:
        check_table_name(options.table)
    for output in filter(None, (options.output, options.table)):
        if not output.parent.is_dir():
            raise ArgumentError(f"cannot write {output}: there is no folder {output.parent}")
        if output.exists() and path.exists() and output.samefile(path):
            raise ArgumentError(f"{output} is the input image; choose another name")
    with device(options.device):
        image = imread(path, **batch.reading_options(options))
        labels = _labels(image, options)
        if options.output:
            imwrite(options.output, labels)
            labels = imread(options.output, lazy=True) if options.lazy else labels
        if options.table:
            table = measure(labels, image)
            write_table(options.table, lambda: [table])
        frames = labels if _axes(labels).names.startswith("t") else [labels]
        print(*(int(maximum_of_all_pixels(frame)) for frame in frames), sep="\n")
    return 0


def _axes(image: Any) -> Any:
    return axes_of(image) if isinstance(image, Array) else named_pixels(image)[1]


def _labels(image: Any, options: argparse.Namespace) -> Array:
    axes = _axes(image)
    if several := [
        length for name, length in zip(axes.names, image.shape, strict=True) if name in "cs"
    ]:
        raise ArgumentError(f"choose a channel with --channel, from 0 to {several[0] - 1}")
    if options.unit and not axes.spacing:
        raise ArgumentError("--unit needs --spacing, since the file gives no pixel size")
    return _segment(image, options, options.unit, options.diameter)


def _segment(image: Any, options: argparse.Namespace, unit: str | None, diameter: float) -> Array:
    from gpuimg._operations import cells, labels, linear, pointwise, statistics

    if options.invert:
        white = 255 if image.dtype == "u1" else 0
        image = pointwise.subtract_image_from_scalar(image, scalar=white)
    extent = {} if options.max_extent is None else {"max_extent": options.max_extent}
    if options.method == "nuclei":
        return cells.segment_nuclei(
            image, diameter=diameter, threshold=options.threshold, unit=unit, **extent
        )
    if options.method == "voronoi-otsu":
        return labels.voronoi_otsu_labeling(
            image, None, options.spot_sigma, options.sigma, **extent
        )
    sigma, sigma_z = options.sigma, options.sigma if options.sigma_z is None else options.sigma_z
    blurred = linear.gaussian_blur(image, sigma_x=sigma, sigma_y=sigma, sigma_z=sigma_z)
    return labels.connected_components_labeling_box(statistics.threshold_otsu(blurred))
