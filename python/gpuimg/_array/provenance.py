"""What a notebook records so that its numbers can be reproduced."""

from __future__ import annotations

import os

from gpuimg._array.devices import get_device
from gpuimg._core import __version__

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
        "image_digest": os.environ.get(IMAGE_DIGEST_VARIABLE) or None,
        "device": device.name,
        "backend": device.backend,
        "driver": device.driver,
    }
