"""Gathering a run's facts, and writing them into the page. Its script sets them only as text."""

from __future__ import annotations

import json
import math
from collections.abc import Mapping, Sequence
from importlib import resources
from pathlib import Path
from typing import Any

import numpy as np

from gpuimg._base.replacing import replacing
from gpuimg._tools.batch import ownership
from gpuimg._tools.batch.entries import settled
from gpuimg._tools.batch.image_table import image_rows
from gpuimg._tools.batch.joining import mixed_units
from gpuimg._tools.batch.manifest import read_manifest
from gpuimg._tools.batch.records import Record
from gpuimg._tools.batch.results import Results
from gpuimg._tools.batch.thumbnails import OUTLINE_COLOURS
from gpuimg._tools.report.outliers import findings
from gpuimg._tools.report.pictures import page_pictures
from gpuimg._tools.report.wells import well_of

FORMAT_VERSION = 1
_BEGINNING = "<!doctype html>\n<!-- A report by gpuimg"
_FAVOURED_OUTLIERS = 100
_MEDIANS_OF = ("area", "volume", "intensity_mean")


def write_report(folder: Path, page: Path) -> None:
    results, manifest = Results(folder), read_manifest(folder)
    if not (ownership.is_vacant(page) or _is_report(page)):
        raise ownership.not_ours(page)
    records = results.records.all()
    files = settled(manifest["files"], records)
    rows = image_rows(files, records)
    own = [None if row["status"] == "pending" else records[row["file"]] for row in rows]
    done = [record for record in own if record and record["status"] == "done"]
    for row, record in zip(rows, own, strict=True):
        row |= _medians(results, record) if record else {}
    figures = _figures(rows, files)
    outliers = findings(rows, figures)
    facts = {
        "title": folder.resolve().name,
        "parameters": {
            k: v for k, v in manifest["parameters"].items() if v is not None and v is not False
        },
        "notes": list(filter(None, [mixed_units(done)])),
        "removed": [file["name"] for file in files if file["status"] == "removed"],
        "figures": figures,
        "outlines": list(
            zip(next(iter(done), {}).get("counts", {}), OUTLINE_COLOURS, strict=False)
        ),
        "images": [{name: _finite(value) for name, value in row.items()} for row in rows],
        "wells": list(map(well_of, rows)),
        "outliers": [(each.image, each.reason) for each in outliers],
    }
    favoured = list(dict.fromkeys(each.image for each in outliers))[:_FAVOURED_OUTLIERS]
    with replacing(page) as draft, draft.open("w", encoding="utf-8") as file:
        file.write(f"{_BEGINNING}, format {FORMAT_VERSION} -->\n")
        file.write(_part("page.html").replace("/* page.css */", _part("page.css")))
        file.write(f'<script id="facts" type="application/json">{_inert(facts)}</script>\n')
        file.write('<script id="pictures" type="text/plain">')
        for pictures in page_pictures(results, manifest, own, set(favoured)):
            file.write(" ".join(pictures) + ";")
        file.write(f"</script>\n<script>\n{_part('page.js')}</script>\n</html>\n")


def _is_report(path: Path) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_BEGINNING)) == _BEGINNING.encode()


def _part(name: str) -> str:
    return resources.files(__package__).joinpath(name).read_text("utf-8")


def _inert(facts: object) -> str:
    """JSON in which no name can end the element that holds it."""
    return json.dumps(facts, separators=(",", ":"), default=str).replace("<", "\\u003c")


def _finite(value: Any) -> Any:
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _medians(results: Results, record: Record) -> dict[str, float]:
    """Of the objects' sizes and brightness."""
    found, parts = {}, record["parts"]
    for part, table in zip(parts, results.records.tables(record, range(len(parts))), strict=True):
        for name, column in table.items():
            is_wanted = name.partition("-")[0] in _MEDIANS_OF and column.dtype.kind in "iuf"
            if is_wanted and len(column) and part["origin"] != "single values":
                whose = f" of {part['name']}" if part["name"] and len(parts) > 1 else ""
                found[f"median {name}{whose}"] = float(np.median(column))
    return found


def _figures(rows: Sequence[Mapping[str, Any]], files: Sequence[Mapping[str, Any]]) -> list[str]:
    """The columns that hold measured numbers."""
    kinds: dict[str, set[type]] = {}
    for row in sorted(rows, key=lambda row: row["status"] != "done"):
        for name, value in row.items():
            kinds.setdefault(name, set()).add(type(value))
    fields = {name for file in files for name in file.get("fields", {})}
    return [name for name, types in kinds.items() if types <= {int, float} and name not in fields]
