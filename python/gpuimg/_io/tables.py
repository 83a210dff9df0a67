"""Writing measurements as CSV or Parquet."""

from __future__ import annotations

import csv
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gpuimg._base.errors import ArgumentError, FileError
from gpuimg._base.extras import optional
from gpuimg._base.replacing import replacing

FORMAT_VERSION = 1
Table: TypeAlias = Mapping[str, NDArray[Any]]
_ROWS_IN_A_GROUP = 1 << 17


def check_table_name(path: Path) -> None:
    if path.suffix.lower() == ".parquet":
        optional("pyarrow.parquet", "parquet", "a Parquet table")
    elif path.suffix.lower() != ".csv":
        raise ArgumentError(f"{path} must end in .csv or .parquet")


def write_table(path: Path, tables: Callable[[], Iterable[Table]]) -> None:
    """The rows of all tables, which are read twice so that only one is in memory. A cell is empty
    where a table lacks the column. The file appears whole or not at all.
    """
    types: dict[str, np.dtype[Any]] = {}
    for table in tables():
        for name, column in table.items():
            known = types.get(name)
            types[name] = (
                column.dtype
                if known is None
                else np.result_type(known, column.dtype)
                if len(column)
                else known
            )
    try:
        with replacing(path) as draft:
            (_write_csv if path.suffix.lower() == ".csv" else _write_parquet)(
                draft, types, tables()
            )
    except OSError as error:
        raise FileError(f"cannot write {path}: {error.strerror or error}") from error


def _rows(table: Table) -> int:
    return len(next(iter(table.values()), ()))


def _write_csv(path: Path, names: Iterable[str], tables: Iterable[Table]) -> None:
    with path.open("w", newline="", encoding="utf-8", errors="backslashreplace") as file:
        writer = csv.writer(file)
        writer.writerow([*map(_as_text, names), "format_version"])
        for table in tables:
            columns = (
                _cells(table[name]) if name in table else [""] * _rows(table) for name in names
            )
            writer.writerows(zip(*columns, [FORMAT_VERSION] * _rows(table), strict=True))


def _cells(column: NDArray[Any]) -> list[Any]:
    cells: list[Any] = column.tolist()
    return list(map(_as_text, cells)) if column.dtype.kind == "U" else cells


def _as_text(text: str) -> str:
    """A spreadsheet would run text that starts like a formula."""
    return (
        f"'{text}"
        if text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r"))
        else text
    )


def _write_parquet(path: Path, types: Mapping[str, np.dtype[Any]], tables: Iterable[Table]) -> None:
    arrow, parquet = (
        optional(name, "parquet", "a Parquet table") for name in ("pyarrow", "pyarrow.parquet")
    )
    fields = [(name, arrow.from_numpy_dtype(dtype)) for name, dtype in types.items()]
    schema = arrow.schema(fields, metadata={"gpuimg_format_version": str(FORMAT_VERSION)})

    def column(table: Table, name: str) -> Any:
        if name not in table:
            return [None] * _rows(table)
        if types[name].kind != "U":
            return table[name].astype(types[name])
        return [
            str(cell).encode(errors="backslashreplace").decode() for cell in table[name].tolist()
        ]

    with parquet.ParquetWriter(path, schema) as writer:
        waiting, rows = [], 0
        for table in tables:
            waiting.append(arrow.table({name: column(table, name) for name in types}, schema))
            rows += _rows(table)
            if rows >= _ROWS_IN_A_GROUP:
                writer.write_table(arrow.concat_tables(waiting))
                waiting, rows = [], 0
        if waiting:
            writer.write_table(arrow.concat_tables(waiting))
