"""Every function that takes an image, timed as a multiple of a copy of that image."""

from __future__ import annotations

import inspect
import re
import time
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

import gpuimg
from gpuimg._base.errors import GpuimgError

_DTYPES = ("uint8", "uint16", "float32")
_PIXELS_PER_NUCLEUS = {2: 1600, 3: 8000}
# What a parameter gets, by the first pattern that "function.parameter" matches. Else the image.
_ROLES = {
    "mask": r"^(binary|dilate_[bs]|erode_[bs]|connected|label_spots|jaccard|sorensen|spots_to)"
    r"|\.(\w*binary|mask)",
    "image": r"\.(image|intensity|values?_?(image|map)?$|map_image|parametric)|^mean_intensity.*e$",
    "labels": r"label(?!ing\.)|seeds|_count|^replace_intensit|^mode_|extension",
}
# These draw, write or take tables. The last have no result for an image like ours.
_NOT_ON_IMAGES = r"^(imshow|imwrite|map_frames|create|multiply_matrix|write_values|reconstruction)"
_SETTINGS: dict[str, Any] = {"diameter": 12, "h": 10, "radius": 2, "outline_sigma": 2}
_SETTINGS |= {f"{name}_{axis}": 2 for name in ("radius", "sigma") for axis in "xyz"}
_SETTINGS |= {f"sigma{n}_{axis}": n for n in (1, 2) for axis in "xyz"}
_SETTINGS |= {
    "angle_around_z_in_degrees": 10,
    "translate_x": 3.5,
    "factor_x": 1.1,
}
_SETTINGS |= {"max_distance": 40, "maximum_distance": 40}


def run(calls: Sequence[Callable[..., Any]], megapixels: float) -> None:
    """Prints a Markdown table, row by row."""
    pixels = megapixels * 2**20
    side, height = round(pixels**0.5), round((8 * pixels) ** (1 / 3))
    scenes = [
        _scene(shape, dtype)
        for shape in ((side, side), (max(height // 8, 16), height, height))
        for dtype in _DTYPES
    ]
    titles = [f"{scene['image'].ndim}D {scene['image'].dtype}" for scene in scenes]
    floats = [scene["image"].astype("float32") for scene in scenes]
    copies = [_seconds(image.copy) for image in floats]
    print(f"| × a float32 copy ({1000 * min(copies):.2f} ms) | {' | '.join(titles)} |")
    print("| --- |" + " ---: |" * len(scenes))
    for function in calls:
        times = (_timed(function, scene) for scene in scenes)
        cells = ("" if t is None else f"{t / min(copies):.1f}" for t in times)
        print(f"| {function.__name__} | {' | '.join(cells)} |", flush=True)


def functions() -> Iterator[Callable[..., Any]]:
    for name in dir(gpuimg):
        function = getattr(gpuimg, name)
        if inspect.isfunction(function) and function.__name__ == name:
            roles = {p.annotation for p in _parameters(function) if p.default is p.empty}
            takes_images = "ImageLike" in roles and "TableLike" not in roles
            if takes_images and not re.search(_NOT_ON_IMAGES, name):
                yield function


def _parameters(function: Callable[..., Any]) -> list[inspect.Parameter]:
    return list(inspect.signature(function).parameters.values())


def _scene(shape: tuple[int, ...], dtype: str) -> dict[str, gpuimg.Array]:
    count = max(int(np.prod(shape)) // _PIXELS_PER_NUCLEUS[len(shape)], 1)
    pixels = gpuimg.sample_nuclei(shape, count)
    image = gpuimg.array((pixels // 16 if dtype == "uint8" else pixels).astype(dtype))
    mask = gpuimg.threshold_otsu(gpuimg.gaussian_blur(image, None, 1, 1, 1), dtype=dtype)
    return {"image": image, "mask": mask, "labels": gpuimg.label(mask)}


def _timed(function: Callable[..., Any], scene: Mapping[str, gpuimg.Array]) -> float | None:
    """None if it refuses this scene."""
    arguments = {}
    for parameter in _parameters(function):
        if parameter.annotation == "ImageLike":
            place = f"{function.__name__}.{parameter.name}"
            roles = (role for role, pattern in _ROLES.items() if re.search(pattern, place))
            arguments[parameter.name] = scene[next(roles, "image")]
        elif parameter.name == "flag_dst":
            arguments[parameter.name] = gpuimg.create((1, 1, 1))
        elif parameter.name in _SETTINGS:
            arguments[parameter.name] = _SETTINGS[parameter.name]
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return _seconds(lambda: function(**arguments))
    except GpuimgError:
        return None


def _seconds(call: Callable[[], object]) -> float:
    """The best of five, or of two if they take long. The first may import and compile."""
    times: list[float] = []
    while len(times) < 5 and sum(times[1:]) < 0.05:
        start = time.perf_counter()
        call()
        gpuimg.get_device().synchronize()
        times.append(time.perf_counter() - start)
    return min(times)
