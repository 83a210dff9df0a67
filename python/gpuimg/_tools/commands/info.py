"""List the devices and drivers, and explain any that are missing."""

from __future__ import annotations

import argparse
import json

from gpuimg._tools.info import as_text, gather


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON instead of text")


def run(options: argparse.Namespace) -> int:
    facts = gather()
    print(json.dumps(facts, indent=2) if options.json else as_text(facts))
    return 0
