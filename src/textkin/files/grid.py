"""The rows of a sheet or delimited file, and the table that they make below a header."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from textkin.files.batches import in_batches, joined, weight
from textkin.files.cells import MAX_COLUMNS, check_size, make_table

if TYPE_CHECKING:
    import pandas as pd

Row = Sequence[str]
Rows = Callable[[], Iterator[tuple[int, Row]]]
"""Gives all rows of a source from the top, each with its line or row number, whenever it is called."""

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
    def of(cls, numbered_rows: Iterable[tuple[int, Row]], most: int | None = None) -> Grid:
        """Collect the rows, setting the blank ones aside, until there are `most`."""
        grid = cls()
        for number, row in numbered_rows:
            if any(map(str.strip, row)):
                if len(row) > MAX_COLUMNS:
                    check_size(n_columns=len(row))
                grid.rows.append(tuple(row))
                grid.numbers.append(number)
                if len(grid.rows) == most:
                    break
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


def tabulate(grid: Grid, header: Header, notes: Sequence[str] = (), warnings: Sequence[str] = ()) -> pd.DataFrame:
    """The table below the header of a grid that holds all rows."""
    width = max(map(len, grid.rows[header.first :]), default=0)
    check_size(n_cells=width * (len(grid.rows) - header.end))

    def rows() -> Iterator[tuple[int, Row]]:
        empty: Iterator[tuple[int, Row]] = ((number, ("",)) for number in grid.empty)
        return heapq.merge(zip(grid.numbers, grid.rows, strict=True), empty)

    table = joined(batches_below(header, grid, rows, width, notes))
    table.attrs["warnings"] += warnings
    return table


def batches_below(
    header: Header, opening: Grid, rows: Rows, width: int, notes: Sequence[str] = (), keep_empty: bool = False
) -> Iterator[pd.DataFrame]:
    """Yield the table below the header, which was found in the grid of the `opening` rows.

    Rows of empty cells stay if it has one column, or with `keep_empty`. Rows that repeat the header go.
    """
    if not opening.rows:
        yield make_table([])
    notes, repeats = [*notes, *_describe(opening, header)], 0
    last = header_end(opening, header)
    heading = opening.rows[header.first] if extent(header.names) > 1 and header.end > header.first else None

    def body() -> Iterator[Row]:
        nonlocal repeats
        repeats = 0
        for number, row in rows():
            if number <= last:
                continue
            if (cells := tuple(row)) == heading:
                repeats += 1
            elif "".join(cells).strip():
                yield cells if len(cells) == width else cells + ("",) * (width - len(cells))
            elif (width == 1 or keep_empty) and cells and not any(cells):
                yield ("",) * width

    names, above, overhead = _names(header, width, body()), 0, weight(1, width, 0)
    for batch, is_last in in_batches(body(), lambda row: overhead + sum(map(len, row))):
        closing = [f"Skipped rows that repeat the header: {repeats:,}."] if is_last and repeats else []
        columns = ([row[position] for row in batch] for position in range(width))
        yield make_table(zip(names, columns, strict=False), [*notes, *closing], above=above)
        above += len(batch)


def header_end(grid: Grid, header: Header) -> int:
    """The number of the last line or row above the data."""
    return grid.numbers[header.end - 1] if header.end > header.first else grid.numbers[header.first] - 1


def _names(header: Header, width: int, body: Iterator[Row]) -> list[str]:
    """Number the unnamed columns that have a cell in any row, so that every batch keeps the same ones."""
    names = [*header.names, *[""] * (width - len(header.names))]
    unnamed = {position for position in range(width) if not names[position].strip()}
    while unnamed and (row := next(body, None)):
        for position in [position for position in unnamed if row[position].strip()]:
            names[position] = f"column {position + 1}"
            unnamed.remove(position)
    return names


def _describe(grid: Grid, header: Header) -> list[str]:
    """What the user should know about a header that is not just the first row."""
    line, skipped = grid.numbers[header.first], " and skipped what is above it" * bool(header.first)
    if header.end == header.first:
        return [f"Found no header: took line {line} as the first row{skipped}, and numbered the columns."]
    if header.end > header.first + 1:
        return [f"Took lines {line} to {grid.numbers[header.end - 1]} as the header{skipped}."]
    return [f"Took line {line} as the header{skipped}."] if skipped else []
