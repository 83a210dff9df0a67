"""What a program may rely on is recorded in public_api.json, and may only grow.

After adding to the API, `python tests/commands/test_public_api.py` records the additions.
"""

import argparse
import inspect
import json
from pathlib import Path

import pytest

import gpuimg
from gpuimg._tools import commands as _cli
from gpuimg._tools.jupyter import cli as kernel_cli

RECORD = Path(__file__).with_name("public_api.json")


def parameters(function):
    """Each as it is written in a definition. A keyword-only one starts with a colon."""
    signs = {"VAR_POSITIONAL": "*", "VAR_KEYWORD": "**", "KEYWORD_ONLY": ":"}
    return [
        signs.get(p.kind.name, "")
        + p.name
        + (
            ""
            if p.default is p.empty
            else f"={getattr(p.default, '__name__', None) or p.default!r}"
        )
        for p in inspect.signature(function).parameters.values()
    ]


def commands(name, parser):
    found = {name: [f":{flag}=" for action in parser._actions for flag in action.option_strings]}
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for command, inner in action.choices.items():
                found |= commands(f"{name} {command}", inner)
    return found


def current():
    found = commands("gpuimg", _cli._parser()) | commands("gpuimg-kernel", kernel_cli._parser())
    for name, value in inspect.getmembers(gpuimg, callable):
        if name[0] == "_" or not value.__module__.startswith("gpuimg"):
            continue
        if not inspect.isclass(value):
            found[name] = parameters(value)
            continue
        found[name] = []
        found |= {f"{name} < {b.__name__}": [] for b in value.__mro__[1:-1] if b.__name__[0] != "_"}
        for key, member in inspect.getmembers(value):
            is_ours = getattr(member, "__module__", None) or "gpuimg"
            if inspect.isfunction(member) and is_ours.startswith("gpuimg") and key[:2] == "__":
                found[f"{name}.{key}"] = []
            elif key[0] != "_" and not issubclass(value, BaseException):
                found[f"{name}.{key}"] = parameters(member) if inspect.isfunction(member) else []
    return found


def breaks(old, new):
    """Whether some call that fits the old parameters would fail or change with the new ones."""
    # A parameter that was required may get a default.
    new = [p.partition("=")[0] if p.partition("=")[0] in old else p for p in new]
    by_place = [parameter for parameter in old if parameter[0] != ":" and parameter[:2] != "**"]
    added = [p for p in new if p.lstrip(":") not in {o.lstrip(":") for o in old}]
    return (
        new[: len(by_place)] != by_place
        or not {p.lstrip(":") for p in old} <= {p.lstrip(":") for p in new}
        or (bool(old) and any("=" not in p and p[0] != "*" for p in added))
    )


def broken(recorded, now):
    return [name for name, old in recorded.items() if name not in now or breaks(old, now[name])]


def test_the_api_keeps_what_is_recorded():
    recorded, now = json.loads(RECORD.read_text()), current()
    assert broken(recorded, now) == []
    assert now == recorded, f"record the additions: python {__file__}"


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        ("a b=1 d=0 :c=2 :e=0", False),
        ("a b=1 c=2", False),
        ("a=0 b=1 :c=2", False),
        ("a d=0 b=1 :c=2", True),
        ("a b=2 :c=2", True),
        ("a :b=1 :c=2", True),
        ("a b=1", True),
        ("a b=1 :c=2 :d", True),
    ],
)
def test_what_counts_as_a_break(new, expected):
    assert breaks(["a", "b=1", ":c=2"], new.split()) == expected


if __name__ == "__main__":
    if lost := broken(json.loads(RECORD.read_text()), current()):
        raise SystemExit(f"not recorded, as these would break: {lost}")
    lines = (f"{json.dumps(name)}: {json.dumps(item)}" for name, item in sorted(current().items()))
    RECORD.write_text("{\n" + ",\n".join(lines) + "\n}\n")
