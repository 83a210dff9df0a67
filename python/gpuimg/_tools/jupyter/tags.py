"""Names of images and kernels: a version of gpuimg and, optionally, a variant."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from packaging.version import Version

from gpuimg._core import __version__
from gpuimg._tools.jupyter.errors import KernelError

LATEST = "latest"

_NUMBER = r"(?:0|[1-9][0-9]{0,8})"
_VERSION = (
    rf"{_NUMBER}\.{_NUMBER}\.{_NUMBER}"
    rf"(?:(?:a|b|rc){_NUMBER})?(?:\.post{_NUMBER})?(?:\.dev{_NUMBER})?"
)
# Valid in a file name, a Jupyter kernel name and an OCI tag alike.
_VARIANT = r"(?=.{1,64}$)[a-z0-9]+(?:[._-][a-z0-9]+)*"
_TAG = re.compile(rf"(?:gpuimg-)?(?:v?({_VERSION})|{LATEST})(?:-({_VARIANT}))?")


@dataclass(frozen=True)
class Tag:
    """`0.2.1` or `0.2.1-napari`. In a request, the version may also be `latest`."""

    version: str
    variant: str = ""

    def __str__(self) -> str:
        return f"{self.version}-{self.variant}" if self.variant else self.version

    @property
    def kernel_name(self) -> str:
        return f"gpuimg-{self}"

    @property
    def display_name(self) -> str:
        return f"gpuimg {self.version}" + (f" ({self.variant})" if self.variant else "")

    @property
    def file_name(self) -> str:
        return f"{self.kernel_name}.sif"

    def order(self) -> tuple[bool, Version, str]:
        """Sorts by version, with every release after every pre-release."""
        version = Version(self.version)
        return not version.is_prerelease, version, self.variant

    def choose(self, available: Iterable["Tag"]) -> "Tag | None":
        """The tag that this request means among those available."""
        matching = (
            tag
            for tag in available
            if tag.variant == self.variant and self.version in (LATEST, tag.version)
        )
        return max(matching, key=Tag.order, default=None)


def parse_tag(text: str) -> Tag:
    match = _TAG.fullmatch(text.lower())
    if match is None:
        raise KernelError(
            f"{text!r} is not a version. Write it like v0.2.1, 0.2.1, latest or v0.2.1-napari; "
            "a variant's name has up to 64 letters and digits, joined by '-', '_' or '.'."
        )
    return Tag(match[1] or LATEST, match[2] or "")


def exact_tag(version: str, variant: str = "") -> Tag:
    """The tag of a version as gpuimg reports it, where Cargo writes `0.3.0-rc.1`."""
    return parse_tag(str(Tag(str(Version(version)), variant)))


def tags_among(names: Iterable[str]) -> dict[Tag, str]:
    """Those names that are exact tags, oldest first."""
    found = {parse_tag(name): name for name in names if _TAG.fullmatch(name.lower())}
    exact = (tag for tag in found if tag.version != LATEST)
    return {tag: found[tag] for tag in sorted(exact, key=Tag.order)}


def own_tag() -> Tag:
    """The version of gpuimg that runs this command."""
    return exact_tag(__version__)
