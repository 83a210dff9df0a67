"""`gpuimg-kernel doctor`: start a kernel as Jupyter would, and count nuclei in it."""

import json
import os
import tempfile
import time
from pathlib import Path
from typing import Any

from jupyter_client.blocking.client import BlockingKernelClient
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager

from gpuimg._tools.jupyter.config import Config
from gpuimg._tools.jupyter.errors import KernelError
from gpuimg._tools.jupyter.kernelspec import Kernel
from gpuimg._tools.jupyter.manage import verify_kernel

_NUCLEI = 60
# A first start may unpack the image, and a first job compiles its GPU kernels.
_TIMEOUT = 300
_MAIN_JOB = f"""
import json, gpuimg
blurred = gpuimg.gaussian_blur(gpuimg.sample_nuclei(count={_NUCLEI}), sigma_x=1, sigma_y=1)
labels = gpuimg.connected_components_labeling_box(gpuimg.threshold_otsu(blurred))
print(json.dumps(dict(gpuimg.provenance(), count=int(gpuimg.maximum_of_all_pixels(labels)))))
"""


def examine(kernel: Kernel, config: Config) -> None:
    _row("kernel", f"{kernel.tag.kernel_name} in {kernel.folder}")
    verify_kernel(kernel, config)
    _row("files", "as installed")
    report = _run_main_job(kernel)
    _row("gpuimg", report["version"])
    _row("image", report["image_digest"] or "none (native)")
    _row("device", f"{report['device']} ({report['backend']}), driver {report['driver']}")
    if report["count"] != _NUCLEI:
        raise KernelError(
            f"{report['device']} counted {report['count']} nuclei, and there are {_NUCLEI}. "
            "Do not trust its results; GPUIMG_DEVICE=cpu avoids it."
        )
    _row("main job", f"counted {_NUCLEI} of {_NUCLEI} nuclei")
    if report["backend"] == "cpu":
        print("\nThe kernel uses no GPU on this node. It reports:\n")
        print(kernel.launcher().run("exec", "gpuimg", "info"))
    print("The kernel works.")


def _row(label: str, text: str) -> None:
    print(f"{label:<9} {text}", flush=True)


def _run_main_job(kernel: Kernel) -> dict[str, Any]:
    manager = KernelManager(
        kernel_name=kernel.tag.kernel_name,
        kernel_spec_manager=KernelSpecManager(kernel_dirs=[str(kernel.folder.parent)]),
    )
    with tempfile.TemporaryDirectory(prefix="gpuimg-") as scratch:
        log = Path(scratch, "log")
        began = time.monotonic()
        with log.open("wb") as file:
            environment = os.environ | {"GPUIMG_KERNEL_DEBUG": "1"}
            manager.start_kernel(env=environment, stdout=file, stderr=file)
        client = manager.blocking_client()
        client.start_channels()
        try:
            client.wait_for_ready(timeout=_TIMEOUT)
            _row("start", f"{time.monotonic() - began:.1f} s")
            return _execute(client)
        except (RuntimeError, TimeoutError) as error:
            output = log.read_text(errors="replace").strip()
            raise KernelError(f"The kernel does not work: {error}\n{output}") from None
        finally:
            client.stop_channels()
            manager.shutdown_kernel()


def _execute(client: BlockingKernelClient) -> dict[str, Any]:
    printed: list[str] = []

    def keep_output(message: dict[str, Any]) -> None:
        match message["content"]:
            case {"name": "stdout", "text": text}:
                printed.append(text)
            case {"name": "stderr", "text": text}:
                _row("warning", text.strip())

    reply = client.execute_interactive(
        _MAIN_JOB, store_history=False, allow_stdin=False, timeout=_TIMEOUT, output_hook=keep_output
    )["content"]
    if reply["status"] != "ok":
        raise RuntimeError(f"{reply.get('ename')}: {reply.get('evalue')}")
    report: dict[str, Any] = json.loads("".join(printed).splitlines()[-1])
    return report
