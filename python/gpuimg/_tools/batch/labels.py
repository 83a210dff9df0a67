"""Writing labels, and counting and measuring them without making them a second time."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from gpuimg._array import Array, as_array
from gpuimg._base.errors import ArgumentError
from gpuimg._engine.chunked import graphs
from gpuimg._engine.chunked.held import held
from gpuimg._engine.chunked.image import Lazy, ready
from gpuimg._engine.chunked.sources import as_lazy
from gpuimg._engine.frames import frame_at, frame_lengths
from gpuimg._io.ome_zarr.levels import Survey
from gpuimg._io.tables import Table
from gpuimg._io.writing import write_result
from gpuimg._operations._objects import Objects
from gpuimg._operations.labels._tallies import Tally, merged_tally, tallies, tally_of
from gpuimg._operations.labels.measuring import measure, measure_lazily
from gpuimg._tools.batch.opening import Reading, Source, is_in_chunks


class Labels(NamedTuple):
    pixels: Array | Lazy
    tallied: Sequence[Tally] | None = None
    """Of each frame of lazy ones."""

    @classmethod
    def written(cls, path: Path, labels: Any) -> Labels:
        tallied = write_result(path, labels, are_labels=True, beside=Survey(tally_of, merged_tally))
        if not is_in_chunks(labels):
            return cls(as_array(labels))
        own = as_lazy(labels)
        stored = Source([path], Reading(None, None, None, None, lazy=True)).image()
        # Within an image they have its axes, and those of length 1 may have come or gone.
        stored = stored.but(axes=own.axes, grid=own.grid) if stored.shape == own.shape else own
        return cls(stored, tallied or graphs.computed(tallies(stored)))

    @classmethod
    def unwritten(cls, labels: Array | Lazy) -> Labels:
        if isinstance(labels, Array):
            return cls(labels)
        (kept,) = ready(held(labels, "uint32"))
        return cls(kept, graphs.computed(tallies(kept)))

    def ids(self) -> list[Any]:
        """Of each frame."""
        if isinstance(self.pixels, Lazy):
            return [tally.ids for tally in self.tallied or ()]
        lengths = frame_lengths(self.pixels)
        places = (dict(zip(lengths, at, strict=True)) for at in np.ndindex(*lengths.values()))
        return [Objects(frame_at(self.pixels, place)).ids for place in places]

    def table(self, intensity: Any, properties: Sequence[str] | None) -> Table:
        if isinstance(self.pixels, Lazy):
            return measure_lazily(self.pixels, intensity, self.tallied, properties=properties)
        return measure(self.pixels, intensity, properties=properties)


def check_properties(properties: Sequence[str] | None) -> None:
    """A misspelt one should fail once, not for each image."""
    for name in properties or ():
        wanted = [name.partition("-")[0]]
        try:
            measure(np.ones((2, 2, 2), np.uint32), np.ones((2, 2, 2)), properties=wanted)
        except ArgumentError:
            measure(np.ones((2, 2), np.uint32), np.ones((2, 2)), properties=wanted)
