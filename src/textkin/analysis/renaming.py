"""Applying edited names to a saved model, and to the results beside it."""

import json
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from textkin.analysis import outputs
from textkin.analysis.clustering import Outcome, Remarks, Result, ignored_words
from textkin.analysis.destination import staged
from textkin.analysis.jobs import Columns
from textkin.analysis.model import Model
from textkin.analysis.model_files import model_folder, read_model, write_model
from textkin.analysis.options import Options
from textkin.describe.explanation import explain
from textkin.errors import TextkinError
from textkin.files.columns import find_column, name_key
from textkin.files.reading import read_table
from textkin.files.spreadsheet import unescape, write_csv
from textkin.methods.kin.assigner import Assignment
from textkin.methods.kin.evidence import Evidence
from textkin.methods.kin.space import Space
from textkin.text.collection import Texts
from textkin.text.words import split_words

NUMBER, NAME = outputs.ADDED[:2]


def read_names(path: Path) -> tuple[dict[int, str], pd.DataFrame]:
    """The names by cluster, and the whole table."""
    table = read_table(path, columns=[NUMBER, NAME])
    numbers = table[find_column(table, NUMBER)].str.strip()
    if len(wrong := numbers[~numbers.str.fullmatch("[0-9]+") | numbers.duplicated()]):
        raise TextkinError(f"In {path}, '{wrong.iloc[0]}' is repeated or no cluster's number. Edit only the names.")
    table.index = numbers.astype(int).tolist()
    return {int(number): unescape(name) for number, name in table[find_column(table, NAME)].items()}, table


def rename(path: Path, names_file: Path | None) -> dict[str, Any]:
    """Returns a summary with some of the keys of a run's record."""
    saved = model_folder(path).resolve()
    folder = saved.parent
    names, edited = read_names(names_file or folder / outputs.CLUSTERS)
    before = read_model(saved)
    model, numbers = before.renamed(names)
    if saved.name != outputs.MODEL or not all((folder / name).exists() for name in (outputs.ROWS, outputs.RECORD)):
        with staged(folder, [saved.name], overwrite=True) as stage:
            write_model(stage / saved.name, model)
        return {"names": model.names, "sizes": model.sizes, "rows": sum(model.sizes), "assigned": sum(model.sizes)}
    with staged(folder, outputs.FILES, overwrite=True) as stage:
        record = _read_record(folder / outputs.RECORD)
        if names_file and (folder / outputs.CLUSTERS).exists():
            edited = read_names(folder / outputs.CLUSTERS)[1]
        options, parts = Options.parse(record["options"], outputs.RECORD), record["columns"]
        table = read_table(folder / outputs.ROWS, columns=parts["added"]).rename(columns=unescape).map(unescape)
        columns = Columns(parts["text"], parts["label"], parts["by"], parts["date_format"]).found_in(table)
        texts = Texts.of(table[columns.text])
        found = _stored(table, parts["added"], texts, before, record["rows"], edited)
        evidence = record["evidence"] and Evidence.recorded(record["evidence"])
        remarks = Remarks(record["notes"], record["warnings"])
        outcome = with_model(
            Result(texts, found, before, evidence, remarks, record["settings"]), model, numbers, options
        )
        record = outputs.write_results(stage, outcome, table, columns.context(table, record["title"]), options, parts)
        write_csv(stage / outputs.CLUSTERS, _with_own_columns(outputs.cluster_table(outcome), edited, numbers))
        return record


def with_model(result: Result, model: Model, numbers: np.ndarray, options: Options) -> Outcome:
    """The result under a renamed model, explained afresh. `numbers` gives each old cluster's new one."""
    texts, found = result.texts, Assignment(np.append(numbers, -1)[result.found.labels], result.found.confidence)
    ignored = ignored_words(texts, options.stop_words)
    explanation = explain(texts, *found, _points(model, texts, options), ignored)
    named = [replace(one, name=name) for one, name in zip(explanation.clusters, model.names, strict=True)]
    if len(model.names) < len(numbers):
        result.remarks.notes.append(f"Renaming merged {len(numbers)} clusters into {len(model.names)}.")
    return Outcome(
        texts, found, model, result.evidence, result.remarks, result.settings, replace(explanation, clusters=named)
    )


def _read_record(path: Path) -> dict[str, Any]:
    try:
        record = json.loads(path.read_bytes())
        if record["format"] <= outputs.RECORD_FORMAT:
            return record
    except (ValueError, KeyError, TypeError):
        pass
    raise TextkinError(f"{path} is damaged or from a newer textkin. Restore it, or upgrade textkin.")


def _stored(
    table: pd.DataFrame, added: list[str], texts: Texts, model: Model, rows: int, clusters: pd.DataFrame
) -> Assignment:
    """The distinct texts' clusters as clustered.csv has them.

    Where `min_confidence` left a whole cluster unassigned, the typical rows in `clusters` stand for it.
    """
    labels, confidence = (
        pd.to_numeric(table[find_column(table, name)].str.replace(",", "."), errors="coerce").to_numpy(float)
        for name in added[::2]
    )
    labels = np.nan_to_num(labels, nan=-1).astype(int)
    own = labels[texts.first_rows]
    consistent = np.array_equal(texts.by_row(own, -1), labels)
    for number, listed in clusters.get("typical_rows", pd.Series()).items():
        if model.min_confidence and number not in own:
            typical = [int(row) - 1 for row in re.findall(r"[0-9]{1,9}", listed)]
            own[np.isin(texts.first_rows, typical) & (own < 0)] = number
    if set(own) - {-1} != set(range(len(model.names))) or not consistent:
        raise TextkinError(
            f"{outputs.ROWS} no longer has the clusters of its {rows:,} rows as they were written. "
            "Restore it, or move it away to rename the model alone."
        )
    return Assignment(own, np.nan_to_num(confidence[texts.first_rows]))


def _points(model: Model, texts: Texts, options: Options) -> Callable[[np.ndarray], np.ndarray]:
    """The model's own space if its encoder can give the vectors again, and otherwise the texts' words."""

    def points_of(rows: np.ndarray) -> np.ndarray:
        some = Texts([texts.distinct[row] for row in rows], np.arange(len(rows)))
        words, vectors = [split_words(text) for text in some.distinct], np.empty((len(rows), 0))
        if model.assigner and texts.vectors is not None:
            return model.assigner.space.describe(texts.vectors[rows], words).points
        if model.assigner and model.encoder:
            return model.assigner.space.describe(model.vectors(some, options.device, options.cache), words).points
        return Space.fit(vectors, words)[1].points

    return points_of


def _with_own_columns(fresh: pd.DataFrame, edited: pd.DataFrame, numbers: np.ndarray) -> pd.DataFrame:
    """Columns that the user added are kept; the cells of merged clusters are joined."""
    own = edited[[name for name in edited.columns if name_key(name) not in fresh.columns]]
    if not len(own.columns):
        return fresh
    joined = own.groupby(numbers[edited.index]).agg(lambda cells: "; ".join(filter(None, dict.fromkeys(cells))))
    return fresh.join(joined).fillna("")
