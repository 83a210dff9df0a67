"""NIfTI, through nibabel. Its first three axes become x, y and z, neither turned nor flipped."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib.recfunctions import structured_to_unstructured
from numpy.typing import NDArray

from gpuimg._base.extras import optional
from gpuimg._io.stored import POSITION, Box, Length, Opener, Stored, each_position

_SECONDS = {"sec": 1, "msec": 1e-3, "usec": 1e-6}


def images_in(path: Path) -> list[Opener]:
    image = optional("nibabel", "nifti", f"reading {path}").load(path)
    pixels = _Voxels(image.dataobj)
    names = f"xyztc{POSITION * 2}"[: image.ndim].ljust(len(pixels.shape), "s")
    space, time = image.header.get_xyzt_units()
    # The shortest decimal that gives the header's float32.
    steps = dict(zip("xyzt", (float(str(step)) for step in image.header.get_zooms()), strict=False))
    unit = None if space == "unknown" else space
    sizes: dict[str, Length] = {name: (steps[name], unit) for name in "zyx" if name in steps}
    stored = Stored(
        pixels,
        names,
        {} if set(sizes.values()) == {(1, None)} else sizes,
        None if path.suffix.lower() == ".gz" else (1,) * len(names),
        frame_interval=steps.get("t", 0) * _SECONDS.get(time, 0),
    )
    return each_position(stored)


class _Voxels:
    """With the header's slope and intercept applied, and colours as a last axis."""

    def __init__(self, proxy: Any) -> None:
        self._proxy = proxy
        corner = self._read((slice(1),) * proxy.ndim)
        self.shape, self.dtype = (*proxy.shape, *corner.shape[proxy.ndim :]), corner.dtype

    def _read(self, box: Box) -> NDArray[Any]:
        voxels: NDArray[Any] = np.array(self._proxy[box])
        if voxels.dtype.names:
            voxels = structured_to_unstructured(voxels)
        return voxels

    def __getitem__(self, box: Box) -> NDArray[Any]:
        count = self._proxy.ndim
        return np.asarray(self._read(box[:count])[(slice(None),) * count + box[count:]])
