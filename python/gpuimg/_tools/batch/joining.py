"""From the records to the tables: one for each that a workflow gives, and one of the images."""

from __future__ import annotations

import functools
import hashlib
import itertools
import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from gpuimg._base import units
from gpuimg._base.errors import warn
from gpuimg._io.tables import Sheet, Table, write_table
from gpuimg._tools.batch import ownership
from gpuimg._tools.batch.entries import Entry, settled
from gpuimg._tools.batch.image_table import image_rows, sheet_of_rows
from gpuimg._tools.batch.inputs import some_of
from gpuimg._tools.batch.manifest import MAIN_TABLE, Manifest, read_manifest, write_manifest
from gpuimg._tools.batch.records import OF_VERSION_1, PIXELS, Record, Records
from gpuimg._tools.batch.results import Results

IMAGES = "images"
_Choice: TypeAlias = Callable[[Mapping[str, Any]], bool]
"""Whether a part of a record belongs to a table."""


def join(
    results: Results, *, only_if_finished: bool = False, with_removed: bool = False
) -> Manifest:
    """Write the tables and the manifest, unless they are up to date."""
    with results.turn():
        earlier, records = read_manifest(results.folder), results.records.all()
        files = settled(earlier["files"], records)
        complete = all(file["status"] in ("done", "removed") for file in files)
        manifest: Manifest = earlier | {"complete": complete, "files": files}
        if only_if_finished and any(file["status"] == "pending" for file in files):
            return manifest
        if with_removed:
            files = settled((file for file in files if file["status"] != "removed"), records)
        done = [records[file["name"]] | file for file in files if file["status"] == "done"]
        if mixture := mixed_units(done):
            warn(mixture)
        manifest["modules"] = {n: m for each in done for n, m in each.get("modules", {}).items()}
        manifest["joined"] = _digest(files, manifest["table"], results.records)
        if manifest["joined"] != earlier.get("joined") or not _are_there(results, earlier):
            sheets = {
                name: _sheet(results.records, done, choice, says_unit=bool(mixture))
                for name, choice in _choices(done).items()
            }
            rows = image_rows(files, records)
            _write(results, manifest, sheets | {IMAGES: sheet_of_rows(rows)})
        if manifest != earlier:
            write_manifest(results.folder, manifest)
        return manifest


def _digest(files: Sequence[Entry], table: str, records: Records) -> str:
    """An image that fails again in the same way changes no table."""
    facts = [
        [file, records.path(file["name"]).stat().st_size]
        if file["status"] == "done"
        else [file | {"seconds": None}]
        for file in files
    ]
    return hashlib.sha256(json.dumps([facts, table], sort_keys=True).encode()).hexdigest()


def _are_there(results: Results, manifest: Manifest) -> bool:
    written = [claim for claim in manifest["tables"].values() if claim.get("is_current")]
    paths = [results.folder / claim["path"] for claim in written]
    return all(path.is_file() and path.stat().st_size for path in paths)


def _write(results: Results, manifest: Manifest, sheets: Mapping[str, Sheet]) -> None:
    """Each is claimed before it is written, so that a kill leaves none that looks like a user's."""
    main = results.folder / manifest["table"]
    if MAIN_TABLE in sheets and not results.may_write_table(main, manifest):
        raise ownership.not_ours(main)
    paths = {name: _path_for(results, manifest, name) for name in sheets}
    claims = {}
    for name, claim in manifest["tables"].items():
        path = results.folder / claim["path"]
        is_outdated = claim.get("is_current") and not name.startswith("former ")
        if name not in paths and is_outdated and results.may_write_table(path, manifest):
            path.unlink(missing_ok=True)
        if path not in paths.values():
            claims[name] = claim | {"is_current": False}
    claims |= {name: {"path": results.name_of(path), "bytes": None} for name, path in paths.items()}
    write_manifest(results.folder, manifest | {"tables": claims, "joined": None})
    for name, path in paths.items():
        write_table(path, sheets[name])
        claims[name] |= {"bytes": path.stat().st_size, "is_current": True}
    manifest["tables"] = claims


