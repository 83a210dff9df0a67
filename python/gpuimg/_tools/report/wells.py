"""Where on which plate an image was taken."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from gpuimg._tools.batch.patterns import row_letters

# Those of a plate of 1536 wells.
_ROWS, _COLUMNS = {row_letters(index): index for index in range(32)}, 48
_IN_A_FIELD = re.compile(r"([A-Za-z]{1,2})[-_]?0*([0-9]{1,2})")
_IN_A_NAME = re.compile(r"(?<![A-Za-z0-9])([A-P]|A[A-F])([0-9]{2})(?![0-9])")


class Well(NamedTuple):
    plate: str
    row: int
    column: int
    """Both count from 0."""


def well_of(image: Mapping[str, Any]) -> Well | None:
    """From its column ``well``, or else from something like "B03" in its name."""
    name = str(image["file"])
    if "well" in image:
        found = _IN_A_FIELD.fullmatch(str(image["well"]))
    else:
        found = _IN_A_NAME.search(f"{name} {image.get('series_name', '')}")
    if not found or found[1].upper() not in _ROWS or not 1 <= int(found[2]) <= _COLUMNS:
        return None
    return Well(_plate_of(name, image.get("plate")), _ROWS[found[1].upper()], int(found[2]) - 1)


def _plate_of(name: str, field: object) -> str:
    """Its folders, up to the first that belongs to a well, a time point or a plane."""
    folders = []
    for part in PurePosixPath(name).parts[:-1]:
        if _IN_A_NAME.search(part) or re.fullmatch(r"(TimePoint|ZStep)_\d+", part):
            break
        folders.append(part)
        if part.lower().endswith(".zarr"):
            break
    return "/".join([*folders, *([] if field is None else [str(field)])])
