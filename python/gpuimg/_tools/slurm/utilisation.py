"""How busy a job kept its GPUs."""

from __future__ import annotations

import os
import subprocess
import threading
import time
from collections.abc import Sequence
from pathlib import Path

from gpuimg._base.profiling import BUSY_LOG_VARIABLE
from gpuimg._core import Device

_SECONDS_BETWEEN_SAMPLES = 2


class Utilisation:
    """By nvidia-smi, which sees every library. Where that is silent, gpuimg times its own work."""

    def __init__(self, gpus: Sequence[Device], scratch: Path) -> None:
        self._gpus, self._log, self._start = gpus, scratch / "busy", time.monotonic()
        self._samples: list[float] = []
        self._stop = threading.Event()
        self._is_sampled = self._sample() is not None
        if self._is_sampled:
            threading.Thread(target=self._watch, daemon=True).start()
        else:
            self._log.touch()
            os.environ[BUSY_LOG_VARIABLE] = str(self._log)

    def _sample(self) -> float | None:
        ids = ",".join(gpu.uuid or "unknown" for gpu in self._gpus)
        command = [
            "nvidia-smi",
            f"--id={ids}",
            "--query-gpu=utilization.gpu",
            "--format=csv,noheader,nounits",
        ]
        try:
            values = subprocess.run(
                command, capture_output=True, timeout=30, check=True
            ).stdout.split()
            return sum(map(float, values)) / len(values) / 100
        except (OSError, ValueError, ZeroDivisionError, subprocess.SubprocessError):
            return None

    def _watch(self) -> None:
        while not self._stop.wait(_SECONDS_BETWEEN_SAMPLES):
            if (share := self._sample()) is not None:
                self._samples.append(share)

    def summary(self) -> str:
        self._stop.set()
        seconds = time.monotonic() - self._start
        if self._is_sampled:
            samples = self._samples or [self._sample() or 0]
            share, method = sum(samples) / len(samples), f"by {len(samples)} samples of nvidia-smi"
        else:
            busy = sum(map(float, self._log.read_text().split()))
            share, method = (
                min(busy / seconds / len(self._gpus), 1),
                "counting only gpuimg's own work",
            )
        names = ", ".join(gpu.name for gpu in self._gpus)
        return f"GPU busy: {share:.0%} of {seconds:.0f} s on {names}, {method}."
