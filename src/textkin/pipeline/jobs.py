"""Reading a user's file for a job, and clustering it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from textkin.encoders.choice import language_warning
from textkin.errors import Remarks, TextkinError
from textkin.files.cells import cell_text
from textkin.files.columns import describe_columns, find_column, name_key, telling_rows
from textkin.files.destination import staged
from textkin.files.reading import read_batches, read_table
from textkin.files.spool import Spool
from textkin.guidance.categories import read_categories
from textkin.model.model import Model
from textkin.options import Options
from textkin.outputs.folder import FILES, write_results
from textkin.outputs.source import ADDED, Columns, Source
from textkin.pipeline.fitting import cluster
from textkin.progress import announce
from textkin.text.collection import Texts
from textkin.text.languages import Language


def cluster_file(
    path: Path,
    folder: Path,
    options: Options,
    wanted: Columns,
    vectors: Path | None,
    overwrite: bool,
    encoding: str | None = None,
    themes: Path | None = None,
) -> dict[str, Any]:
    """Cluster a file's texts, write the folder of results, and return the run's record."""
    with staged(folder, FILES, overwrite, [path, vectors, themes]) as stage:
        categories = read_categories(themes) if themes else None
        source, notes = read_source(path, wanted, encoding)
        result = cluster(source.texts(read_vectors(vectors)), options, notes, categories=categories)
        return write_results(stage, result, source)


def read_new_texts(
    model: Model, path: Path, wanted: Columns, vectors: Path | None, encoding: str | None, usual: Columns | None = None
) -> tuple[Source, Texts, Remarks]:
    """Read a file for a fitted model, and warn of what does not suit it.

    `usual` are the earlier file's columns. Unless others are wanted, it is broken down by those that it has too.
    """
    model.require_predictor()
    source, notes = read_source(path, wanted, encoding, model.text_columns)
    if usual and not wanted.by:
        by = tuple(name for name in usual.by if name_key(name) in map(name_key, source.table.columns))
        columns = replace(source.columns, by=by, date_format=wanted.date_format or usual.date_format)
        source = Source.of(source.title, source.table, columns.found_in(source.table))
    texts = source.texts(read_vectors(vectors))
    return source, texts, Remarks(notes, warnings_on_new_texts(model, source, wanted, texts.languages))


def warnings_on_new_texts(model: Model, source: Source, wanted: Columns, spoken: Sequence[Language]) -> list[str]:
    """Warn of what could not be read in a file, and of languages and columns that do not suit a fitted model."""
    warnings = list(source.table.attrs["warnings"])
    if model.encoder and (warning := language_warning(model.encoder.name, spoken)):
        warnings.append(warning)
    if not wanted.text and len(source.columns.text) < len(model.text_columns):
        warnings.append(
            f"The model was fitted on {' and '.join(map(repr, model.text_columns))} joined, but this file lacks "
            "some of them. Name its own with --text-column."
        )
    return warnings


def read_source(
    path: Path, wanted: Columns, encoding: str | None = None, fitted: Sequence[str] | None = None
) -> tuple[Source, list[str]]:
    """Read a user's file whole, and note what was chosen for them.

    `fitted` are a model's text columns, to take if none are named. Unless they are several, no subject is joined.
    """
    announce("Reading the file")
    return _source(path, read_table(path, columns=_names(wanted, fitted), encoding=encoding), wanted, fitted)


def batches_of(
    path: Path, wanted: Columns, encoding: str | None = None, fitted: Sequence[str] | None = None
) -> Iterator[pd.DataFrame]:
    """Read the table of `read_source` in batches. A column that it lacks is refused at the first."""
    announce("Reading the file")
    for number, batch in enumerate(read_batches(path, columns=_names(wanted, fitted), encoding=encoding)):
        for name in () if number else _names(wanted, None):
            find_column(batch, name)
        yield batch


def source_in(
    path: Path, rows: Spool, wanted: Columns, fitted: Sequence[str] | None = None
) -> tuple[Source, list[str]]:
    """Choose the columns of a file's stored rows as `read_source` would. The source's table has only a few rows."""
    return _source(path, rows.take(telling_rows(len(rows))), wanted, fitted)


def _names(wanted: Columns, fitted: Sequence[str] | None) -> list[str]:
    return [name for name in (*(wanted.text or fitted or ()), wanted.label, *wanted.by) if name]


def _source(path: Path, table: pd.DataFrame, wanted: Columns, fitted: Sequence[str] | None) -> tuple[Source, list[str]]:
    if not wanted.text and fitted and set(map(name_key, fitted)) <= set(map(name_key, table.columns)):
        wanted = replace(wanted, text=tuple(fitted))
    columns = wanted.found_in(table, with_subject=fitted is None or len(fitted) > 1)
    notes = [*table.attrs["notes"], describe_columns(columns.text)]
    source = Source.of("standard input" if str(path) == "-" else cell_text(path.resolve().name), table, columns)
    if (added := source.names_for(ADDED)) != list(ADDED):
        notes.append(f"The file's own columns keep their names, so the results are in {', '.join(added)}.")
    return source, notes


def read_vectors(path: Path | None) -> np.ndarray | None:
    try:
        return np.lib.format.open_memmap(path, mode="r") if path else None
    except (OSError, ValueError) as error:
        raise TextkinError(f"Cannot read vectors from {path}: {error}. Save one matrix with numpy.save.") from error
