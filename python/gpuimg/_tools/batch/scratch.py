"""Members of archives, unpacked for as long as an image needs them."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from tarfile import TarFile
from typing import TypeVar

from gpuimg._base.errors import FileError
from gpuimg._tools.batch import archives
from gpuimg._tools.batch.inputs import File

Key = TypeVar("Key")


class Scratch:
    def __init__(self, folder: Path) -> None:
        self._folder, self._unpacked = folder, 0
        self._copies: dict[Path, File] = {}
        self._uses: Counter[Path] = Counter()
        self._open: tuple[Path, TarFile] | None = None

    def fetched(
        self, needs: Iterable[tuple[Key, Sequence[File]]]
    ) -> Iterator[tuple[Key, list[File]]]:
        """Each with files whose ``path`` can be read, or that have a fault. Members come last, in
        their archive's order, since a compressed one can only be read forward.
        """
        later: dict[Path, list[tuple[Key, Sequence[File]]]] = defaultdict(list)
        members: dict[Path, File] = {}
        for key, files in needs:
            packed = [file for file in files if file.member and not file.fault]
            if not packed:
                yield key, list(files)
                continue
            self._uses.update(file.source for file in packed)
            members |= {file.source: file for file in packed}
            later[max(packed, key=_place).source].append((key, files))
        with ExitStack() as archive:
            self._open = None
            for member in sorted(members.values(), key=_place):
                self._copies[member.source] = self._copy(member, archive)
                for key, files in later[member.source]:
                    yield key, [self._copies.get(file.source, file) for file in files]

    def _copy(self, file: File, holder: ExitStack) -> File:
        assert file.member
        self._unpacked += 1
        copy = self._folder / f"{self._unpacked}{''.join(file.source.suffixes)[-20:]}"
        try:
            if not self._open or self._open[0] != file.path:
                holder.close()
                self._open = file.path, holder.enter_context(archives.opened(file.path))
            archives.extract(self._open[1], file.member, copy)
        except FileError as error:
            return file._replace(path=copy, fault=str(error))
        return file._replace(path=copy)

    def release(self, files: Iterable[File]) -> None:
        for file in files:
            if file.source in self._copies:
                self._uses[file.source] -= 1
                if not self._uses[file.source]:
                    self._copies.pop(file.source).path.unlink(missing_ok=True)


def _place(file: File) -> tuple[Path, int]:
    return file.path, file.member.offset if file.member else 0
