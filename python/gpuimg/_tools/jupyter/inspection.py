"""Finding out what an image holds, and who signed it."""

import tempfile
from pathlib import Path

from packaging.version import InvalidVersion

from gpuimg._tools.jupyter.config import Config
from gpuimg._tools.jupyter.errors import KernelError
from gpuimg._tools.jupyter.files import check_format
from gpuimg._tools.jupyter.launcher import Environment, Launcher, run_runtime
from gpuimg._tools.jupyter.tags import Tag, exact_tag
from gpuimg._tools.jupyter.web import json_object

MANIFEST = "/opt/gpuimg/share/gpuimg/image.json"
# Covers the manifest's keys and the way in which the launcher enters the image.
IMAGE_FORMAT = 1

# The version comes from the code that runs, not from a label.
_REPORT = f"""
import json, gpuimg, ipykernel
manifest = json.load(open({MANIFEST!r}))
print(json.dumps(dict(manifest, version=gpuimg.__version__, packages=None)))
"""


def tag_inside(image: Path, digest: str, unpacked: Path, config: Config, label: object) -> Tag:
    """Start the image and ask it. `label` names it in messages."""
    environment = Environment(
        image=image, digest=digest, size=image.stat().st_size, unpacked=unpacked
    )
    output = Launcher.of(environment, config).run(
        "exec", "python", "-I", "-c", _REPORT, failure=f"gpuimg does not start in {label}."
    )
    last_line = output.strip().rpartition("\n")[2]
    report = json_object(last_line.encode(errors="replace"), f"The report of {label}")
    check_format(report.get("format"), IMAGE_FORMAT, label)
    try:
        return exact_tag(str(report.get("version")), str(report.get("variant") or ""))
    except InvalidVersion:
        raise KernelError(f"{label} reports no valid version of gpuimg.") from None


def tag_of_file(image: Path, config: Config, label: object) -> Tag:
    """The same, for an image outside any store."""
    with tempfile.TemporaryDirectory(prefix="gpuimg-") as scratch:
        return tag_inside(image, "unstored", Path(scratch, "unpacked"), config, label)


def require_pem_support(action: str, key: Path, config: Config) -> None:
    if not key.is_file():
        raise KernelError(f"The key {key} does not exist.")
    if " --key " not in run_runtime(config, action, "--help"):
        raise KernelError(
            f"This container runtime cannot {action} with a key file; Apptainer 1.2 and later can."
        )


def check_signature(image: Path, key: Path, config: Config, label: object) -> None:
    require_pem_support("verify", key, config)
    failure = f"{label} is not signed with the key {key}."
    run_runtime(config, "--silent", "verify", "--key", key, image, failure=failure)
