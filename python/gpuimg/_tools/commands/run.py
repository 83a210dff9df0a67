"""Run a function from a Python file on many images, and join its tables."""

from __future__ import annotations

import argparse
import ast
import hashlib
from pathlib import Path
from typing import Any

from gpuimg._base.errors import ArgumentError
from gpuimg._io.stored import reading
from gpuimg._tools.batch.workflow import Workflow
from gpuimg._tools.commands import batch


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("workflow", type=Path, help="a Python file that defines workflow(image)")
    add("-o", "--output", type=Path, required=True, help="a folder for the results")
    add("--function", default="workflow", help="the function's name (default: workflow)")
    add(
        "--set", action="append", default=[], metavar="NAME=VALUE", help="a further argument for it"
    )
    batch.add_arguments(parser)


def run(options: argparse.Namespace) -> int:
    settings = dict(map(_setting, options.set))
    with reading(options.workflow):
        source = options.workflow.read_bytes()
    task = batch.task_of(options, Workflow(options.workflow, source, options.function, settings))
    digest = hashlib.sha256(source).hexdigest()
    parameters = {"command": "run", "workflow_sha256": digest, "function": options.function}
    return batch.run_many(
        options, task, parameters | {f"set {name}": repr(value) for name, value in settings.items()}
    )


def _setting(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not equals or not name.isidentifier():
        raise ArgumentError(f"--set takes NAME=VALUE, not {text!r}")
    try:
        return name, ast.literal_eval(value)
    except (ValueError, SyntaxError):
        return name, value
