"""Clustering a file, and assigning another file's texts."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from textkin.encoders.choice import language_warning
from textkin.errors import TextkinError
from textkin.files.cells import cell_text
from textkin.files.columns import name_key
from textkin.files.destination import check_free, staged
from textkin.files.reading import read_table
from textkin.files.spreadsheet import write_csv
from textkin.model.saving import model_folder, read_model
from textkin.options import Options
from textkin.outputs.folder import FILES, write_results
from textkin.outputs.source import ADDED, Columns, Source
from textkin.outputs.tables import assignment_table, row_table
from textkin.pipeline.fitting import cluster
from textkin.progress import announce
from textkin.storage import atomic


def cluster_file(
    path: Path, folder: Path, options: Options, wanted: Columns, vectors: Path | None, overwrite: bool
) -> dict[str, Any]:
    """Cluster a file's texts, write the folder of results, and return the run's record."""
    with staged(folder, FILES, overwrite, [path]) as stage:
        source, notes = read_source(path, wanted)
        return write_results(stage, cluster(source.texts(_read_vectors(vectors)), options, notes), source)


def predict_file(
    saved: Path, path: Path, output: Path, column: str | None, vectors: Path | None, options: Options, overwrite: bool
) -> dict[str, Any]:
    """Write a file's rows with the clusters that a saved model gives them. Returns a summary like a run's record."""
    if output.suffix.lower() in (".xlsx", ".xls", ".parquet", ".json", ".jsonl", ".tsv", ".gz"):
        raise TextkinError(f"The output is plain CSV. Name it {output.with_suffix('.csv').name}.")
    check_free([output], overwrite, [path, *model_folder(saved).iterdir()])
    model = read_model(saved)
    model.require_predictor()
    source, notes = read_source(path, Columns(column), model.text_column)
    texts, names = source.texts(_read_vectors(vectors)), model.themes.cluster_names
    warning = model.encoder and language_warning(model.encoder.name, texts.languages)
    assignments = assignment_table(model, texts, model.assign(texts, options.device, options.cache))
    with atomic(output) as scratch:
        write_csv(scratch, row_table(source, assignments)[0])
    sizes = np.bincount(assignments["cluster"] + 1, minlength=len(names) + 1)[1:].tolist()
    summary = {"rows": len(assignments), "assigned": sum(sizes), "names": names, "sizes": sizes}
    return summary | {"notes": notes, "warnings": [warning] if warning else []}


def read_source(path: Path, wanted: Columns, usual: str | None = None) -> tuple[Source, list[str]]:
    """Read a user's file, and note what was chosen for them. `usual` is the text column to take if none is named."""
    announce("Reading the file")
    table = read_table(path, columns=[name for name in (wanted.text or usual, wanted.label, wanted.by) if name])
    if not wanted.text and usual and name_key(usual) in map(name_key, table.columns):
        wanted = replace(wanted, text=usual)
    columns = wanted.found_in(table)
    notes = [*table.attrs["notes"], f"The texts are those of the column '{columns.text}'."]
    source = Source.of("standard input" if str(path) == "-" else cell_text(path.resolve().name), table, columns)
    if (added := source.names_for(ADDED)) != list(ADDED):
        notes.append(f"The file's own columns keep their names, so the results are in {', '.join(added)}.")
    return source, notes


def _read_vectors(path: Path | None) -> np.ndarray | None:
    try:
        return np.lib.format.open_memmap(path, mode="r") if path else None
    except (OSError, ValueError) as error:
        raise TextkinError(f"Cannot read vectors from {path}: {error}. Save one matrix with numpy.save.") from error
