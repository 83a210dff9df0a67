"""Fetching an image into a file: resumed, retried and checked."""

import errno
import os
from pathlib import Path

from gpuimg._tools.jupyter import web
from gpuimg._tools.jupyter.console import megabytes, progress_bar, say
from gpuimg._tools.jupyter.errors import KernelError, TransientError
from gpuimg._tools.jupyter.files import CHUNK_SIZE, file_digest, open_like_folder, require_space
from gpuimg._tools.jupyter.offer import Offer

_SPACE_ADVICE = "Free some space, or choose another folder with --store."


def fetch(offer: Offer, partial: Path) -> None:
    """Complete `partial` so that it has the offer's digest. After a cut it stays, to resume."""
    was_resumed = partial.exists()
    try:
        _complete(offer, partial)
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        # A full home stops Jupyter from starting at all, so give the space back.
        partial.unlink(missing_ok=True)
        raise KernelError(
            f"{offer.location} ({megabytes(offer.size)}) does not fit in {partial.parent}: "
            f"{error.strerror}. {_SPACE_ADVICE}"
        ) from None
    except TransientError as error:
        raise KernelError(f"{error} Run the command again to resume.") from None

    found = file_digest(partial)
    if found == offer.digest:
        return
    partial.unlink()
    if not was_resumed:
        raise KernelError(
            f"{offer.location} is corrupt: its digest is {found}, not {offer.digest}. "
            "Nothing was installed."
        )
    say("The part fetched earlier may be damaged. Starting again.")
    fetch(offer, partial)


def _complete(offer: Offer, partial: Path) -> None:
    if not partial.exists():
        partial.touch()
        open_like_folder(partial)

    def fetched() -> int:
        return partial.stat().st_size

    require_space(partial.parent, offer.size - fetched(), _SPACE_ADVICE)
    say(f"Fetching {offer.location} ({megabytes(offer.size)}).")
    web.retrying(lambda: _append_rest(offer, partial), fetched)


def _append_rest(offer: Offer, partial: Path) -> None:
    position = partial.stat().st_size
    if position >= offer.size:
        return
    stream, position = offer.open_from(position)
    if position:
        say(f"Resuming after {position:,} bytes.")
    with stream, partial.open("r+b") as file, progress_bar(offer.size, position) as bar:
        file.truncate(file.seek(position))
        while position < offer.size:
            with web.network_errors(offer.location):
                chunk = stream.read(min(CHUNK_SIZE, offer.size - position))
            if not chunk:
                raise TransientError(f"{offer.location} ended after {position:,} bytes.")
            position += file.write(chunk)
            bar.update(len(chunk))
        file.flush()
        os.fsync(file.fileno())
