"""Dask's graph for one pass over the chunks. Nothing else here knows how Dask works."""

from __future__ import annotations

import copy
import functools
import itertools
import math
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from gpuimg._array.devices import device, get_device, release_memory
from gpuimg._base.extras import optional
from gpuimg._engine.chunked.boxes import Box, Grid, Index
from gpuimg._engine.chunked.nodes import SHARED_READS, Given, Key, Node
from gpuimg._engine.chunked.sharing import Reading, SharedReads, TaskReads

KEPT = "gpuimg-kept-"
_FAN_IN = 16
_MANY_CHUNKS = 64


def _token() -> str:
    return os.urandom(16).hex()


_PROCESS = _token()


def dask(module: str) -> Any:
    return optional(f"dask.{module}", "dask", "an image larger than memory")


class Pass:
    """What all tasks of a pass share. The graph holds it once."""

    def __init__(
        self, node: Node, frames: Index, grid: Grid, work: Callable[[Index, Box, Given], Any]
    ) -> None:
        self.node, self.frames, self.grid, self._work = node, frames, grid, work
        self._caller, self._device = (_PROCESS, os.getpid()), get_device().selector
        self._reads: SharedReads | None = None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_reads": None}

    @property
    def _is_with_caller(self) -> bool:
        return self._caller == (_PROCESS, os.getpid())

    def places(self) -> Iterator[Index]:
        return itertools.product(*map(range, (*self.frames, *self.grid.counts)))

    def readings(self) -> Iterator[list[Reading]]:
        return (list(self.node.readings(*self._split(place))) for place in self.places())

    def begun(self) -> Pass:
        """For one computation, at whose end Dask lets go of it, and so of what it has decoded."""
        begun = copy.copy(self)
        if self._is_with_caller:
            if math.prod(self.grid.counts) >= _MANY_CHUNKS:
                # The pool is full of the last pass's sizes, and the shared pieces need the room.
                release_memory()
            begun._reads = SharedReads(self.readings(), soon=self.grid.counts[-1] + 1)  # noqa: SLF001
        return begun

    def needs(self, place: Sequence[int]) -> list[Key]:
        return list(dict.fromkeys(self.node.needs(*self._split(place))))

    def _split(self, place: Sequence[int]) -> tuple[Index, Box]:
        count = len(self.grid.shape)
        return tuple(place[:-count]), self.grid.box(place[-count:])

    def run(self, number: int, place: Sequence[int], values: list[Any], *_: object) -> Any:
        """Threads of the caller use its device, and a worker its own."""
        given = dict(zip(self.needs(place), values, strict=True))
        if self._reads:
            given[SHARED_READS] = TaskReads(self._reads, number)
        try:
            with device(self._device if self._is_with_caller else get_device()):
                return self._work(*self._split(place), given)
        finally:
            if self._reads:
                self._reads.finish(number)


class Tasks(Mapping[Any, Any]):
    """Made when first looked at. Most never are, since the next operation takes over their node."""

    def __init__(self, make: Callable[[], dict[Any, Any]], image: object = None) -> None:
        self._tasks, self.image = functools.cache(make), image

    def __getitem__(self, key: Any) -> Any:
        return self._tasks()[key]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._tasks())

    def __len__(self) -> int:
        return len(self._tasks())

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (self._tasks(),)


def image_behind(data: Any) -> Any:
    """The ``Lazy`` that made this Dask array, if one did and nothing has changed it."""
    tasks = getattr(getattr(data.dask, "layers", {}).get(data.name), "mapping", None)
    return tasks.image if isinstance(tasks, Tasks) else None


def one_pass(
    job: Pass,
    inputs: Mapping[str, Any],
    prefix: str,
    dtype: Any,
    image: object = None,
) -> Any:
    """A Dask array of the results. Those that are no pixels take one element each."""
    name, arrays = f"{prefix}{_token()}", _for_one_pass(inputs, dtype is object)
    shared = f"recipe-{name}"

    def tasks() -> dict[Any, Any]:
        # While a user's chunks wait for a task that begins the pass, Dask would make them all.
        shares = all(source.startswith(KEPT) for source in inputs) and any(job.readings())
        made: dict[Any, Any] = {shared: (Pass.begun, job) if shares else job}
        for number, place in enumerate(job.places()):
            keys = [(arrays[source].name, *index) for source, *index in job.needs(place)]
            made[(name, *place)] = (Pass.run, shared, number, list(place), keys)
        if shares and dtype is object:
            _put_in_order(made, name, job)
        return made

    spatial = [(1,) * n for n in job.grid.counts] if dtype is object else job.grid.chunks
    return _array(
        name,
        Tasks(tasks, image),
        arrays.values(),
        [*((1,) * n for n in job.frames), *spatial],
        dtype,
    )


