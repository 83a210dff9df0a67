"""Jupyter's kernel folders, and our record in each one's kernel.json."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from jupyter_core.paths import jupyter_data_dir, jupyter_path

from gpuimg._tools.jupyter.errors import KernelError
from gpuimg._tools.jupyter.files import check_format, locked, parse_digest, write_whole
from gpuimg._tools.jupyter.launcher import Launcher
from gpuimg._tools.jupyter.store import Store
from gpuimg._tools.jupyter.tags import Tag, parse_tag, tags_among
from gpuimg._tools.jupyter.web import json_object

FORMAT = 1


@dataclass(frozen=True)
class Pin:
    """The image that a container kernel runs."""

    digest: str
    store: Store
    # None if the image was built here.
    source: str | None


@dataclass(frozen=True)
class Kernel:
    tag: Tag
    folder: Path
    launcher_file: Path
    # An image, or the Python of a native environment.
    runs: Pin | Path

    def launcher(self) -> Launcher:
        """The kernel's launcher, provided that it is as it was written."""
        if self.launcher_file.is_file():
            launcher = Launcher(os.fsdecode(self.launcher_file.read_bytes()))
            if _file_name(launcher) == self.launcher_file.name:
                return launcher
        raise KernelError(
            f"{self.launcher_file} is missing or was changed. "
            f"Write it again with: gpuimg-kernel install v{self.tag} --force"
        )


def _file_name(launcher: Launcher) -> str:
    return f"launch-{hashlib.sha256(os.fsencode(launcher.script)).hexdigest()[:12]}.sh"


def kernels_folder(prefix: Path | None) -> Path:
    """Where new kernels go: the user's folder, or that of a Jupyter installed under `prefix`."""
    data = prefix / "share" / "jupyter" if prefix else Path(jupyter_data_dir())
    return data.absolute() / "kernels"


@contextmanager
def changing(kernels: Path) -> Iterator[None]:
    kernels.mkdir(parents=True, exist_ok=True)
    with locked(kernels / ".gpuimg.lock"):
        yield


def kernel_folders(prefix: Path | None) -> dict[Tag, Path]:
    """Every kernel with one of our names, oldest first. The user's own come before a site's."""
    places = [kernels_folder(prefix), *([] if prefix else _searched_by_jupyter())]
    found: dict[str, Path] = {}
    for place in places:
        for spec in place.glob("gpuimg-*/kernel.json"):
            found.setdefault(spec.parent.name, spec.parent)
    return {tag: found[name] for tag, name in tags_among(found).items() if name == tag.kernel_name}


def hidden_by(folder: Path) -> Path | None:
    """A kernel of the same name that Jupyter would find first."""
    places = _searched_by_jupyter()
    earlier = places[: places.index(folder.parent)] if folder.parent in places else []
    rivals = (place / folder.name for place in earlier)
    return next((rival for rival in rivals if (rival / "kernel.json").exists()), None)


def _searched_by_jupyter() -> list[Path]:
    return [Path(place).absolute() for place in jupyter_path("kernels")]


def find_kernel(request: Tag, prefix: Path | None = None) -> Kernel:
    return read_kernel(*find_folder(request, prefix))


def find_folder(request: Tag, prefix: Path | None) -> tuple[Tag, Path]:
    folders = kernel_folders(prefix)
    tag = request.choose(folders)
    if tag is None:
        installed = ", ".join(map(str, folders)) or "none"
        raise KernelError(
            f"No kernel for gpuimg {request} is installed (installed: {installed}). "
            f"Run: gpuimg-kernel install {request}"
        )
    return tag, folders[tag]


def read_kernel(tag: Tag, folder: Path) -> Kernel:
    path = folder / "kernel.json"
    match json_object(path.read_bytes(), path):
        case {"metadata": {"gpuimg": dict(record)}}:
            check_format(record.get("format"), FORMAT, path)
        case _:
            raise KernelError(f"{path} was not written by gpuimg-kernel.")
    match record:
        case {"launcher": str(name), "python": str(python)}:
            return Kernel(tag, folder, folder / name, Path(python))
        case {"launcher": str(name), "digest": digest, "store": str(store), "source": source}:
            pin = Pin(parse_digest(digest, str(path)), Store(Path(store)), source and str(source))
            return Kernel(tag, folder, folder / name, pin)
    raise KernelError(f"The record in {path} is damaged.")


def register(tag: Tag, folder: Path, launcher: Launcher, runs: Pin | Path) -> None:
    """Jupyter ignores a folder until kernel.json arrives, and that is written in one step."""
    name = _file_name(launcher)
    record: dict[str, object] = {"format": FORMAT, "launcher": name}
    if isinstance(runs, Pin):
        record |= {"digest": runs.digest, "store": str(runs.store.root), "source": runs.source}
    else:
        record |= {"python": str(runs)}
    # Jupyter expands braces in argv. Not every front end knows {resource_dir}, so it is the
    # exception.
    place = "{resource_dir}" if "{" in str(folder) else folder
    spec = {
        "argv": ["bash", f"{place}/{name}", "kernel", "{connection_file}"],
        "display_name": tag.display_name,
        "language": "python",
        # A signal would also reach the runtime's own processes.
        "interrupt_mode": "message" if isinstance(runs, Pin) else "signal",
        "metadata": {"debugger": True, "gpuimg": record},
    }
    folder.mkdir(exist_ok=True)
    write_whole(folder / name, launcher.script)
    write_whole(folder / "kernel.json", json.dumps(spec, indent=2) + "\n")


def release_unused_images(store: Store, kernels: Path) -> None:
    """Call within `changing`. Also tidies up after a kill or `jupyter kernelspec remove`."""
    for digest, folder in store.own_claims():
        if folder.parent == kernels.resolve() and not _may_use(folder, store.image(digest)):
            store.release(digest, folder)


def _may_use(folder: Path, image: Path) -> bool:
    try:
        runs = read_kernel(parse_tag(folder.name), folder).runs
    except FileNotFoundError:
        return False
    except KernelError:
        return True
    return isinstance(runs, Pin) and runs.store.image(runs.digest).resolve() == image.resolve()


def unregister(folder: Path) -> None:
    (folder / "kernel.json").unlink(missing_ok=True)
    shutil.rmtree(folder)
