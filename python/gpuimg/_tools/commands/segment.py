"""Label the objects in images, measure them, and print their number."""

from __future__ import annotations

import argparse
from pathlib import Path

from gpuimg._base.errors import ArgumentError
from gpuimg._io import formats
from gpuimg._io.writing import SUFFIXES, joins_an_image
from gpuimg._tools.batch import inputs
from gpuimg._tools.batch.segmenting import Segmentation
from gpuimg._tools.commands import batch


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
    if output is None or (joins_an_image(output) and not (output / "manifest.json").exists()):
        return False
    return output.suffix.lower() not in (*SUFFIXES, *formats.SUFFIXES)


def is_batch(options: argparse.Namespace) -> bool:
    return _is_folder(options.output) or not inputs.is_one_image(options.inputs)


def run(options: argparse.Namespace) -> int:
    options.method = options.method or ("threshold" if options.diameter is None else "nuclei")
    if options.method != "nuclei" and (options.diameter, options.threshold) != (None, None):
        raise ArgumentError("only --method nuclei takes --diameter or --threshold")
    if options.method == "voronoi-otsu" and options.sigma_z is not None:
        raise ArgumentError("--method voronoi-otsu blurs all axes alike, so it takes no --sigma-z")
    method = Segmentation(*(getattr(options, name) for name in Segmentation._fields))
    task = batch.task_of(options, method)
    if not is_batch(options) and not options.pattern:
        # It loads operations, which the other commands must not wait for.
        from gpuimg._tools.batch.single import segment_one

        print(*segment_one(Path(options.inputs[0]), task, options.table), sep="\n")
        return 0
    if not _is_folder(options.output):
        raise ArgumentError("many images need a folder for the results: -o FOLDER")
    return batch.run_many(options, task, {"command": "segment", **method._asdict()})