def _path_for(results: Results, manifest: Manifest, name: str) -> Path:
    """A name that a user's file has taken is passed over."""
    main: Path = results.folder / manifest["table"]
    if name == MAIN_TABLE:
        return main
    stems = itertools.chain([name], (f"{name}-{number}" for number in itertools.count(2)))
    paths = (results.folder / f"{stem}{main.suffix}" for stem in stems)
    return next(
        path
        for path in paths
        if results.name_of(path) != manifest["table"] and results.may_write_table(path, manifest)
    )


def _choices(done: Sequence[Record]) -> dict[str, _Choice]:
    newer = [record for record in done if "format_version" in record]
    choices = _choices_by_name(newer)
    main = choices.get(MAIN_TABLE, lambda _: False)
    if any(part["origin"] == OF_VERSION_1 for record in done for part in record["parts"]):
        choices[MAIN_TABLE] = lambda part: part["origin"] == OF_VERSION_1 or main(part)
    return choices


def _choices_by_name(done: Sequence[Record]) -> dict[str, _Choice]:
    """The main table has what a workflow returns, side by side, if that fits for every image."""
    parts = [part for record in done for part in record["parts"]]
    names = list(dict.fromkeys(p["name"] for p in parts if p["origin"] != "single values"))

    def is_named(name: str, part: Mapping[str, Any]) -> bool:
        return bool(part["name"] == name and part["origin"] != "single values")

    main: _Choice | None = None
    if any(map(_is_returned, parts)):
        if all(_fit_together(list(filter(_is_returned, each["parts"]))) for each in done):
            main = _is_returned
        elif "" in names:
            main = functools.partial(is_named, "")
        is_all = main is _is_returned and all(map(_is_returned, parts)) and len(names) <= 1
        own = [] if is_all else [name for name in names if name]
    else:
        chief = (
            names[0] if len(names) == 1 else "labels" if "labels" in names or not names else None
        )
        main = None if chief is None else functools.partial(is_named, chief)
        own = [name for name in names if name != chief]
    return ({MAIN_TABLE: main} if main else {}) | {
        f"{name}_table" if name == IMAGES else name: functools.partial(is_named, name)
        for name in own
    }


def _is_returned(part: Mapping[str, Any]) -> bool:
    return bool(part["origin"] != "measured")


def _fit_together(parts: Sequence[Mapping[str, Any]]) -> bool:
    columns = [name for part in parts for name in part["columns"]]
    lengths = {part["rows"] for part in parts if part["origin"] != "single values"}
    return len(set(columns)) == len(columns) and len(lengths) <= 1


def _sheet(records: Records, done: Sequence[Record], choice: _Choice, *, says_unit: bool) -> Sheet:
    chosen = [
        (record, [number for number, part in enumerate(record["parts"]) if choice(part)])
        for record in done
    ]
    own = [
        name for each, numbers in chosen for n in numbers for name in each["parts"][n]["columns"]
    ]
    fields = [name for record in done for name in record.get("fields", {})]

    def tables() -> Iterator[Table]:
        for record, numbers in chosen:
            if numbers:
                parts = [record["parts"][number] for number in numbers]
                columns = {n: c for t in records.tables(record, numbers) for n, c in t.items()}
                lengths = (part["rows"] for part in parts if part["origin"] != "single values")
                count, unit = next(lengths, 1), {"unit": parts[0]["unit"]} if says_unit else {}
                every = {"file": record["name"], **record.get("fields", {}), **unit, **columns}
                yield {name: np.broadcast_to(cells, count) for name, cells in every.items()}

    return Sheet(list(dict.fromkeys(["file", *fields, *own, *["unit"] * says_unit])), tables)


def mixed_units(done: Sequence[Record]) -> str | None:
    """A message, if a table has rows in different units."""
    images: dict[tuple[str, bool], dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for record in done:
        for part in record["parts"]:
            if part["rows"]:
                # The first release named no table, so its rows belong with those of any name.
                table = part["name"] if len(record["parts"]) > 1 else ""
                unit = units.short_name(part["unit"]) or PIXELS
                images[table, part["origin"] == "single values"][unit].append(record["name"])
    for by_unit in images.values():
        if len(by_unit) > 1:
            listed = "; ".join(f"{unit} for {some_of(names)}" for unit, names in by_unit.items())
            return (
                f"the images differ in their units, which the column 'unit' gives: {listed}. "
                "--unit converts lengths, and --spacing gives all images one pixel size."
            )
    return None
