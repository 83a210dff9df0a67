"""``manifest.json``: what a run was asked to do, and how far it has come."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any, TypeAlias

from gpuimg._base.replacing import replacing
from gpuimg._io.stored import reading

NAME = "manifest.json"
FORMAT_VERSION = 2
MAIN_TABLE = ""
"""Its key in ``tables``."""
Manifest: TypeAlias = dict[str, Any]

_KINDS = {"format_version": int, "parameters": dict, "root": str, "table": str, "files": list}


def read_manifest(folder: Path) -> Manifest:
    with reading(folder / NAME):
        found = json.loads((folder / NAME).read_text("utf-8-sig"))
        version = found.get("format_version") if isinstance(found, dict) else None
        if isinstance(version, int) and version > FORMAT_VERSION:
            raise ValueError(f"it has format {version}, from a newer gpuimg")
        if version is None or not all(isinstance(found.get(k), kind) for k, kind in _KINDS.items()):
            raise ValueError("it is not a manifest of gpuimg's")
        if not all(_has(file, name=str, status=str) for file in found["files"]):
            raise ValueError("its list of files is damaged")
        if version == 1:
            found["tables"] = {MAIN_TABLE: {"path": found["table"], "bytes": None}}
        if not all(_has(table, path=str, bytes=int | None) for table in found["tables"].values()):
            raise ValueError("its list of tables is damaged")
    return dict(found) | {"format_version": FORMAT_VERSION}


def _has(entry: object, **kinds: Any) -> bool:
    return isinstance(entry, dict) and all(
        key in entry and isinstance(entry[key], kind) for key, kind in kinds.items()
    )


def write_manifest(folder: Path, manifest: Manifest) -> None:
    with replacing(folder / NAME) as draft:
        draft.write_text(json.dumps(manifest, indent=1) + "\n")


def output_name(kind: str, image: str, *, is_lazy: bool) -> Path:
    """The image's whole name stays, so that a.png and a.tif do not collide."""
    return Path(kind, f"{image}.{kind}{'.zarr' if is_lazy else '.tif'}")


def folder_of_results(path: Path) -> Path | None:
    """The folder such as ``out/labels`` in which a run has put this file, if one has."""
    if path.suffix not in (".tif", ".zarr"):
        return None
    kind = path.stem.rpartition(".")[2]
    folders = (up for up in path.parents if up.name == kind and (up.parent / NAME).exists())
    return next(folders, None)
