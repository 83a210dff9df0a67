"""Writes the API reference and the editors' stub from the signatures and docstrings.

Usage: python docs/generate.py, which `make format` runs.
"""

import inspect
import re
import sys
import textwrap
from pathlib import Path

import gpuimg

ROOT = Path(__file__).parents[1]
SECTIONS = {
    "arrays": (
        "Arrays and devices",
        "_transfer _devices _provenance _samples _array _errors _core",
    ),
    "notebook": (
        "Files, pictures and tools",
        "_files _pictures _frames _profiling _exchange _catalogue _clusters",
    ),
    "pointwise": ("Arithmetic and logic", "pointwise custom"),
    "filters": ("Filters", "linear morphology"),
    "statistics": ("Projections, statistics and thresholds", "statistics"),
    "geometry": ("Cutting, drawing and transforms", "layout transforms"),
    "labels": ("Labels and measurements", "labels"),
    "neighbours": ("Neighbours", "neighbours"),
}
CONVENTIONS = """\
Arrays are indexed (z, y, x), and clEsperanto's parameters run x, y, z. An `ImageLike` is an
`Array`, a NumPy array or a list. An operation returns an `Array` on the device of its inputs.

Inputs are read in their own type. Unless a function says otherwise, the result is float32, a mask
uint8 and labels uint32. A function that only picks or moves pixels keeps 32-bit integers that
float32 would round. A destination or `dtype=` gets another type: values are truncated toward zero,
then saturated, and NaN becomes 0. A `Destination` must have the result's shape; a `Canvas` may
choose it. Both are returned.

Time points and channels are taken one by one, and `spacing` is carried along.
"""


def public():
    """Each public object with its names, its own first."""
    names = {}
    for name, value in inspect.getmembers(gpuimg):
        if name[0] != "_" and callable(value) and value.__module__.startswith("gpuimg"):
            names.setdefault(value, [value.__name__])
            names[value] += [name] * (name != value.__name__)
    return names


def home(value):
    """The module that defines it, even if it claims to be `gpuimg`."""
    modules = (name for name in sorted(sys.modules) if name.startswith("gpuimg._"))
    sources = (
        n
        for n in modules
        if getattr(sys.modules[n], "__all__", None) and value.__name__ in sys.modules[n].__all__
    )
    return next(sources, "gpuimg._array") if value.__module__ == "gpuimg" else value.__module__


def parameters(function, typed):
    parts, keywords_only = [], False
    for p in inspect.signature(function).parameters.values():
        stars = {p.VAR_POSITIONAL: "*", p.VAR_KEYWORD: "**"}.get(p.kind, "")
        if p.kind == p.KEYWORD_ONLY and not keywords_only:
            parts.append("*")
        keywords_only |= p.kind in (p.KEYWORD_ONLY, p.VAR_POSITIONAL)
        text = stars + p.name + (f": {p.annotation}" if typed and p.annotation != p.empty else "")
        default = getattr(p.default, "__name__", repr(p.default))
        if typed and (callable(p.default) or default in ("nan", "inf")):
            default = "..."
        parts += [text + f"={default}" * (p.default is not p.empty)] * (p.name != "self")
    return ", ".join(parts)


def markdown(docstring):
    text, _, example = docstring.replace("``", "`").partition("\n\nExamples\n--------\n")
    text = re.sub(r"^(Parameters|Returns)\n-+\n", "", text, flags=re.M)
    text = re.sub(r"^(\w[\w, ]*)\n    ", r"- `\1`: ", text, flags=re.M)
    return text + f"\n\n```pycon\n{example}\n```" * bool(example)


def entry(value, names):
    text = f"## {names[0]}\n\n"
    if inspect.isfunction(value):
        call = textwrap.fill(
            f"{names[0]}({parameters(value, False)})", 100, subsequent_indent="    "
        )
        text += f"```text\n{call}\n```\n\n"
    text += markdown(inspect.getdoc(value)) + "\n\n"
    if names[1:]:
        text += f"Also called {', '.join(f'`{name}`' for name in names[1:])}.\n\n"
    members = sorted(vars(value).items()) if inspect.isclass(value) else []
    for name, member in members:
        if name[0] != "_":
            call = f"({parameters(member, False)})" if inspect.isfunction(member) else ""
            summary = markdown(member.__doc__ or "").partition("\n\n")[0]
            text += f"- `{name}{call}`" + f": {' '.join(summary.split())}" * bool(summary) + "\n"
    return text.rstrip() + "\n"


def files():
    """The text of each generated file, by its path."""
    index = (
        f"# API reference\n\nWritten from the docstrings by `docs/generate.py`.\n\n{CONVENTIONS}"
    )
    found, left = {}, public()
    for page, (title, places) in SECTIONS.items():
        chosen = [value for value in left if set(places.split()) & set(home(value).split("."))]
        entries = sorted(
            (left[value][0].lower(), entry(value, left.pop(value))) for value in chosen
        )
        index += f"\n## [{title}]({page}.md)\n\n"
        links = ", ".join(
            f"[{value.__name__}]({page}.md#{value.__name__.lower()})"
            for value in sorted(chosen, key=lambda v: v.__name__)
        )
        index += textwrap.fill(links, 120, break_long_words=False, break_on_hyphens=False) + "\n"
        found[ROOT / f"docs/api/{page}.md"] = "\n".join(
            [f"# {title}\n", *(text for _, text in entries)]
        )
    assert not left, f"no section for {list(left.values())}"
    return found | {ROOT / "docs/api/README.md": index}


if __name__ == "__main__":
    for path, text in files().items():
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
