"""Writing tables as workbooks, Parquet and JSON Lines, whose cells have types."""

import re
from collections.abc import Callable, Collection, Mapping
from datetime import datetime
from pathlib import Path
from typing import Any

import pandas as pd

from textkin.errors import TextkinError
from textkin.files.spreadsheet import EXCEL_CHARACTERS, EXCEL_COLUMNS, EXCEL_ROWS, excel_warnings, write_csv

WHOLE_NUMBER = r"0|-?[1-9][0-9]{0,10}"
"""Longer ones are ids, which Excel would show with an exponent."""
NUMBER = r"-?(?:0|[1-9][0-9]{0,10})(?:\.[0-9]{1,17})?"
MOMENT = r"(?:19[1-9]|2[01][0-9])[0-9]-[0-9]{2}-[0-9]{2}(?:[T ][0-9]{2}:[0-9]{2}(?::[0-9]{2})?)?"
NARROWEST, WIDEST = 10, 60


def with_types(table: pd.DataFrame, text_columns: Collection[str] = ()) -> pd.DataFrame:
    """Turn columns of strings into numbers or dates where every filled cell is one, and nothing is lost by that."""
    return pd.DataFrame({name: cells if name in text_columns else _typed(cells) for name, cells in table.items()})


def table_writer(path: Path) -> Callable[[Path, pd.DataFrame, Collection[str]], list[str]]:
    """Choose by a file's extension how to write a table of strings. The writer returns warnings."""

    def write(scratch: Path, table: pd.DataFrame, text_columns: Collection[str]) -> list[str]:
        if suffix == ".xlsx":
            return write_workbook(scratch, {"Rows": with_types(table, text_columns)})
        if suffix == ".parquet":
            with_types(table, text_columns).to_parquet(scratch, index=False)
        elif suffix in (".jsonl", ".ndjson"):
            typed = with_types(table, text_columns)
            typed = typed.assign(**table[typed.select_dtypes("datetime").columns])
            typed.to_json(scratch, orient="records", lines=True, force_ascii=False, double_precision=15)
        else:
            write_csv(scratch, table)
            return excel_warnings(path.name, table)
        return []

    if (suffix := path.suffix.lower()) in (".xls", ".json", ".tsv", ".gz"):
        raise TextkinError(f"Cannot write a {suffix} file. End the output's name in .csv, .xlsx, .parquet or .jsonl.")
    return write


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


def _typed(cells: pd.Series) -> pd.Series:
    if not pd.api.types.is_string_dtype(cells) or not len(filled := cells[cells != ""]):
        return cells

    def all_are(pattern: str) -> bool:
        return bool(re.fullmatch(pattern, filled.iloc[0]) and filled.str.fullmatch(pattern).all())

    if all_are(WHOLE_NUMBER):
        return filled.astype("Int64").reindex(cells.index)
    if all_are(NUMBER):
        # Versions such as 1.1 and 1.10 are different strings and the same number.
        numbers = filled.astype(float)
        return numbers.reindex(cells.index) if numbers.nunique() == filled.nunique() else cells
    if all_are(MOMENT) and (moments := pd.to_datetime(filled, format="ISO8601", errors="coerce")).notna().all():
        return moments.reindex(cells.index)
    return cells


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
