"""Reading images from a folder, on disk or behind a web server.

A folder holds `gpuimg-TAG.sif`, beside it `gpuimg-TAG.sif.sha256` as `sha256sum` writes it, and
`index.json`, which lists the tags for web servers that do not list files.
"""

from functools import partial
from pathlib import Path
from typing import BinaryIO
from urllib.parse import urlsplit

from gpuimg._tools.jupyter import web
from gpuimg._tools.jupyter.console import say
from gpuimg._tools.jupyter.errors import KernelError, NotFoundError
from gpuimg._tools.jupyter.files import check_format, file_digest, parse_digest
from gpuimg._tools.jupyter.offer import Offer
from gpuimg._tools.jupyter.tags import Tag, tags_among

INDEX_FILE = "index.json"
INDEX_FORMAT = 1


def checksum_file(image: Path) -> Path:
    return image.with_name(f"{image.name}.sha256")


def _parse_checksum(data: bytes, origin: str) -> str:
    words = data.decode("utf-8-sig", "replace").split()
    return parse_digest(words[0] if words else "", origin)


def offer_file(path: Path, digest: str | None = None) -> Offer:
    if not path.is_file():
        raise NotFoundError(f"{path} does not exist.")
    checksum = checksum_file(path)
    if checksum.is_file():
        digest = _parse_checksum(checksum.read_bytes(), str(checksum))
    elif digest is None:
        say(f"There is no {checksum.name} to compare {path} with, so it is taken as it is.")
        digest = file_digest(path)

    def open_from(offset: int) -> tuple[BinaryIO, int]:
        file = path.open("rb")
        return file, file.seek(offset)

    return Offer(str(path), digest, path.stat().st_size, open_from)


def offer_url(url: str, digest: str | None) -> Offer:
    client = web.Client(web.token_from_environment())
    # GET, because a signed link refuses HEAD.
    with web.retrying(lambda: client.open(url, {})) as response:
        size = response.length
    if size is None:
        raise KernelError(f"{url} does not state its size. Download it, and use --from FILE.")
    if digest is None:
        parts = urlsplit(url)
        checksum = parts._replace(path=f"{parts.path}.sha256").geturl()
        try:
            digest = _parse_checksum(client.read(checksum)[0], checksum)
        except NotFoundError:
            raise KernelError(
                f"{checksum} does not exist, so the download cannot be checked. "
                "Give the image's digest with --sha256."
            ) from None
    return Offer(url, digest, size, partial(client.open_from, url))


class LocalFolder:
    def __init__(self, path: Path) -> None:
        self._path = path

    def tags(self) -> list[Tag]:
        images = [path for path in self._path.iterdir() if path.suffix == ".sif"]
        found = tags_among(image.stem for image in images)
        return [tag for tag, name in found.items() if name == tag.kernel_name]

    def offer(self, tag: Tag, digest: str | None) -> Offer:
        return offer_file(self._path / tag.file_name, digest)


class WebFolder:
    def __init__(self, url: str) -> None:
        self._url = url.rstrip("/")

    def tags(self) -> list[Tag]:
        url = f"{self._url}/{INDEX_FILE}"
        index = web.json_object(web.Client(web.token_from_environment()).read(url)[0], url)
        check_format(index.get("format"), INDEX_FORMAT, url)
        names = index.get("tags")
        if not isinstance(names, list):
            raise KernelError(f"{url} has no list of tags.")
        return list(tags_among(map(str, names)))

    def offer(self, tag: Tag, digest: str | None) -> Offer:
        return offer_url(f"{self._url}/{tag.file_name}", digest)
