"""NumPy's own files."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpuimg._base.parsing import parsed_undisturbed
from gpuimg._io.stored import Box, Opener, Stored, plain_names


def images_in(path: Path) -> list[Opener]:
    pixels = _Npy(path)
    count = len(pixels.shape)
    return [lambda: Stored(pixels, plain_names(count), chunks=(1,) * count)]


class _Npy:
    def __init__(self, path: Path) -> None:
        self._path = path
        mapped = self._mapped()
        self.shape, self.dtype = mapped.shape, mapped.dtype

    def _mapped(self) -> Any:
        try:
            # The header is a Python literal.
            return parsed_undisturbed(
                lambda: np.load(self._path, mmap_mode="r", allow_pickle=False)
            )
        except ValueError as error:
            raise ValueError("it is cut short" if "mmap length" in str(error) else error) from None

    def __getitem__(self, box: Box) -> NDArray[Any]:
        return np.array(self._mapped()[box])
