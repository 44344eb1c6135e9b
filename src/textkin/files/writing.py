"""Writing tables as workbooks, Parquet and JSON Lines, whose cells have types."""

from collections.abc import Collection, Iterable, Mapping
from datetime import datetime
from itertools import chain
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from textkin.errors import TextkinError
from textkin.files import cells as limits
from textkin.files.column_types import MOMENT, column_types, with_types
from textkin.files.spool import Spool
from textkin.files.spreadsheet import EXCEL_CHARACTERS, EXCEL_COLUMNS, EXCEL_ROWS, write_csv_batches

NARROWEST, WIDEST = 10, 60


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


def write_workbook(path: Path, sheets: Mapping[str, pd.DataFrame]) -> list[str]:
    """Write tables as sheets with filters and frozen headers, and return warnings. A string is never a formula."""
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    cut = 0
    try:
        with Workbook(path, {"constant_memory": True, "use_zip64": True, "tmpdir": path.parent}) as book:
            book.set_properties({"created": datetime(2000, 1, 1)})  # So that a rerun gives the same file.
            for name, table in sheets.items():
                if len(table.columns) > EXCEL_COLUMNS:
                    raise TextkinError(f"A workbook holds up to {EXCEL_COLUMNS:,} columns. Write a CSV file.")
                for part, start in enumerate(range(0, max(1, len(table)), EXCEL_ROWS - 1), 1):
                    cut += _write_sheet(book, f"{name} {part}" if start else name, table[start:][: EXCEL_ROWS - 1])
    except FileCreateError as error:
        raise error.args[0] from None
    return [f"Cells cut in the workbook at Excel's limit of {EXCEL_CHARACTERS:,} characters: {cut:,}."] * bool(cut)


def _write_parquet(path: Path, batches: Iterable[pd.DataFrame]) -> None:
    from pyarrow.parquet import ParquetWriter

    tables = (pa.Table.from_pandas(batch, preserve_index=False) for batch in batches)
    first = next(tables)
    with ParquetWriter(path, first.schema) as writer:
        for table in chain([first], tables):
            writer.write_table(table)


def _write_sheet(book: Any, name: str, table: pd.DataFrame) -> int:
    """Add a sheet, and count the cells that were too long for it."""
    sheet, heading = book.add_worksheet(name), book.add_format({"bold": True, "bottom": 1})
    writers, styles, cut = [], [], 0
    for column, (title, cells) in enumerate(table.items()):
        kind, style = cells.dtype.kind, None
        if kind == "M":
            style = "yyyy-mm-dd" if cells.equals(cells.dt.normalize()) else "yyyy-mm-dd hh:mm:ss"
        elif kind == "f" and str(title).endswith("share"):
            style = "0.0%"
        styles.append(style and book.add_format({"num_format": style}))
        by_kind = {"M": sheet.write_datetime, "b": sheet.write_boolean} | dict.fromkeys("iuf", sheet.write_number)
        writers.append(by_kind.get(kind, sheet.write_string))
        usual = max(len(str(title)) + 2, *(len(str(cell)) for cell in cells[:50].tolist()), NARROWEST)
        sheet.set_column(column, column, min(usual + 1, WIDEST))
        sheet.write_string(0, column, str(title), heading)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(table), len(table.columns) - 1)
    for row, line in enumerate(table.astype(object).where(table.notna(), "").itertuples(index=False), 1):
        for column, cell in enumerate(line):
            if cell != "":
                cut += writers[column](row, column, cell, styles[column]) == -2
    return cut
