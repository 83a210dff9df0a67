"""``gpuimg segment`` on one image, with no folder of results."""

from __future__ import annotations

from contextlib import nullcontext
from pathlib import Path
from typing import Any

from gpuimg._array.devices import device
from gpuimg._base.errors import ArgumentError
from gpuimg._engine.chunked.graphs import dask
from gpuimg._io.tables import Sheet, check_table_name, our_columns, write_table
from gpuimg._io.writing import check_image_name, joins_an_image
from gpuimg._tools.batch import ownership
from gpuimg._tools.batch.jobs import Task
from gpuimg._tools.batch.labels import Labels, check_properties
from gpuimg._tools.batch.opening import Source


def segment_one(path: Path, task: Task, table: Path | None) -> list[int]:
    """Returns the highest label of each time point."""
    labels_of = task.work.prepared()
    check_properties(task.properties)
    if not table and (task.properties or task.measured_channels):
        raise ArgumentError("--properties and --measure-channels need a --table")
    _check_outputs(path, task, table)
    source = Source([path], task.reading)
    with device(task.device), _in_threads() if task.reading.lazy else nullcontext():
        image = source.image()
        made = labels_of(image)
        labels = Labels.written(task.output, made) if task.output else Labels.unwritten(made)
        if table:
            wanted = task.measured_channels
            columns = labels.table(source.channels(wanted) if wanted else image, task.properties)
            write_table(table, Sheet(list(columns), lambda: [columns]))
        return [int(ids.max(initial=0)) for ids in labels.ids()]


def _in_threads() -> Any:
    """Otherwise Dask would import its library for clusters, only to see that there is none."""
    return dask("config").set(scheduler=dask("threaded").get)


def _check_outputs(path: Path, task: Task, table: Path | None) -> None:
    inputs = ownership.Inputs([path])
    for output in filter(None, (task.output, table)):
        is_inside = joins_an_image(output)
        if not (output.parent.is_dir() or is_inside):
            raise ArgumentError(f"cannot write {output}: there is no folder {output.parent}")
        inputs.check_apart(output)
        if not is_inside:
            inputs.check_outside(output)
    if task.output:
        check_image_name(task.output, task.reading.lazy)
        is_ours = ownership.is_our_image(task.output, labels_only=True)
        if not (is_ours or ownership.is_vacant(task.output)):
            raise ownership.not_ours(task.output)
    if table:
        check_table_name(table)
        if not (ownership.is_vacant(table) or _is_table_of_one_image(table)):
            raise ownership.not_ours(table)


def _is_table_of_one_image(path: Path) -> bool:
    """That of a batch begins with the column of the files."""
    return not path.is_symlink() and our_columns(path)[:1] not in ([], ["file"])
