"""What every source of images provides."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import BinaryIO, Protocol

from gpuimg._tools.jupyter.tags import Tag


@dataclass(frozen=True)
class Offer:
    """An image that can be fetched."""

    location: str
    digest: str
    size: int
    # Takes the offset to resume from; returns a stream and the offset at which it really starts.
    open_from: Callable[[int], tuple[BinaryIO, int]]


class Collection(Protocol):
    """A source that holds one image for each tag."""

    def tags(self) -> list[Tag]: ...

    def offer(self, tag: Tag, digest: str | None) -> Offer:
        """`digest` stands in where the source publishes none. Raises `NotFoundError`."""
