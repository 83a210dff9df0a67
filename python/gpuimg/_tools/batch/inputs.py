"""From files, folders, patterns and archives to a list of images."""

from __future__ import annotations

import glob
import os
import re
import tarfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from gpuimg._base.errors import ArgumentError, FileError
from gpuimg._io.formats import is_data_set, is_image_name, natural_order
from gpuimg._tools.batch import archives

# A job that unpacked an archive sets these, so that its files keep their names from run to run.
STAGED_FOLDER, STAGED_ARCHIVE = "GPUIMG_STAGED_FOLDER", "GPUIMG_STAGED_ARCHIVE"


@dataclass(frozen=True)
class Item:
    source: Path
    """What identifies it. An archive counts as a folder."""
    path: Path
    """Where it is read from: the image, or its archive."""
    stamp: tuple[int, int] = (0, 0)
    """Changes when the image does."""
    member: tarfile.TarInfo | None = None
    fault: str | None = None


def is_one_image(inputs: Sequence[str]) -> bool:
    path = Path(inputs[0])
    if len(inputs) > 1 or archives.is_archive(path):
        return False
    return is_data_set(path) if path.is_dir() else path.exists() or not _is_pattern(inputs[0])


def _is_pattern(text: str) -> bool:
    return bool(re.search(r"[*?[]", text))


def find(inputs: Sequence[str], output: Path) -> tuple[list[Item], Path]:
    """The images, and the folder from which their names count."""
    items: dict[Path, Item] = {}
    roots = []
    if any(_absolute(text) == _absolute(output) for text in inputs):
        raise ArgumentError(f"{output} is an input; choose another folder for the results")
    for text in inputs:
        if os.path.lexists(text) or not _is_pattern(text):
            path = _absolute(text)
            found, is_folder = (
                list(_items_at(path, output, is_named=True)),
                path.is_dir() and not is_data_set(path),
            )
            roots.append(path if is_folder and _original(path) == path else _original(path).parent)
        else:
            matches = sorted(map(_absolute, glob.glob(text, recursive=True)), key=natural_order)  # noqa: PTH207
            found = [item for path in matches for item in _items_at(path, output, is_named=False)]
            roots.append(_absolute(re.split(r"[*?[]", text)[0] + "x").parent)
        if not found:
            raise ArgumentError(f"there are no images in {text}")
        items |= {item.source: item for item in found}
    return list(items.values()), Path(
        os.path.commonpath([*roots, *(source.parent for source in items)])
    )


def _absolute(text: str | Path) -> Path:
    return Path(os.path.abspath(text))  # noqa: PTH100, links must keep their own names


def _original(path: Path) -> Path:
    folder, archive = os.environ.get(STAGED_FOLDER), os.environ.get(STAGED_ARCHIVE)
    return (
        Path(archive) / path.relative_to(folder)
        if folder and archive and path.is_relative_to(folder)
        else path
    )


def _items_at(
    path: Path, output: Path, *, is_named: bool, above: frozenset[Path] = frozenset()
) -> Iterator[Item]:
    if not is_named and path.is_relative_to(_absolute(output)):
        return
    try:
        if path.is_dir() and not is_data_set(path):
            if path.resolve() not in above:
                for child in sorted(
                    (p for p in path.iterdir() if p.name[0] != "."), key=natural_order
                ):
                    yield from _items_at(
                        child, output, is_named=False, above=above | {path.resolve()}
                    )
        elif archives.is_archive(path):
            yield from _members(path)
        elif is_named or path.is_dir() or is_image_name(path.name):
            yield Item(_original(path), path, _stamp(path))
    except OSError as error:
        fault = (
            str(error) if isinstance(error, FileError) else f"cannot read {path}: {error.strerror}"
        )
        yield Item(_original(path), path, fault=fault)


def _stamp(path: Path) -> tuple[int, int]:
    files = [
        file.stat() for file in (path.rglob("*") if path.is_dir() else [path]) if not file.is_dir()
    ]
    latest = max(file.st_mtime_ns for file in files)
    # An archive keeps whole seconds.
    return sum(file.st_size for file in files), latest if _original(
        path
    ) == path else latest // 10**9


def _members(path: Path) -> Iterator[Item]:
    with archives.opened(path) as archive:
        for member in archives.members(archive, path):
            name = PurePosixPath(member.name)
            if is_image_name(name.name):
                fault = archives.fault_of(member)
                source = path / (member.name.replace("/", "\\") if fault else name)
                fault = fault and f"{member.name!r} in {path} is refused: {fault}"
                yield Item(source, path, (member.size, int(member.mtime)), member, fault)
