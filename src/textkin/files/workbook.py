"""Excel workbooks."""

from __future__ import annotations

import io
import re
import warnings
from collections.abc import Iterator, Sequence
from datetime import datetime, time
from typing import TYPE_CHECKING, Any
from zipfile import ZipFile

import openpyxl
from openpyxl.styles.numbers import is_datetime
from openpyxl.utils.escape import unescape

from textkin.errors import TextkinError
from textkin.files.cells import cell_text, check_size
from textkin.files.header import Grid, Row, count_names, find_header, require_header, tabulate

if TYPE_CHECKING:
    import pandas as pd


def read_workbook(data: bytes, wanted: Sequence[str]) -> pd.DataFrame:
    """Read the visible sheet that has the wanted columns or, failing that, the most content."""
    sheets = _sheets(data)

    def merit(title: str) -> tuple[int, int]:
        grid = sheets[title]
        names = grid.rows[find_header(grid, wanted)]
        return count_names(names, wanted), sum(len(cell) for row in grid.rows for cell in row)

    title = max(sheets, key=merit, default="")
    grid = sheets.pop(title, Grid())
    notes = [f"Read the sheet '{title}', not {', '.join(map(repr, sheets))}."] if sheets else []
    return tabulate(grid, require_header(grid, wanted), notes)


def _sheets(data: bytes) -> dict[str, Grid]:
    """The visible sheets that are not empty."""
    try:
        check_size(n_bytes=sum(member.file_size for member in ZipFile(io.BytesIO(data)).infolist()))
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which do not affect values
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            grids = {sheet.title: Grid.of(_rows(sheet)) for sheet in book.worksheets if sheet.sheet_state == "visible"}
    except TextkinError:
        raise
    except Exception as error:  # a damaged workbook can fail in the zip, XML or spreadsheet layer, in many ways
        raise TextkinError(
            "it is not an intact Excel workbook. Save it again as .xlsx or CSV or, if it is an archive, unpack it."
        ) from error
    return {title: grid for title, grid in grids.items() if grid.rows}


def _rows(sheet: Any) -> Iterator[tuple[int, Row]]:
    sheet.reset_dimensions()  # some programs record too small a size, which would cut rows off
    for number, row in enumerate(sheet.iter_rows(), 1):
        yield number, [_shown(cell) for cell in row]


def _shown(cell: Any) -> str:
    """A cell as Excel shows it, except that numbers are not rounded or grouped and dates are in ISO form."""
    value = cell.value
    if isinstance(value, str):
        value = unescape(value).replace("\r\n", "\n")
    elif isinstance(value, bool):
        value = str(value).upper()
    elif isinstance(value, datetime):
        value = value.date() if value.time() == time() and is_datetime(cell.number_format) == "date" else value
    elif isinstance(value, int | float):
        if re.fullmatch(r"[0#.,]+%", cell.number_format):
            return f"{value * 100:.15g}%"
        digits = str(value) if isinstance(value, int) else f"{value:.15g}"
        return digits.zfill(len(cell.number_format)) if set(cell.number_format) == {"0"} else digits
    return cell_text(value)
