"""JSON and JSON Lines, in the layouts that APIs and pandas write."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import islice
from typing import TYPE_CHECKING, Any

from textkin.errors import TextkinError
from textkin.files.cells import cell_text, check_rows, check_size, make_table
from textkin.files.grid import SAMPLE_ROWS, Grid, tabulate
from textkin.files.header import count_names, is_header, require_header

if TYPE_CHECKING:
    import pandas as pd

_JSON = json.JSONDecoder(parse_float=Decimal, parse_constant=str, strict=False)
_SPACE, _COMMA, _ARRAY = re.compile(r"\s*"), re.compile(r"[\s,]*"), re.compile(r"\s*\[")
_OPENING = re.compile(r'\s*(?:(?:\[\s*)?\{\s*"|\[\s*(?:\[\s*)?"(?:[^"\\\n]|\\.)*+"\s*,)')
_DEEPEST = 5
_MOST_FIELDS = 100  # an object with more keys than this is a lookup table, not a group of fields


class _Collection:
    """Rows somewhere in a JSON document, with the keys that lead to them, their fields and their rough size."""

    def __init__(self, path: str, rows: list[Any]) -> None:
        self.path, self.rows, sample = path, rows, rows[:SAMPLE_ROWS]
        self.fields = {field for row in sample if isinstance(row, dict) for field in row}
        self.size = len(str(sample)) * max(1, len(rows) / SAMPLE_ROWS)


def is_json(text: str) -> bool:
    """Whether text of unknown kind opens as JSON objects or arrays do."""
    return bool(_OPENING.match(text))


def read_json(text: str, wanted: Sequence[str]) -> pd.DataFrame:
    """Read a series of JSON values as a row each, or the rows that a single value holds."""
    check_size(n_cells=text.count(","))
    if array := _ARRAY.match(text):
        check_rows(text, _values(text, array.end(), _COMMA), between=",")
    check_rows(text, _values(text))
    rows, notes = list(_values(text)), list[str]()
    if len(rows) == 1:
        rows, notes = _rows_within(rows[0], wanted)
    check_size(n_rows=len(rows))
    if rows and all(isinstance(row, list) for row in rows):
        grid = Grid.of((number, [cell_text(value) for value in row]) for number, row in enumerate(rows, 1))
        return tabulate(grid, require_header(grid, wanted), notes)
    return make_table(_columns([_record(number, row) for number, row in enumerate(rows, 1)], ""), notes)


def _values(text: str, start: int = 0, gap: re.Pattern[str] = _SPACE) -> Iterator[Any]:
    """The JSON values that follow one another: usually one a line or, with commas as the `gap`, an array's."""
    end = start
    while (position := gap.match(text, end).end()) < len(text):  # type: ignore[union-attr]
        if start and text[position] == "]":
            return
        try:
            value, end = _JSON.raw_decode(text, position)
        except (ValueError, ArithmeticError, RecursionError) as error:
            fault = position if end else len(text[: getattr(error, "pos", position)].rstrip())
            raise TextkinError(
                f"line {_line(text, fault)} is not valid JSON. Correct it, or export the file again: as one JSON "
                'document, or with one object a line, like {"text": "..."}.'
            ) from error
        if isinstance(value, int | Decimal):
            raise _not_a_row(f"line {_line(text, position)}")
        yield value


