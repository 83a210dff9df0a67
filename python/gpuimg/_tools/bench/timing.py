"""Checking results, then timing them."""

from __future__ import annotations

import functools
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from gpuimg._array import pixels_of
from gpuimg._array.devices import device
from gpuimg._array.transfer import create
from gpuimg._base.errors import GpuimgError
from gpuimg._core import Device
from gpuimg._tools.bench.cases import Case
from gpuimg._tools.bench.contenders import League
from gpuimg._tools.bench.libraries import Gpuimg, Library
from gpuimg._tools.bench.scenes import Pixels
from gpuimg._tools.bench.stopwatch import Stopwatch

_ROUNDS, _FEWEST_RUNS = 5, 3
# Short resident calls are timed in a row, so that the device does not idle while one is launched.
_BATCH_SECONDS, _LONGEST_BATCH = 0.004, 32
# On a CPU, the threads of the previous library may still be spinning.
_LONGEST_PAUSE = 0.05


@dataclass(frozen=True)
class Timing:
    library: str
    seconds: float | None = None
    failure: str | None = None


@dataclass(frozen=True)
class Result:
    case: str
    device: Device
    resident: bool
    """The input was on the device already, and the result stayed there."""
    ours: Timing
    peers: list[Timing]
    copy_seconds: float | None
    """Of a copy of the result."""
    clock: str
    bytes_moved: int
    """The inputs and the result, each once."""
    copy_bandwidth: float | None
    """The bytes that the device reads and writes in a second, when it copies a float32 scene."""

    @property
    def fastest_peer(self) -> Timing | None:
        timed = [peer for peer in self.peers if peer.seconds is not None]
        return min(timed, key=lambda peer: peer.seconds or 0, default=None)

    @property
    def speedup(self) -> float | None:
        peer = self.fastest_peer
        return (
            peer.seconds / self.ours.seconds
            if peer and peer.seconds and self.ours.seconds
            else None
        )

    @property
    def bandwidth_share(self) -> float | None:
        if not (self.copy_bandwidth and self.ours.seconds):
            return None
        return self.bytes_moved / self.ours.seconds / self.copy_bandwidth


@dataclass
class Entrant:
    name: str
    call: Callable[[], object] = lambda: None
    stopwatch: Stopwatch = field(default_factory=Stopwatch)
    failure: str | None = None
    times: list[float] = field(default_factory=list)

    def take_turn(self, seconds: float, in_batches: bool, pause: float) -> None:
        if self.failure or (len(self.times) >= _FEWEST_RUNS and min(self.times) > seconds):
            return
        time.sleep(pause)
        deadline = time.perf_counter() + seconds
        try:
            while True:
                self._run(self._batch_length() if in_batches else 1)
                if time.perf_counter() >= deadline:
                    return
        except Exception as error:  # A broken peer must not end the benchmark.
            self.failure, self.times = _describe(error), []

    def _batch_length(self) -> int:
        fitting = _BATCH_SECONDS / self.times[-1] if self.times and self.times[-1] else 1
        return int(min(max(fitting, 1), _LONGEST_BATCH))

    def _run(self, calls: int) -> None:
        def batch() -> None:
            for _ in range(calls):
                self.call()

        self.times.append(self.stopwatch.seconds(batch) / calls)

    def timing(self) -> Timing:
        return Timing(
            self.name, statistics.median(self.times) if self.times else None, self.failure
        )


class _Problem:
    """A case's images, and the native CPU's result. So the peers check that one too."""

    def __init__(self, case: Case) -> None:
        self.case, self.images = case, case.images()
        with device("cpu") as cpu:
            reference = Gpuimg(cpu)
            task = getattr(reference, case.task)
            self.expected = reference.download(task(*self.images, *case.arguments))

    @functools.cached_property
    def for_peers(self) -> _Problem:
        """To compare within a tolerance takes NumPy seconds on a large scene."""
        sample = self.case.on_sample()
        return self if sample is self.case else _Problem(sample)

    def prepare(self, library: Library) -> Callable[[], object]:
        """A call that finds its images on the device."""
        there = map(library.upload, self.images)
        return functools.partial(getattr(library, self.case.task), *there, *self.case.arguments)

    def round_trip(self, library: Library) -> Pixels:
        return np.asarray(library.download(self.prepare(library)()))

    def is_solved_by(self, library: Library) -> bool:
        if isinstance(library, Gpuimg):
            return np.array_equal(self.round_trip(library), self.expected)
        expected = self.for_peers.expected
        return self.case.agrees(
            self.for_peers.round_trip(library).reshape(expected.shape), expected
        )


