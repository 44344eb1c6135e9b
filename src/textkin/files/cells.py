"""Tables whose every cell is a string, within the limits on input size."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import islice
from typing import TYPE_CHECKING

from textkin.errors import TextkinError
from textkin.files.decoding import decode

if TYPE_CHECKING:
    import pandas as pd

MAX_BYTES = 2_000_000_000
MAX_LINES = 50_000_000
MAX_ROWS = 5_000_000
MAX_COLUMNS = 100_000
MAX_CELLS = 200_000_000
MAX_CHARACTERS = 20_000_000

_HALF_CHARACTER = re.compile(r"[\ud800-\udfff]")
_FILLED_LINE = re.compile(r"\S.*")
_LONGEST_NUMBER = 30  # digits, beyond which an exponent is easier to read


def check_size(*, n_bytes: int = 0, n_lines: int = 0, n_rows: int = 0, n_columns: int = 0, n_cells: int = 0) -> None:
    """Refuse input beyond the limits, which hold for its size once unpacked."""
    for size, limit, unit in (
        (n_bytes, MAX_BYTES, "bytes, once unpacked"),
        (n_lines, MAX_LINES, "lines"),
        (n_rows, MAX_ROWS, "rows"),
        (n_columns, MAX_COLUMNS, "columns"),
        (n_cells, MAX_CELLS, "cells"),
    ):
        if size > limit:
            raise TextkinError(
                f"it holds more than the limit of {limit:,} {unit}. Split it or take a sample. Only `textkin predict` "
                "and the workflow's `clusters` take any number of rows, as CSV or Parquet."
            )


def check_rows(text: str, rows: Iterable[object] | None = None, spare: int = 0, between: str = "\n") -> None:
    """Refuse a text of too many `rows`, by default its filled lines, before any is stored. `spare` ones are no data."""
    if text.count(between) >= MAX_ROWS:
        check_size(n_rows=sum(1 for _ in islice(rows or _FILLED_LINE.finditer(text), spare, MAX_ROWS + spare + 1)))


def cell_text(value: object) -> str:
    """A value of any type as a string; lists and mappings become JSON."""
    if value is None:
        return ""
    if isinstance(value, bytes):
        value = decode(value)
    elif isinstance(value, Decimal) and abs(value.adjusted()) < _LONGEST_NUMBER:
        value = f"{value:f}"
    elif isinstance(value, bool | list | dict):
        value = json.dumps(value, ensure_ascii=False, default=lambda v: float(v) if isinstance(v, Decimal) else str(v))
    text = str(value)
    return text if text.isascii() else _HALF_CHARACTER.sub("\N{REPLACEMENT CHARACTER}", text)


def plain_line_ends(text: str) -> str:
    """The text with the line ends of Windows and old Macs as single line feeds."""
    return text.replace("\r\n", "\n").replace("\r", "\n")


def make_table(
    columns: Iterable[tuple[str, Sequence[str]]],
    notes: Sequence[str] = (),
    warnings: Sequence[str] = (),
    above: int = 0,
) -> pd.DataFrame:
    """A table from (name, cells) pairs. Repeated and missing names get a number; unnamed empty columns are dropped.

    If the table is a batch, `above` rows came before it.
    """
    import pandas as pd

    named: dict[str, pd.Series] = {}
    for position, (heading, cells) in enumerate(columns, 1):
        name = heading.strip()
        if not name and not any(map(str.strip, cells)):
            continue
        name = name or f"column {position}"
        while name in named:
            name = f"{name} (column {position})"
        check_size(n_rows=len(cells), n_columns=position)
        if max(map(len, cells), default=0) > MAX_CHARACTERS:
            row = next(row for row, cell in enumerate(cells, above + 1) if len(cell) > MAX_CHARACTERS)
            raise TextkinError(
                f"row {row} of column '{name}' is longer than the limit of {MAX_CHARACTERS:,} characters. "
                "Shorten or split that text."
            )
        named[name] = pd.Series(cells, dtype=str)
    if not named:
        raise TextkinError("it is empty. Check that it was saved or exported completely.")
    table = pd.DataFrame(named)
    table.attrs = {"notes": list(notes), "warnings": list(warnings)}
    return table
