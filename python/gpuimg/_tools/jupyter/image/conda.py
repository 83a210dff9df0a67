"""Installing conda packages into a folder, with no conda on the machine."""

import asyncio
import os
from collections.abc import Sequence
from pathlib import Path

from gpuimg._tools.jupyter.errors import KernelError

# The packages must also run outside the image, on the oldest cluster, while it is built.
_OLDEST_GLIBC = "2.17"


def install_conda_packages(
    specs: Sequence[str], folder: Path, final_prefix: str, channel: str, scratch: Path
) -> list[dict[str, str]]:
    """Install into `folder` for later use at `final_prefix`, and list what was installed."""
    # Large, and absent from the image itself.
    import rattler

    # The default cache would fill the user's home.
    cache = Path(os.environ.get("RATTLER_CACHE_DIR") or scratch / "cache")
    # Nothing may depend on the GPU or the processor of the machine that builds.
    machine = rattler.VirtualPackageOverrides(
        libc=rattler.Override.string(_OLDEST_GLIBC),
        cuda=rattler.Override.string(""),
        archspec=rattler.Override.string(os.uname().machine),
    )

    async def install() -> list[dict[str, str]]:
        records = await rattler.solve(
            [channel],
            specs,
            gateway=rattler.Gateway(cache_dir=cache / "repodata"),
            virtual_packages=rattler.VirtualPackage.detect(machine),
        )
        await rattler.install(
            records,
            folder,
            cache_dir=cache / "pkgs",
            alternative_target_prefix=final_prefix,
            execute_link_scripts=False,
            show_progress=os.isatty(2),
        )
        return [
            {
                "name": record.name.normalized,
                "version": str(record.version),
                "build": str(record.build),
                "sha256": record.sha256.hex() if record.sha256 else "",
            }
            for record in sorted(records, key=lambda record: record.name.normalized)
        ]

    try:
        return asyncio.run(install())
    except Exception as error:  # rattler's errors share no narrower class.
        raise KernelError(f"Cannot get the packages from {channel}: {error}") from None
