"""Clustering a file, and assigning another file's texts."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from textkin.encoders.choice import language_warning
from textkin.errors import TextkinError
from textkin.files.cells import cell_text
from textkin.files.columns import describe_columns, name_key
from textkin.files.destination import check_file, replacing, staged
from textkin.files.reading import read_table
from textkin.files.spreadsheet import excel_warnings, write_csv
from textkin.model.saving import model_folder, read_model
from textkin.options import Options
from textkin.outputs.folder import FILES, write_results
from textkin.outputs.source import ADDED, Columns, Source
from textkin.outputs.tables import assignment_table, row_table
from textkin.pipeline.fitting import cluster
from textkin.progress import announce
from textkin.text.cleaning import notes_on_cleaning


def cluster_file(
    path: Path,
    folder: Path,
    options: Options,
    wanted: Columns,
    vectors: Path | None,
    overwrite: bool,
    encoding: str | None = None,
) -> dict[str, Any]:
    """Cluster a file's texts, write the folder of results, and return the run's record."""
    with staged(folder, FILES, overwrite, [path, vectors]) as stage:
        source, notes = read_source(path, wanted, encoding)
        return write_results(stage, cluster(source.texts(_read_vectors(vectors)), options, notes), source)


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
    """Write a file's rows with the clusters that a saved model gives them. Returns a summary like a run's record."""
    if output.suffix.lower() in (".xlsx", ".xls", ".parquet", ".json", ".jsonl", ".tsv", ".gz"):
        raise TextkinError(f"The output is plain CSV. Name it {output.with_suffix('.csv').name}.")
    inputs = [path, vectors, model_folder(saved)]
    check_file(output, overwrite, inputs)
    model = read_model(saved)
    if "min_confidence" in options.model_fields_set:
        model = replace(model, min_confidence=options.min_confidence)
    model.require_predictor()
    source, notes = read_source(path, Columns(tuple(columns)), encoding, model.text_columns)
    texts, names = source.texts(_read_vectors(vectors)).cleaned_by(model.cleaner), model.themes.cluster_names
    notes += notes_on_cleaning(texts.set_aside)
    warnings = [
        *source.table.attrs["warnings"],
        model.encoder and language_warning(model.encoder.name, texts.languages),
    ]
    if not columns and len(source.columns.text) < len(model.text_columns):
        warnings.append(
            f"The model was fitted on {' and '.join(map(repr, model.text_columns))} joined, but this file lacks "
            "some of them. Name its own with --text-column."
        )
    assignments = assignment_table(model, texts, model.assign(texts, options.device, options.cache))
    rows = row_table(source, assignments)[0]
    with replacing(output, overwrite, inputs) as scratch:
        write_csv(scratch, rows)
    sizes = np.bincount(assignments["cluster"] + 1, minlength=len(names) + 1)[1:].tolist()
    summary = {"rows": len(assignments), "assigned": sum(sizes), "names": names, "sizes": sizes}
    return summary | {"notes": notes, "warnings": [*filter(None, warnings), *excel_warnings(output.name, rows)]}


def read_source(
    path: Path, wanted: Columns, encoding: str | None = None, fitted: Sequence[str] | None = None
) -> tuple[Source, list[str]]:
    """Read a user's file, and note what was chosen for them.

    `fitted` are a model's text columns, to take if none are named. Unless they are several, no subject is joined.
    """
    announce("Reading the file")
    names = [*(wanted.text or fitted or ()), wanted.label, *wanted.by]
    table = read_table(path, columns=[name for name in names if name], encoding=encoding)
    if not wanted.text and fitted and set(map(name_key, fitted)) <= set(map(name_key, table.columns)):
        wanted = replace(wanted, text=tuple(fitted))
    columns = wanted.found_in(table, with_subject=fitted is None or len(fitted) > 1)
    notes = [*table.attrs["notes"], describe_columns(columns.text)]
    source = Source.of("standard input" if str(path) == "-" else cell_text(path.resolve().name), table, columns)
    if (added := source.names_for(ADDED)) != list(ADDED):
        notes.append(f"The file's own columns keep their names, so the results are in {', '.join(added)}.")
    return source, notes


def _read_vectors(path: Path | None) -> np.ndarray | None:
    try:
        return np.lib.format.open_memmap(path, mode="r") if path else None
    except (OSError, ValueError) as error:
        raise TextkinError(f"Cannot read vectors from {path}: {error}. Save one matrix with numpy.save.") from error
