"""Reading a TOML file that people edit."""

from __future__ import annotations

import codecs
import difflib
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib


def read_toml(path: Path) -> dict[str, Any]:
    """Takes what Windows editors save. A ``ValueError`` names the file and the cause."""
    data = path.read_bytes()
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if is_utf16 else "utf-8-sig")
        return tomllib.loads(re.sub(r"\r\n?", "\n", text))
    except UnicodeDecodeError:
        raise ValueError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise ValueError(
            f'{path} is not valid TOML: {error}. Lines look like: key = "value"'
        ) from None


def unknown_key(path: Path, key: str, keys: Sequence[str]) -> str:
    close = difflib.get_close_matches(key.lower(), keys, n=1)
    hint = f"Did you mean {close[0]!r}?" if close else f"The keys are {', '.join(keys)}."
    return f"{path} has the unknown key {key!r}. {hint}"
