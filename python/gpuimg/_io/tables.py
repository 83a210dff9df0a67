"""Writing measurements as CSV or Parquet."""

from __future__ import annotations

import csv
import io
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gpuimg._base.errors import ArgumentError, FileError
from gpuimg._base.extras import optional
from gpuimg._base.replacing import replacing
from gpuimg._core.encoding import csv_rows

FORMAT_VERSION = 1
Table: TypeAlias = Mapping[str, NDArray[Any]]
_VERSION_COLUMN, _VERSION_KEY = "format_version", b"gpuimg_format_version"
_ROWS_IN_A_GROUP = 1 << 17
_ROWS_PRINTED_AT_ONCE = 1 << 16


class Sheet(NamedTuple):
    """The rows of many tables, of which only one need be in memory at a time."""

    columns: Sequence[str]
    tables: Callable[[], Iterable[Table]]


def check_table_name(path: Path) -> None:
    if path.suffix.lower() == ".parquet":
        optional("pyarrow.parquet", "parquet", "a Parquet table")
    elif path.suffix.lower() != ".csv":
        raise ArgumentError(f"{path} must end in .csv or .parquet")


def our_columns(path: Path) -> list[str]:
    """None, unless this file is what ``write_table`` makes."""
    if not path.is_file():
        return []
    try:
        if path.suffix.lower() == ".csv":
            with path.open(newline="", encoding="utf-8") as file:
                *names, last = next(csv.reader(file), None) or [""]
            return names if last == _VERSION_COLUMN else []
        schema = optional("pyarrow.parquet", "parquet", "a Parquet table").read_schema(path)
    except (OSError, ValueError, csv.Error):
        return []
    return list(schema.names) if list(schema.metadata or {}) == [_VERSION_KEY] else []


def write_table(path: Path, sheet: Sheet) -> None:
    """A cell is empty where a table lacks the column. The file appears whole or not at all."""
    names, tables = sheet
    try:
        with replacing(path) as draft:
            if path.suffix.lower() == ".csv":
                _write_csv(draft, names, tables())
            else:
                _write_parquet(draft, _common_types(names, tables()), tables())
    except OSError as error:
        if isinstance(error, FileError):
            raise
        raise FileError(f"cannot write {path}: {error.strerror or error}") from error


def row_count(table: Table) -> int:
    return len(next(iter(table.values()), ()))


def _write_csv(path: Path, names: Sequence[str], tables: Iterable[Table]) -> None:
    from concurrent.futures import ThreadPoolExecutor  # Slow to import.

    with path.open("wb") as file, ThreadPoolExecutor(1) as printer:
        header = b",".join(map(_quoted, [*names, _VERSION_COLUMN])) + b"\r\n"
        printing = printer.submit(bytes, header)
        # Each block is printed while the next is fetched and the one before is written.
        for columns, count in _blocks(names, tables):
            printed, printing = printing, printer.submit(csv_rows, columns, count)
            file.write(printed.result())
        file.write(printing.result())


def _blocks(names: Sequence[str], tables: Iterable[Table]) -> Iterator[tuple[list[Any], int]]:
    for table in tables:
        for start in range(0, row_count(table), _ROWS_PRINTED_AT_ONCE):
            count = min(row_count(table) - start, _ROWS_PRINTED_AT_ONCE)
            empty = np.zeros(count, np.int64), [b""]
            columns = [
                _printable(table[name][start : start + count]) if name in table else empty
                for name in names
            ]
            yield [*columns, np.full(count, FORMAT_VERSION, np.int64)], count


def _printable(column: NDArray[Any]) -> Any:
    """Numbers, or indices into a list of texts."""
    if column.dtype.kind == "f":
        return np.array(column, np.float64)
    if column.dtype.kind == "b":
        return column.astype(np.int64), [b"False", b"True"]
    if np.can_cast(column.dtype, np.int64):
        return np.array(column, np.int64)
    if not column.strides[0] or (column == column[0]).all():
        return np.zeros(len(column), np.int64), [_quoted(str(column[0]))]
    texts, indices = np.unique(column, return_inverse=True)
    return indices.astype(np.int64), [_quoted(str(text)) for text in texts.tolist()]


def _quoted(text: str) -> bytes:
    # A spreadsheet would run text that starts like a formula.
    is_formula = text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r"))
    line = io.StringIO()
    # Alone in its row, an empty cell would get quotation marks.
    csv.writer(line).writerow(["'" * is_formula + text, ""])
    return line.getvalue().removesuffix(",\r\n").encode(errors="backslashreplace")


def _common_types(names: Sequence[str], tables: Iterable[Table]) -> dict[str, np.dtype[Any]]:
    """A table without rows settles the type only of a column that no other has."""
    types: dict[str, np.dtype[Any]] = {}
    spare: dict[str, np.dtype[Any]] = {}
    for table in tables:
        for name, column in table.items():
            found = types if len(column) else spare
            found[name] = np.result_type(found.get(name, column.dtype), column.dtype)
    return {name: (spare | types).get(name, np.dtype(str)) for name in names}


def _write_parquet(path: Path, types: Mapping[str, np.dtype[Any]], tables: Iterable[Table]) -> None:
    arrow, parquet = (
        optional(name, "parquet", "a Parquet table") for name in ("pyarrow", "pyarrow.parquet")
    )
    fields = [(name, arrow.from_numpy_dtype(dtype)) for name, dtype in types.items()]
    schema = arrow.schema(fields, metadata={_VERSION_KEY: str(FORMAT_VERSION)})

    def column(table: Table, name: str) -> Any:
        if name not in table:
            return [None] * row_count(table)
        if types[name].kind != "U":
            return table[name].astype(types[name])
        return [
            str(cell).encode(errors="backslashreplace").decode() for cell in table[name].tolist()
        ]

    with parquet.ParquetWriter(path, schema) as writer:
        waiting, rows = [], 0
        for table in tables:
            waiting.append(arrow.table({name: column(table, name) for name in types}, schema))
            rows += row_count(table)
            if rows >= _ROWS_IN_A_GROUP:
                writer.write_table(arrow.concat_tables(waiting))
                waiting, rows = [], 0
        if waiting:
            writer.write_table(arrow.concat_tables(waiting))
