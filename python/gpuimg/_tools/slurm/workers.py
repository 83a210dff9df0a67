"""Dask workers as Slurm jobs."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

from gpuimg._base.extras import optional
from gpuimg._tools.slurm.request import request_for
from gpuimg._tools.slurm.script import preparation

_USUAL_MEMORY = "16G"


def slurm_cluster(
    site: str | os.PathLike[str],
    workers: int,
    threads: int,
    wishes: Mapping[str, Any],
    options: Mapping[str, Any],
) -> Any:
    jobqueue = optional("dask_jobqueue", "dask", "gpuimg.cluster on Slurm")
    request = request_for(site, {**wishes, "gpus": 1, "name": "gpuimg-worker"})
    amount = request.memory or request.memory_per_gpu
    memory = amount or _USUAL_MEMORY
    cluster = jobqueue.SLURMCluster(
        **{
            "cores": threads,
            "processes": 1,
            "memory": f"{memory}{'M' * memory.isdigit()}iB",
            "shebang": "#!/bin/bash",
            # Our own request takes their place; --mem would clash with --mem-per-gpu.
            "job_directives_skip": [
                "-J ",
                "-n ",
                "--cpus-per-task",
                *["--mem"] * bool(amount),
                *["-t "] * bool(request.time),
            ],
            "job_extra_directives": request.options(),
            "job_script_prologue": preparation(request),
            **options,
        }
    )
    cluster.scale(jobs=workers)
    return cluster
