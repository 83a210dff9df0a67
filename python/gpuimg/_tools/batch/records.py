"""Each image ends with one record, written last and whole, that holds its rows.

The tables and the manifest are made from the records, so no row is ever lost or repeated.
"""

from __future__ import annotations

import hashlib
import json
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from gpuimg._base.replacing import replacing
from gpuimg._io.stored import reading
from gpuimg._io.tables import Table, row_count

FOLDER = ".records"
FORMAT_VERSION = 2
PIXELS = "pixel"
"""The unit of an image that has no spacing."""
OF_VERSION_1 = "version 1"
"""The origin of such a record's rows, which belong in the main table whatever made them."""
Record: TypeAlias = dict[str, Any]
"""The manifest's entry of an image, with what its tables and the report need."""


class Part(NamedTuple):
    """One of an image's tables."""

    name: str
    """Empty if the workflow gave it none."""
    origin: Literal["returned", "single values", "measured"]
    table: Table


class Records:
    def __init__(self, output: Path) -> None:
        self.folder = output / FOLDER

    def path(self, name: str) -> Path:
        digest = hashlib.sha256(name.encode(errors="surrogateescape")).hexdigest()
        return self.folder / f"{digest[:32]}.npz"

    def store(
        self, record: Record, parts: Sequence[Part] = (), pictures: Mapping[str, bytes] = {}
    ) -> None:
        arrays: dict[str, Any] = {f"part_{n}": _as_rows(part.table) for n, part in enumerate(parts)}
        arrays |= {name: np.frombuffer(picture, np.uint8) for name, picture in pictures.items()}
        described = [_described(part, record.get("unit", PIXELS)) for part in parts]
        facts = {"format_version": FORMAT_VERSION, **record, "parts": described}
        with replacing(self.path(record["name"])) as draft, draft.open("wb") as file:
            np.savez(file, record=json.dumps(facts).encode(), **arrays)

    def all(self) -> dict[str, Record]:
        found = filter(None, map(_read, self.folder.glob("*.npz")))
        return {record["name"]: record for record in found}

    def clear(self) -> None:
        for path in self.folder.glob("*.npz"):
            path.unlink()

    def tables(self, record: Record, numbers: Sequence[int]) -> Iterator[Table]:
        """Those of some of its parts."""
        with reading(self.path(record["name"])), np.load(self.path(record["name"])) as stored:
            for number in numbers:
                names = record["parts"][number]["columns"]
                if "format_version" in record:
                    rows = stored[f"part_{number}"]
                    yield {name: rows[f"f{n}"] for n, name in enumerate(names)}
                else:
                    yield {name: stored[f"arr_{n}"] for n, name in enumerate(names)}

    def pictures(self, record: Record, names: Sequence[str]) -> dict[str, bytes]:
        with reading(self.path(record["name"])), np.load(self.path(record["name"])) as stored:
            return {name: stored[name].tobytes() for name in names if name in stored}


def _as_rows(table: Table) -> Any:
    """One array is read many times faster than one for each column."""
    columns = [each if each.dtype.kind in "biuf" else each.astype(str) for each in table.values()]
    rows = np.empty(row_count(table), [(f"f{n}", each.dtype) for n, each in enumerate(columns)])
    for n, column in enumerate(columns):
        rows[f"f{n}"] = column
    return rows


def _described(part: Part, unit_of_image: str) -> dict[str, Any]:
    rows, unit = row_count(part.table), PIXELS if part.origin == "measured" else unit_of_image
    if rows and "unit" in part.table:
        unit = str(part.table["unit"][0])
    columns = list(part.table)
    return {
        "name": part.name,
        "origin": part.origin,
        "columns": columns,
        "rows": rows,
        "unit": unit,
    }


def _read(path: Path) -> Record | None:
    """A record that a crash of the machine damaged counts as work to do."""
    try:
        with np.load(path) as stored:
            record = dict(json.loads(stored["record"].item()))
            return record if "format_version" in record else _from_version_1(record, stored)
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
        return None


def _from_version_1(record: Record, stored: Any) -> Record:
    """It has one table, with an array for each column."""
    columns, rows = record.pop("columns"), record["rows"]
    unit = str(stored[f"arr_{columns.index('unit')}"][0]) if rows and "unit" in columns else PIXELS
    part = {"name": "", "origin": OF_VERSION_1, "columns": columns, "rows": rows, "unit": unit}
    counts = {"labels": rows} if "label" in columns else {}
    return record | {"parts": [part] if columns else [], "counts": counts}
