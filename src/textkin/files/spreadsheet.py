"""Writing CSV that a spreadsheet shows and does not run."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

_NUMBER = r"[-+](?:(?:\d[\d.,]*|[.,]\d+)(?:[eE][-+]?\d+)?%?)?\s*\Z"
_FORMULA = re.compile(rf"\s*(?!{_NUMBER})[-=+@＝＋－＠]")
_NEEDS_QUOTES = re.compile(r'[",\r\n]')
EXCEL_ROWS, EXCEL_COLUMNS, EXCEL_CHARACTERS = 1_048_576, 16_384, 32_767
_ROWS_AT_ONCE = 50_000


def escape(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) else cell


def unescape(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell


def is_saved_as(original: str, cell: str, encoding: str) -> bool:
    """Whether a spreadsheet saves a text as this cell, in an encoding that may lack some of its characters."""

    def saved(character: str) -> str:
        if character.encode(encoding, "ignore"):
            return re.escape(character)
        if "Ā" <= character <= "ɏ":  # Windows takes the nearest letter, such as l for ł
            return "[?A-Za-z]"
        return r"\?" * (len(character.encode("utf-16-le", "replace")) // 2)

    return bool(re.fullmatch("".join(map(saved, original)), cell))


def write_csv(path: Path, table: pd.DataFrame) -> list[str]:
    """Write a table, and say where Excel would cut it."""
    return write_csv_batches(path, [table], path.name)


def write_csv_batches(path: Path, batches: Iterable[pd.DataFrame], name: str) -> list[str]:
    """Write one batch or more, and say where Excel would cut them, as the file `name`.

    The file is UTF-8 with a byte order mark, without which Excel guesses another encoding.
    """
    fit = _ExcelFit()
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write("\ufeff")
        for number, batch in enumerate(batches):
            if not number:
                file.write(_lines([map(_written, batch.columns)]))
            for start in range(0, len(batch), _ROWS_AT_ONCE):
                block = batch.iloc[start : start + _ROWS_AT_ONCE]
                file.write(_lines(zip(*fit.measured(block), strict=True)))
    return fit.warnings(name)


def _written(cell: str) -> str:
    """Escape and quote a cell. Unlike `csv.writer`, this is done once for all copies of a cluster's name."""
    cell = escape(cell)
    return '"' + cell.replace('"', '""') + '"' if _NEEDS_QUOTES.search(cell) else cell


def _lines(rows: Iterable[Iterable[str]]) -> str:
    return "".join([(line or '""') + "\r\n" for line in map(",".join, rows)])


@dataclass
class _ExcelFit:
    """How the rows that were written compare with Excel's limits."""

    n_rows: int = 0
    n_columns: int = 0
    n_long: int = 0
    first_long: tuple[int, int, str] | None = None
    """The row, and the column's position and name."""

    def measured(self, block: pd.DataFrame) -> Iterator[Iterable[str]]:
        """Yield the columns of some further rows, as they are written."""
        for position, (name, column) in enumerate(block.items()):
            cells = list(map(str, column.tolist()))
            written = {cell: _written(cell) for cell in dict.fromkeys(cells)}
            if max(map(len, written.values())) > EXCEL_CHARACTERS // 2:  # Excel counts an emoji twice
                self._count_long(list(map(escape, cells)), position, str(name))
            yield map(written.__getitem__, cells)
        self.n_rows, self.n_columns = self.n_rows + len(block), len(block.columns)

    def _count_long(self, cells: list[str], position: int, name: str) -> None:
        for row, cell in enumerate(cells, self.n_rows + 1):
            if len(cell.encode("utf-16-le", "replace")) > 2 * EXCEL_CHARACTERS:
                self.n_long += 1
                self.first_long = min(filter(None, [self.first_long, (row, position, name)]))

    def warnings(self, name: str) -> list[str]:
        found = [
            f"{name} has {size:,} {unit}, and Excel opens only the first {limit:,}."
            for size, limit, unit in ((self.n_rows, EXCEL_ROWS - 1, "rows"), (self.n_columns, EXCEL_COLUMNS, "columns"))
            if size > limit
        ]
        if self.first_long:
            row, _, column = self.first_long
            found.append(
                f"{name} has {self.n_long:,} cell{'s' * (self.n_long > 1)} over Excel's limit of {EXCEL_CHARACTERS:,} "
                f"characters, the first in row {row:,} of '{column}'. Excel breaks such rows apart."
            )
        return [f"{warning} The file is whole, but would not be after saving from Excel." for warning in found]
