"""Parquet files, whose typed values become the text that people would write for them."""

from __future__ import annotations

import json
from collections.abc import Iterator
from decimal import Decimal

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from textkin.errors import TextkinError
from textkin.files.cells import cell_text, check_size, make_table


def read_parquet(data: bytes) -> pd.DataFrame:
    """Read a Parquet file, without the unnamed index that pandas may have stored."""
    try:
        table = _load(data)
    except (pa.ArrowException, OSError) as error:
        raise TextkinError("it is not an intact Parquet file. Export or copy it again.") from error
    while any(pa.types.is_struct(field.type) for field in table.schema):
        table = table.flatten()
    return make_table(
        (field.name, [cell for chunk in column.chunks for cell in column_texts(chunk, field)])
        for field, column in zip(table.schema, table.columns, strict=True)
        if not field.name.startswith("__index_level_")
    )


def column_texts(values: pa.Array, field: pa.Field) -> list[str]:
    """The values of one column as strings."""
    if pa.types.is_dictionary(values.type):
        distinct = column_texts(values.dictionary, field)
        return ["" if index is None else distinct[index] for index in values.indices.to_pylist()]
    if frequency := _period_frequency(field):
        ordinals = getattr(values, "storage", values).fill_null(pd.NaT.value).to_numpy()
        periods = pd.PeriodIndex.from_ordinals(ordinals, freq=frequency)
        return periods.astype(str).where(periods.notna(), "").tolist()
    if pa.types.is_floating(values.type):
        shortest = values.cast(pa.string()).to_pylist()
        return [
            "" if number in (None, "nan") else cell_text(Decimal(number)) if "e" in number else number
            for number in shortest
        ]
    if pa.types.is_timestamp(values.type):
        written = pc.replace_substring_regex(values.cast(pa.string()), r"\.0+($|[Z+-])", r"\1")
        values = pc.replace_substring_regex(pc.replace_substring(written, "Z", "+0000"), r"([+-]\d\d)(\d\d)$", r"\1:\2")
    return [
        _binary_text(value) if isinstance(value, bytes) else cell_text(value)
        for value in values.cast(_with_times_as_text(values.type)).to_pylist()
    ]


def _load(data: bytes) -> pa.Table:
    """The file's table, within the limits. Repeated strings stay stored once, so that they are measured unexpanded."""
    metadata = pq.read_metadata(pa.BufferReader(data))
    groups = map(metadata.row_group, range(metadata.num_row_groups))
    chunks = [group.column(position) for group in groups for position in range(group.num_columns)]
    check_size(
        n_bytes=sum(chunk.total_uncompressed_size for chunk in chunks),
        n_rows=metadata.num_rows,
        n_columns=metadata.num_columns,
        n_cells=sum(chunk.num_values for chunk in chunks),
    )
    strings = {chunk.path_in_schema for chunk in chunks if chunk.physical_type == "BYTE_ARRAY"}
    deltas = {chunk.path_in_schema for chunk in chunks if any("DELTA" in name for name in chunk.encodings)}
    file = pq.ParquetFile(pa.BufferReader(data), read_dictionary=strings - deltas, coerce_int96_timestamp_unit="us")
    batches, size = [], 0
    for batch in _batches(file, 256 if strings & deltas else 65_536):
        size += sum(map(_expanded_bytes, batch.columns))
        check_size(n_bytes=size)
        batches.append(batch)
    return pa.Table.from_batches(batches, file.schema_arrow)


def _batches(file: pq.ParquetFile, rows: int) -> Iterator[pa.RecordBatch]:
    for group in range(file.num_row_groups):  # Arrow cannot read a nested dictionary across groups
        yield from file.iter_batches(rows, row_groups=[group])


def _expanded_bytes(values: pa.Array) -> int:
    if pa.types.is_dictionary(values.type):
        return pc.sum(pc.binary_length(values.dictionary).take(values.indices)).as_py() or 0
    if pa.types.is_struct(values.type):
        return sum(map(_expanded_bytes, values.flatten()))
    return _expanded_bytes(values.values) if hasattr(values, "values") else values.nbytes


def _period_frequency(field: pa.Field) -> str | None:
    """The frequency of a column of pandas periods, whether or not pandas has told Arrow of that type."""
    metadata = field.metadata or {}
    if metadata.get(b"ARROW:extension:name") == b"pandas.period":
        return json.loads(metadata[b"ARROW:extension:metadata"])["freq"]
    return getattr(field.type, "freq", None)


def _with_times_as_text(kind: pa.DataType) -> pa.DataType:
    """The type with strings for its dates and times, some of which Python's own types cannot hold."""
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        return pa.string()
    if pa.types.is_struct(kind):
        return pa.struct([field.with_type(_with_times_as_text(field.type)) for field in kind])
    if pa.types.is_map(kind):
        return pa.map_(_with_times_as_text(kind.key_type), _with_times_as_text(kind.item_type))
    if pa.types.is_list(kind) or pa.types.is_large_list(kind):
        return pa.large_list(_with_times_as_text(kind.value_type))
    return kind


def _binary_text(value: bytes) -> str:
    """Some writers store texts as bytes, which Parquet means to be UTF-8. Other bytes are shown as escapes."""
    return value.decode("utf-8", "backslashreplace")