def _line(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


def _rows_within(document: Any, wanted: Sequence[str]) -> tuple[list[Any], list[str]]:
    """The collection that has the wanted fields or, failing that, the most content; and a note that says which."""
    found = [_Collection(path, rows) for path, rows in _collections(document, "", wanted)]
    if not found:
        return [document], []
    best, *others = sorted(found, key=lambda one: (-count_names([*one.fields, one.path], wanted), -one.size))
    if not best.path:
        return best.rows, []
    own = sum(len(value) for key, value in document.items() if isinstance(value, str) and is_header([key], wanted))
    if own > best.size or (own and not best.fields):
        return [document], []  # one row of JSON Lines, with a list among its fields
    if not best.fields and count_names([best.path], wanted):
        return [{best.path: row} for row in best.rows], []
    for other in others:
        if other.fields == best.fields and (best.fields or 3 * other.size > best.size):
            raise TextkinError(
                f"both '{best.path}' and '{other.path}' hold rows of one kind. Save those that you mean as one array."
            )
    rest = f", not {', '.join(repr(other.path) for other in others[:5])}" if others else ""
    return best.rows, [f"Read the rows under '{best.path}'{rest}."]


def _collections(value: Any, path: str, wanted: Sequence[str]) -> Iterator[tuple[str, list[Any]]]:
    """Each collection of rows within a value, with the keys that lead to it."""
    if isinstance(value, list):
        if not path or any(isinstance(row, dict | list | str) for row in value[:SAMPLE_ROWS]):
            yield path, value
    elif isinstance(value, dict):
        if rows := _rows_of_table(value, wanted):
            yield path, rows
        elif path.count(".") < _DEEPEST:
            for key, part in value.items():
                yield from _collections(part, f"{path}.{key}" if path else key, wanted)


def _rows_of_table(table: dict[str, Any], wanted: Sequence[str]) -> list[dict[str, Any]]:
    """The rows of an object that is a table: by columns, by the rows' keys, or with names and data apart."""
    names, data, parts = table.get("columns"), table.get("data", table.get("rows")), list(table.values())
    if isinstance(names, list) and isinstance(data, list) and all(_is_list_of(len(names), row) for row in data):
        names = [cell_text(name.get("name", name) if isinstance(name, dict) else name) for name in names]
        return [dict(zip(names, row, strict=True)) for row in data]
    if not parts:
        return []
    first, keys = parts[0], list(islice(table, SAMPLE_ROWS))
    if isinstance(first, list) and all(_is_list_of(len(first), part) for part in parts):
        if (len(parts) > 1 or is_header(keys, wanted)) and not any(isinstance(cell, dict | list) for cell in first):
            return [dict(zip(table, row, strict=True)) for row in zip(*parts, strict=True)]
    elif all(isinstance(part, dict) for part in parts):
        if all(part.keys() == first.keys() for part in parts) and _names_columns(keys, list(first), wanted):
            return [{name: column[key] for name, column in table.items()} for key in first]
        if len(parts) > 1 and 2 * sum(not first.keys().isdisjoint(part) for part in parts) > len(parts) + 1:
            return [part if key.isdecimal() and "id" in part else {"key": key} | part for key, part in table.items()]
    elif all(isinstance(part, str | None) for part in parts) and _are_row_keys(keys):
        return [{"key": key, "text": text} for key, text in table.items()]
    return []


def _is_list_of(length: int, value: Any) -> bool:
    return isinstance(value, list) and len(value) == length


def _are_row_keys(keys: list[str]) -> bool:
    return len(keys) > 1 and all(re.search(r"\d", key) for key in keys[:SAMPLE_ROWS])


def _names_columns(outer: list[str], inner: list[str], wanted: Sequence[str]) -> bool:
    """Whether, in an object of objects, the outer keys name the columns and the inner ones the rows."""
    if len(outer) == 1:
        return is_header(outer, wanted) and _are_row_keys(inner)
    outer_sign, inner_sign = (
        (count_names(keys, wanted), is_header(keys, ()), not all(map(str.isdecimal, keys)), -len(keys))
        for keys in (outer, inner)
    )
    return outer_sign > inner_sign


def _record(number: int, value: Any) -> dict[str, Any]:
    if isinstance(value, dict):
        return value
    if value is None or isinstance(value, str):
        return {"text": value}
    raise _not_a_row(f"item {number}")


def _not_a_row(place: str) -> TextkinError:
    return TextkinError(f'{place} is neither a JSON object nor a text. Write each row like {{"text": "..."}}.')


def _columns(records: list[dict[str, Any]], prefix: str) -> Iterator[tuple[str, list[str]]]:
    """A column for each key. The fields of a nested object get columns of their own, named `outer.inner`."""
    keys = dict.fromkeys(key for record in records for key in record)
    check_size(n_columns=len(keys), n_cells=len(keys) * len(records))
    for key in keys:
        values = [record.get(key) for record in records]
        nested = prefix.count(".") < _DEEPEST and all(value is None or isinstance(value, dict) for value in values)
        if nested and 0 < len({field for value in values for field in value or ()}) <= _MOST_FIELDS:
            yield from _columns([value or {} for value in values], f"{prefix}{key}.")
        else:
            yield cell_text(prefix + key), [cell_text(value) for value in values]
