"""Writes the API reference from the signatures and docstrings.

Usage: python docs/generate.py, which `make format` runs.
"""

import inspect
import textwrap
from pathlib import Path

from numpydoc.docscrape import NumpyDocString

import gpuimg

ROOT = Path(__file__).parents[1]
# A page's title, and the packages and modules whose functions and classes it lists.
SECTIONS = {
    "arrays": ("Arrays and devices", "_array errors info samples cell_samples _core"),
    "notebook": ("Files, pictures and tools", "_io _display frames profiling catalogue clusters"),
    "pointwise": ("Arithmetic and logic", "pointwise custom"),
    "filters": ("Filters", "linear morphology"),
    "fourier": ("Deconvolution, drift and Fourier transforms", "fourier"),
    "corrections": ("Denoising, illumination and colour", "corrections"),
    "statistics": ("Projections, statistics and thresholds", "statistics"),
    "geometry": ("Cutting, drawing and transforms", "layout transforms"),
    "labels": ("Labels and measurements", "labels"),
    "cells": ("Nuclei, cells, spots and filaments", "cells"),
    "neighbours": ("Neighbours", "neighbours"),
}
CONVENTIONS = """\
Arrays are indexed (z, y, x), and clEsperanto's parameters run x, y, z. An image is an
`Array`, a NumPy array or a list. An operation returns an `Array` on the device of its inputs.

Inputs are read in their own type. Unless a function says otherwise, the result is float32, a mask
uint8 and labels uint32. A function that only picks or moves pixels keeps 32-bit integers that
float32 would round. A destination or `dtype=` gets another type: values are truncated toward zero,
then saturated, and NaN becomes 0. A destination is returned. It must have the result's shape,
unless it chooses the shape. These pages list a destination and `dtype` only where they mean more.

Time points and channels are taken one by one, and `spacing` is carried along.
"""
USUAL_DESCRIPTIONS = ("An array to write the result into.", "The result's type, instead of ")


def public():
    """Each public object with its names, its own first."""
    names = {}
    for name, value in inspect.getmembers(gpuimg):
        if name[0] != "_" and callable(value) and value.__module__.startswith("gpuimg"):
            names.setdefault(value, [value.__name__])
            names[value] += [name] * (name != value.__name__)
    return names


def home(value):
    """The parts of the name of the module that defines it, even if it claims to be `gpuimg`."""
    defined = value.__init__ if value.__module__ == "gpuimg" else value
    return set(getattr(defined, "__module__", "gpuimg._core").split("."))


def parameters(function):
    parts, keywords_only = [], False
    for p in inspect.signature(function).parameters.values():
        stars = {p.VAR_POSITIONAL: "*", p.VAR_KEYWORD: "**"}.get(p.kind, "")
        if p.kind == p.KEYWORD_ONLY and not keywords_only:
            parts.append("*")
        keywords_only |= p.kind in (p.KEYWORD_ONLY, p.VAR_POSITIONAL)
        default = getattr(p.default, "__name__", repr(p.default))
        parts += [stars + p.name + f"={default}" * (p.default is not p.empty)] * (p.name != "self")
    return ", ".join(parts)


def item(head, lines):
    text = f"- {head}: {' '.join(map(str.strip, lines))}"
    return textwrap.fill(text, 120, subsequent_indent="  ", break_on_hyphens=False)


def markdown(docstring):
    found = NumpyDocString(docstring.replace("``", "`"))
    items = [
        item(f"`{each.name}`", each.desc)
        for each in found["Parameters"]
        if len(each.desc) > 1 or not each.desc[0].startswith(USUAL_DESCRIPTIONS)
    ]
    items += [item("Returns", each.desc) for each in found["Returns"] + found["Yields"]]
    siblings = [f"`{name}`" for names, _ in found["See Also"] for name, _ in names]
    items += [item("See also", [", ".join(siblings)])] * bool(siblings)
    example = ["```pycon", *found["Examples"], "```"] * bool(found["Examples"])
    parts = (found["Summary"], found["Extended Summary"], items, found["Notes"], example)
    return "\n\n".join("\n".join(lines) for lines in parts if lines)


def entry(value, names):
    text = f"## {names[0]}\n\n"
    if inspect.isfunction(value):
        call = textwrap.fill(f"{names[0]}({parameters(value)})", 100, subsequent_indent="    ")
        text += f"```text\n{call}\n```\n\n"
    text += markdown(inspect.getdoc(value)) + "\n\n"
    if names[1:]:
        text += f"Also called {', '.join(f'`{name}`' for name in names[1:])}.\n\n"
    members = sorted(vars(value).items()) if inspect.isclass(value) else []
    for name, member in members:
        if name[0] != "_":
            call = f"({parameters(member)})" if inspect.isfunction(member) else ""
            summary = markdown(inspect.cleandoc(member.__doc__ or "")).partition("\n\n")[0]
            text += f"- `{name}{call}`" + f": {' '.join(summary.split())}" * bool(summary) + "\n"
    return text.rstrip() + "\n"


def files():
    """The text of each generated file, by its path."""
    index = (
        f"# API reference\n\nWritten from the docstrings by `docs/generate.py`.\n\n{CONVENTIONS}"
    )
    found, left = {}, public()
    for page, (title, places) in SECTIONS.items():
        chosen = [value for value in left if set(places.split()) & home(value)]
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
