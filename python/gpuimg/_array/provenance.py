"""What a notebook records so that its numbers can be reproduced."""

from __future__ import annotations

import functools
import os
from pathlib import Path

from gpuimg._array.devices import get_device
from gpuimg._core import __version__, built_revision

__all__ = ["provenance"]

# Set by the launcher of a container kernel, which knows what image it started.
IMAGE_DIGEST_VARIABLE = "GPUIMG_IMAGE_DIGEST"


def provenance() -> dict[str, str | None]:
    """Return the software and hardware that compute the results, for a notebook to record.

    Returns
    -------
    dict
        Plain strings, ready for JSON:

        - ``version``: the version of gpuimg.
        - ``revision``: the commit of its source, with ``-dirty`` if that was changed, or ``None``
          for a build that was not told.
        - ``image_digest``: the SHA-256 of the container image, as ``"sha256:…"``, or ``None``
          when the process was not started by ``gpuimg-kernel``'s container launcher.
        - ``device``, ``backend`` and ``driver``: the device now selected.

    Examples
    --------
    >>> gpuimg.provenance()["version"] == gpuimg.__version__
    True
    """
    device = get_device()
    return {
        "version": __version__,
        "revision": source_revision(),
        "image_digest": os.environ.get(IMAGE_DIGEST_VARIABLE) or None,
        "device": device.name,
        "backend": device.backend,
        "driver": device.driver,
    }


@functools.cache
def source_revision() -> str | None:
    """In a checkout the Python files change without a build, so git is asked."""
    checkout = Path(__file__).parents[3]
    if not ((checkout / ".git").exists() and (checkout / "python/gpuimg").is_dir()):
        return built_revision or None
    import subprocess  # Slow to import, and only a checkout needs it.

    describe = ["describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
    try:
        command = ["git", "-C", str(checkout), *describe]
        return subprocess.check_output(command, text=True, stderr=subprocess.DEVNULL).strip()
    except (OSError, subprocess.CalledProcessError):
        return built_revision or None
