"""Units of length and time, under the many names that files give them."""

from __future__ import annotations

NANOMETRES = {
    "A": 0.1,
    "pm": 1e-3,
    "nm": 1,
    "um": 1e3,
    "mm": 1e6,
    "cm": 1e7,
    "inch": 2.54e7,
    "m": 1e9,
}
LONG_NAMES = {
    "A": "angstrom",
    "pm": "picometer",
    "nm": "nanometer",
    "um": "micrometer",
    "mm": "millimeter",
    "cm": "centimeter",
    "inch": "inch",
    "m": "meter",
}
SECONDS = {
    name: seconds
    for seconds, names in [
        (1e-9, "ns nanosecond"),
        (1e-6, "us \N{MICRO SIGN}s usec microsecond"),
        (1e-3, "ms msec millisecond milliseconds"),
        (1.0, "s sec second seconds"),
        (60.0, "min minute minutes"),
        (3600.0, "h hr hour hours"),
        (86400.0, "d day days"),
    ]
    for name in names.split()
}
_MICRO = "\N{MICRO SIGN}m"
_ALIASES = (
    {
        name.replace("meter", end): short
        for short, name in LONG_NAMES.items()
        for end in ("meter", "metre", "meters")
    }
    | dict.fromkeys([_MICRO, "\N{GREEK SMALL LETTER MU}m", "micron", "microns", "um"], "um")
    | {"in": "inch", "inches": "inch", "å": "A"}
)


def short_name(unit: str | None) -> str | None:
    """``None`` for pixels. A unit that is not known stays as it is."""
    if not unit or unit.strip().lower() in ("", "pixel", "pixels", "px"):
        return None
    return _ALIASES.get(unit.strip().lower(), unit)


def symbol(unit: str | None) -> str:
    """For people to read."""
    short = short_name(unit) or ""
    return {"um": _MICRO, "A": "Å"}.get(short, short)


def factor(source: str | None, target: str | None) -> float | None:
    """How many of ``target`` one ``source`` is, if that can be told."""
    source, target = short_name(source), short_name(target)
    if source == target:
        return 1
    if source in NANOMETRES and target in NANOMETRES:
        return NANOMETRES[source] / NANOMETRES[target]
    return None


def rounded(length: float) -> float:
    """Without the error that a conversion leaves in the last bits."""
    return float(f"{length:.15g}")
