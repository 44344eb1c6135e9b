"""Writing a folder of results for rows that come in batches."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import reduce
from operator import add
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from textkin.clustering.predictor import Assignment
from textkin.describe.result import Result
from textkin.describe.totals import Totals
from textkin.files import cells
from textkin.files.spreadsheet import write_csv_batches
from textkin.outputs.cells import row_marks
from textkin.outputs.folder import ASSIGNMENTS, PRIVATE, ROWS, write_views
from textkin.outputs.ledger import Ledger
from textkin.outputs.source import Source
from textkin.outputs.tables import assignment_table, row_table
from textkin.progress import counting
from textkin.text.collection import BLANK, Texts


class Batch(NamedTuple):
    """Some consecutive rows, and what those of them with a text were given."""

    table: pd.DataFrame
    filled: np.ndarray
    """Whether each row has a text."""
    found: Assignment
    digests: np.ndarray
    """Of the cleaned texts."""


def write_batches(
    folder: Path, result: Result, source: Source, batches: Iterable[Batch], n_rows: int, sampled: np.ndarray
) -> dict[str, Any]:
    """Write what `write_results` does for a file of `n_rows`, of which `result` and `source` hold those `sampled`.

    A table that is too long to be opened again gets no ledger.
    """
    model, counts, added, entries = result.model, list[Totals](), list[str](), list[tuple[np.ndarray, ...]]()

    def tables() -> Iterator[pd.DataFrame]:
        done = 0
        for table, filled, found, digests in batches:
            with counting("Writing the rows", done, len(table), n_rows):
                n_texts = len(found.leaves)
                texts = Texts([""] * n_texts, np.where(filled, filled.cumsum() - 1, BLANK), np.ones(n_texts, int))
                assignments = assignment_table(model, texts, found, result.provenance.options)
                rows, added[:] = row_table(replace(source, table=table), assignments)
                counts.append(Totals.count(model, texts, found))
                if n_rows <= cells.MAX_ROWS:
                    entries.append((filled, digests, row_marks(rows, added)[filled], *found))
            yield rows
            done += len(table)

    warnings = write_csv_batches(folder / ROWS, tables(), ROWS)
    (folder / PRIVATE).mkdir()
    if entries:
        filled, digests, marks, *found = map(np.concatenate, zip(*entries, strict=True))
        entries.clear()
        Ledger.of_rows(filled, digests, marks, Assignment(*found)).write(folder / ASSIGNMENTS)
    totals = replace(reduce(add, counts), sampled=sampled if len(sampled) < n_rows else None)
    return write_views(folder, result, source, totals, added, warnings)
