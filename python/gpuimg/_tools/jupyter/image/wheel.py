"""Packing the installed gpuimg into a wheel again, however it was installed."""

import re
import zipfile
from importlib import metadata
from pathlib import Path

_PACKAGE = Path(__file__).parents[3]


def repack_installed_package(folder: Path) -> Path:
    distribution = metadata.distribution("gpuimg")
    stem = f"gpuimg-{distribution.version}"
    description = distribution.read_text("METADATA") or ""
    documents = {
        # No image is built from inside an image, and the solver is 85 MB.
        "METADATA": re.sub(r"(?m)^Requires-Dist: py-rattler\b.*\n", "", description),
        "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: py3-none-any\n",
        "entry_points.txt": distribution.read_text("entry_points.txt") or "",
        "licenses/LICENSE": distribution.read_text("licenses/LICENSE") or "",
        "RECORD": "",
    }
    wheel = folder / f"{stem}-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w", strict_timestamps=False) as archive:
        for path in sorted(_PACKAGE.rglob("*")):
            if path.is_file() and path.suffix != ".pyc":
                archive.write(path, Path("gpuimg", path.relative_to(_PACKAGE)))
        for name, text in documents.items():
            archive.writestr(f"{stem}.dist-info/{name}", text)
    return wheel


def needed_glibc_minor() -> int:
    """A module compiled on a recent Linux needs that Linux's glibc 2.N, at worst."""
    return max(
        (
            int(minor)
            for module in _PACKAGE.glob("*.so")
            for minor in re.findall(rb"\0GLIBC_2\.([0-9]+)", module.read_bytes())
        ),
        default=0,
    )
