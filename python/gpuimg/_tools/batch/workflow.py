"""A user's function, from a Python file, and the user's own modules that it imports."""

from __future__ import annotations

import functools
import hashlib
import inspect
import sys
import sysconfig
import types
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from gpuimg._array.xarrays import as_xarray
from gpuimg._base.errors import ArgumentError
from gpuimg._engine.chunked.image import Lazy

Modules: TypeAlias = dict[str, dict[str, str]]
"""By a module's name, its "path" and its "sha256"."""

_NAME = "gpuimg_workflow"


class Workflow(NamedTuple):
    path: Path
    source: bytes
    """As it was when the run began, however often a worker is started."""
    function: str
    settings: Mapping[str, Any]

    def prepared(self) -> Callable[[Any], Any]:
        path, name = self.path, self.function
        module = sys.modules[_NAME] = types.ModuleType(_NAME)
        module.__file__ = str(path)
        sys.path.insert(0, str(path.absolute().parent))
        try:
            exec(compile(self.source, path, "exec"), vars(module))
        except (Exception, SystemExit) as error:
            raise ArgumentError(f"cannot run {path}: {type(error).__name__}: {error}") from error
        function = getattr(module, name, None)
        if not callable(function):
            raise ArgumentError(
                f"{path} must define {name}(image), or name another function with --function"
            )
        try:
            inspect.signature(function).bind(None, **self.settings)
        except TypeError as error:
            raise ArgumentError(
                f"cannot call {name}(image{', …' * bool(self.settings)}) of {path}: {error}"
            ) from None
        return functools.partial(self._call, function)

    def _call(self, function: Callable[..., Any], image: Any) -> Any:
        given = as_xarray(image.array(), image.axes) if isinstance(image, Lazy) else image
        return function(given, **self.settings)


class OwnModules:
    """Those that are imported from here on, but for the standard library and installed packages."""

    def __init__(self, folder: Path) -> None:
        """Paths within ``folder`` count from it, so that a project may move."""
        self._folder, self._seen, self._found = folder, {*sys.modules, _NAME}, Modules()

    def so_far(self) -> Modules:
        for name in sys.modules.copy().keys() - self._seen:
            # A lazy module would load on being asked for an attribute.
            file = inspect.getattr_static(sys.modules.get(name), "__file__", None)
            if isinstance(file, str) and _is_own(name, Path(file)) and Path(file).is_file():
                path = Path(file).absolute()
                near = path.relative_to(self._folder) if self._folder in path.parents else path
                self._found = self._found | {name: {"path": str(near), "sha256": _digest(path)}}
            self._seen.add(name)
        return self._found


def _is_own(name: str, path: Path) -> bool:
    is_installed = not {"site-packages", "dist-packages"}.isdisjoint(path.parts)
    is_standard = any(
        path.is_relative_to(sysconfig.get_path(key)) for key in ("stdlib", "platstdlib")
    )
    return not (is_installed or is_standard or name.partition(".")[0] == "gpuimg")


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def as_they_are_now(modules: Modules, folder: Path) -> Modules:
    """Those whose files are still there."""
    paths = {name: folder / facts["path"] for name, facts in modules.items()}
    return {
        name: modules[name] | {"sha256": _digest(path)}
        for name, path in paths.items()
        if path.is_file()
    }
