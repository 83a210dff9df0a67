"""A report of the devices and drivers, with the reasons for any that are missing."""

from __future__ import annotations

import os
import platform
from typing import Any

from gpuimg._array.devices import get_device
from gpuimg._base.errors import DeviceError
from gpuimg._core import __version__, all_devices, cpu_share, kernel_cache_folder, problems

__all__ = ["cl_info"]

FORMAT_VERSION = 1


def cl_info() -> str:
    """Describe the devices and their drivers, and explain why any are missing.

    Print it when a GPU is not found, and add it to a report of a fault.

    Returns
    -------
    str
        The text of the command ``gpuimg info``.

    Examples
    --------
    >>> "Devices (* is the default):" in gpuimg.cl_info()
    True
    """
    return as_text(gather())


def gather() -> dict[str, Any]:
    devices = all_devices()
    cpu = cpu_share()
    cache = kernel_cache_folder()
    try:
        default = get_device().selector
    except DeviceError:  # Strict mode must not hide the report that explains it.
        default = None
    return {
        "format_version": FORMAT_VERSION,
        "version": __version__,
        "python": platform.python_version(),
        "default_device": default,
        "devices": [
            {
                "index": index,
                "selector": found.selector,
                "name": found.name,
                "backend": found.backend,
                "memory": found.memory,
                "uuid": found.uuid,
                "driver": found.driver,
                "caveats": found._caveats,
            }
            for index, found in enumerate(devices)
        ],
        "problems": [
            {"backend": backend, "reason": problem.reason, "fix": problem.fix}
            for backend in ("cuda", "opencl")
            for problem in problems(backend)
        ],
        "cpu": {
            "threads": cpu.threads,
            "cores": os.cpu_count(),
            "limited_by": cpu.limited_by,
            "simd": cpu.simd,
        },
        "kernel_cache": None if cache is None else str(cache),
    }


def as_text(facts: dict[str, Any]) -> str:
    lines = [f"gpuimg {facts['version']} on Python {facts['python']}", ""]
    if facts["default_device"] is None:
        lines.append("No device matches GPUIMG_DEVICE, and GPUIMG_STRICT_DEVICE forbids another.")
    lines.append("Devices (* is the default):")
    for found in facts["devices"]:
        mark = "*" if found["selector"] == facts["default_device"] else " "
        lines.append(
            f"{mark} {found['index']:<2} {found['selector']:<9} {found['name']}, "
            f"{found['memory'] / 2**30:.1f} GiB"
        )
        details = [found["driver"], found["uuid"], *(f"note: {c}" for c in found["caveats"])]
        lines += [f"{'':15}{detail}" for detail in details if detail]
    for problem in facts["problems"]:
        title = {"cuda": "CUDA", "opencl": "OpenCL"}[problem["backend"]]
        lines += ["", f"{title}: {problem['reason']}.", f"  Fix: {problem['fix']}."]
    cpu = facts["cpu"]
    lines += [
        "",
        f"CPU share: {cpu['threads']} of {cpu['cores']} cores ({cpu['limited_by']}), {cpu['simd']}",
        f"Kernel cache: {facts['kernel_cache'] or 'none; set GPUIMG_CACHE_DIR to have one'}",
    ]
    return "\n".join(lines)
