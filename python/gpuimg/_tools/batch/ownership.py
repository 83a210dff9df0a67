"""Which files a command may replace or remove: those that a command made, and never an input."""

from __future__ import annotations

import os
import shutil
import warnings
from collections.abc import Iterable
from pathlib import Path

from gpuimg._base.errors import ArgumentError, GpuimgError
from gpuimg._io.formats import images_in
from gpuimg._io.stored import Stored, reading


def is_result(image: Stored) -> bool:
    return image.record.get("is_result") is True


def is_our_image(path: Path, *, labels_only: bool = False) -> bool:
    """Whether a command wrote it, as far as its metadata tell."""
    if path.is_symlink() or not (path.is_file() or path.is_dir()):
        return False
    try:
        with reading(path), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            image = images_in(path)[0]()
    except GpuimgError:
        return False
    # The first release marked its results no differently from what imwrite wrote.
    provenance = image.record.get("provenance")
    is_unmarked = isinstance(provenance, dict) and "revision" not in provenance
    may_be_labels = image.pixels.dtype == "u4" or path.suffix.lower() == ".png"
    return is_result(image) or (is_unmarked and (may_be_labels or not labels_only))


def is_vacant(path: Path) -> bool:
    """Whether there is nothing to lose here. ``mktemp`` leaves an empty file or folder."""
    if path.is_symlink():
        return False
    if path.is_dir():
        return not any(path.iterdir())
    return not path.exists() or (path.is_file() and not path.stat().st_size)


def not_ours(path: Path) -> ArgumentError:
    return ArgumentError(
        f"{path} exists, but no run of gpuimg made it as it is; move it, or choose another name"
    )


class Inputs:
    """Files and data sets that must stay as they are, by whichever name they are reached."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self._own = {_real(path): path for path in paths}
        self._folders = {up: path for real, path in self._own.items() for up in real.parents}

    def check_apart(self, target: Path) -> None:
        """For what will be replaced or removed."""
        real = _real(target)
        if real in self._own:
            raise ArgumentError(f"{target} is the input {self._own[real]}; choose another output")
        if real in self._folders:
            raise ArgumentError(
                f"{target} holds the input {self._folders[real]}; choose another output"
            )

    def check_outside(self, target: Path) -> None:
        """For what will be written to."""
        for folder in (_real(target), *_real(target).parents):
            if folder in self._own:
                raise ArgumentError(
                    f"{target} is or lies in the input {self._own[folder]}; choose another output"
                )


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # Path.resolve fails on a loop of links.


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
