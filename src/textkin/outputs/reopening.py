"""Opening a folder of results again, whose tables the user may have sorted, filtered or edited."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from textkin.clustering.predictor import Assignment
from textkin.describe.result import Provenance
from textkin.encoders.cache import text_key
from textkin.errors import TextkinError
from textkin.files.columns import find_column, name_key
from textkin.files.reading import read_table
from textkin.files.spreadsheet import is_saved_as, unescape
from textkin.model.model import Model
from textkin.model.saving import read_model
from textkin.model.themes import Themes
from textkin.outputs.folder import ASSIGNMENTS, MODEL, RECORD, RECORD_FORMAT, ROWS
from textkin.outputs.source import ADDED, Columns, Source
from textkin.storage import read_state
from textkin.text.collection import BLANK, Texts


@dataclass(frozen=True)
class Stored:
    """A result as it was written, for the rows that are now in its table."""

    model: Model
    texts: Texts
    found: Assignment
    provenance: Provenance
    source: Source

    @classmethod
    def read(cls, folder: Path, encoding: str | None = None) -> Self:
        model, (title, columns, provenance) = read_model(folder / MODEL), _read_record(folder / RECORD)
        saved = read_table(folder / ROWS, columns=columns.added[:3], encoding=encoding, keep_empty=True)
        table = saved.rename(columns=unescape).map(unescape)
        source = Source.of(title, table, columns.found_in(table))
        texts = source.texts().cleaned_by(model.cleaner)
        found = _recall(folder / ASSIGNMENTS, texts)
        if not saved.attrs.get("encoding", "utf-8").startswith("utf"):  # "?" stands for what that encoding lacks
            lossy = np.flatnonzero((found.leaves == BLANK) & ["?" in text for text in texts.distinct])
            found.leaves[lossy], found.confidence[lossy] = _from_cells(
                table.iloc[texts.first_rows[lossy]], columns, model
            )
        if len(unknown := np.flatnonzero(found.leaves == BLANK)):
            if model.predictor and not model.own_vector_width:
                options = provenance.options
                fresh = model.assign(texts.take(unknown), options.device, options.cache)
            else:
                fresh = _from_cells(table.iloc[texts.first_rows[unknown]], columns, model)
            found.leaves[unknown], found.confidence[unknown] = fresh
        known = found.leaves != BLANK
        sizes = np.bincount(found.leaves[known], texts.copies[known], len(model.themes.leaf_sizes)).astype(int)
        return cls(replace(model, themes=replace(model.themes, leaf_sizes=sizes)), texts, found, provenance, source)


def read_names(
    path: Path, themes: Themes, encoding: str | None = None
) -> tuple[dict[tuple[int, int], str], pd.DataFrame]:
    """Read a table of clusters, or of all levels' themes.

    Returns the names that differ from the model's, by level and number, and the whole table with those as its index.
    A name that only lost letters, when a spreadsheet saved it in a legacy encoding, does not differ.
    """
    table = read_table(path, columns=ADDED[:2], encoding=encoding).map(unescape)
    numbers, names = (table[find_column(table, name)].str.strip() for name in ADDED[:2])
    nested = {"level", "parent"} <= set(map(name_key, table.columns))
    levels = table[find_column(table, "level")].str.strip() if nested else str(themes.tree.main + 1)
    keys = levels + " " + numbers
    if len(wrong := numbers[~keys.str.fullmatch("[0-9]+ [0-9]+") | keys.duplicated()]):
        raise TextkinError(f"In {path}, '{wrong.iloc[0]}' is repeated or no cluster's number. Edit only the names.")
    table.index = pd.Index([tuple(map(int, key.split())) for key in keys], tupleize_cols=False)
    located = zip(table.index, map(themes.locate, table.index), names, strict=True)
    saved_as = table.attrs.get("encoding", "utf-8")
    return {
        key: name for key, (level, n), name in located if not is_saved_as(themes.names[level][n], name, saved_as)
    }, table


def _read_record(path: Path) -> tuple[str, Columns, Provenance]:
    try:
        record = json.loads(path.read_bytes())
        if record["format"] <= RECORD_FORMAT:
            provenance = Provenance.model_validate({name: record[name] for name in Provenance.model_fields})
            columns = Columns.restore(record["columns"])
            return record["title"], columns, provenance
    except (ValueError, KeyError, TypeError):
        pass
    raise TextkinError(f"{path} is damaged or from a newer textkin. Restore it, or upgrade textkin.")


def _recall(path: Path, texts: Texts) -> Assignment:
    """Look up what each text was given. One that is new, or in a folder of format 1, gets the leaf −1."""
    if not path.exists():
        return Assignment(np.full(len(texts.distinct), BLANK), np.zeros(len(texts.distinct)))
    stored = read_state(path)
    place_of = {digest: place for place, digest in enumerate(stored["digests"].tolist())}
    places = [place_of.get(text_key(text), BLANK) for text in texts.distinct]
    return Assignment(np.append(stored["leaves"], BLANK)[places], np.append(stored["confidence"], 0)[places])


def _from_cells(rows: pd.DataFrame, columns: Columns, model: Model) -> Assignment:
    """Take rows' clusters from their cells, for a model that cannot assign them."""
    numbers, confidence = (
        pd.to_numeric(rows[find_column(rows, name)].str.replace(",", "."), errors="coerce")
        for name in columns.added[:3:2]
    )
    leaf_of = {cluster: leaf for leaf, cluster in enumerate(model.themes.tree.clusters.tolist())}
    return Assignment(numbers.map(leaf_of).fillna(BLANK).to_numpy(int), confidence.fillna(0).to_numpy(float))
