"""Which images the files hold. A file may have several series, and an image several files."""

from __future__ import annotations

import json
import os
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from gpuimg._base.errors import GpuimgError
from gpuimg._base.replacing import replacing
from gpuimg._io import ome_zarr
from gpuimg._io.reading import local_images, wants_fuller
from gpuimg._io.stored import Opener, reading
from gpuimg._tools.batch import patterns
from gpuimg._tools.batch.inputs import File, stamp_of
from gpuimg._tools.batch.items import Item
from gpuimg._tools.batch.ownership import is_result

FORMAT_VERSION = 1
_NAME = "contents.json"


class Series(NamedTuple):
    title: str = ""
    members: Sequence[str] = ()
    """The files with its planes, from the folder of this one, unless this one has them all."""
    field: str = ""
    """Its folder, in an OME-Zarr plate."""


class Contents(NamedTuple):
    series: Sequence[Series] = (Series(),)
    is_result: bool = False
    is_readable: bool = True


UNREADABLE = Contents(is_readable=False)
"""Such a file is tried as one image, which fails with the cause."""


def contents_of(path: Path, axes: str | None, channel: int | str | None) -> Contents:
    """This opens the file, so only a worker calls it."""
    try:
        with reading(path), warnings.catch_warnings():
            # They come again when the image is read.
            warnings.simplefilter("ignore")
            if path.is_dir() and (fields := ome_zarr.fields_of_plate(path)):
                return Contents([Series(field=field) for field in fields])
            openers = local_images(path)
            if len(openers) == 1 or _is_one_stack(openers[0], axes, channel):
                return Contents([_series(path, openers[0])], is_result(openers[0]()))
            return Contents([_series(path, opener) for opener in openers])
    except GpuimgError:
        return UNREADABLE


def _is_one_stack(first: Opener, axes: str | None, channel: int | str | None) -> bool:
    try:
        return wants_fuller(first(), axes, channel)
    except (OSError, ValueError):
        return False


def _series(path: Path, opener: Opener) -> Series:
    try:
        image = opener()
    except (OSError, ValueError, LookupError):
        return Series()  # Only this one will fail.
    real = _real(path)
    members = [os.path.relpath(_real(member), real.parent) for member in image.members]
    return Series(image.title, [] if members == [real.name] else members)


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


class _Entry(NamedTuple):
    file: File
    contents: Contents

    def members(self) -> list[Path]:
        names = dict.fromkeys(name for each in self.contents.series for name in each.members)
        return [self.file.path.parent / name for name in names if not self.file.member]

    def stamp(self) -> list[int] | None:
        try:
            return [*self.file.stamp, *(stamp_of(*self.members()) if self.members() else ())]
        except OSError:
            return None


class Listing:
    """The contents of all files. They are kept with the records, so that a resume opens none."""

    def __init__(self, folder: Path, *, is_fresh: bool) -> None:
        self._path, self._entries = folder / _NAME, list[_Entry]()
        self._stored: dict[str, Any] = {} if is_fresh else self._read()
        self._has_news = False

    def _read(self) -> dict[str, Any]:
        try:
            found = json.loads(self._path.read_text())
            return dict(found["files"]) if found["format_version"] == FORMAT_VERSION else {}
        except (OSError, ValueError, LookupError, TypeError):
            return {}

    def save(self) -> None:
        if self._has_news:
            news = {
                str(entry.file.source): {"stamp": entry.stamp(), "contents": entry.contents}
                for entry in self._entries
                if entry.contents.is_readable
            }
            with replacing(self._path) as draft:
                files = self._stored | news
                draft.write_text(json.dumps({"format_version": FORMAT_VERSION, "files": files}))

    def items(
        self,
        files: Sequence[File],
        look_into: Callable[[Iterable[File]], Iterable[tuple[File, Contents]]],
    ) -> list[Item]:
        """``look_into`` takes its files one by one, as it needs them."""
        entries: dict[Path, _Entry] = {}

        def note(entry: _Entry) -> None:
            self._entries.append(entry)
            entries[entry.file.source] = entry
            entries.update((_source_of(member, entry.file), entry) for member in entry.members())

        for file in files:
            if known := self._stored.get(str(file.source)):
                series, *rest = known["contents"]
                entry = _Entry(file, Contents([Series(*each) for each in series], *rest))
                if entry.stamp() == known["stamp"]:
                    note(entry)
        unknown = (file for file in files if file.source not in entries and not file.fault)
        for file, contents in look_into(unknown):
            self._has_news = True
            note(_Entry(file, contents))
        own = [entries.get(file.source) or _Entry(file, UNREADABLE) for file in files]
        # Results of single images lie anywhere. They are taken where nothing else was asked for.
        mixed = {f.argument for f, e in zip(files, own, strict=True) if not e.contents.is_result}
        wanted = [
            (file, entry)
            for file, entry in zip(files, own, strict=True)
            if not (entry.contents.is_result and file.argument in mixed)
        ]
        asked = {file.source for file, _ in wanted}
        distinct = {entry.file.source: entry for _, entry in wanted}.values()
        items = (item for entry in distinct for item in _items_of(entry, asked))
        return list({item.source: item for item in items}.values())


def _source_of(member: Path, beside: File) -> Path:
    return Path(os.path.normpath(beside.source.parent / member.relative_to(beside.path.parent)))


def _items_of(entry: _Entry, asked: set[Path]) -> Iterator[Item]:
    """A series is named after its first file, so that every member leads to the same name."""
    file, series = entry.file, entry.contents.series
    members = [
        [file.path.parent / name for name in each.members if not file.member] for each in series
    ]
    sources = [[_source_of(path, file) for path in own] or [file.source] for own in members]
    sharing = Counter(own[0] for own in sources)
    numbers = [number for number, own in enumerate(sources) if not asked.isdisjoint(own)]
    for number in numbers or range(len(series)):
        if series[number].field:
            yield _field(file, series[number].field)
            continue
        first, stamp = sources[number][0], file.stamp
        if members[number] and all(path.exists() for path in members[number]):
            stamp = stamp_of(*members[number])
        if len(series) == 1:
            yield Item(first, (file,), stamp)
        else:
            source = first if sharing[first] == 1 else first / str(number)
            fields = {"series": number, "series_name": series[number].title}
            yield Item(source, (file,), stamp, series=number, fields=fields)  # type: ignore[arg-type]


def _field(plate: File, folder: str) -> Item:
    """It is read by its own folder, which spares listing the plate for each."""
    row, column, site = [*folder.split("/", 2), "", ""][:3]
    fields = patterns.with_well({"row": row, "column": column})
    fields["site"] = int(site) if site.isdecimal() else site
    file = plate._replace(source=plate.source / folder, path=plate.path / folder)
    try:
        file = file._replace(stamp=stamp_of(file.path))
    except OSError:
        file = file._replace(fault=f"{plate.source} lists {folder}, which is missing")
    return Item.of(file)._replace(fields=fields)
