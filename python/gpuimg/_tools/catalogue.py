"""Finding operations by name or by purpose."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable
from typing import Any, get_args

from gpuimg._base.errors import ArgumentTypeError
from gpuimg._engine.record import RECORDS, Category
from gpuimg._tools.public import everything

__all__ = ["categories", "operation", "operations", "search_operation_names"]

# Every function with a category has this one too.
_ANY_CATEGORY = "in assistant"


def _public() -> dict[str, Callable[..., Any]]:
    return {name: each for name, each in everything().items() if inspect.isfunction(each)}


def _categories_of(function: Callable[..., Any]) -> set[str]:
    declared = RECORDS[function].categories if function in RECORDS else ()
    return {*declared, _ANY_CATEGORY} if declared else set()


def categories() -> set[str]:
    """The names that ``operations`` can select by. They are clEsperanto's.

    Examples
    --------
    >>> "denoise" in gpuimg.categories()
    True
    """
    return {*get_args(Category), _ANY_CATEGORY}


def operations(
    must_have_categories: Iterable[str] | str | None = None,
    must_not_have_categories: Iterable[str] | str | None = None,
) -> dict[str, Callable[..., Any]]:
    """The functions that are in all of the first categories and in none of the second, by name.

    Examples
    --------
    >>> list(gpuimg.operations("denoise"))
    ['gaussian_blur', 'mean_box', 'mean_sphere', 'median_box', 'median_sphere']
    """
    wanted, unwanted = (
        {names} if isinstance(names, str) else set(names or ())
        for names in (must_have_categories, must_not_have_categories)
    )
    kinds = {name: (function, _categories_of(function)) for name, function in _public().items()}
    return {
        name: function
        for name, (function, own) in kinds.items()
        if wanted <= own and not unwanted & own
    }


def operation(name: str) -> Callable[..., Any]:
    """The function of this name; a ``KeyError`` if there is none.

    Examples
    --------
    >>> gpuimg.operation("sobel") is gpuimg.sobel
    True
    """
    return _public()[name]


def search_operation_names(name: str) -> list[str]:
    """The names of the functions that contain this text.

    Examples
    --------
    >>> gpuimg.search_operation_names("skel")
    ['skeletonize']
    """
    if not isinstance(name, str):
        raise ArgumentTypeError(f"name must be text, not {type(name).__name__}")
    return [each for each in _public() if name in each]
