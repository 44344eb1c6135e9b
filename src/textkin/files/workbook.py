"""Excel workbooks."""

from __future__ import annotations

import io
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple
from zipfile import ZipFile

from python_calamine import CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from textkin.errors import TextkinError
from textkin.files.cells import check_size
from textkin.files.columns import TEXT_NAMES
from textkin.files.grid import Grid, Header, extent, tabulate
from textkin.files.header import count_names, find_header, require_header
from textkin.files.sheet_marks import Marks, Package, cell_name

if TYPE_CHECKING:
    import pandas as pd

_MOST_EMPTY_CELLS = 20_000_000  # calamine takes 32 bytes for each cell up to the last row and column, filled or not
_RECALCULATE = "Open the workbook in Excel or LibreOffice, and save it again."


class _Sheet(NamedTuple):
    grid: Grid
    marks: Marks
    notes: list[str]


def read_workbook(data: bytes, wanted: Sequence[str]) -> pd.DataFrame:
    """Read the visible sheet that has the wanted columns or, failing that, the most content."""
    sheets = _sheets(data)

    def merit(title: str) -> tuple[int, int]:
        grid = sheets[title].grid
        names = grid.rows[find_header(grid, wanted)]
        return count_names(names, wanted), sum(len(cell) for row in grid.rows for cell in row)

    title = max(sheets, key=merit) if len(sheets) > 1 else next(iter(sheets), "")
    grid, marks, notes = sheets.pop(title, _Sheet(Grid(), Marks(), []))
    if sheets:
        notes.insert(0, f"Read the sheet '{title}', not {', '.join(map(repr, sheets))}.")
    header = require_header(grid, wanted)
    return tabulate(grid, header, notes, _formula_warnings(grid, header, marks, wanted))


def _sheets(data: bytes) -> dict[str, _Sheet]:
    """The visible sheets that are not empty."""
    try:
        archive = ZipFile(io.BytesIO(data))
        check_size(n_bytes=sum(member.file_size for member in archive.infolist()))
        package, book = Package(archive), CalamineWorkbook.from_filelike(io.BytesIO(data))
        marks = {
            sheet.name: package.marks(sheet.name)
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
        }
        _check_sizes(marks)
        sheets = {title: _sheet(book.get_sheet_by_name(title, load_merged_cells=True), marks[title]) for title in marks}
    except (TextkinError, MemoryError):
        raise
    except Exception as error:  # a damaged workbook can fail in the zip, XML or spreadsheet layer, in many ways
        raise TextkinError(
            "it is not an intact Excel workbook. Save it again as .xlsx or CSV or, if it is an archive, unpack it."
        ) from error
    return {title: sheet for title, sheet in sheets.items() if sheet.grid.rows}


def _check_sizes(sheets: dict[str, Marks]) -> None:
    check_size(
        n_bytes=sum(marks.shared_bytes for marks in sheets.values()),
        n_cells=sum(marks.n_cells for marks in sheets.values()),
    )
    for title, marks in sheets.items():
        if (marks.last_row + 1) * (marks.last_column + 1) > _MOST_EMPTY_CELLS + 4 * marks.n_cells:
            raise TextkinError(
                f"the sheet '{title}' has {marks.n_cells:,} values, but they reach as far as the row and column of "
                f"{cell_name((marks.last_row, marks.last_column))}. Delete those that lie outside the table."
            )


def _sheet(sheet: CalamineSheet, marks: Marks) -> _Sheet:
    """A sheet's rows as Excel shows them, with a merged cell's value in each of its rows."""
    values: list[Any] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    rows = {
        number: [value.replace("\r\n", "\n") if type(value) is str else _shown(value) for value in row]
        for number, row in enumerate(values)
        if row.count("") < len(row)
    }
    for (number, column), code in marks.formats.items():
        if type(value := values[number][column]) in (int, float):
            rows[number][column] = _shown(value * 100) + "%" if "%" in code else _shown(value).zfill(len(code))
    for (number, column), formula in marks.uncalculated.items():
        row = rows.setdefault(number, [])
        row += [""] * (marks.last_column + 1 - len(row))
        row[column] = formula
    merged = [(top, column, bottom) for (top, column), (bottom, _) in sheet.merged_cell_ranges if bottom > top]
    merged = [(top, column, bottom) for top, column, bottom in merged if any(rows.get(top, [])[column : column + 1])]
    check_size(n_bytes=sum(len(rows[top][column]) * (bottom - top) for top, column, bottom in merged))
    for top, column, bottom in merged:
        for number in range(top + 1, min(bottom, marks.last_row) + 1):
            if number in rows:
                rows[number][column] = rows[top][column]
    grid = Grid.of((number + 1, rows[number]) for number in sorted(rows))
    if marks.last_column == 0:
        grid.empty = [number + 1 for number in range(marks.last_row) if number not in rows]
    notes = [f"Gave each row of a merged cell its value, first at {cell_name(min(merged)[:2])}."] if merged else []
    if marks.hidden_rows:
        notes.append(f"Read the rows that are hidden or filtered out, too: {marks.hidden_rows:,}.")
    return _Sheet(grid, marks, notes)


def _shown(value: Any) -> str:
    """A value as Excel shows it, except that numbers are not rounded or grouped and dates are in ISO form."""
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() and abs(value) < 1e21 else f"{value:.15g}"
    if isinstance(value, bool):
        return str(value).upper()
    return value.value if isinstance(value, CellError) else str(value)


def _formula_warnings(grid: Grid, header: Header, marks: Marks, wanted: Sequence[str]) -> list[str]:
    """Warn of formulas without results. If they fill a column that the run needs, refuse."""
    if not marks.uncalculated:
        return []
    counts = Counter(column for _, column in marks.uncalculated)
    for column, name in enumerate(header.names):
        needed = count_names([name], wanted or TEXT_NAMES) or extent(header.names) == 1
        if needed and 2 * counts[column] > len(grid.rows) - header.end:
            raise TextkinError(f"the column '{name}' holds formulas that were never calculated. {_RECALCULATE}")
    return [
        f"Formulas that were never calculated are read as they are written: {len(marks.uncalculated):,}, "
        f"first at {cell_name(min(marks.uncalculated))}. {_RECALCULATE}"
    ]
