"""Writing workbooks. XlsxWriter lays out the sheets, and the rows are added here, a column at a time."""

import os
import re
from collections.abc import Iterator, Mapping
from datetime import datetime
from html import escape
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import pandas as pd

from textkin.errors import TextkinError
from textkin.files.sheet_marks import cell_name
from textkin.files.spreadsheet import EXCEL_CHARACTERS, EXCEL_COLUMNS, EXCEL_ROWS

NARROWEST, WIDEST = 10, 60
_CELLS_AT_ONCE, _COMPRESSION = 200_000, 3
_DAY, _MOMENT, _SHARE = "yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss", "0.0%"
"""Each format is made once for all sheets, as XlsxWriter numbers only the first of equal ones."""
_DAY_ZERO = pd.Timestamp("1899-12-30")
_NEEDS_CODE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9a-fA-F]{4}_)")
"""What XML cannot hold, and an underscore that would pass for the start of such a character's code."""


def write_workbook(path: Path, sheets: Mapping[str, pd.DataFrame]) -> list[str]:
    """Write tables as sheets with filters and frozen headers, and return warnings. A string is never a formula."""
    from xlsxwriter import Workbook

    parts, empty = dict(_within_limits(sheets)), BytesIO()
    with Workbook(empty, {"in_memory": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # So that a rerun gives the same file.
        formats = {code: book.add_format({"num_format": code}) for code in (_DAY, _MOMENT, _SHARE)}
        styles = [_lay_out(book, name, table, formats) for name, table in parts.items()]
    with ZipFile(empty) as layout, TemporaryDirectory(dir=path.parent) as folder:
        layout.extractall(folder)
        for number, (table, own) in enumerate(zip(parts.values(), styles, strict=True), 1):
            _add_rows(Path(folder, f"xl/worksheets/sheet{number}.xml"), table, own)
        with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=_COMPRESSION, strict_timestamps=False) as archive:
            for name in layout.namelist():
                os.utime(Path(folder, name), (0, 0))
                archive.write(Path(folder, name), name)
    cut = sum(_count_long(cells) for table in parts.values() for _, cells in table.items())
    return [f"Cells cut in the workbook at Excel's limit of {EXCEL_CHARACTERS:,} characters: {cut:,}."] * bool(cut)


def _within_limits(sheets: Mapping[str, pd.DataFrame]) -> Iterator[tuple[str, pd.DataFrame]]:
    """A table of too many rows goes on in further sheets."""
    for name, table in sheets.items():
        if len(table.columns) > EXCEL_COLUMNS:
            raise TextkinError(f"A workbook holds up to {EXCEL_COLUMNS:,} columns. Write a CSV file.")
        for part, start in enumerate(range(0, max(1, len(table)), EXCEL_ROWS - 1), 1):
            yield f"{name} {part}" if start else name, table[start:][: EXCEL_ROWS - 1]


def _lay_out(book: Any, name: str, table: pd.DataFrame, formats: Mapping[str, Any]) -> list[Any]:
    """Add a sheet that has only its header. Returns each column's format, or None."""
    sheet, heading, styles = book.add_worksheet(name), book.add_format({"bold": True, "bottom": 1}), []
    for column, (title, cells) in enumerate(table.items()):
        kind, style = cells.dtype.kind, None
        if kind == "M":
            style = _DAY if cells.equals(cells.dt.normalize()) else _MOMENT
        elif kind == "f" and str(title).endswith("share"):
            style = _SHARE
        styles.append(style and formats[style])
        usual = max(len(str(title)) + 2, *(len(str(cell)) for cell in cells[:50].tolist()), NARROWEST)
        sheet.set_column(column, column, min(usual + 1, WIDEST), styles[-1])
        sheet.write_string(0, column, str(title), heading)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(table), len(table.columns) - 1)
    return styles


def _add_rows(path: Path, table: pd.DataFrame, styles: list[Any]) -> None:
    """Put a table's rows below the header in a sheet's XML."""
    head, end, tail = path.read_text(encoding="utf-8").partition("</sheetData>")
    last, height = cell_name((len(table), len(styles) - 1)), _CELLS_AT_ONCE // len(styles)
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(re.sub('<dimension ref="[^"]*"', f'<dimension ref="A1:{last}"', head))
        for start in range(0, len(table), height):
            block = table[start : start + height]
            rows = list(map(str, range(start + 2, start + 2 + len(block))))
            columns = [_cells(block.iloc[:, column], column, rows, style) for column, style in enumerate(styles)]
            lines = zip(rows, map("".join, zip(*columns, strict=True)), strict=True)
            file.write("".join([f'<row r="{row}">{line}</row>' for row, line in lines]))
        file.write(end + tail)


def _cells(cells: pd.Series, column: int, rows: list[str], style: Any) -> list[str]:
    """Give each cell's XML; none for an empty one. A value is worded once for all its copies."""
    kind, styled = cells.dtype.kind, f' s="{style.xf_index}"' if style else ""

    def content(value: Any) -> str:
        if kind == "b":
            return f' t="b"><v>{value:d}</v></c>'
        return f"{styled}><v>{value:.16G}</v></c>" if kind in "iufM" else _string(value)

    cells = (cells - _DAY_ZERO) / pd.Timedelta(days=1) if kind == "M" else cells
    values, opening = cells.astype(object).where(cells.notna(), "").tolist(), f'<c r="{cell_name((0, column))[:-1]}'
    contents = {value: content(value) for value in set(values) - {""}}
    return [f'{opening}{row}"{contents[one]}' if one != "" else "" for row, one in zip(rows, values, strict=True)]


def _string(text: str) -> str:
    text = _NEEDS_CODE.sub(lambda found: f"_x{ord(found[0]):04X}_", text[:EXCEL_CHARACTERS])
    spaces = ' xml:space="preserve"' if text != text.strip() else ""
    return f' t="inlineStr"><is><t{spaces}>{escape(text, quote=False)}</t></is></c>'


def _count_long(cells: pd.Series) -> int:
    return 0 if cells.dtype.kind in "biufM" else int((cells.astype(str).str.len() > EXCEL_CHARACTERS).sum())
