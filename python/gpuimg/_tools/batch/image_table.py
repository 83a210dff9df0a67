"""The table with a row for each image."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from gpuimg._io.tables import Sheet, Table
from gpuimg._tools.batch.entries import Entry
from gpuimg._tools.batch.records import Record


def image_rows(files: Sequence[Entry], records: Mapping[str, Record]) -> list[dict[str, Any]]:
    """A row for each image, whatever became of it."""
    rows = []
    for file in files:
        if file["status"] != "removed":
            row = {"file": file["name"], **file.get("fields", {}), "status": file["status"]}
            record = records[file["name"]] if file["status"] != "pending" else {}
            figures = _counts(record) if file["status"] == "done" else {}
            figures |= record.get("quality", {}) | {"unit": record.get("unit")}
            values = record.get("values", {})
            # What the workflow calls its count is taken at its word.
            row |= figures | {n: v for n, v in values.items() if n not in ("status", "error")}
            row["error"] = file.get("error")
            rows.append({name: value for name, value in row.items() if value is not None})
    return rows


def _counts(record: Record) -> dict[str, int]:
    """Of the objects in each label image, and of the rows in each other table."""
    tables = (part for part in record["parts"] if part["origin"] != "single values")
    counts = dict(record.get("counts", {}))
    counts |= {
        part["name"]: part["rows"]
        for part in tables
        if part["name"] not in counts and (part["name"] or not counts)
    }
    named = {f"count-{name}": count for name, count in counts.items() if name and len(counts) > 1}
    return {"count": next(iter(counts.values())), **named} if counts else {}


def sheet_of_rows(rows: Sequence[Mapping[str, Any]]) -> Sheet:
    def tables() -> Iterator[Table]:
        for _, alike in itertools.groupby(rows, lambda row: [(n, type(v)) for n, v in row.items()]):
            group = list(alike)
            yield {name: np.array([row[name] for row in group]) for name in group[0]}

    found = [name for row in sorted(rows, key=lambda row: row["status"] != "done") for name in row]
    usual = ["file", *found, "status", "count", "focus", "saturation"]
    return Sheet([*(name for name in dict.fromkeys(usual) if name != "error"), "error"], tables)
