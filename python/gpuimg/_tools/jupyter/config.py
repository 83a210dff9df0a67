"""Settings: the site's file, then the user's file, then the environment. Later ones win."""

import getpass
import os
import re
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from gpuimg._base.settings import read_toml, unknown_key
from gpuimg._tools.jupyter.errors import KernelError
from gpuimg._tools.jupyter.files import check_format

FORMAT = 1
SITE_FILE = "/etc/gpuimg/kernel.toml"

_LIST_ENTRIES = {
    "modules": r"\w[\w.+@/-]*",
    "bind": r".+",
    "env": r"[A-Za-z_][A-Za-z0-9_]*\*?",
}


def _user_folder(variable: str, default: str) -> Path:
    try:
        return Path(os.environ.get(variable) or Path.home() / default).absolute() / "gpuimg"
    except RuntimeError:
        raise KernelError(f"This user has no home folder. Set HOME or {variable}.") from None


def user_file() -> Path:
    return _user_folder("XDG_CONFIG_HOME", ".config") / "kernel.toml"


def default_store() -> Path:
    return _user_folder("XDG_DATA_HOME", ".local/share") / "store"


@dataclass(frozen=True)
class Config:
    """One field for each key of the file; docs/kernels.md describes them."""

    source: str | None = None
    store: Path | None = None
    key: Path | None = None
    runtime: str | None = None
    channel: str = "conda-forge"
    modules: tuple[str, ...] = ()
    bind: tuple[str, ...] = ()
    env: tuple[str, ...] = ()


def load_config(**from_command_line: str | None) -> Config:
    site_file = os.environ.get("GPUIMG_KERNEL_SITE_CONFIG")
    if site_file and not Path(site_file).exists():
        raise KernelError(f"GPUIMG_KERNEL_SITE_CONFIG names {site_file}, which does not exist.")

    values: dict[str, Any] = {}
    for path in (Path(site_file or SITE_FILE).absolute(), user_file()):
        for key, value in _read_file(path).items():
            # A user's extra folder should not cost them the site's.
            values[key] = values.get(key, ()) + value if key in _LIST_ENTRIES else value

    from_environment = {
        key: os.environ.get(f"GPUIMG_KERNEL_{key.upper()}") for key in ("source", "store")
    }
    for overrides in (from_environment, from_command_line):
        values |= {key: _resolve(key, text, Path()) for key, text in overrides.items() if text}
    return Config(**values)


def _read_file(path: Path) -> dict[str, Any]:
    try:
        table = read_toml(path)
    except FileNotFoundError:
        return {}
    except ValueError as error:
        raise KernelError(str(error)) from None
    check_format(table.pop("format", FORMAT), FORMAT, path)
    return {key: _checked(key, value, path) for key, value in table.items()}


def _checked(key: str, value: object, path: Path) -> Any:
    keys = [setting.name for setting in fields(Config)]
    if key not in keys:
        raise KernelError(unknown_key(path, key, keys))

    if key not in _LIST_ENTRIES:
        if not _is_text(value, r".+"):
            raise KernelError(f"{path}: {key} must be a text in quotes, not {value!r}.")
        return _resolve(key, str(value), path.parent)

    entries = value if isinstance(value, list) else [value]
    for entry in entries:
        if not _is_text(entry, _LIST_ENTRIES[key]):
            raise KernelError(f"{path}: {entry!r} is not a valid entry of {key}.")
        if key == "bind" and ":/" in str(entry):
            raise KernelError(f"{path}: bind shows a folder under its own path, not as {entry!r}.")
    return tuple(_resolve(key, str(entry), path.parent) for entry in entries)


def _is_text(value: object, pattern: str) -> bool:
    return isinstance(value, str) and "\0" not in value and bool(re.fullmatch(pattern, value))


def _resolve(key: str, text: str, folder: Path) -> str | Path:
    """Make paths absolute, since kernels start in other folders."""
    is_path = (
        key in ("store", "key", "bind")
        or (key == "source" and "://" not in text)
        or (key == "runtime" and "/" in text)
    )
    if not is_path:
        return text
    if "{user}" in text:
        text = text.replace("{user}", getpass.getuser())
    try:
        path = (folder / Path(text).expanduser()).absolute()
    except RuntimeError:
        raise KernelError(f"{key}: {text} starts with the home of an unknown user.") from None
    return path if key in ("store", "key") else str(path)
