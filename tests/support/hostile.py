"""The table's calls, each with one argument, or all its images, replaced by something hostile."""

import inspect
import re
import signal
import warnings
from contextlib import contextmanager

import numpy as np
import table

import gpuimg
from gpuimg._engine.roles import Role, roles_of
from support.rows import flattened

_RAMP = np.arange(20, dtype=np.float32).reshape(4, 5)
IMAGES = {
    "empty": np.zeros(0, "u1"),
    "no rows": np.zeros((0, 5), "f4"),
    "no columns": np.zeros((2, 3, 0), "u2"),
    "no axes": np.array(3.0),
    "one pixel": np.ones((1, 1), "u1"),
    "line": [0, 1, 1, 0, 2],
    "zeros": np.zeros((2, 4, 5), "u4"),
    "constant": np.full((4, 5), 7, "u2"),
    "all NaN": np.full((4, 5), np.nan),
    "some NaN": np.where(_RAMP == 7, np.nan, _RAMP),
    "infinite": np.where(_RAMP % 7, _RAMP, np.copysign(np.inf, _RAMP - 3)),
    "tiny": _RAMP * 1e-30,
    "huge": _RAMP * 1e30,
    "negative": -_RAMP.astype("i4"),
    "largest ids": np.where(_RAMP > 9, 2**32 - 1, 0).astype("u4"),
    "bool": _RAMP > 9,
    "complex": _RAMP * 1j,
    "text": np.array([["a"]]),
    "masked": np.ma.masked_equal(_RAMP, 3),
    "ragged": [[1], [1, 2]],
    "six axes": np.ones((2,) * 6, "u1"),
    "none": None,
}
NUMBERS = [-1, 0, 0.5, 1e-30, np.nan, np.inf, -np.inf, 1e30, 10**12, 10**400, "x", None, [1, 2]]
OTHERS = [None, "x", -1, np.nan, [], [-1, np.nan], [10**12] * 2, {}, object()]
SECONDS = 20

ROWS = {
    row.name: row
    for family in table.families().values()
    for row in reversed(family.ROWS)
    if not row.tested_in
}


def variations(name):
    """Each with a title, and the parameters that it changes."""
    parameters = inspect.signature(getattr(gpuimg, name)).parameters
    roles = roles_of(getattr(gpuimg, name))
    images = [n for n, role in roles.items() if role not in (Role.DESTINATION, Role.CANVAS)]
    for group in [images] * (len(images) > 1) + [[each] for each in images]:
        for title, image in IMAGES.items():
            yield f"{'='.join(group)}={title}", dict.fromkeys(group, image)
    for each, parameter in parameters.items():
        if each not in images and parameter.kind in (
            parameter.POSITIONAL_OR_KEYWORD,
            parameter.KEYWORD_ONLY,
        ):
            for value in NUMBERS if re.match("float|int", parameter.annotation) else OTHERS:
                yield f"{each}={value!r:.20}", {each: value}


def outcome(name, changes):
    """The result's arrays, or the error. Whatever else is raised is a fault."""
    args, kwargs = ROWS[name].arguments()
    function = getattr(gpuimg, name)
    call = inspect.signature(function).bind(*args, **kwargs)
    call.apply_defaults()
    call.arguments.update(
        {k: v.copy() if isinstance(v, np.ndarray) else v for k, v in changes.items()}
    )
    with warnings.catch_warnings(), _limited():
        warnings.simplefilter("ignore")
        try:
            result = function(*call.args, **call.kwargs)
        except gpuimg.InternalError:
            raise
        except (gpuimg.GpuimgError, MemoryError) as error:
            return error
    return flattened(result) if isinstance(result, gpuimg.Array | dict | float) else {}


@contextmanager
def _limited():
    def give_up(*_):
        raise TimeoutError("it hangs")

    earlier = signal.signal(signal.SIGALRM, give_up)
    signal.alarm(SECONDS)
    try:
        yield
    finally:
        signal.alarm(0)
        signal.signal(signal.SIGALRM, earlier)
