"""Checking and timing the races, and their table."""

from __future__ import annotations

import contextlib
import functools
import importlib
import math
import statistics
import sys
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from types import ModuleType
from typing import Any

import numpy as np

from gpuimg._array import Array
from gpuimg._tools.bench.races import cells, corrections, filters, geometry, objects, pixels
from gpuimg._tools.bench.races.pictures import Scene, Shape
from gpuimg._tools.bench.races.race import PEERS, Peer, Race
from gpuimg._tools.bench.timing import Entrant, take_turns

RACES = [*filters.RACES, *pixels.RACES, *geometry.RACES, *objects.RACES]
RACES += [*cells.RACES, *corrections.RACES]

_TRIAL_MEGAPIXELS = 1 / 16
# A peer this many times slower than another in the trial is not timed.
_HOPELESS = 4
# A scene is made smaller if the fastest peer would take longer than this on it.
_LONGEST_SECONDS = 0.7


@dataclass
class Row:
    race: str
    picture: str
    dtype: str
    shape: Shape
    setting: float | None
    seconds: float | None = None
    peers: dict[str, float] = field(default_factory=dict)
    absent: dict[str, str] = field(default_factory=dict)
    """Why each other peer was not timed."""
    note: str = ""

    @property
    def fastest_peer(self) -> str | None:
        return min(self.peers, key=self.peers.__getitem__, default=None)

    @property
    def speedup(self) -> float | None:
        return min(self.peers.values()) / self.seconds if self.peers and self.seconds else None

    def figures(self) -> dict[str, Any]:
        return asdict(self) | {"speedup": self.speedup}

    def __str__(self) -> str:
        setting = "" if self.setting is None else f" ({self.setting})"
        return (
            f"{self.race}{setting} of {self.picture}, {self.dtype} {'×'.join(map(str, self.shape))}"
        )


def installed_peers(wanted: Sequence[str] | None) -> dict[Peer, ModuleType]:
    modules = {}
    for peer in PEERS.values():
        if any(part.lower() in peer.name.lower() for part in wanted or [""]):
            # Some greet the user when they are imported.
            with contextlib.suppress(ImportError), contextlib.redirect_stdout(sys.stderr):
                modules[peer] = importlib.import_module(peer.module)
    return modules


def rows(
    races: Sequence[Race], modules: dict[Peer, ModuleType], megapixels: float, seconds: float
) -> Iterator[Row]:
    for race in races:
        for setting in race.settings or [None]:
            for scene in race.scenes:
                with warnings.catch_warnings():
                    warnings.simplefilter("ignore")
                    row = Heat(race, scene, setting, modules).run(megapixels, seconds)
                yield row


class Heat:
    """A race on one scene, with one setting."""

    def __init__(
        self, race: Race, scene: Scene, setting: float | None, modules: dict[Peer, ModuleType]
    ) -> None:
        self.race, self.scene, self.setting = race, scene, setting
        self.peers = {
            peer.name: functools.partial(call, modules[peer])
            for peer, call in race.peers.items()
            if peer in modules and (peer.takes_stacks or scene.axes == 2)
        }
        self.absent: dict[str, str] = {}

    def arguments(self, shape: Shape) -> list[Any]:
        images = self.race.images(self.scene.draw(shape))
        return [*images] if self.setting is None else [*images, self.setting]

    def ours(self, *arguments: Any) -> Any:
        result = self.race.ours(*arguments)
        if not isinstance(result, Array):
            return result
        return result.numpy(copy=result.device.backend != "cpu")

    def trial(self, shape: Shape) -> dict[str, float]:
        """The seconds for each pixel of the peers whose result agrees with ours."""
        arguments, paces = self.arguments(shape), {}
        expected = np.asarray(self.ours(*arguments))
        for name, call in self.peers.items():
            try:
                result = np.asarray(call(*arguments))
            except Exception as error:  # Each refuses an image in its own way.
                self.absent[name] = f"it refuses: {error!r:.200}"
                continue
            fits = result.size == expected.size
            if fits and self.race.agrees(result.reshape(expected.shape), expected):
                paces[name] = _seconds(functools.partial(call, *arguments)) / math.prod(shape)
            else:
                self.absent[name] = "its result differs"
        return paces

    def run(self, megapixels: float, seconds: float) -> Row:
        paces = self.trial(self.scene.shape(min(megapixels, _TRIAL_MEGAPIXELS)))
        best = min(paces.values(), default=0)
        self.absent |= {name: "too slow" for name in paces if paces[name] > _HOPELESS * best}
        while best * megapixels * 2**20 > _LONGEST_SECONDS and megapixels > _TRIAL_MEGAPIXELS:
            megapixels /= 4
        shape = self.scene.shape(megapixels)
        row = Row(self.race.name, self.scene.picture, self.scene.dtype, shape, self.setting)
        arguments = self.arguments(shape)
        calls = {"gpuimg": self.ours} | {n: self.peers[n] for n in paces if n not in self.absent}
        entrants = [Entrant(name, functools.partial(calls[name], *arguments)) for name in calls]
        ours, *peers = take_turns(entrants, seconds)
        row.seconds, row.peers = ours.seconds, {p.library: p.seconds for p in peers if p.seconds}
        row.absent = self.absent | {t.library: t.failure for t in (ours, *peers) if t.failure}
        row.note = self.race.does_less.get(row.fastest_peer or "", "")
        return row


def _seconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


HEADING = """| race | gpuimg (ms) | fastest peer | its ms | speed-up | the peer does less |
| --- | ---: | --- | ---: | ---: | --- |"""


def as_line(row: Row) -> str:
    peer = row.fastest_peer
    ours = f"{1000 * row.seconds:#.3g}" if row.seconds else row.absent["gpuimg"]
    theirs = f"{peer} | {1000 * row.peers[peer]:#.3g}" if peer else " | "
    speedup = f"{row.speedup:.2f}×" if row.speedup else ""
    return f"| {row} | {ours} | {theirs} | {speedup} | {row.note} |"


def summary(done: Sequence[Row]) -> str:
    speedups = {str(row): row.speedup for row in done if row.speedup}
    if not speedups:
        return "No peer ran. The extra gpuimg[bench] installs them."
    worst = min(speedups, key=speedups.__getitem__)
    return (
        f"The geometric mean of {len(speedups)} rows is "
        f"{statistics.geometric_mean(speedups.values()):.2f}×, and "
        f"{sum(speedup < 1 for speedup in speedups.values())} are under 1×. "
        f"The worst is {worst}, at {speedups[worst]:.2f}×."
    )
