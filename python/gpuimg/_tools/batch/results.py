"""The output folder. Each image ends with one record, written last and whole, that holds its rows.

The table and the manifest are made from the records, so no row is ever lost or repeated.
"""

from __future__ import annotations

import hashlib
import json
import shutil
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from gpuimg._base.errors import ArgumentError
from gpuimg._base.replacing import replacing
from gpuimg._io.formats import natural_order
from gpuimg._io.stored import reading
from gpuimg._io.tables import Table, write_table

FORMAT_VERSION = 1


class Results:
    def __init__(self, folder: Path) -> None:
        self.folder, self._manifest, self._records = (
            folder,
            folder / "manifest.json",
            folder / ".records",
        )

    def manifest(self) -> dict[str, Any]:
        with reading(self._manifest):
            found = json.loads(self._manifest.read_text("utf-8-sig"))
            kinds = {
                "format_version": int,
                "parameters": dict,
                "root": str,
                "table": str,
                "files": list,
            }
            if (
                isinstance(found, dict)
                and isinstance(found.get("format_version"), int)
                and found["format_version"] > FORMAT_VERSION
            ):
                raise ValueError(f"it has format {found['format_version']}, from a newer gpuimg")
            if not isinstance(found, dict) or not all(
                isinstance(found.get(key), kind) for key, kind in kinds.items()
            ):
                raise ValueError("it is not a manifest of gpuimg's")
            if not all(
                isinstance(file, dict) and isinstance(file.get("name"), str)
                for file in found["files"]
            ):
                raise ValueError("its list of files is damaged")
        return found

    def begin(
        self,
        parameters: Mapping[str, Any],
        root: Path,
        sources: Sequence[Path],
        table: Path,
        restart: bool,
    ) -> Path:
        """Returns the folder from which names count."""
        parameters = json.loads(json.dumps(parameters))
        if restart and self._manifest.exists():
            self._discard()
        if self._manifest.exists():
            earlier = self.manifest()
            self._check_same(earlier, parameters, root)
            root = Path(earlier["root"])
        else:
            self._check_free([table, self.folder / "labels", self.folder / "images"])
        self._records.mkdir(parents=True, exist_ok=True)
        inside = table.absolute().is_relative_to(self.folder.absolute())
        self._write_manifest(
            {
                "format_version": FORMAT_VERSION,
                "parameters": parameters,
                "root": str(root),
                "table": str(
                    table.absolute().relative_to(self.folder.absolute())
                    if inside
                    else table.absolute()
                ),
                "complete": False,
                "files": [
                    {"name": str(source.relative_to(root)), "status": "pending"}
                    for source in sources
                ],
            }
        )
        return root

    def _check_free(self, paths: Sequence[Path]) -> None:
        for path in paths:
            # With a manifest, another shard has just begun.
            if path.exists() and not self._manifest.exists():
                raise ArgumentError(
                    f"{path} exists, but no run of gpuimg made it; choose another output"
                )

    def _check_same(
        self, earlier: Mapping[str, Any], parameters: Mapping[str, Any], root: Path
    ) -> None:
        old = earlier["parameters"]
        changes = [
            f"{key} was {old.get(key)!r} and is now {parameters.get(key)!r}"
            for key in {**old, **parameters}
            if old.get(key) != parameters.get(key)
        ]
        if not root.is_relative_to(earlier["root"]):
            changes.append(f"its images lay in {earlier['root']}")
        if changes:
            raise ArgumentError(
                f"{self.folder} holds the results of another run: {'; '.join(changes)}. Choose "
                "another folder, or discard them with --restart."
            )

    def _discard(self) -> None:
        outputs = [name for record in self._all().values() for name in record["outputs"]]
        for name in [*outputs, self.manifest()["table"]]:
            path = self.folder / name
            if (
                path.resolve().is_relative_to(self.folder.resolve())
                and path.resolve() != self.folder.resolve()
            ):
                shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
        shutil.rmtree(self._records, ignore_errors=True)
        for folder in sorted(
            (
                p
                for name in outputs
                for p in (self.folder / name).parents
                if self.folder in p.parents
            ),
            reverse=True,
        ):
            if folder.is_dir() and not any(folder.iterdir()):
                folder.rmdir()
        self._manifest.unlink()

    def remove_drafts(self) -> None:
        """What a killed run left. Only for a run that works alone."""
        for draft in list(self.folder.rglob(f".*.{'[0-9a-f]' * 8}.tmp")):
            shutil.rmtree(draft) if draft.is_dir() else draft.unlink(missing_ok=True)

    def _write_manifest(self, manifest: Mapping[str, Any]) -> None:
        with replacing(self._manifest) as draft:
            draft.write_text(json.dumps(manifest, indent=1) + "\n")

    def _path(self, name: str) -> Path:
        return (
            self._records
            / f"{hashlib.sha256(name.encode(errors='surrogateescape')).hexdigest()[:32]}.npz"
        )

    def is_done(self, name: str, stamp: Sequence[int]) -> bool:
        record = _read_record(self._path(name))
        is_current = (
            record is not None and record["status"] == "done" and record["stamp"] == list(stamp)
        )
        return is_current and all(
            (self.folder / output).exists() for output in (record or {})["outputs"]
        )

    def forget(self, name: str) -> None:
        self._path(name).unlink(missing_ok=True)

    def store(self, record: Mapping[str, Any], table: Table) -> None:
        facts = {**record, "columns": list(table), "rows": len(next(iter(table.values()), ()))}
        columns = (
            column.astype(str) if column.dtype.kind not in "biuf" else column
            for column in table.values()
        )
        with replacing(self._path(record["name"])) as draft, draft.open("wb") as file:
            np.savez(file, *columns, record=json.dumps(facts))

    def _all(self) -> dict[str, dict[str, Any]]:
        records = filter(None, map(_read_record, self._records.glob("*.npz")))
        return {record["name"]: record for record in records}

    def _listing(self) -> set[tuple[str, int]]:
        return {
            (path.name, path.stat().st_mtime_ns)
            for path in self._records.glob("*.npz")
            if path.exists()
        }

    def join(self, *, only_if_finished: bool = False) -> list[dict[str, Any]]:
        """Write the table and the manifest, and return the manifest's files."""
        while True:
            before, manifest, records = self._listing(), self.manifest(), self._all()
            pending = {
                file["name"]: {"name": file["name"], "status": "pending"}
                for file in manifest["files"]
            }
            files = sorted(
                (pending | records).values(), key=lambda file: natural_order(file["name"])
            )
            if only_if_finished and any(file["status"] == "pending" for file in files):
                return files
            write_table(self.folder / manifest["table"], lambda files=files: self._tables(files))  # type: ignore[misc]
            listed = [
                {key: value for key, value in file.items() if key != "columns"} for file in files
            ]
            self._write_manifest(
                manifest
                | {"complete": all(file["status"] == "done" for file in files), "files": listed}
            )
            # Another shard may have finished, and joined, in the meantime.
            if self._listing() == before:
                return files

    def _tables(self, files: Sequence[Mapping[str, Any]]) -> Iterator[Table]:
        yield {"file": np.zeros(0, str)}
        for file in files:
            if file["status"] == "done":
                with reading(self._path(file["name"])), np.load(self._path(file["name"])) as stored:
                    columns = {name: stored[f"arr_{n}"] for n, name in enumerate(file["columns"])}
                yield {"file": np.full(file["rows"], file["name"])} | columns


def _read_record(path: Path) -> dict[str, Any] | None:
    """A record that a crash of the machine damaged counts as work to do."""
    try:
        with np.load(path) as stored:
            return dict(json.loads(stored["record"].item()))
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
        return None