def take_turns(entrants: list[Entrant], seconds: float) -> list[Timing]:
    """Of calls that wait for their result."""
    for _ in range(_ROUNDS):
        for entrant in entrants:
            entrant.take_turn(seconds / _ROUNDS, False, min(seconds / _ROUNDS, _LONGEST_PAUSE))
    return [entrant.timing() for entrant in entrants]


def run_case(case: Case, leagues: list[League], seconds: float) -> list[Result]:
    problem, results = _Problem(case), []
    for league in leagues:
        with device(league.device):
            results += [_race(problem, league, resident, seconds) for resident in league.residences]
        for peer in league.peers:
            peer.give_memory_back()
    return results


def _race(problem: _Problem, league: League, resident: bool, seconds: float) -> Result:
    entered = (_enter(library, problem, resident) for library in (league.ours, *league.peers))
    ours, *peers = filter(None, entered)
    result_bytes = problem.expected.nbytes
    scene_bytes = 4 * round(problem.case.scenes.megapixels * 2**20)
    if resident:
        copies = [_device_copy(size, league.ours) for size in (result_bytes, scene_bytes)]
    else:
        copies = [_host_copy(problem.expected)]
    pause = 0 if league.device.is_gpu else min(seconds / _ROUNDS, _LONGEST_PAUSE)
    # Taking turns spreads a shared machine's changing load over all alike.
    for _ in range(_ROUNDS):
        for entrant in (ours, *peers):
            entrant.take_turn(seconds / _ROUNDS, resident, pause)
        for entrant in copies:
            entrant.take_turn(0 if resident else seconds / _ROUNDS, resident, pause)
    scene_copy = copies[-1].timing().seconds if resident else None
    return Result(
        case=problem.case.name,
        device=league.device,
        resident=resident,
        ours=ours.timing(),
        peers=[peer.timing() for peer in peers],
        copy_seconds=copies[0].timing().seconds,
        clock=ours.stopwatch.name,
        bytes_moved=result_bytes + sum(image.nbytes for image in problem.images),
        copy_bandwidth=2 * scene_bytes / scene_copy if scene_copy else None,
    )


def _enter(library: Library, problem: _Problem, resident: bool) -> Entrant | None:
    """None if the library has no such function."""
    if not hasattr(library, problem.case.task):
        return None
    try:
        if not problem.is_solved_by(library):
            return Entrant(library.name, failure="its result differs")
        if not resident:
            return Entrant(library.name, lambda: problem.round_trip(library))
        call = problem.prepare(library)
        call()
        library.wait()
        return Entrant(library.name, call, library.stopwatch)
    except NotImplementedError:
        return None
    except Exception as error:  # A broken peer must not end the benchmark.
        return Entrant(library.name, failure=_describe(error))


def _describe(error: Exception) -> str:
    return repr(error)[:200]


def _host_copy(result: Pixels) -> Entrant:
    """By NumPy, into memory that is in use already."""
    target = result.copy()
    return Entrant("copy", lambda: np.copyto(target, result))


def _device_copy(size: int, ours: Library) -> Entrant:
    """By the driver."""
    try:
        source, target = (create(size, np.uint8) for _ in range(2))
        source.fill(0x5A)
        ours.wait()
        return Entrant(
            "copy", lambda: pixels_of(target).set_frame(0, pixels_of(source)), ours.stopwatch
        )
    except GpuimgError as error:
        return Entrant("copy", failure=_describe(error))
