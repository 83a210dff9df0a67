"""Writing a family of operations once.

A factory defines one body, and ``member`` gives each copy its own docstring, parameter names and
defaults. ``publish`` then names the copies after the variables that hold them.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any, TypeVar

from gpuimg._engine.record import RECORDS

F = TypeVar("F", bound=Callable[..., Any])

_UNNAMED = "<member>"


def member(body: F, summary: str, parameters: str = "", **defaults: object) -> F:
    """``summary`` goes before the body's docstring. ``parameters`` rename its first ones."""
    code, new_names = body.__code__, parameters.split()
    names = code.co_varnames[: code.co_argcount]
    if defaults:
        old = dict(zip(reversed(names), reversed(body.__defaults__ or ()), strict=False))
        body.__defaults__ = tuple(reversed((old | defaults).values()))
    if new_names:
        renamed = dict(zip(names, new_names, strict=False))
        body.__code__ = code.replace(co_varnames=tuple(renamed.get(n, n) for n in code.co_varnames))
        body.__annotations__ = {renamed.get(n, n): a for n, a in body.__annotations__.items()}
    parts = (part for part in (summary, body.__doc__) if part)
    body.__doc__ = "\n\n".join(map(inspect.cleandoc, parts))
    body.__name__ = _UNNAMED
    return body


def publish(namespace: dict[str, Any]) -> list[str]:
    """The ``__all__`` of a module: the public functions that it defines, and their aliases."""
    public = {n: v for n, v in namespace.items() if n[0] != "_" and inspect.isfunction(v)}
    for name, function in public.items():
        if function.__name__ == _UNNAMED:
            for layer in (function, inspect.unwrap(function)):
                layer.__name__ = layer.__qualname__ = name
                layer.__module__ = namespace["__name__"]
            if function in RECORDS:
                RECORDS[function].name = name
    return [
        name for name, function in public.items() if function.__module__ == namespace["__name__"]
    ]
