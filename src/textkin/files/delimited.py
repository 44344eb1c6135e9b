"""CSV, TSV and their relatives."""

from __future__ import annotations

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, NamedTuple

from textkin.errors import TextkinError
from textkin.files.cells import MAX_CHARACTERS
from textkin.files.content import Text
from textkin.files.grid import SAMPLE_ROWS, TITLE_ROWS, Grid, Header, Row, Rows, batches_below, extent, header_end
from textkin.files.header import find_header, is_header, is_spaced, require_header

if TYPE_CHECKING:
    import pandas as pd

_SEPARATORS = "\t,;|"
_NO_SEPARATOR = "\ud800"  # cannot occur in decoded text
_SEPARATOR_LINE = re.compile(r'"?sep=([^"\n])"?[,;\t]*$', re.IGNORECASE | re.MULTILINE)
_Lines = Callable[[], Iterator[str]]


class _EndlessCell(TextkinError):
    """A cell is far too long, usually because its quotation mark is never closed."""


class _Layout(NamedTuple):
    """How well a separator fits the opening rows. The greatest layout is the best."""

    named: bool
    regular_share: float
    unspaced: bool
    width: int
    separator: str


def read_delimited(text: Text, wanted: Sequence[str], keep_empty: bool = False) -> Iterator[pd.DataFrame]:
    """Read text with any usual separator, or none, in batches."""
    declared = _SEPARATOR_LINE.match(text.opening)

    def lines() -> Iterator[str]:
        return chain(["\n"], islice(text.lines(), 1, None)) if declared else text.lines()

    layout = _best_layout(lines, wanted, declared[1] if declared else _SEPARATORS)
    separator, notes = layout.separator if layout else _NO_SEPARATOR, []
    if layout and separator == "\t" and _quotes_are_text(lines, layout.width):
        rows = partial(_rows, lines, separator, quoting=csv.QUOTE_NONE)
        notes.append("Kept quotation marks as part of the texts, as they do not enclose cells.")
    else:
        rows = partial(_rows, lines, separator, strict=True, skipinitialspace=bool(layout and not layout.unspaced))
    opening = Grid.of(rows(), TITLE_ROWS + SAMPLE_ROWS)
    header = require_header(opening, wanted)
    width = max(map(len, opening.rows[header.first : header.end + 1]), default=0)
    return batches_below(header, opening, partial(_even_rows, rows, opening, header), width, notes, keep_empty)


def is_delimited(text: Text, wanted: Sequence[str]) -> bool:
    """Whether text of unknown kind is a table rather than one text a line."""
    if _SEPARATOR_LINE.match(text.opening):
        return True
    layout = _best_layout(text.lines, wanted, _SEPARATORS)
    if layout is None:
        return False
    regular = layout.regular_share == 1
    return (layout.named or regular) if layout.unspaced else (layout.named and regular)


def _rows(lines: _Lines, separator: str, **dialect: Any) -> Iterator[tuple[int, Row]]:
    """Each row with the number of its first line."""
    csv.field_size_limit(2 * MAX_CHARACTERS)
    reader = csv.reader(lines(), delimiter=separator, **dialect)
    number = 1
    try:
        for row in reader:
            yield number, row
            number = reader.line_num + 1
    except csv.Error as error:
        if "field limit" in str(error):
            raise _EndlessCell(
                f"a cell on line {number} is longer than the limit of {MAX_CHARACTERS:,} characters. Close its "
                "quotation mark, or shorten or split that text."
            ) from error
        raise TextkinError(
            f"a quotation mark on line {number} is not closed at the end of its cell. Put the whole cell in quotes "
            'and double those inside it (""), or save the file again from a spreadsheet.'
        ) from error


def _best_layout(lines: _Lines, wanted: Sequence[str], separators: str) -> _Layout | None:
    """The best of the separators that split the header; None for a single column."""
    layouts = []
    for separator in separators:
        try:
            grid = Grid.of(islice(_rows(lines, separator), SAMPLE_ROWS))
        except _EndlessCell:
            if separator != "\t":
                continue
            grid = Grid.of(islice(_rows(lines, separator, quoting=csv.QUOTE_NONE), SAMPLE_ROWS))
        if not grid.rows:
            continue
        header = find_header(grid, wanted)
        names, *body = grid.rows[header:]
        named = is_header(names, wanted)
        share = sum(len(row) == len(names) for row in body) / max(len(body), 1)
        if header:  # one word above uneven rows names a single column, and is no title
            punctuation = share < 0.9 and separator.join(grid.rows[0]).strip().isalnum()
        else:
            punctuation = is_header([separator.join(names)], wanted)
        if len(names) > 1 and (named or not punctuation):
            layouts.append(_Layout(named, share, not is_spaced(names), len(names), separator))
    return max(layouts, default=None)


def _quotes_are_text(lines: _Lines, width: int) -> bool:
    """Many programs write tabs without quoting: each line is a full row, and some cell leaves a quote open."""
    quoted, n_filled = False, 0
    for line in lines():
        if line.strip() and line.count("\t") != width - 1:
            return False
        quoted, n_filled = quoted or '"' in line, n_filled + bool(line.strip().strip('\t" '))
    try:
        return quoted and sum(1 for _, row in _rows(lines, "\t", strict=True) if "".join(row).strip()) < n_filled
    except TextkinError:
        return True


def _even_rows(rows: Rows, opening: Grid, header: Header) -> Iterator[tuple[int, Row]]:
    """Pass the rows on, and refuse ragged ones, whose cells could land in the wrong columns.

    The header alone may end in further separators, or all the rows alike.
    """
    names, last = opening.rows[header.first], header_end(opening, header)
    first = opening.rows[header.end] if opening.rows[header.end :] else names
    width, named = len(first) if len(first) >= extent(names) else len(names), len(names)
    for number, row in rows():
        if (len(row) != width or any(row[named:])) and number > last and "".join(row).strip():
            if len(first) != named:
                number, row = opening.numbers[header.end], first
            raise TextkinError(
                f"line {number} has {len(row)} cell{'s' * (len(row) > 1)}, but line "
                f"{opening.numbers[header.first]} has {named}. Give each row one cell a column, with quotes around "
                "texts that contain a separator or a line break, and remove lines that are not part of the table."
            )
        yield number, row
