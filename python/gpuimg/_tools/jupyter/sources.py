"""From a source's address and a requested version to the image that answers them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from gpuimg._tools.jupyter import web
from gpuimg._tools.jupyter.errors import KernelError, NotFoundError
from gpuimg._tools.jupyter.folder import LocalFolder, WebFolder, offer_file, offer_url
from gpuimg._tools.jupyter.offer import Collection, Offer
from gpuimg._tools.jupyter.registry import Registry
from gpuimg._tools.jupyter.tags import LATEST, Tag


@dataclass(frozen=True)
class SingleImage:
    """A source that is one image. Only running it tells which version it holds."""

    offer: Callable[[str | None], Offer]


def open_source(address: str) -> Collection | SingleImage:
    if address.startswith("oras://"):
        registry = Registry(address)
        if reference := registry.reference:
            return SingleImage(lambda _: registry.offer_at(reference))
        return registry
    if address.startswith(("https://", "http://")):
        web.check_url(address)
        if urlsplit(address).path.endswith(".sif"):
            return SingleImage(partial(offer_url, address))
        return WebFolder(address)
    if "://" in address:
        raise KernelError(
            f"{address} is not a source. A source is oras://…, https://…, a folder or a file."
        )
    path = Path(address)
    return LocalFolder(path) if path.is_dir() else SingleImage(partial(offer_file, path))


def find_offer(address: str, request: Tag, digest: str | None) -> tuple[Offer, Tag | None]:
    """The image, and its tag if the source names one. `digest` is what the user expects."""
    source = open_source(address)
    if isinstance(source, SingleImage):
        offer, tag = source.offer(digest), None
    else:
        tag = request.choose(source.tags()) if request.version == LATEST else request
        if tag is None:
            raise _not_offered(address, source, request)
        try:
            offer = source.offer(tag, digest)
        except NotFoundError:
            raise _not_offered(address, source, request) from None
    if digest not in (None, offer.digest):
        raise KernelError(f"{offer.location} has the digest {offer.digest}, not {digest}.")
    return offer, tag


def _not_offered(address: str, source: Collection, request: Tag) -> KernelError:
    try:
        offered = ", ".join(map(str, source.tags()))
    except NotFoundError:
        offered = ""
    return KernelError(f"{address} has no gpuimg {request}. It offers {offered or 'no images'}.")
