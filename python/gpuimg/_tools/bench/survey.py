"""Every function that takes an image, timed as a multiple of a copy of that image."""

from __future__ import annotations

import inspect
import time
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from gpuimg._array import Array
from gpuimg._array.devices import get_device
from gpuimg._array.transfer import array, create
from gpuimg._base.errors import GpuimgError
from gpuimg._engine.record import RECORDS, Operation
from gpuimg._engine.roles import IMAGE_ROLES, Role
from gpuimg._operations import everything as ops
from gpuimg._tools.samples import sample_nuclei

_DTYPES = ("uint8", "uint16", "float32")
_PIXELS_PER_NUCLEUS = {2: 1600, 3: 8000}
# They take their images for matrices or points, or have nothing to do when both are the same.
_NOT_FOR_SCENES: tuple[Any, ...] = (
    ops.multiply_matrix,
    ops.write_values_to_positions,
    ops.reconstruction,
)
# They need beads, a time-lapse or a template, where the scenes have nuclei and an even kernel.
_NOT_FOR_SCENES += (ops.psf_from_beads, ops.correct_drift, ops.match_template)
# The one target that needs no scene: a pixel that says whether anything changed.
_FLAG = "flag_dst"
# Those that a call needs, although their types allow something else.
_OTHER_IMAGES = {"cytoplasm": Role.IMAGE, "children": Role.LABELS}
_SETTINGS: dict[str, Any] = {"diameter": 12, "h": 10, "radius": 2, "outline_sigma": 2}
_SETTINGS |= {f"{name}_{axis}": 2 for name in ("radius", "sigma") for axis in "xyz"}
_SETTINGS |= {f"sigma{n}_{axis}": n for n in (1, 2) for axis in "xyz"}
_SETTINGS |= {
    "angle_around_z_in_degrees": 10,
    "translate_x": 3.5,
    "factor_x": 1.1,
}
_SETTINGS |= {"sigma": 1.5, "sigma_color": 100, "weight": 40, "percent": 90, "min_length": 5}
_SETTINGS |= {"low": 60, "high": 120, "low_threshold": 200, "high_threshold": 400}
_SETTINGS |= {"factor": 1.5, "patch_distance": 2, "largest": 40}
_SETTINGS |= {"max_distance": 40, "maximum_distance": 40}


def run(records: Sequence[Operation], megapixels: float) -> None:
    """Prints a Markdown table, row by row."""
    pixels = megapixels * 2**20
    side, height = round(pixels**0.5), round((8 * pixels) ** (1 / 3))
    scenes = [
        _scene(shape, dtype)
        for shape in ((side, side), (max(height // 8, 16), height, height))
        for dtype in _DTYPES
    ]
    titles = [f"{scene[Role.IMAGE].ndim}D {scene[Role.IMAGE].dtype}" for scene in scenes]
    floats = [scene[Role.IMAGE].astype("float32") for scene in scenes]
    copies = [_seconds(image.copy) for image in floats]
    print(f"| × a float32 copy ({1000 * min(copies):.2f} ms) | {' | '.join(titles)} |")
    print("| --- |" + " ---: |" * len(scenes))
    for record in records:
        times = (_timed(record, scene) for scene in scenes)
        cells = ("" if t is None else f"{t / min(copies):.1f}" for t in times)
        print(f"| {record.name} | {' | '.join(cells)} |", flush=True)


def operations() -> list[Operation]:
    """By name, those that need images and nothing else that a scene lacks."""
    computing = {each for each in vars(ops).values() if callable(each)}.difference(_NOT_FOR_SCENES)
    records = (record for function, record in RECORDS.items() if function in computing)
    return sorted(filter(_needs_only_images, records), key=lambda record: record.name)


def _needs_only_images(record: Operation) -> bool:
    roles = _required_roles(record).values()
    known = {*record.parameters.roles, *record.parameters.defaults, *_SETTINGS}
    lacks_nothing = known >= inspect.signature(record.function).parameters.keys()
    # The others are tables, targets and canvases.
    return bool(roles) and lacks_nothing and all(role in IMAGE_ROLES for role in roles)


def _required_roles(record: Operation) -> dict[str, Role]:
    roles, defaults = record.parameters.roles, record.parameters.defaults
    needed = {name: role for name, role in roles.items() if name not in (*defaults, _FLAG)}
    return needed | {name: role for name, role in _OTHER_IMAGES.items() if name in roles}


def _scene(shape: tuple[int, ...], dtype: str) -> dict[Role, Array]:
    count = max(int(np.prod(shape)) // _PIXELS_PER_NUCLEUS[len(shape)], 1)
    pixels = sample_nuclei(shape, count)
    image = array((pixels // 16 if dtype == "uint8" else pixels).astype(dtype))
    mask = ops.threshold_otsu(ops.gaussian_blur(image, None, 1, 1, 1), dtype=dtype)
    return {Role.IMAGE: image, Role.MASK: mask, Role.LABELS: ops.label(mask)}


def _timed(record: Operation, scene: Mapping[Role, Array]) -> float | None:
    """None if it refuses this scene."""
    names = inspect.signature(record.function).parameters
    arguments = {name: _SETTINGS[name] for name in names if name in _SETTINGS}
    arguments |= {name: scene[role] for name, role in _required_roles(record).items()}
    if _FLAG in names:
        arguments[_FLAG] = create((1, 1, 1))
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return _seconds(lambda: record.function(**arguments))
    except GpuimgError:
        return None


def _seconds(call: Callable[[], object]) -> float:
    """The best of five, or of two if they take long. The first may import and compile."""
    times: list[float] = []
    while len(times) < 5 and sum(times[1:]) < 0.05:
        start = time.perf_counter()
        call()
        get_device().synchronize()
        times.append(time.perf_counter() - start)
    return min(times)