def _put_in_order(tasks: dict[Any, Any], name: str, job: Pass) -> None:
    """Dask's threads would jump about, and leave more decoded pieces waiting than there is room
    for. So each task of a frame waits until all but the last few before it are done.
    """
    if dask("base").get_scheduler() not in (None, dask("threaded").get, dask("local").get_sync):
        return
    ahead = 2 * (dask("config").get("num_workers", None) or dask("system").CPU_COUNT)
    for frame in np.ndindex(*job.frames):
        keys = [(name, *frame, *index) for index in job.grid]
        gates: list[Any] = []
        for number, (done, waiting) in enumerate(zip(keys, keys[ahead:], strict=False)):
            gate = (f"gate-{name}", *frame, number)
            tasks[gate] = (_first, None, done, *gates[-1:])
            tasks[waiting] = (*tasks[waiting], gate)
            gates.append(gate)


def _array(name: str, tasks: Tasks, inputs: Any, chunks: list[Any], dtype: Any) -> Any:
    graphs = dask("highlevelgraph")
    graph = graphs.HighLevelGraph.from_collections(
        name, graphs.MaterializedLayer(tasks), list(inputs)
    )
    return dask("array").Array(graph, name, chunks, meta=np.empty((0,) * len(chunks), dtype))


def _for_one_pass(inputs: Mapping[str, Any], is_survey: bool) -> dict[str, Any]:
    """Each of several passes gets its own copy of a user's graph, which starts after the passes
    before it. Otherwise Dask would hold every chunk from one pass until the next.
    """
    earlier = [array for name, array in inputs.items() if name.startswith(KEPT)]

    return {
        n: array if n.startswith(KEPT) or not (earlier or is_survey) else _again(array, earlier)
        for n, array in inputs.items()
    }


def _again(array: Any, earlier: list[Any]) -> Any:
    """Dask's own ``bind`` would do this, but it loses the dependencies of ``Task`` objects. Nothing
    else that is public renames a task, so pyproject.toml bounds Dask's version.
    """
    name, spec, flat = f"again-{_token()}", dask("_task_spec"), dask("core").flatten

    def tasks() -> dict[Any, Any]:
        graph, gate = spec.convert_legacy_graph(dict(array.dask)), f"gate-{name}"
        awaited = [spec.TaskRef(key) for each in earlier for key in flat(each.__dask_keys__())]
        made: dict[Any, Any] = {gate: spec.Task(gate, _first, None, *awaited)}

        def is_shared(key: Any) -> bool:
            is_kept = isinstance(key, tuple) and key[0].startswith(KEPT)
            return is_kept or key not in graph or isinstance(graph[key], spec.DataNode)

        results = {key: (name, *key[1:]) for key in flat(array.__dask_keys__())}
        renamed = {key: new for key, new in results.items() if not is_shared(key)}
        made |= {new: spec.Alias(new, key) for key, new in results.items() if key not in renamed}
        left = list(renamed)
        while left:
            key = left.pop()
            needed = [each for each in graph[key].dependencies if not is_shared(each)]
            for each in needed:
                if each not in renamed:
                    renamed[each] = (f"step-{name}", len(renamed))
                    left.append(each)
            new = renamed[key]
            twin = graph[key].substitute({each: renamed[each] for each in needed}, key=new)
            waits = earlier and not needed
            made[new] = spec.Task(new, _first, twin, spec.TaskRef(gate)) if waits else twin
        return made

    return _array(name, Tasks(tasks), [array, *earlier], array.chunks, array.dtype)


def _first(value: Any, *_: object) -> Any:
    return value


def reduced(
    parts: Any, frames: Index, merge: Callable[[list[Any]], Any], finish: Callable[[Any], Any]
) -> Any:
    """One element for each frame. ``merge`` gets lists in row-major order, of parts or of its own
    results.
    """
    name = f"{KEPT}{_token()}"
    shared = f"recipe-{name}"

    def tasks() -> dict[Any, Any]:
        made: dict[Any, Any] = {shared: finish}
        for frame in np.ndindex(*frames):
            keys = [
                (parts.name, *frame, *index)
                for index in np.ndindex(*parts.numblocks[len(frames) :])
            ]
            while len(keys) > _FAN_IN:
                groups = [keys[start : start + _FAN_IN] for start in range(0, len(keys), _FAN_IN)]
                keys = [(f"merge-{name}", len(made) + n) for n in range(len(groups))]
                made |= {key: (merge, group) for key, group in zip(keys, groups, strict=True)}
            made[(name, *frame, 0)] = (_called, shared, (merge, keys))
        return made

    return _array(name, Tasks(tasks), [parts], [*((1,) * n for n in frames), (1,)], object)


def _called(function: Callable[[Any], Any], value: Any) -> Any:
    return function(value)


def computed(table: Any) -> list[Any]:
    """The elements of a ``reduced`` array."""
    return list(dask("base").compute(*table.to_delayed().flat))


def persisted(inputs: Mapping[str, Any]) -> dict[str, Any]:
    """With the results of earlier passes computed, so that several graphs can share them."""
    names = [name for name in inputs if name.startswith(KEPT)]
    return {
        **inputs,
        **dict(zip(names, dask("base").persist(*map(inputs.get, names)), strict=True)),
    }
