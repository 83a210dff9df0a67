"""A user's function, from a Python file."""

from __future__ import annotations

import functools
import hashlib
import inspect
import re
import sys
import types
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from gpuimg._array import Array
from gpuimg._array.host import is_lazy
from gpuimg._array.transfer import array
from gpuimg._base.errors import ArgumentError
from gpuimg._engine.frames import as_columns
from gpuimg._io.stored import reading
from gpuimg._tools.batch.runner import Outcome


def load(
    path: Path, name: str, settings: Mapping[str, Any]
) -> tuple[Callable[[Any], Outcome], str]:
    """The function, and the SHA-256 of its file."""
    with reading(path):
        source = path.read_bytes()
    module = sys.modules["gpuimg_workflow"] = types.ModuleType("gpuimg_workflow")
    module.__file__ = str(path)
    sys.path.insert(0, str(path.absolute().parent))
    try:
        exec(compile(source, path, "exec"), vars(module))
    except Exception as error:
        raise ArgumentError(f"cannot run {path}: {type(error).__name__}: {error}") from error
    function = getattr(module, name, None)
    if not callable(function):
        raise ArgumentError(
            f"{path} must define {name}(image), or name another function with --function"
        )
    try:
        inspect.signature(function).bind(None, **settings)
    except TypeError as error:
        raise ArgumentError(
            f"cannot call {name}(image{', …' * bool(settings)}) of {path}: {error}"
        ) from None
    return functools.partial(_outcome, function, settings), hashlib.sha256(source).hexdigest()


def _is_image(value: Any) -> bool:
    return is_lazy(value) or (isinstance(value, Array | np.ndarray) and value.ndim > 1)


def _outcome(function: Callable[..., Any], settings: Mapping[str, Any], image: Any) -> Outcome:
    returned = function(image, **settings)
    images: dict[str, Any] = {}
    columns: dict[str, Any] = {}

    def sort(name: str | None, value: Any) -> None:
        if _is_image(value):
            kind = name or (
                "labels" if value.dtype.kind in "iu" and value.dtype.itemsize >= 4 else "images"
            )
            if kind in images or not re.fullmatch(r"\w[\w-]*", kind):
                raise ArgumentError(
                    f"each image needs a plain name of its own, not {kind!r}; return a dict"
                )
            is_bare = (
                isinstance(value, np.ndarray)
                and isinstance(image, Array)
                and value.shape == image.shape
            )
            images[kind] = (
                array(value, axes=image.axes, spacing=image.spacing, unit=image.unit)
                if is_bare
                else value
            )
        elif hasattr(value, "keys") and not hasattr(value, "to_frame"):
            for key in value.keys():  # noqa: SIM118, it may be a pandas frame
                sort(str(key), value[key])
        elif value is not None:
            if (name or "value") in (*columns, "file") or np.ndim(value) > 1:
                raise ArgumentError(
                    f"the column {name or 'value'!r} is given twice, or is not flat"
                )
            columns[name or "value"] = value

    for part in returned if isinstance(returned, tuple) else [returned]:
        sort(None, part)
    if not images and not columns:
        raise ArgumentError(
            f"{function.__name__} returned nothing; it must return images, a table or both"
        )
    if not columns and "labels" in images:
        # Every command imports this module, and most need no operations.
        from gpuimg._operations.labels import measure

        names = image.axes if isinstance(image, Array) else image.dims
        grey = tuple(n for name, n in zip(names, image.shape, strict=True) if name not in "cs")
        columns = measure(
            images["labels"], image if images["labels"].shape in (grey, image.shape) else None
        )
    return Outcome(images, as_columns(columns))
