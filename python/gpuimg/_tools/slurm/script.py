"""Writing a job's script, and handing it to sbatch."""

from __future__ import annotations

import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from gpuimg._base.errors import ArgumentError, GpuimgError
from gpuimg._tools.slurm.request import Request

_FIND_MODULE_COMMAND = """\
for script in "$MODULESHOME/init/bash" /etc/profile.d/{modules,lmod,z00_lmod}.sh; do
    command -v module >/dev/null || { [[ -r $script ]] && source "$script"; }
done"""


def quoted(word: str | Path) -> str:
    """In plain ASCII on one line, since sbatch refuses a script that holds a carriage return."""
    raw = os.fsencode(word)
    if re.fullmatch(rb"[ -~]*", raw):
        return shlex.quote(raw.decode())
    return (
        "$'" + re.sub(rb"[^ -&(-\[\]-~]", lambda byte: b"\\x%02x" % byte[0][0], raw).decode() + "'"
    )


def preparation(request: Request) -> list[str]:
    lines = [_FIND_MODULE_COMMAND] * bool(request.modules)
    lines += [f"module load {name} || exit" for name in request.modules]
    if request.scratch:
        checked = re.sub(r"\$\{?(\w+)\}?", r"${\1:?}", request.scratch)
        lines += [f'export TMPDIR="{checked}"', 'mkdir -p -- "$TMPDIR" || exit']
    return lines + ["export GPUIMG_REQUIRE_GPU=1 GPUIMG_STRICT_DEVICE=1"] * bool(request.gpus)


def job_script(
    request: Request,
    command: Sequence[str],
    *,
    shards: int | None = None,
    stage: Path | None = None,
    launcher: Path | None = None,
) -> str:
    options = [*request.options(), f"--output={request.name}-{'%A_%a' if shards else '%j'}.log"]
    options += [f"--array=0-{shards - 1}"] if shards else []
    lines = ["#!/bin/bash", *(f"#SBATCH {option}" for option in options), "", *preparation(request)]
    lines.append("export PYTHONUNBUFFERED=1")
    lines += [f'export GPUIMG_SHARD="$SLURM_ARRAY_TASK_ID/{shards}"'] if shards else []
    start: list[str | Path]
    if launcher:
        folders = ":".join(_folders_named_in([*command, *([str(stage)] if stage else [])]))
        lines.append(f'export GPUIMG_KERNEL_BIND="$GPUIMG_KERNEL_BIND":{quoted(folders)}')
        start = ["bash", launcher, "exec", "python"]
    else:
        lines.append(f'export PATH={quoted(Path(sys.executable).parent)}:"$PATH"')
        start = [sys.executable]
    start += [
        "-m",
        "gpuimg",
        "in-job",
        *(["--stage", str(stage.absolute())] if stage else []),
        "--",
    ]
    return "\n".join(
        [
            *lines,
            f"exec {' '.join(map(quoted, start))} \\",
            f"    {' '.join(map(quoted, command))}",
            "",
        ]
    )


def _folders_named_in(words: Sequence[str]) -> list[str]:
    """A container must see them."""
    paths = (
        Path(word).absolute()
        for word in words
        if "/" in word and ":" not in word and len(word) < 4000
    )
    folders = (next((p for p in (path, *path.parents) if os.path.isdir(p)), path) for path in paths)  # noqa: PTH112, it never raises
    return sorted(set(map(str, folders)))


def submit(script: str, name: str) -> str:
    """Returns the job's id. The script is kept beside the log."""
    if not shutil.which("sbatch"):
        raise ArgumentError(
            "there is no sbatch here. Submit from a login node, and outside of any container."
        )
    done = subprocess.run(
        ["sbatch", "--parsable"], input=script, capture_output=True, text=True, check=False
    )
    if done.returncode:
        raise GpuimgError(f"Slurm refused the job: {done.stderr.strip()}")
    job = done.stdout.strip().splitlines()[-1].partition(";")[0]
    with suppress(OSError), Path(f"{name}-{job}.sh").open("x") as file:
        file.write(script)
    return job
