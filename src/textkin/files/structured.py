"""Formats that name their own columns: JSON Lines and Parquet."""

from __future__ import annotations

import json
from collections.abc import Iterator
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from textkin.errors import TextkinError
from textkin.files.cells import cell_text, check_size, make_table

if TYPE_CHECKING:
    import pandas as pd

_JSON = json.JSONDecoder(parse_float=Decimal, parse_constant=str, strict=False)


def read_json(text: str) -> pd.DataFrame:
    """Read one JSON value a line, or one JSON array. Each value is an object or just a text."""
    if text.lstrip().startswith("["):
        records = [_record(f"item {number}", value) for number, value in enumerate(_parse(text, 1), 1)]
    else:
        lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
        check_size(n_rows=len(lines))
        records = [_record(f"line {number}", _parse(line, number)) for number, line in lines]
    keys = dict.fromkeys(key for record in records for key in record)
    check_size(n_cells=len(keys) * len(records))
    return make_table((cell_text(key), [cell_text(record.get(key)) for record in records]) for key in keys)


def _parse(text: str, first_line: int) -> Any:
    try:
        return _JSON.decode(text)
    except (ValueError, ArithmeticError, RecursionError) as error:
        line = first_line + getattr(error, "lineno", 1) - 1
        raise TextkinError(
            f'line {line} is not valid JSON. Write one object a line, like {{"text": "..."}}, with nothing in between.'
        ) from error


def _record(place: str, value: Any) -> dict[str, Any]:
    if isinstance(value, dict):
        return value
    if value is None or isinstance(value, str):
        return {"text": value}
    raise TextkinError(f'{place} is neither a JSON object nor a text. Write each row like {{"text": "..."}}.')


def read_parquet(data: bytes) -> pd.DataFrame:
    """Read a Parquet file, without the unnamed index that pandas may have stored."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    def columns(table: pa.Table) -> Iterator[tuple[str, list[str]]]:
        for name, column in zip(table.column_names, table.columns, strict=True):
            if not name.startswith("__index_level_"):
                values = column.cast(pa.string()) if pa.types.is_floating(column.type) else column
                yield name, [cell_text(value) for value in values.to_pylist()]

    try:
        file = pq.ParquetFile(pa.BufferReader(data))
        check_size(n_rows=file.metadata.num_rows, n_cells=file.metadata.num_rows * file.metadata.num_columns)
        table = file.read()
    except (pa.ArrowException, OSError) as error:
        raise TextkinError("it is not an intact Parquet file. Export or copy it again.") from error
    return make_table(columns(table))
