"""Who competes with whom: on each device, gpuimg against the peers that run there."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Sequence
from dataclasses import dataclass

from gpuimg._array.devices import find_device
from gpuimg._core import Device, matching_devices
from gpuimg._tools.bench import cpu_peers, device_peers, libraries
from gpuimg._tools.bench.libraries import Library

_CPU_PEERS: list[type[Library]] = [
    cpu_peers.OpenCv,
    cpu_peers.Diplib,
    cpu_peers.Cc3d,
    cpu_peers.Edt,
    cpu_peers.Numpy,
    cpu_peers.Scipy,
    cpu_peers.ScikitImage,
]
_DEVICE_PEERS: dict[str, list[type[Library]]] = {
    "opencl": [device_peers.Pyclesperanto],
    "cuda": [device_peers.Cupy, device_peers.Cucim, device_peers.Pyclesperanto],
}


@dataclass(frozen=True)
class League:
    device: Device
    ours: Library
    peers: list[Library]
    residences: tuple[bool, ...] = (False,)
    """For each timing of a case, whether its data stays on the device."""


def gather(
    device_names: Sequence[str] | None,
    peer_names: Sequence[str] | None,
    only_resident: bool = False,
) -> tuple[list[League], dict[str, str]]:
    """The leagues, and why each absent peer is absent."""
    if device_names:
        devices = [find_device(name, strict=True) for name in device_names]
    else:
        devices = [d for api in ("cuda", "opencl", "cpu") for d in matching_devices(api)[:1]]
    leagues, absent = [], {}
    for device in devices:
        peers: list[Library] = []
        for maker in _DEVICE_PEERS.get(device.backend, _CPU_PEERS):
            if not any(part.lower() in maker.name.lower() for part in peer_names or [""]):
                continue
            try:
                # Some greet the user when they are imported.
                with contextlib.redirect_stdout(sys.stderr):
                    peers.append(maker(*[] if device.backend == "cpu" else [device]))
            except Exception as error:  # A broken peer must not end the benchmark.
                missing = isinstance(error, ModuleNotFoundError)
                absent[maker.name] = "not installed" if missing else str(error).partition("\n")[0]
        residences = (True,) if only_resident else (False, True) if device.is_gpu else (False,)
        leagues.append(League(device, libraries.Gpuimg(device), peers, residences))
    return leagues, absent
