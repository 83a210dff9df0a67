"""A Dask cluster with one worker for each GPU."""

from __future__ import annotations

import logging
import os
from typing import Any

from gpuimg._array.devices import granted_gpus
from gpuimg._base.arguments import whole_number
from gpuimg._base.errors import ArgumentError
from gpuimg._base.extras import optional
from gpuimg._core import cpu_share, matching_devices

__all__ = ["cluster"]

_PURPOSE = "gpuimg.cluster"


def cluster(
    workers: int | None = None,
    *,
    site: str | os.PathLike[str] | None = None,
    threads: int = 2,
    memory: str | None = None,
    gpu_type: str | None = None,
    cpus: int | None = None,
    time: str | None = None,
    **options: Any,
) -> Any:
    """Start Dask workers, one for each GPU, and return their ``distributed.Client``.

    Lazy images are computed there until the client is closed, which also stops the workers.

    Parameters
    ----------
    workers
        On this machine the default is one for each granted GPU, or one on the CPU if there is none.
        On Slurm it is one.
    site
        A site file or the name of an example, as for ``gpuimg submit``, or ``"slurm"`` for your
        configured site. Each worker is then a Slurm job that asks for one GPU.
    threads
        The chunks that a worker has in hand at once. With two, one is read while the other is
        computed.
    memory
        For each worker, such as ``"16G"``.
    gpu_type, cpus, time
        For each Slurm job, overruling the site's.
    options
        For Dask's ``Scheduler`` on this machine, or for dask-jobqueue's ``SLURMCluster``.
    """
    distributed = optional("distributed", "dask", _PURPOSE)
    if (
        min(
            whole_number(threads, "threads"),
            1 if workers is None else whole_number(workers, "workers"),
        )
        < 1
    ):
        raise ArgumentError(f"workers and threads must be at least 1, not {workers} and {threads}")
    if site is not None:
        from gpuimg._tools.slurm.workers import slurm_cluster

        wishes = {"gpu_type": gpu_type, "cpus": cpus, "time": time, "memory": memory}
        started = slurm_cluster(site, workers or 1, threads, wishes, options)
    elif gpu_type or cpus or time:
        raise ArgumentError("gpu_type, cpus and time are for Slurm jobs; name a site too")
    else:
        started = _local_cluster(distributed, workers, threads, memory, options)
    client = distributed.Client(started)
    # As when a client makes its own cluster, closing it closes that too.
    client._start_arg = None
    if site is None:
        client.wait_for_workers(len(started.worker_spec))
    return client


def _local_cluster(
    distributed: Any, workers: int | None, threads: int, memory: str | None, options: dict[str, Any]
) -> Any:
    gpus = granted_gpus()
    count = workers or len(gpus) or 1
    cores = str(max(cpu_share()[0] // count, 1))
    limit = memory or matching_devices("cpu")[0].memory // count

    def worker(number: int) -> dict[str, Any]:
        device = gpus[number % len(gpus)].selector if gpus else "cpu"
        environment = {
            "GPUIMG_DEVICE": device,
            "GPUIMG_STRICT_DEVICE": "1",
            "GPUIMG_NUM_THREADS": cores,
        }
        settings = {
            "nthreads": threads,
            "memory_limit": limit,
            "env": environment,
            "silence_logs": logging.WARNING,
            "host": "127.0.0.1",
        }
        return {"cls": distributed.Nanny, "options": settings}

    private = {"host": "127.0.0.1", "dashboard": False, "dashboard_address": "127.0.0.1:0"}
    scheduler = {"cls": distributed.Scheduler, "options": private | options}
    return distributed.SpecCluster(
        {number: worker(number) for number in range(count)}, scheduler, silence_logs=logging.WARNING
    )
