"""The private modules that a release's pickles and scripts name, and that have moved since."""

from __future__ import annotations

import functools
import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import CodeType, ModuleType
from typing import Any

_SUCCESSORS = {
    # In pickles of public functions and errors.
    "gpuimg._catalogue": "gpuimg",
    "gpuimg._clusters": "gpuimg",
    "gpuimg._devices": "gpuimg",
    "gpuimg._errors": "gpuimg._base.errors",
    "gpuimg._exchange": "gpuimg",
    "gpuimg._files": "gpuimg",
    "gpuimg._files.reading": "gpuimg",
    "gpuimg._files.writing": "gpuimg",
    "gpuimg._frames": "gpuimg",
    "gpuimg._operations.labels.segmenting": "gpuimg",
    "gpuimg._pictures": "gpuimg",
    "gpuimg._pictures.showing": "gpuimg",
    "gpuimg._profiling": "gpuimg",
    "gpuimg._provenance": "gpuimg",
    "gpuimg._samples": "gpuimg",
    "gpuimg._transfer": "gpuimg",
    # In the commands that an installer wrote, and in job scripts.
    "gpuimg._cli": "gpuimg._tools.commands",
    "gpuimg._kernel": "gpuimg._tools.jupyter",
    "gpuimg._kernel.__main__": "gpuimg._tools.jupyter.__main__",
    "gpuimg._kernel.cli": "gpuimg._tools.jupyter.cli",
    "gpuimg._slurm": "gpuimg._tools.slurm",
    "gpuimg._slurm.jupyter": "gpuimg._tools.slurm.jupyter",
}


class _Forwarder:
    """Python asks it for the modules that it finds nowhere else."""

    def find_spec(self: Any, name: str, *_: object) -> ModuleSpec | None:
        if name not in _SUCCESSORS:
            return None
        is_package = any(other.startswith(f"{name}.") for other in _SUCCESSORS)
        return ModuleSpec(name, self, origin=_SUCCESSORS[name], is_package=is_package)

    def create_module(self, spec: ModuleSpec) -> None:
        """Python makes the usual, empty one."""

    def exec_module(self, module: Any) -> None:
        successor: ModuleType = import_module(_SUCCESSORS[module.__name__])
        module.__getattr__ = functools.partial(getattr, successor)

    def get_code(self, name: str) -> CodeType:
        """For ``python -m``."""
        source = f"import runpy; runpy.run_module({_SUCCESSORS[name]!r}, run_name='__main__')"
        return compile(source, name, "exec")


def forward_former_modules() -> None:
    sys.meta_path.append(_Forwarder())
