"""The ``gpuimg`` command."""

from __future__ import annotations

import argparse
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module

import gpuimg

_COMMANDS = "info segment run join submit notebook bench in-job"


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="gpuimg", description="Filter and label microscope images.", allow_abbrev=False
    )
    parser.add_argument("--version", action="version", version=f"gpuimg {gpuimg.__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name in _COMMANDS.split():
        module = import_module(f"gpuimg._tools.commands.{name.replace('-', '_')}")
        command = commands.add_parser(
            name, help=module.__doc__, description=module.__doc__, allow_abbrev=False
        )
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    with warnings.catch_warnings():
        warnings.showwarning = _show_warning
        try:
            return int(options.run(options))
        except (gpuimg.GpuimgError, MemoryError) as error:
            print(f"gpuimg: error: {error}", file=sys.stderr)
            return 1
        except KeyboardInterrupt:
            return 130


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    print(f"gpuimg: warning: {message}", file=sys.stderr)
