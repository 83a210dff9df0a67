"""The types that give an operation's parameters their roles."""

from __future__ import annotations

import enum
import inspect
from collections.abc import Callable, Mapping
from typing import Annotated, Any, TypeAlias, get_args

from numpy.typing import NDArray

from gpuimg._array import Array
from gpuimg._array.inputs import AnyArray


class Role(enum.Enum):
    IMAGE = enum.auto()
    """An input that may be lazy. The body gets one frame of it, as an ``Array``."""
    MASK = enum.auto()
    """An image of which it only matters which pixels are 0."""
    LABELS = enum.auto()
    """An image of ids."""
    TABLE = enum.auto()
    """An input with a shape of its own, such as a kernel. The body gets all of it."""
    NAMED_IMAGES = enum.auto()
    """An image or a dict of them, any of which may be lazy. The body gets them as they are."""
    DESTINATION = enum.auto()
    """Where the result goes. The body never sees it."""
    CANVAS = enum.auto()
    """A destination whose size or content matters. The body gets it as an input, or ``None``."""
    TARGET = enum.auto()
    """An array that the body changes in place."""


ImageLike: TypeAlias = Annotated[AnyArray, Role.IMAGE]
MaskLike: TypeAlias = Annotated[AnyArray, Role.MASK]
LabelsLike: TypeAlias = Annotated[AnyArray, Role.LABELS]
TableLike: TypeAlias = Annotated[AnyArray, Role.TABLE]
NamedImages: TypeAlias = Annotated[AnyArray | Mapping[str, Any], Role.NAMED_IMAGES]
Destination: TypeAlias = Annotated[Array | NDArray[Any] | None, Role.DESTINATION]
Canvas: TypeAlias = Annotated[Array | NDArray[Any] | None, Role.CANVAS]
Target: TypeAlias = Annotated[Array | NDArray[Any], Role.TARGET]

IMAGE_ROLES = (Role.IMAGE, Role.MASK, Role.LABELS)


def roles_of(function: Callable[..., Any]) -> dict[str, Role]:
    """Of the parameters that have one of these types, or such a type or ``None``."""
    return {
        name: role
        for name, hint in inspect.get_annotations(function, eval_str=True).items()
        for part in (hint, *get_args(hint))
        for role in get_args(part)
        if isinstance(role, Role) and name != "return"
    }
