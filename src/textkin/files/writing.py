"""Writing tables as workbooks, Parquet and JSON Lines, whose cells have types."""

from collections.abc import Collection, Iterable
from itertools import chain
from pathlib import Path

import pandas as pd
import pyarrow as pa

from textkin.errors import TextkinError
from textkin.files import cells as limits
from textkin.files.column_types import MOMENT, column_types, with_types
from textkin.files.spool import Spool
from textkin.files.spreadsheet import write_csv_batches
from textkin.files.workbook_writing import write_workbook


def check_output(path: Path, rows: Spool | None = None) -> None:
    """Refuse a format that cannot be written, or a workbook of more `rows` than are held in memory."""
    if (suffix := path.suffix.lower()) in (".xls", ".json", ".tsv", ".gz"):
        raise TextkinError(f"Cannot write a {suffix} file. End the output's name in .csv, .xlsx, .parquet or .jsonl.")
    if (
        rows
        and suffix == ".xlsx"
        and (len(rows) > limits.MAX_ROWS or sum(rows.column_bytes.values()) > limits.MAX_BYTES)
    ):
        raise TextkinError("The table is too large for a workbook. End the output's name in .csv, .parquet or .jsonl.")


def write_table(scratch: Path, path: Path, batches: Iterable[pd.DataFrame], text_columns: Collection[str]) -> list[str]:
    """Write a table of strings to `scratch`, in the format that `path` names, and return warnings.

    The batches may be read more than once. Only for a workbook are they all held.
    """
    if (suffix := path.suffix.lower()) not in (".xlsx", ".parquet", ".jsonl", ".ndjson"):
        return write_csv_batches(scratch, batches, path.name)
    types = column_types(batches, text_columns)
    if suffix == ".xlsx":
        return write_workbook(scratch, {"Rows": with_types(pd.concat(iter(batches), ignore_index=True), types)})
    if suffix == ".parquet":
        _write_parquet(scratch, (with_types(batch, types) for batch in batches))
        return []
    numbers = {name: kind for name, kind in types.items() if kind != MOMENT}
    with scratch.open("w", encoding="utf-8", newline="") as file:
        for batch in batches:
            typed = with_types(batch, numbers)
            typed.to_json(file, orient="records", lines=True, force_ascii=False, double_precision=15)
    return []


def _write_parquet(path: Path, batches: Iterable[pd.DataFrame]) -> None:
    from pyarrow.parquet import ParquetWriter

    tables = (pa.Table.from_pandas(batch, preserve_index=False) for batch in batches)
    first = next(tables)
    with ParquetWriter(path, first.schema) as writer:
        for table in chain([first], tables):
            writer.write_table(table)
