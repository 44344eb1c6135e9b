"""From the rows of a sheet or delimited file to a table: which row names the columns."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import zip_longest
from statistics import median
from typing import TYPE_CHECKING

from textkin.errors import TextkinError
from textkin.files.cells import check_size, make_table
from textkin.files.columns import TEXT_NAMES, name_key

if TYPE_CHECKING:
    import pandas as pd

Row = Sequence[str]

SAMPLE_ROWS = 200
_TITLE_ROWS = 30
_LONGEST_NAME = 1000
_USUAL_NAMES = TEXT_NAMES | {"id", "label", "category", "date", "title", "subject", "name"}
_FIGURES = re.compile(r"\W*\d[\d\W]*")  # a number, date or time


@dataclass
class Grid:
    """The rows that are not blank, each with its line or row number in the source."""

    rows: list[Row] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)

    @classmethod
    def of(cls, numbered_rows: Iterable[tuple[int, Row]]) -> Grid:
        """Collect rows, stopping early when there are too many."""
        grid = cls()
        for number, row in numbered_rows:
            if any(map(str.strip, row)):
                grid.rows.append(tuple(row))
                grid.numbers.append(number)
                if len(grid.rows) % 100_000 == _TITLE_ROWS + 1:
                    check_size(n_rows=len(grid.rows) - _TITLE_ROWS)
        return grid

    def gap_above(self, index: int) -> bool:
        """Whether a blank row separates this row from the one before."""
        line_breaks = sum(cell.count("\n") for cell in self.rows[index - 1])
        return self.numbers[index] - self.numbers[index - 1] > 1 + line_breaks


def count_names(row: Row, names: Iterable[str]) -> int:
    """How many of `names` are cells of the row."""
    return len({name_key(cell) for cell in row if len(cell) <= _LONGEST_NAME}.intersection(_keys(*names)))


@lru_cache(maxsize=8)
def _keys(*names: str) -> frozenset[str]:
    return frozenset(map(name_key, names))


def is_header(row: Row, wanted: Sequence[str]) -> bool:
    """Whether the row holds a wanted or a usual column name."""
    return count_names(row, [*wanted, *_USUAL_NAMES]) > 0


def is_spaced(row: Row) -> bool:
    """Whether a space follows each separator, as it does in prose."""
    return len(row) > 1 and all(cell.startswith(" ") for cell in row[1:])


def extent(row: Row) -> int:
    """The number of cells up to the last filled one."""
    return max((position for position, cell in enumerate(row, 1) if cell.strip()), default=0)


def find_header(grid: Grid, wanted: Sequence[str]) -> int:
    """The index of the header: the first row, unless its names or its shape show that a later one is."""
    rows = grid.rows[:SAMPLE_ROWS]
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    extents = [extent(row) for row in rows]
    asked = [count_names(row, wanted) for row in rows]
    usual = [count_names(row, _USUAL_NAMES) for row in rows]
    gaps = [index for index in range(1, len(rows)) if grid.gap_above(index)]
    header = 0
    for index, row in enumerate(rows[1:_TITLE_ROWS], 1):
        fullest = max(filled[:index])
        fuller = filled[index] > fullest
        set_apart = index in gaps and index + 1 not in gaps and filled[index] >= fullest
        if is_spaced(row) and (asked[header] or usual[header]):
            found = False  # prose with commas
        elif asked[index] and not any(asked[index + 1 :]):
            found = fuller or (not asked[header] and (set_apart or (index == 1 and not usual[header])))
        elif asked[header] or any(_FIGURES.fullmatch(cell) for cell in row):
            found = False
        elif usual[index] > usual[header]:
            remarks = all(above[0].startswith(("# ", "```")) for above in rows[:index])
            found = fuller or remarks or (set_apart and (usual[index] > 1 or (filled[index] == 1 and index == gaps[0])))
        else:
            below_title = set_apart or (fullest == 1 and not usual[header])
            found = fuller and below_title and median(extents[index:]) > max(extents[:index]) and not is_spaced(row)
        if found:
            header = index
    return header


def require_header(grid: Grid, wanted: Sequence[str]) -> int:
    """The index of the header, refusing one that would swallow a row of data."""
    header = find_header(grid, wanted)
    names, *below = grid.rows[header:SAMPLE_ROWS] or [()]
    if not is_header(names, wanted) and _looks_like_data(names, below):
        raise TextkinError(
            f"line {grid.numbers[header]} looks like data, not column names. Add a line of names above it or, "
            "if it is the header, name the text column with --text-column."
        )
    return header


def tabulate(grid: Grid, header: int, notes: Sequence[str] = ()) -> pd.DataFrame:
    """The table below the header."""
    if not grid.rows:
        return make_table([])
    names, body = grid.rows[header], grid.rows[header + 1 :]
    if header:
        notes = [*notes, f"Took line {grid.numbers[header]} as the header and skipped what is above it."]
    width = max(map(len, grid.rows[header:]))
    check_size(n_cells=width * len(body))
    columns = ([row[position] if position < len(row) else "" for row in body] for position in range(width))
    return make_table(zip_longest(names, columns, fillvalue=""), notes)


def _looks_like_data(row: Row, below: list[Row]) -> bool:
    """A lone sentence, or a row with a number or a value that recurs in its column."""
    cells = [cell.strip()[:_LONGEST_NAME] for cell in row if cell.strip()]
    if len(cells) == 1 and (cells[0].endswith(tuple(".!?。！？")) or len(cells[0].split()) > 4):
        return True
    recurs = any(a == b != "" for other in below if other != row for a, b in zip(row, other, strict=False))
    return recurs or any(_FIGURES.fullmatch(cell) for cell in cells)
