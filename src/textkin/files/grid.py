"""The rows of a sheet or delimited file, and the table that they make below a header."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import TYPE_CHECKING, NamedTuple

from textkin.files.cells import MAX_COLUMNS, check_size, make_table

if TYPE_CHECKING:
    import pandas as pd

Row = Sequence[str]

SAMPLE_ROWS = 200
TITLE_ROWS = 30


class Header(NamedTuple):
    """The columns' names, and the rows of a grid that give them: from `first` up to `end`, where the data begin."""

    names: Row
    first: int
    end: int


@dataclass
class Grid:
    """The rows that are not blank, each with its line or row number in the source."""

    rows: list[Row] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)
    empty: list[int] = field(default_factory=list)
    """The numbers of the rows that have cells, all empty. In a single column they are data, and not spacing."""

    @classmethod
    def of(cls, numbered_rows: Iterable[tuple[int, Row]]) -> Grid:
        """Collect the rows, setting the blank ones aside."""
        grid = cls()
        for number, row in numbered_rows:
            if any(map(str.strip, row)):
                if len(row) > MAX_COLUMNS:
                    check_size(n_columns=len(row))
                grid.rows.append(tuple(row))
                grid.numbers.append(number)
            elif row and not any(row):
                grid.empty.append(number)
        return grid

    def gap_above(self, index: int) -> bool:
        """Whether a blank row separates this row from the one before."""
        line_breaks = sum(cell.count("\n") for cell in self.rows[index - 1])
        return self.numbers[index] - self.numbers[index - 1] > 1 + line_breaks


def extent(row: Row) -> int:
    """The number of cells up to the last filled one."""
    return max((position for position, cell in enumerate(row, 1) if cell.strip()), default=0)


def tabulate(
    grid: Grid, header: Header, notes: Sequence[str] = (), warnings: Sequence[str] = (), keep_empty: bool = False
) -> pd.DataFrame:
    """The table below the header. Rows of empty cells stay if it has one column, or with `keep_empty`."""
    if not grid.rows:
        return make_table([])
    notes, body = [*notes, *_describe(grid, header)], grid.rows[header.end :]
    width = max(map(len, grid.rows[header.first :]))
    if grid.empty and (width == 1 or keep_empty):
        rows = dict(zip(grid.numbers[header.end :], body, strict=True))
        rows |= {number: ("",) for number in grid.empty if number > grid.numbers[header.first]}
        body = [rows[number] for number in sorted(rows)]
    elif extent(header.names) > 1 and header.end > header.first and (repeats := body.count(grid.rows[header.first])):
        body = [row for row in body if row != grid.rows[header.first]]
        notes.append(f"Skipped rows that repeat the header: {repeats:,}.")
    check_size(n_cells=width * len(body))
    columns = ([row[position] if position < len(row) else "" for row in body] for position in range(width))
    return make_table(zip_longest(header.names, columns, fillvalue=""), notes, warnings)


def _describe(grid: Grid, header: Header) -> list[str]:
    """What the user should know about a header that is not just the first row."""
    line, skipped = grid.numbers[header.first], " and skipped what is above it" * bool(header.first)
    if header.end == header.first:
        return [f"Found no header: took line {line} as the first row{skipped}, and numbered the columns."]
    if header.end > header.first + 1:
        return [f"Took lines {line} to {grid.numbers[header.end - 1]} as the header{skipped}."]
    return [f"Took line {line} as the header{skipped}."] if skipped else []
