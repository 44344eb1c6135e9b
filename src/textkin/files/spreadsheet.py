"""Writing CSV that a spreadsheet shows and does not run."""

from __future__ import annotations

import csv
import re
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

_NUMBER = r"[-+](?:(?:\d[\d.,]*|[.,]\d+)(?:[eE][-+]?\d+)?%?)?\s*\Z"
_FORMULA = re.compile(rf"\s*(?!{_NUMBER})[-=+@＝＋－＠]")
EXCEL_ROWS, EXCEL_COLUMNS, EXCEL_CHARACTERS = 1_048_576, 16_384, 32_767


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


def write_csv(path: Path, table: pd.DataFrame) -> None:
    """In UTF-8 with a byte order mark, without which Excel guesses another encoding."""
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(escape, table.columns))
        for start in range(0, len(table), 50_000):
            block = table.iloc[start : start + 50_000]
            writer.writerows(zip(*(map(escape, map(str, block[name].tolist())) for name in block), strict=True))


def excel_warnings(name: str, table: pd.DataFrame) -> list[str]:
    """Say where Excel would cut the table, if it were written as the file `name`."""
    warnings = []
    for size, limit, unit in ((len(table), EXCEL_ROWS - 1, "rows"), (len(table.columns), EXCEL_COLUMNS, "columns")):
        if size > limit:
            warnings.append(f"{name} has {size:,} {unit}, and Excel opens only the first {limit:,}.")
    long = []
    for position, (_, cells) in enumerate(table.astype(str).items()):
        lengths = cells.str.len().to_numpy()
        for row in (lengths > EXCEL_CHARACTERS // 2).nonzero()[0]:  # Excel counts an emoji twice
            if len(escape(cells.iloc[row]).encode("utf-16-le", "replace")) > 2 * EXCEL_CHARACTERS:
                long.append((row, position))
    if long:
        row, position = min(long)
        warnings.append(
            f"{name} has {len(long):,} cell{'s' * (len(long) > 1)} over Excel's limit of {EXCEL_CHARACTERS:,} "
            f"characters, the first in row {row + 1:,} of '{table.columns[position]}'. Excel breaks such rows apart."
        )
    return [f"{warning} The file is whole, but would not be after saving from Excel." for warning in warnings]
