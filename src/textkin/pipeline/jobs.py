"""Clustering a file, and assigning another file's texts."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from textkin.clustering.prototypes import UNFAMILIAR
from textkin.encoders.choice import language_warning
from textkin.errors import Remarks, TextkinError
from textkin.files.cells import cell_text
from textkin.files.columns import describe_columns, name_key
from textkin.files.destination import check_file, replacing, staged
from textkin.files.reading import read_table
from textkin.files.writing import table_writer
from textkin.guidance.categories import read_categories
from textkin.model.model import Model
from textkin.model.saving import model_folder, read_model
from textkin.options import Options
from textkin.outputs.folder import FILES, write_results
from textkin.outputs.source import ADDED, Columns, Source
from textkin.outputs.tables import assignment_table, row_table
from textkin.pipeline.fitting import cluster
from textkin.progress import announce
from textkin.text.cleaning import notes_on_cleaning
from textkin.text.collection import Texts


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
    write = table_writer(output)
    inputs = [path, vectors, model_folder(saved)]
    check_file(output, overwrite, inputs)
    model = read_model(saved)
    if "min_confidence" in options.model_fields_set:
        model = replace(model, min_confidence=options.min_confidence)
    source, texts, remarks = read_new_texts(model, path, Columns(tuple(columns)), vectors, encoding)
    texts = texts.cleaned_by(model.cleaner)
    remarks.notes += notes_on_cleaning(texts.set_aside)
    found, names = model.assign(texts, options.device, options.cache), model.themes.cluster_names
    assignments = assignment_table(model, texts, found, options)
    rows, added = row_table(source, assignments)
    with replacing(output, overwrite, inputs) as scratch:
        remarks.warnings += write(scratch, rows, source.text_columns(added))
    if "novelty" in assignments and len(novelty := assignments["novelty"].dropna()):
        unfamiliar = novelty >= UNFAMILIAR
        remarks.notes.append(
            f"Texts that look unfamiliar, with a novelty of {UNFAMILIAR} or more: {unfamiliar.sum():,} "
            f"({unfamiliar.mean():.0%}). Among texts like the fitted ones, about {1 - UNFAMILIAR:.0%} do. "
            "`textkin update` looks for new themes."
        )
    sizes = np.bincount(assignments["cluster"] + 1, minlength=len(names) + 1)[1:].tolist()
    return {"rows": len(assignments), "assigned": sum(sizes), "names": names, "sizes": sizes, **vars(remarks)}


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
    warnings = list(source.table.attrs["warnings"])
    if model.encoder and (warning := language_warning(model.encoder.name, texts.languages)):
        warnings.append(warning)
    if not wanted.text and len(source.columns.text) < len(model.text_columns):
        warnings.append(
            f"The model was fitted on {' and '.join(map(repr, model.text_columns))} joined, but this file lacks "
            "some of them. Name its own with --text-column."
        )
    return source, texts, Remarks(notes, warnings)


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


def read_vectors(path: Path | None) -> np.ndarray | None:
    try:
        return np.lib.format.open_memmap(path, mode="r") if path else None
    except (OSError, ValueError) as error:
        raise TextkinError(f"Cannot read vectors from {path}: {error}. Save one matrix with numpy.save.") from error
