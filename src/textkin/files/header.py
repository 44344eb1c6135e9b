"""Which rows of a sheet or delimited file name its columns."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import zip_longest
from statistics import median

from textkin.errors import TextkinError
from textkin.files.columns import TEXT_NAMES, name_key
from textkin.files.grid import SAMPLE_ROWS, TITLE_ROWS, Grid, Header, Row, extent

_LONGEST_NAME = 1000
_USUAL_NAMES = TEXT_NAMES | {"id", "label", "category", "date", "title", "subject", "name"}
_FIGURES = re.compile(r"\W*\d[\d\W]*")  # a number, date or time
_VALUE_KINDS = {
    "figures": _FIGURES,
    "date": re.compile(r"\d{4}-\d\d-\d\dT.*|(?=.*\b\d\d?\b)(?=.*\b\d{4}\b)(?:[\d\W]*[^\W\d]{1,9}\b){1,4}[\d\W]*"),
    "hash": re.compile(r"(?i)(?=.*\d)[\da-f-]{8,}"),
    "address": re.compile(r"[^\s@]+@[^\s@]+|https?://\S+"),
    "code": re.compile(r"(?P<prefix>[^\W\d]{1,12}[-_#/ ]?)\d[\d_-]*"),
}
_LONGEST_VALUE = 200
_ENOUGH_ROWS = 4  # to tell what a column's values look like
_SURVEY_MARK = re.compile(r'(?i)open-ended response|\{"ImportId":.*\}')  # of SurveyMonkey and Qualtrics
_UNIT = re.compile(r"\[.{1,12}\]|\(\D{1,12}\)|[$€£¥%]")
_NO_VALUE = re.compile(r"(?i)\W*(?:n/?a|nan|null|none|unknown|missing|tbd)?\W*")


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


def find_header(grid: Grid, wanted: Sequence[str]) -> int:
    """The index of the header: the first row, unless its names or its shape show that a later one is."""
    rows = grid.rows[:SAMPLE_ROWS]
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    extents = [extent(row) for row in rows]
    asked = [count_names(row, wanted) for row in rows]
    usual = [count_names(row, _USUAL_NAMES) for row in rows]
    gaps = [index for index in range(1, len(rows)) if grid.gap_above(index)]
    header = 0
    for index, row in enumerate(rows[1:TITLE_ROWS], 1):
        fullest = max(filled[:index])
        fuller = filled[index] > fullest
        set_apart = index in gaps and index + 1 not in gaps and filled[index] >= fullest
        if is_spaced(row) and (asked[header] or usual[header]):
            found = False  # prose with commas
        elif asked[index] and not any(asked[index + 1 :]):
            found = fuller or (not asked[header] and (set_apart or (index == 1 and not usual[header])))
        elif asked[header] or any(_FIGURES.fullmatch(cell) or _SURVEY_MARK.fullmatch(cell) for cell in row):
            found = False
        elif usual[index] > usual[header]:
            remarks = all(above[0].startswith("# ") for above in rows[:index])
            found = fuller or remarks or (set_apart and (usual[index] > 1 or (filled[index] == 1 and index == gaps[0])))
        else:
            below_title = set_apart or (fullest == 1 and not usual[header])
            found = fuller and below_title and median(extents[index:]) > max(extents[:index]) and not is_spaced(row)
        if found:
            header = index
    return header


def require_header(grid: Grid, wanted: Sequence[str]) -> Header:
    """The rows that name the columns: one, several, or plainly none. One that may be a row of data is refused."""
    if not grid.rows:
        return Header((), 0, 0)
    first = find_header(grid, wanted)
    names, *below = grid.rows[first : first + SAMPLE_ROWS]
    columns = [_Column(cells) for cells in zip_longest(*below[2:] if len(below) > 9 else below, fillvalue="")]
    if not count_names(names, wanted) and _is_plainly_data(names, columns):
        return Header([f"column {position}" for position in range(1, extent(names) + 1)], first, first)
    if not is_header(names, wanted) and _may_be_data(names, below, columns):
        raise TextkinError(
            f"line {grid.numbers[first]} looks like data, not column names. Add a line of names above it or, "
            "if it is the header, name the text column with --text-column."
        )
    further = max((n for n, row in enumerate(below[:2], 1) if _continues_header(row, names, columns)), default=0)
    return Header(_joint_names(names, below[0], wanted) if further else names, first, first + 1 + further)


class _Column:
    """What the values of a column look like."""

    def __init__(self, cells: Row) -> None:
        filled = [cell.strip() for cell in cells if cell.strip()]
        kind, count = max(Counter(map(_value_kind, filled)).items(), key=lambda item: item[1], default=("", 0))
        self.kind = kind if count >= max(_ENOUGH_ROWS, 0.9 * len(filled)) else ""
        self.complete = count == len(cells)
        self.prose = not self.kind and len(filled) >= _ENOUGH_ROWS and median(map(_count_words, filled)) >= 4
        self.values = frozenset(filled)
        self.categorical = 0 < _ENOUGH_ROWS * len(self.values) <= len(filled)


def _value_kind(cell: str) -> str:
    """The pattern that a value follows, such as a date or an id that begins with "T-"; for words, none."""
    if len(cell) <= _LONGEST_VALUE:
        for kind, pattern in _VALUE_KINDS.items():
            if found := pattern.fullmatch(cell.strip()):
                return kind + found.groupdict().get("prefix", "")
    return ""


def _count_words(cell: str) -> int:
    return len(cell[:_LONGEST_NAME].split())


def _is_plainly_data(row: Row, columns: list[_Column]) -> bool:
    """Whether the row has an id, date or number wherever the others do, and a text wherever they have texts."""
    if not any(column.kind for column in columns) or not any(column.prose for column in columns):
        return False
    return all(
        _count_words(cell) >= 3 if column.prose else _value_kind(cell) == column.kind
        for cell, column in zip(row, columns, strict=False)
    )


def _may_be_data(row: Row, below: list[Row], columns: list[_Column]) -> bool:
    """Whether the row has a value, a cell that recurs in its column, or a sentence with nothing to mark it a name."""
    cells = [cell.strip()[:_LONGEST_NAME] for cell in row if cell.strip()]
    if len(cells) == 1 and (cells[0].endswith(tuple(".!?。！？")) or _count_words(cells[0]) > 4):
        return True
    recurs = any(a == b != "" for other in below if other != row for a, b in zip(row, other, strict=False))
    if recurs or any(_FIGURES.fullmatch(cell) for cell in cells):
        return True
    if typed := [(cell, column) for cell, column in zip(row, columns, strict=False) if column.kind]:
        return all(_value_kind(cell) == column.kind for cell, column in typed)
    statement = any(_count_words(cell) > 6 and not cell.endswith(("?", ":", "]", ")")) for cell in cells)
    return statement and not any(column.categorical for column in columns)


def _continues_header(row: Row, names: Row, columns: list[_Column]) -> bool:
    """Whether a row below the names says more about the columns: questions, kinds of answer or units."""
    cells = [(cell.strip(), name, column) for cell, name, column in zip(row, names, columns, strict=False)]
    if any(_SURVEY_MARK.fullmatch(cell) for cell, _, _ in cells):
        return True
    typed = [(cell, column) for cell, _, column in cells if column.kind]
    if row == names or not typed or any(_value_kind(cell) for cell, _ in typed):
        return False
    if any(cell and _letters(cell) == _letters(name) for cell, name, column in cells if cell not in column.values):
        return True
    words = {cell for cell, column in typed if cell not in column.values and not _NO_VALUE.fullmatch(cell)}
    if len(words) > 1 or any(_UNIT.fullmatch(cell) for cell, _ in typed):
        return True
    labels = [0 < _count_words(cell) <= 3 for cell, _, column in cells if column.prose]
    return sum(column.complete and not cell for cell, column in typed) > 1 and all(labels or [False])


def _letters(name: str) -> str:
    return name_key(name[:_LONGEST_NAME]).replace(" ", "").replace("_", "")


def _joint_names(upper: Row, lower: Row, wanted: Sequence[str]) -> list[str]:
    """One name a column from a header of two rows: the upper one, unless it is blank or only the lower is wanted."""
    return [
        other if not name.strip() or count_names([other], wanted) > count_names([name], wanted) else name
        for name, other in zip_longest(upper, lower, fillvalue="")
    ]
