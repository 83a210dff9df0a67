"""What a job asks for: a site's file, overruled by the user's wishes."""

from __future__ import annotations

import dataclasses
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from gpuimg._base.errors import ArgumentError
from gpuimg._base.settings import read_toml, unknown_key

FORMAT = 1
EXAMPLES = Path(__file__).with_name("sites")

_NAME = r"\w[\w.,+@-]*"
_AMOUNT = r"[0-9]+[KMGT]?", "an amount such as 16G"
# Whatever matches is safe in a script, and in an #SBATCH line.
_TEXTS = {
    "partition": (_NAME, "a name"),
    "account": (_NAME, "a name"),
    "reservation": (_NAME, "a name"),
    "qos": (_NAME, "a name"),
    "gpu_type": (_NAME, "a name"),
    "name": (_NAME, "a name without spaces"),
    "login": (_NAME, "a host's name"),
    "constraint": (r"[\w.,:|&*()\[\]-]+", "features joined by | or &"),
    "gpu_request": ("gres|gpus|gpus-per-task", "gres, gpus or gpus-per-task"),
    "time": (r"([0-9]+-)?[0-9]+(:[0-9]{1,2}){0,2}", "minutes, or [days-]hours:minutes:seconds"),
    "memory": _AMOUNT,
    "memory_per_gpu": _AMOUNT,
    "scratch": (r"([\w/.-]|\$\w+|\$\{\w+\})+", "a path, which may hold $VARIABLES"),
    "modules": (r"\w[\w.+@/-]*", "a list of modules' names"),
}


@dataclasses.dataclass(frozen=True)
class Request:
    """A field for each key of a site's file; docs/cluster.md describes them."""

    partition: str | None = None
    account: str | None = None
    reservation: str | None = None
    qos: str | None = None
    constraint: str | None = None
    gpu_request: str = "gres"
    gpu_type: str | None = None
    gpus: int = 1
    cpus: int = 4
    memory: str | None = None
    memory_per_gpu: str | None = None
    time: str | None = None
    modules: tuple[str, ...] = ()
    scratch: str | None = None
    login: str | None = None
    name: str = "gpuimg"

    def options(self) -> list[str]:
        """For sbatch."""
        gpus = f"{self.gpu_type}:{self.gpus}" if self.gpu_type else str(self.gpus)
        values = {
            "job-name": self.name,
            **{
                key: getattr(self, key)
                for key in ("partition", "account", "reservation", "qos", "time")
            },
            "constraint": self.constraint and f'"{self.constraint}"',
            "nodes": 1,
            "ntasks": 1,
            "cpus-per-task": self.cpus,
            self.gpu_request: self.gpus and "gpu:" * (self.gpu_request == "gres") + gpus,
            "mem": self.memory,
            "mem-per-gpu": self.gpus and self.memory_per_gpu,
        }
        return [f"--{key}={value}" for key, value in values.items() if value]


def request_for(site: str | os.PathLike[str] | None, wishes: Mapping[str, Any]) -> Request:
    given = {key: _checked(key, value, "") for key, value in wishes.items() if value is not None}
    path = _site_file(site)
    usual = _read_site(path) if path else {}
    modules = usual.get("modules", ()) + given.get("modules", ())
    request = Request(**usual | given | {"modules": modules})
    if request.memory and request.memory_per_gpu and request.gpus:
        source = f" ({path} sets one of them)" * bool(usual.keys() & {"memory", "memory_per_gpu"})
        raise ArgumentError(f"Slurm takes --mem or --mem-per-gpu, but not both{source}")
    if not request.gpus and given.keys() & {"gpu_type", "memory_per_gpu"}:
        raise ArgumentError("a job without GPUs takes neither --gpu-type nor --mem-per-gpu")
    return request


def _site_file(site: str | os.PathLike[str] | None) -> Path | None:
    name = os.fspath(site if site not in (None, "slurm") else os.environ.get("GPUIMG_SITE", ""))
    if not name:
        home = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")  # noqa: PTH111, there may be no home
        return next(
            filter(Path.is_file, [Path(home, "gpuimg/site.toml"), Path("/etc/gpuimg/site.toml")]),
            None,
        )
    for path in (Path(name), EXAMPLES / f"{name}.toml"):
        if path.is_file():
            return path
    examples = ", ".join(sorted(path.stem for path in EXAMPLES.glob("*.toml")))
    raise ArgumentError(f"the site {name} is neither a file nor one of the examples: {examples}")


def _read_site(path: Path) -> dict[str, Any]:
    try:
        table = read_toml(path)
    except (OSError, ValueError) as error:
        raise ArgumentError(str(error)) from None
    if (version := table.pop("format", FORMAT)) != FORMAT:
        raise ArgumentError(f"{path} has format {version!r}, but this gpuimg reads {FORMAT}")
    keys = [field.name for field in dataclasses.fields(Request)]
    for key in table.keys() - set(keys):
        raise ArgumentError(unknown_key(path, key, keys))
    return {key: _checked(key, value, f"{path}: ") for key, value in table.items()}


def _checked(key: str, value: Any, source: str) -> Any:
    if key in ("gpus", "cpus"):
        if type(value) is not int or value < (key == "cpus"):
            raise ArgumentError(
                f"{source}{key} must be a whole number from {int(key == 'cpus')} up, not {value!r}"
            )
        return value
    entries = value if key == "modules" and isinstance(value, list) else [value]
    pattern, meaning = _TEXTS[key]
    if not all(
        isinstance(entry, str) and re.fullmatch(pattern, entry, re.ASCII) for entry in entries
    ):
        raise ArgumentError(f"{source}{key} must be {meaning}, as text, not {value!r}")
    return tuple(entries) if key == "modules" else value
