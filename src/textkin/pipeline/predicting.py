"""Assigning a file's texts with a saved model, a batch at a time, so that the file may be of any size."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import numpy as np
import pandas as pd

from textkin.clustering.prototypes import UNFAMILIAR
from textkin.errors import TextkinError
from textkin.files.destination import check_file, replacing
from textkin.files.spool import Spool
from textkin.files.writing import check_output, write_table
from textkin.model.model import Model
from textkin.model.saving import model_folder, read_model
from textkin.options import Options
from textkin.outputs.source import Columns, Source
from textkin.outputs.tables import assignment_table, row_table
from textkin.pipeline.jobs import batches_of, read_vectors, source_in, warnings_on_new_texts
from textkin.progress import announce, counting
from textkin.text.cleaning import Kind, notes_on_cleaning
from textkin.text.collection import Texts
from textkin.text.languages import Language

LANGUAGE_ROWS, LANGUAGE_BYTES = 10_000, 20_000_000


def predict_file(
    saved: Path,
    path: Path,
    output: Path,
    columns: Sequence[str],
    vectors: Path | None,
    options: Options,
    overwrite: bool,
    encoding: str | None = None,
) -> dict[str, Any]:
    """Write a file's rows with the clusters that a saved model gives them. Returns a summary like a run's record.

    The file is read to its end before any text is assigned, so that a fault in its last line costs little. The rows
    wait in files that have no name, beside the output, so that a kill leaves none behind.
    """
    check_output(output)
    inputs, wanted = [path, vectors, model_folder(saved)], Columns(tuple(columns))
    check_file(output, overwrite, inputs)
    model = read_model(saved)
    model.require_predictor()
    if "min_confidence" in options.model_fields_set:
        model = replace(model, min_confidence=options.min_confidence)
    beside = next(folder for folder in output.absolute().parents if folder.exists())
    with TemporaryFile(dir=beside) as read, TemporaryFile(dir=beside) as assigned:
        rows = Spool.write(read, batches_of(path, wanted, encoding, model.text_columns))
        check_output(output, rows)
        source, notes = source_in(path, rows, wanted, model.text_columns)
        warnings = warnings_on_new_texts(model, source, wanted, _languages(model, rows, source))
        run = _Run(model, options, source)
        results = Spool.write(assigned, run.assigned(rows, read_vectors(vectors)))
        announce("Writing the results")
        with replacing(output, overwrite, inputs) as scratch:
            warnings += write_table(scratch, output, results, source.text_columns(run.added))
    names = model.themes.cluster_names
    sizes = [run.sizes[number] for number in range(len(names))]
    counts = {"rows": len(rows), "assigned": sum(sizes), "names": names, "sizes": sizes}
    return counts | {"notes": [*notes, *run.notes()], "warnings": warnings}


@dataclass
class _Run:
    """Assigns batches, and counts what the summary tells of them."""

    model: Model
    options: Options
    source: Source
    added: list[str] = field(default_factory=list)
    """The names that our columns got."""
    sizes: Counter[int] = field(default_factory=Counter)
    set_aside: Counter[Kind] = field(default_factory=Counter)
    unfamiliar: Counter[bool] = field(default_factory=Counter)

    def assigned(self, rows: Spool, vectors: np.ndarray | None) -> Iterator[pd.DataFrame]:
        """Yield each batch with our columns."""
        if vectors is not None and vectors.shape[:1] != (len(rows),):
            raise TextkinError(
                f"The vectors have shape {vectors.shape}. Give a matrix of numbers with {len(rows):,} rows."
            )
        done = 0
        for batch in rows:
            with counting("Assigning the rows", done, len(batch), len(rows)):
                source = replace(self.source, table=batch)
                table, self.added = row_table(source, self._assignments(_texts(source, vectors, done)))
            yield table
            done += len(batch)

    def notes(self) -> Iterator[str]:
        yield from notes_on_cleaning(self.set_aside)
        if total := self.unfamiliar.total():
            yield (
                f"Texts that look unfamiliar, with a novelty of {UNFAMILIAR} or more: {self.unfamiliar[True]:,} "
                f"({self.unfamiliar[True] / total:.0%}). Among texts like the fitted ones, up to {1 - UNFAMILIAR:.0%} "
                "do. `textkin update` looks for new themes."
            )

    def _assignments(self, texts: Texts) -> pd.DataFrame:
        texts = texts.cleaned_by(self.model.cleaner)
        found = self.model.assign(texts, self.options.device, self.options.cache)
        table = assignment_table(self.model, texts, found, self.options)
        self.set_aside.update(texts.set_aside)
        self.sizes.update(table["cluster"].tolist())
        if "novelty" in table:
            self.unfamiliar.update((table["novelty"].dropna() >= UNFAMILIAR).tolist())
        return table


def _texts(batch: Source, vectors: np.ndarray | None, above: int) -> Texts:
    try:
        return batch.texts(None if vectors is None else vectors[above : above + len(batch.table)])
    except TextkinError as error:
        raise TextkinError(f"{error} Row 1 is here the file's row {above + 1:,}.") if above else error from None


def _languages(model: Model, rows: Spool, source: Source) -> list[Language]:
    """Estimate from a sample how many of the rows are in each language, if an encoder is to read them."""
    if not model.encoder:
        return []
    drawn = rows.draw(LANGUAGE_ROWS, LANGUAGE_BYTES, source.columns.text)
    found = replace(source, table=rows.take(drawn, source.columns.text)).texts().languages
    return [language._replace(rows=language.rows * len(rows) // len(drawn)) for language in found]
