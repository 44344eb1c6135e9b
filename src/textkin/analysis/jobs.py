"""Clustering a file, and assigning another file's texts."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from textkin.analysis import outputs
from textkin.analysis.clustering import Outcome, Remarks, cluster
from textkin.analysis.destination import check_free, staged
from textkin.analysis.model_files import model_folder, read_model
from textkin.analysis.options import Options
from textkin.describe.breakdowns import grouping
from textkin.encoders.choice import language_warning
from textkin.errors import TextkinError
from textkin.files.cells import cell_text
from textkin.files.columns import find_column, name_key, text_column
from textkin.files.reading import read_table
from textkin.files.spreadsheet import write_csv
from textkin.progress import announce
from textkin.storage import atomic
from textkin.text.collection import Texts


@dataclass(frozen=True)
class Columns:
    """Which of a table's columns play which part."""

    text: str | None = None
    label: str | None = None
    by: str | None = None
    date_format: str | None = None

    def found_in(self, table: pd.DataFrame) -> "Columns":
        label, by = (name and find_column(table, name) for name in (self.label, self.by))
        unlabelled = table.drop(columns=label) if label and not self.text and len(table.columns) > 1 else table
        text = text_column(unlabelled, self.text)
        if text == label:
            raise TextkinError(f"'{text}' cannot hold both the texts and their labels. Name another column for one.")
        return replace(self, text=text, label=label, by=by)

    def context(self, table: pd.DataFrame, title: str) -> outputs.Context:
        classes = table[self.label] if self.label else None
        return outputs.Context(title, classes, grouping(table[self.by], self.date_format) if self.by else None)


def cluster_file(
    path: Path, folder: Path, options: Options, wanted: Columns, vectors: Path | None, overwrite: bool
) -> dict[str, Any]:
    """Returns the run's record."""
    with staged(folder, outputs.FILES, overwrite, [path]) as stage:
        table, columns, notes = read_input(path, wanted)
        context = columns.context(table, "standard input" if str(path) == "-" else cell_text(path.resolve().name))
        outcome = cluster(Texts.of(table[columns.text], _read_vectors(vectors)), options)
        outcome.remarks.notes[:0] = notes
        return write_outcome(stage, outcome, table, columns, context, options)


def write_outcome(
    folder: Path, outcome: Outcome, table: pd.DataFrame, columns: Columns, context: outputs.Context, options: Options
) -> dict[str, Any]:
    outcome = replace(outcome, model=replace(outcome.model, text_column=columns.text))
    parts = asdict(columns) | {"added": outputs.added_columns(table)}
    return outputs.write_results(folder, outcome, table, context, options, parts)


def predict_file(
    saved: Path, path: Path, output: Path, column: str | None, vectors: Path | None, options: Options, overwrite: bool
) -> dict[str, Any]:
    """Returns a summary with some of the keys of a run's record."""
    if output.suffix.lower() in (".xlsx", ".xls", ".parquet", ".json", ".jsonl", ".tsv", ".gz"):
        raise TextkinError(f"The output is plain CSV. Name it {output.with_suffix('.csv').name}.")
    check_free([output], overwrite, [path, *model_folder(saved).iterdir()])
    model = read_model(saved)
    model.require_assigner()
    table, columns, notes = read_input(path, Columns(column), model.text_column)
    texts, remarks = Texts.of(table[columns.text], _read_vectors(vectors)), Remarks(notes)
    if model.encoder:
        remarks.warnings += filter(None, [language_warning(model.encoder.name, texts.languages)])
    found = model.assign(texts, options.device, options.cache)
    with atomic(output) as scratch:
        write_csv(scratch, outputs.with_clusters(table, found, model.names, outputs.added_columns(table)))
    sizes = np.bincount(found.labels[found.labels >= 0], minlength=len(model.names)).tolist()
    return {"rows": len(table), "assigned": sum(sizes), "names": model.names, "sizes": sizes, **asdict(remarks)}


def read_input(path: Path, wanted: Columns, usual: str | None = None) -> tuple[pd.DataFrame, Columns, list[str]]:
    """`usual` is the text column to take, if the table has it and none is named."""
    announce("Reading the file")
    table = read_table(path, columns=[name for name in (wanted.text or usual, wanted.label, wanted.by) if name])
    if not wanted.text and usual and name_key(usual) in map(name_key, table.columns):
        wanted = replace(wanted, text=usual)
    columns, added = wanted.found_in(table), outputs.added_columns(table)
    notes = [*table.attrs["notes"], f"The texts are those of the column '{columns.text}'."]
    if added[0] != outputs.ADDED[0]:
        notes.append(f"The file's own columns keep their names, so the results are in {', '.join(added)}.")
    return table, columns, notes


def _read_vectors(path: Path | None) -> np.ndarray | None:
    try:
        return np.lib.format.open_memmap(path, mode="r") if path else None
    except (OSError, ValueError) as error:
        raise TextkinError(f"Cannot read vectors from {path}: {error}. Save one matrix with numpy.save.") from error
