"""Grouping the files of a site, which hold its channels, planes and time points, into one image."""

from __future__ import annotations

import itertools
import zlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from gpuimg._base.errors import ArgumentError, warn
from gpuimg._io.formats import natural_order
from gpuimg._tools.batch import patterns
from gpuimg._tools.batch.inputs import File, some_of
from gpuimg._tools.batch.items import Item, Stack

_LETTERS = {"time": "t", "z": "z"}


class _Plane(NamedTuple):
    file: File
    fields: patterns.Fields

    @property
    def channel(self) -> str:
        return str(self.fields.get("channel", ""))


def channels_in(files: Sequence[File], pattern: str) -> set[object]:
    expression = patterns.compiled(pattern)
    matches = filter(None, (patterns.matched(expression, file.source) for file in files))
    return {match.fields.get("channel") for match in matches}


def would_group(files: Sequence[File], pattern: str) -> bool:
    expression = patterns.compiled(pattern)
    matches = list(filter(None, (patterns.matched(expression, file.source) for file in files)))
    return len({(match.folder, _place(match)) for match in matches}) < len(matches)


def with_fields(items: Sequence[Item], pattern: str) -> list[Item]:
    """For files that are not grouped."""
    expression = patterns.compiled(pattern)
    matches = (patterns.matched(expression, item.files[0].source) for item in items)
    return [
        item._replace(fields={**match.fields, **item.fields}) if match else item
        for item, match in zip(items, matches, strict=True)
    ]


def _place(match: patterns.Match) -> tuple[tuple[str, str | int], ...]:
    return tuple(each for each in match.fields.items() if each[0] not in patterns.AXES)


def sites_of(files: Sequence[File], pattern: str) -> list[Item]:
    expression, others, unreadable = patterns.compiled(pattern), [], []
    # Images of one kind lie in one folder, and have the same fields.
    kinds: dict[Any, dict[Any, list[_Plane]]] = defaultdict(lambda: defaultdict(list))
    for file in files:
        if match := patterns.matched(expression, file.source):
            kind = match.folder, match.fields.get("plate"), match.fields.get("timeline")
            kinds[(*kind, *match.fields)][_place(match)].append(_Plane(file, match.fields))
        elif file.fault:
            unreadable.append(Item.of(file))
        else:
            others.append(file.source.name)
    if not kinds:
        raise ArgumentError(f"the pattern {pattern!r} fits none of the files: {some_of(others)}")
    if others:
        warn(f"these do not fit the pattern {pattern!r}, and are left out: {some_of(others)}")
    every = [plane for sites in kinds.values() for planes in sites.values() for plane in planes]
    # A number must mean the same channel at every site, whichever of them lack a file.
    channels = sorted({plane.channel for plane in every}, key=natural_order)
    items = []
    for sites in kinds.values():
        steps = _steps([plane for planes in sites.values() for plane in planes])
        items += [_site(dict(place), planes, channels, steps) for place, planes in sites.items()]
    _warn_of_short_stacks(items)
    return items + unreadable


def _steps(planes: Sequence[_Plane]) -> dict[str, dict[str, list[Any]]]:
    """For each channel, the times and heights that any site has."""
    found: dict[str, dict[str, set[Any]]] = defaultdict(lambda: defaultdict(set))
    for plane in planes:
        for name in _LETTERS:
            if name in plane.fields:
                found[plane.channel][name].add(plane.fields[name])
    return {
        channel: {name: sorted(values, key=natural_order) for name, values in along.items()}
        for channel, along in found.items()
    }


def _site(
    fields: patterns.Fields,
    planes: Sequence[_Plane],
    channels: Sequence[str],
    steps: Mapping[str, Mapping[str, list[Any]]],
) -> Item:
    planes = sorted(
        planes,
        key=lambda plane: natural_order(str([plane.fields.get(name) for name in patterns.AXES])),
    )
    files = tuple(plane.file for plane in planes)
    stacks = tuple(_stack(channel, planes, steps.get(channel, {})) for channel in channels)
    facts = [channels, [(file.source.name, file.stamp) for file in files], stacks]
    stamp = sum(file.stamp[0] for file in files), zlib.crc32(ascii(facts).encode())
    return Item(files[0].source, files, stamp, stacks=stacks, fields=fields)


def _stack(channel: str, planes: Sequence[_Plane], steps: Mapping[str, list[Any]]) -> Stack:
    """It may end before those of other sites, but may have no gap."""
    numbers: dict[tuple[Any, ...], int] = {}
    for number, plane in enumerate(planes):
        if plane.channel == channel:
            place = tuple(plane.fields[name] for name in steps)
            if place in numbers:
                pair = [planes[numbers[place]].file.source.name, plane.file.source.name]
                fault = f"the pattern does not tell these files apart: {some_of(pair)}"
                return Stack(channel, {}, (), fault)
            numbers[place] = number
    counts = [len(set(values)) for values in zip(*numbers, strict=True)] or [1] * len(steps)
    own = [values[:count] for values, count in zip(steps.values(), counts, strict=True)]
    for place in itertools.product(*own):
        if place not in numbers:
            named = [("channel", channel)] * bool(channel) + list(zip(steps, place, strict=True))
            missing = ", ".join(f"{name} {value}" for name, value in named)
            return Stack(channel, {}, (), f"its file for {missing} is missing")
    lengths = {_LETTERS[name]: count for name, count in zip(steps, counts, strict=True)}
    return Stack(channel, lengths, tuple(numbers[place] for place in itertools.product(*own)))


def _warn_of_short_stacks(items: Sequence[Item]) -> None:
    longest: dict[Any, int] = defaultdict(int)
    stacks = [(item, stack) for item in items for stack in item.stacks if not stack.fault]
    for _, stack in stacks:
        kind = stack.channel, *stack.lengths
        longest[kind] = max(longest[kind], len(stack.files))
    short = [
        item.source.name
        for item, stack in stacks
        if len(stack.files) < longest[(stack.channel, *stack.lengths)]
    ]
    if short:
        names = some_of(list(dict.fromkeys(short)))
        warn(f"these sites have fewer planes or time points than others: {names}")
