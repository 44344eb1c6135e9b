"""A table on disk, in Arrow's format, from which any rows can be read without holding the others."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise
from pathlib import Path
from typing import IO, Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa

from textkin.files.batches import add_remarks
from textkin.storage import atomic


class Spool:
    """Iterating over it gives its batches, as often as is wanted. There is always one, though it may be empty."""

    def __init__(self, source: Path | IO[bytes]) -> None:
        file = pa.OSFile(str(source)) if isinstance(source, Path) else source
        self._reader = pa.ipc.open_file(file, options=pa.ipc.IpcReadOptions(use_threads=False))
        self._empty, closing = self._reader.get_batch_with_custom_metadata(self._reader.num_record_batches - 1)
        contents = json.loads(closing["contents"])
        self._starts: list[int] = contents["starts"]
        self.column_bytes: dict[str, int] = contents["bytes"]
        self.attrs: dict[Any, Any] = contents["attrs"]
        """The notes and warnings of all batches."""

    @classmethod
    def write(cls, file: IO[bytes], batches: Iterable[pd.DataFrame]) -> Self:
        """Store one batch or more, whose columns hold strings or numbers, in an open file."""
        first = next(batches := iter(batches))
        kinds = {name: cells.dtype for name, cells in first.items()}
        schema = pa.schema(
            (name, pa.from_numpy_dtype(kind) if kind.kind in "iuf" else pa.large_string())
            for name, kind in kinds.items()
        )
        starts, sizes, attrs = [0], Counter(dict.fromkeys(schema.names, 0)), dict[Any, Any]()
        options = pa.ipc.IpcWriteOptions(compression="zstd", use_threads=False)
        with pa.ipc.new_file(file, schema, options=options) as writer:
            for batch in chain([first], batches):
                add_remarks(attrs, batch)
                table = pa.table([pa.array(batch[field.name], field.type) for field in schema], schema=schema)
                sizes.update({name: table[name].nbytes for name in schema.names})
                for piece in filter(len, table.combine_chunks().to_batches()):
                    writer.write_batch(piece)
                    starts.append(starts[-1] + len(piece))
            contents = json.dumps({"starts": starts, "bytes": sizes, "attrs": attrs})
            writer.write_batch(pa.RecordBatch.from_pylist([], schema), custom_metadata={"contents": contents})
        file.flush()
        return cls(file)

    @classmethod
    def save(cls, path: Path, batches: Iterable[pd.DataFrame]) -> Self:
        """Store batches under a name, which they get only once they are all there."""
        with atomic(path) as scratch, scratch.open("w+b") as file:
            cls.write(file, batches)
        return cls(path)

    def __len__(self) -> int:
        return self._starts[-1]

    def __iter__(self) -> Iterator[pd.DataFrame]:
        return self.between(0, len(self)) if len(self) else iter([self._empty.to_pandas()])

    def between(self, start: int, stop: int) -> Iterator[pd.DataFrame]:
        """Yield the rows from `start` up to `stop`, in batches."""
        for number, (first, end) in enumerate(pairwise(self._starts)):
            if max(first, start) < min(end, stop):
                yield self._reader.get_batch(number)[max(0, start - first) : stop - first].to_pandas()

    def take(self, rows: Sequence[int] | np.ndarray, columns: Sequence[str] | None = None) -> pd.DataFrame:
        """Gather some rows, given in ascending order, into a table with the notes and warnings of the whole."""
        rows, names = np.asarray(rows, int), columns or self._empty.schema.names
        pieces = [
            self._reader.get_batch(number).select(names).take(rows[low:high] - self._starts[number])
            for number, (low, high) in enumerate(pairwise(np.searchsorted(rows, self._starts)))
            if low < high
        ]
        table = pa.Table.from_batches([self._empty.select(names), *pieces]).to_pandas()
        table.attrs = self.attrs
        return table

    def draw(self, most_rows: int, most_bytes: int, columns: Sequence[str]) -> np.ndarray:
        """Choose rows at random, or all if they are few. Their cells in `columns` take about `most_bytes` at most."""
        size = sum(self.column_bytes[name] for name in columns)
        count = min(most_rows, len(self), max(1, most_bytes * len(self) // max(1, size)))
        return np.sort(np.random.default_rng(0).choice(len(self), count, replace=False))
