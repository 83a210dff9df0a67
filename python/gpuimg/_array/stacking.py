"""What a list of arrays knows of its axes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from gpuimg._array.array import Array, axes_of
from gpuimg._base.axes import Axes, common_axes
from gpuimg._base.errors import ArgumentError, warn


def stacked_axes(parts: Sequence[Any], names: str | None, *, has_spacing: bool) -> Axes | None:
    """``names`` are those that the user gave the whole stack."""
    arrays = _arrays_in(parts)
    if not arrays or not isinstance(names, str | None):
        return None
    try:
        own = common_axes([axes_of(array) for array in arrays])
    except ArgumentError as error:
        if not has_spacing:
            warn(f"{error}, so their stack has no spacing")
        return None
    if own.spacing and len((names or f"z{own.names}").lower().strip("tcs")) != len(own.spacing):
        if not has_spacing:
            warn(
                "the distance between these planes is unknown, so their stack has no spacing; pass "
                "spacing=, or axes= if they are time points or channels"
            )
        own = own._replace(spacing=None, origin=None)
    return own._replace(names=names) if names else None


def _arrays_in(parts: Sequence[Any]) -> list[Array]:
    """A list of numbers may be long, so only a first one is looked at."""
    if parts and isinstance(parts[0], list | tuple) and _arrays_in(parts[0]):
        return [a for part in parts if isinstance(part, list | tuple) for a in _arrays_in(part)]
    has_arrays = parts and isinstance(parts[0], Array)
    return [part for part in parts if isinstance(part, Array)] if has_arrays else []
