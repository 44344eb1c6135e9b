"""CSV, TSV and their relatives."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from textkin.errors import TextkinError
from textkin.files.cells import MAX_BYTES, check_rows, check_size
from textkin.files.grid import SAMPLE_ROWS, TITLE_ROWS, Grid, Header, Row, extent, tabulate
from textkin.files.header import find_header, is_header, is_spaced, require_header

if TYPE_CHECKING:
    import pandas as pd

_SEPARATORS = "\t,;|"
_NO_SEPARATOR = "\ud800"  # cannot occur in decoded text
_SEPARATOR_LINE = re.compile(r'"?sep=([^"\n])"?[,;\t]*$', re.IGNORECASE | re.MULTILINE)
_LINE = re.compile(r".*\n|.+")


class _Layout(NamedTuple):
    """How well a separator fits the opening rows. The greatest layout is the best."""

    named: bool
    regular_share: float
    unspaced: bool
    width: int
    separator: str


def read_delimited(text: str, wanted: Sequence[str], keep_empty: bool = False) -> pd.DataFrame:
    """Read text with any usual separator, or none."""
    if declared := _SEPARATOR_LINE.match(text):
        text = text[declared.end() :]
    layout = _best_layout(text, wanted, declared[1] if declared else _SEPARATORS)
    separator = layout.separator if layout else _NO_SEPARATOR
    check_rows(text, (row for _, row in _rows(text, separator) if row) if '"' in text else None, spare=TITLE_ROWS)
    notes = []
    if layout and separator == "\t" and _quotes_are_text(text, layout.width):
        grid = Grid.of(_rows(text, separator, quoting=csv.QUOTE_NONE))
        notes.append("Kept quotation marks as part of the texts, as they do not enclose cells.")
    else:
        grid = Grid.of(_rows(text, separator, strict=True, skipinitialspace=bool(layout and not layout.unspaced)))
    header = require_header(grid, wanted)
    _check_widths(grid, header)
    return tabulate(grid, header, notes, keep_empty=keep_empty)


def is_delimited(text: str, wanted: Sequence[str]) -> bool:
    """Whether text of unknown kind is a table rather than one text a line."""
    if _SEPARATOR_LINE.match(text):
        return True
    layout = _best_layout(text, wanted, _SEPARATORS)
    if layout is None:
        return False
    regular = layout.regular_share == 1
    return (layout.named or regular) if layout.unspaced else (layout.named and regular)


def _rows(text: str, separator: str, **dialect: Any) -> Iterator[tuple[int, Row]]:
    """Each row with the number of its first line."""
    csv.field_size_limit(MAX_BYTES)
    reader = csv.reader((line[0] for line in _LINE.finditer(text)), delimiter=separator, **dialect)
    number = 1
    try:
        for row in reader:
            yield number, row
            number = reader.line_num + 1
    except csv.Error as error:
        raise TextkinError(
            f"a quotation mark on line {number} is not closed at the end of its cell. Put the whole cell in quotes "
            'and double those inside it (""), or save the file again from a spreadsheet.'
        ) from error


def _best_layout(text: str, wanted: Sequence[str], separators: str) -> _Layout | None:
    """The best of the separators that split the header; None for a single column."""
    layouts = []
    for separator in separators:
        check_size(n_cells=text.count(separator))
        grid = Grid.of(islice(_rows(text, separator), SAMPLE_ROWS))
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


def _quotes_are_text(text: str, width: int) -> bool:
    """Many programs write tabs without quoting: each line is a full row, and some cell leaves a quote open."""
    if '"' not in text:
        return False
    lines = [line for line in text.split("\n") if line.strip()]
    if any(line.count("\t") != width - 1 for line in lines):
        return False
    try:
        return len(Grid.of(_rows(text, "\t", strict=True)).rows) < sum(1 for line in lines if line.strip('\t" '))
    except TextkinError:
        return True


def _check_widths(grid: Grid, header: Header) -> None:
    """Refuse ragged rows, whose cells could land in the wrong columns."""
    if not grid.rows:
        return
    names, body = grid.rows[header.first], grid.rows[header.end :]
    widths = set(map(len, body))
    if len(widths) == 1 and widths.pop() >= extent(names) and not any(any(row[len(names) :]) for row in body):
        return  # only the header, or only the rows, end in separators
    for number, row in zip(grid.numbers[header.end :], body, strict=True):
        if len(row) != len(names):
            raise TextkinError(
                f"line {number} has {len(row)} cell{'s' * (len(row) > 1)}, but line "
                f"{grid.numbers[header.first]} has {len(names)}. Give each row one cell a column, with quotes around "
                "texts that contain a separator or a line break, and remove lines that are not part of the table."
            )
