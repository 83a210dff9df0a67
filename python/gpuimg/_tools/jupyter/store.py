"""The folder that keeps images under their digests. A group may share one.

format                the version of this layout
images/HEX.sif        whole and checked; never changed
unpacked/HEX/         the same as a folder, made by the launcher where it cannot be mounted
partial/HEX           a download under way
claims/HEX.KERNEL     one for each kernel that uses the image; the last to go deletes it
locks/HEX
"""

import hashlib
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from gpuimg._tools.jupyter.console import say
from gpuimg._tools.jupyter.errors import KernelError
from gpuimg._tools.jupyter.files import (
    check_format,
    file_digest,
    hex_digits,
    locked,
    open_like_folder,
    write_whole,
)
from gpuimg._tools.jupyter.offer import Offer
from gpuimg._tools.jupyter.transfer import fetch

FORMAT = 1
_FOLDERS = ("images", "unpacked", "partial", "claims", "locks")


@dataclass(frozen=True)
class Store:
    root: Path

    def image(self, digest: str) -> Path:
        return self.root / "images" / f"{hex_digits(digest)}.sif"

    def unpacked(self, digest: str) -> Path:
        return self.root / "unpacked" / hex_digits(digest)

    def holds(self, digest: str) -> bool:
        image = self.image(digest)
        return image.is_file() and file_digest(image) == digest

    @contextmanager
    def using(self, digest: str) -> Iterator[None]:
        """Keep others from adding or deleting this image meanwhile."""
        self.root.mkdir(parents=True, exist_ok=True)
        marker = self.root / "format"
        if marker.exists():
            text = marker.read_text("ascii", "replace").strip()
            check_format(int(text) if text.isdigit() else text, FORMAT, f"The store {self.root}")
        if not self._is_writable():
            yield
            return
        if not marker.exists():
            write_whole(marker, f"{FORMAT}\n")
            open_like_folder(marker)
        for name in _FOLDERS:
            (self.root / name).mkdir(exist_ok=True)
            open_like_folder(self.root / name)
        with locked(self.root / "locks" / hex_digits(digest)):
            yield

    def add(self, offer: Offer) -> bool:
        """Make sure that the store holds the image, and tell whether that took a download."""
        if self.holds(offer.digest):
            return False
        if not self._is_writable():
            raise KernelError(f"You cannot write to {self.root}. Choose another with --store.")
        partial = self.root / "partial" / hex_digits(offer.digest)
        fetch(offer, partial)
        with suppress(PermissionError):  # A colleague began the download, and owns the file.
            partial.chmod(partial.stat().st_mode & 0o444)
        partial.replace(self.image(offer.digest))
        return True

    def claim(self, digest: str, kernel: Path) -> None:
        if self._is_writable() and not self._claim_file(digest, kernel).exists():
            write_whole(self._claim_file(digest, kernel), str(kernel.resolve()))

    def own_claims(self) -> Iterator[tuple[str, Path]]:
        """The digest and the kernel's folder, for each claim that this user made."""
        for file in list((self.root / "claims").glob("[0-9a-f]*")):
            with suppress(FileNotFoundError):  # Its owner has just released it.
                if file.stat().st_uid == os.getuid() and self._is_writable():
                    yield f"sha256:{file.stem}", Path(os.fsdecode(file.read_bytes()))

    def release(self, digest: str, kernel: Path) -> None:
        """Give up a kernel's claim, and delete the image if no other kernel has one."""
        with self.using(digest):
            claim = self._claim_file(digest, kernel)
            if self.delete_unclaimed(digest, apart_from=claim):
                say(f"Deleted {self.image(digest)}, which no kernel uses.")
            else:
                say(f"Other kernels use {self.image(digest)}, so it stays.")
            # Last, so that a killed release is taken up again.
            claim.unlink(missing_ok=True)

    def delete_unclaimed(self, digest: str, apart_from: Path | None = None) -> bool:
        if set((self.root / "claims").glob(f"{hex_digits(digest)}.*")) - {apart_from}:
            return False
        self.image(digest).unlink(missing_ok=True)
        for copy in (self.root / "unpacked").glob(f"{hex_digits(digest)}*"):
            shutil.rmtree(copy, ignore_errors=True)
        return True

    def _claim_file(self, digest: str, kernel: Path) -> Path:
        owner = hashlib.sha256(os.fsencode(kernel.resolve())).hexdigest()[:16]
        return self.root / "claims" / f"{hex_digits(digest)}.{owner}"

    def _is_writable(self) -> bool:
        return os.access(self.root, os.W_OK)
