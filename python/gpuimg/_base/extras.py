"""Optional libraries, imported when first needed."""

from __future__ import annotations

import importlib
from typing import Any

from gpuimg._base.errors import MissingExtraError


def optional(module: str, extra: str, purpose: str) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise MissingExtraError(
            f"{purpose} needs {module}, which cannot be imported ({error}). Install it with: "
            f'pip install "gpuimg[{extra}]"'
        ) from error
