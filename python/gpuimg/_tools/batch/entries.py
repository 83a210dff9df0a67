"""The manifest's entry for each image: what was asked for, set against the records."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

from gpuimg._io.formats import natural_order
from gpuimg._tools.batch.records import Record

Entry: TypeAlias = dict[str, Any]

_FROM_RECORDS = (
    "name",
    "status",
    "stamp",
    "fields",
    "outputs",
    "rows",
    "error",
    "seconds",
    "provenance",
)


def settled(entries: Iterable[Entry], records: Mapping[str, Record]) -> list[Entry]:
    """With every image that has a record. One of an earlier version of its file does not count."""
    merged = {name: _entry_of(record) for name, record in records.items()}
    for entry in entries:
        name, known = entry["name"], merged.get(entry["name"])
        asked = {key: entry[key] for key in ("name", "stamp", "fields") if entry.get(key)}
        if entry["status"] == "removed":
            if known:
                merged[name] = known | {"status": "removed"}
        elif known and known["stamp"] == asked.get("stamp", known["stamp"]):
            merged[name] = known | asked
        else:
            merged[name] = asked | {"status": "pending"}
    return sorted(merged.values(), key=lambda entry: natural_order(entry["name"]))


def _entry_of(record: Record) -> Entry:
    return {key: record[key] for key in _FROM_RECORDS if record.get(key, {}) != {}}


def sources_of(record: Record, root: Path) -> list[Path]:
    return [root / name for name in record.get("files") or [record["name"]]]


def is_gone(record: Record, root: Path) -> bool:
    """A member counts as there while its archive is."""
    return not any(
        os.path.lexists(source) or any(os.path.isfile(up) for up in source.parents)  # noqa: PTH113, it never raises
        for source in sources_of(record, root)
    )
