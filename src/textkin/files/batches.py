"""A table in batches: consecutive rows of a bounded size, each a table of strings with the same columns."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, TypeVar

from textkin.files.cells import check_size

if TYPE_CHECKING:
    import pandas as pd

BATCH_BYTES = 32_000_000
"""About 80,000 short texts."""
ROW_BYTES, CELL_BYTES = 200, 64
"""What Python needs for a row and for a cell, apart from their characters."""
Item = TypeVar("Item")


def weight(n_rows: int, n_columns: int, n_characters: int) -> int:
    """Estimate the memory that some rows take, in bytes."""
    return n_rows * (ROW_BYTES + CELL_BYTES * n_columns) + n_characters


def in_batches(items: Iterable[Item], weigh: Callable[[Item], int]) -> Iterator[tuple[list[Item], bool]]:
    """Group items up to the weight of a batch, and tell which group is the last. Without items, that one is empty."""
    batch: list[Item] = []
    total = 0
    for item in items:
        if total >= BATCH_BYTES:
            yield batch, False
            batch, total = [], 0
        batch.append(item)
        total += weigh(item)
    yield batch, True


def add_remarks(attrs: dict[Any, Any], batch: pd.DataFrame) -> None:
    """Add a batch's `attrs` to those of the whole table, with each note and warning once."""
    said = {
        kind: list(dict.fromkeys([*attrs.get(kind, ()), *batch.attrs.get(kind, ())])) for kind in ("notes", "warnings")
    }
    attrs.update(batch.attrs | said)


def joined(batches: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """Make one table of the batches, or refuse as soon as they pass the limits on what is held in memory."""
    import pandas as pd

    held: list[pd.DataFrame] = []
    attrs: dict[Any, Any] = {}
    n_rows = 0
    for batch in batches:
        n_rows += len(batch)
        check_size(n_rows=n_rows, n_cells=n_rows * len(batch.columns))
        add_remarks(attrs, batch)
        held.append(batch)
    table = pd.concat(held, ignore_index=True) if held[1:] else held[0]
    table.attrs = attrs
    return table
