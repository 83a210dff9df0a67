"""One row of the table: a call, and where its expected result comes from."""

import collections
import inspect
import json
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

import gpuimg

PROTOTYPE = "recorded from pyclesperanto_prototype by support/record.py"
RECORDED = Path(__file__).parents[1] / "table/recorded"


@dataclass
class Row:
    name: str
    args: tuple = ()
    kwargs: dict = field(default_factory=dict)
    expected: object = PROTOTYPE
    tolerance: float = 0
    same_bits: bool = True
    then: object = None
    tested_in: str | None = None

    def arguments(self):
        return [_fresh(v) for v in self.args], {k: _fresh(v) for k, v in self.kwargs.items()}

    def run(self):
        args, kwargs = self.arguments()
        result = getattr(gpuimg, self.name)(*args, **kwargs)
        return flattened(self.then(result) if self.then else result)


def row(name, /, *args, expected=PROTOTYPE, tolerance=0, same_bits=True, then=None, **kwargs):
    """The call `gpuimg.name(*args, **kwargs)`.

    An argument that is a lambda is called first, on the device under test. `then` turns the result
    into what is compared. `expected` is a value or a lambda; an array must match in dtype too.
    `tolerance` is relative to the largest expected value. Every device must give the CPU's bits,
    unless `same_bits` is false, which only transcendental functions may ask for.
    """
    return Row(name, args, kwargs, expected, tolerance, same_bits, then)


def elsewhere(test, *names):
    """Rows for functions whose work is no array that one call could be compared by.

    `test` is "folder/file.py::test_name". test_table.py runs it, and fails unless it calls them.
    """
    return [Row(name, expected=None, tested_in=test) for name in names]


def skimage(module):
    """A machine that is only borrowed for its GPU may lack it."""
    import pytest

    return pytest.importorskip(f"skimage.{module}", reason="missing: scikit-image")


def _fresh(value):
    if isinstance(value, np.ndarray):
        return value.copy()
    return value() if getattr(value, "__name__", "") == "<lambda>" else value


def flattened(result, path="result"):
    """Each array or number in a result, by its path."""
    if isinstance(result, dict | list | tuple):
        parts = result.items() if isinstance(result, dict) else enumerate(result)
        return {k: v for key, part in parts for k, v in flattened(part, f"{path}.{key}").items()}
    return {} if result is None else {path: np.asarray(result)}


def keyed(rows):
    counts = collections.Counter()
    for each in rows:
        counts[each.name] += 1
        yield f"{each.name}-{counts[each.name]}", each


def parameters(function):
    """Names and defaults, in a form that JSON keeps."""

    def plain(default):
        if default is inspect.Parameter.empty:
            return "required"
        if isinstance(default, int | float | np.number):
            return float(default)
        return getattr(default, "__name__", repr(default))

    found = inspect.signature(function).parameters.values()
    return [["*" * (p.kind == p.VAR_POSITIONAL) + p.name, plain(p.default)] for p in found]


def recorded_results(family, key):
    with np.load(RECORDED / f"{family}.npz") as stored:
        return {
            name.partition(":")[2]: stored[name] for name in stored if name.startswith(f"{key}:")
        }


def recorded_parameters():
    found = {}
    for path in RECORDED.glob("*.npz"):
        with np.load(path) as stored:
            found |= json.loads(stored["parameters"].tobytes())
    return found
