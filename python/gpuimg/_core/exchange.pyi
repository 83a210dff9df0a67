from collections.abc import Sequence
from typing import Any, final

from gpuimg._core import Device, Image

__all__ = ["Taken", "address", "borrow", "capsule", "cuda_ordinal", "stream", "take"]

@final
class Taken:
    @property
    def address(self) -> int: ...
    @property
    def device(self) -> tuple[int, int]: ...
    @property
    def shape(self) -> list[int]: ...
    @property
    def strides(self) -> list[int] | None: ...
    @property
    def element(self) -> tuple[int, int, int]: ...
    @property
    def is_read_only(self) -> bool: ...

def stream(device: Device) -> int | None: ...
def cuda_ordinal(address: int) -> int: ...
def address(image: Image) -> int: ...
def capsule(
    image: Image,
    shape: Sequence[int],
    device: tuple[int, int],
    stream: int | None,
    is_versioned: bool,
    is_copy: bool,
) -> Any: ...
def take(capsule: object) -> Taken: ...
def borrow(
    device: Device,
    pixels: tuple[int, Sequence[int], str],
    is_read_only: bool,
    stream: int | None,
    lender: object,
) -> Image: ...
