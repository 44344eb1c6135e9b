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


def escape(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) else cell


def unescape(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell


def write_csv(path: Path, table: pd.DataFrame) -> None:
    """In UTF-8 with a byte order mark, without which Excel guesses another encoding."""
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(escape, table.columns))
        for start in range(0, len(table), 50_000):
            block = table.iloc[start : start + 50_000]
            writer.writerows(zip(*(map(escape, map(str, block[name].tolist())) for name in block), strict=True))
