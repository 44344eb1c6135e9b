"""Parquet files, whose typed values become the text that people would write for them."""

from __future__ import annotations

import json
from collections.abc import Iterator
from decimal import Decimal
from operator import itemgetter
from typing import IO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from textkin.errors import TextkinError
from textkin.files import batches
from textkin.files.cells import cell_text, check_size, make_table
from textkin.files.decoding import CHUNK_BYTES

_PIECE_ROWS, _CAREFUL_ROWS = 8192, 256
_LARGEST_DICTIONARY = 16_000_000  # bytes; Arrow keeps a dictionary of all that it has read of a row group


def read_parquet(stream: IO[bytes], limited: bool) -> Iterator[pd.DataFrame]:
    """Read a Parquet file in batches, without the unnamed index that pandas may have stored.

    If it is `limited`, a file beyond what is held in memory is refused.
    """
    try:
        file, rows = _open(stream, limited)
        above = 0
        for pieces, _ in batches.in_batches(_pieces(file, rows, limited), itemgetter(1)):
            table = pa.Table.from_batches(map(itemgetter(0), pieces), file.schema_arrow)
            yield make_table(_columns(table), above=above)
            above += len(table)
    except (pa.ArrowException, OSError) as error:
        raise TextkinError("it is not an intact Parquet file. Export or copy it again.") from error


def column_texts(values: pa.Array, field: pa.Field) -> list[str]:
    """The values of one column as strings."""
    if pa.types.is_dictionary(values.type):
        return column_texts(values.dictionary_decode(), field)
    if pa.types.is_string(values.type) or pa.types.is_large_string(values.type) or pa.types.is_integer(values.type):
        return values.cast(pa.large_string()).fill_null("").to_pylist()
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


def _columns(table: pa.Table) -> Iterator[tuple[str, list[str]]]:
    while any(pa.types.is_struct(field.type) for field in table.schema):
        table = table.flatten()
    kept = [
        pair for pair in zip(table.schema, table.columns, strict=True) if not pair[0].name.startswith("__index_level_")
    ]
    for position, (field, column) in enumerate(kept, 1):
        cells = [cell for chunk in column.chunks for cell in column_texts(chunk, field)]
        yield field.name.strip() or f"column {position}", cells


def _open(stream: IO[bytes], limited: bool) -> tuple[pq.ParquetFile, int]:
    """Open a file so that repeated strings stay stored once, and say how many rows can safely be read at a time."""
    metadata = pq.read_metadata(stream)
    groups = map(metadata.row_group, range(metadata.num_row_groups))
    chunks = [group.column(position) for group in groups for position in range(group.num_columns)]
    if limited:
        check_size(
            n_bytes=sum(chunk.total_uncompressed_size for chunk in chunks),
            n_rows=metadata.num_rows,
            n_columns=metadata.num_columns,
            n_cells=sum(chunk.num_values for chunk in chunks),
        )
    strings = {chunk.path_in_schema for chunk in chunks if chunk.physical_type == "BYTE_ARRAY"}
    expanded = strings & {
        chunk.path_in_schema
        for chunk in chunks
        if chunk.total_uncompressed_size > _LARGEST_DICTIONARY or any("DELTA" in name for name in chunk.encodings)
    }
    options = {"coerce_int96_timestamp_unit": "us", "buffer_size": CHUNK_BYTES, "pre_buffer": False}
    file = pq.ParquetFile(stream, metadata=metadata, read_dictionary=strings - expanded, **options)
    return file, _CAREFUL_ROWS if expanded else _PIECE_ROWS


def _pieces(file: pq.ParquetFile, rows: int, limited: bool) -> Iterator[tuple[pa.RecordBatch, int]]:
    """Yield runs of rows that are no heavier than a batch, each with its weight. They are measured unexpanded."""
    total = 0
    for group in range(file.num_row_groups):  # Arrow cannot read a nested dictionary across groups
        for read in file.iter_batches(rows, row_groups=[group], use_threads=False):
            size = sum(map(_expanded_bytes, read.columns))
            total += size
            if limited:
                check_size(n_bytes=total)
            each = batches.weight(1, file.metadata.num_columns, size // max(1, len(read)))
            step = max(1, batches.BATCH_BYTES // each)
            for start in range(0, len(read), step):
                yield (piece := read.slice(start, step)), each * len(piece)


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
