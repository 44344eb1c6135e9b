"""Opening a folder of results again, whose tables the user may have sorted, filtered or edited."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from textkin.describe.result import Provenance
from textkin.errors import TextkinError
from textkin.files.cells import check_size
from textkin.files.columns import find_column, name_key
from textkin.files.reading import read_table
from textkin.files.spreadsheet import is_saved_as, unescape
from textkin.guidance.claims import Edits, row_list
from textkin.guidance.sorting import Sorting
from textkin.model.answers import Answer
from textkin.model.model import Model
from textkin.model.saving import read_model
from textkin.model.themes import Themes
from textkin.options import Options
from textkin.outputs.cells import Cells, read_edits
from textkin.outputs.folder import ASSIGNMENTS, CLUSTERS, LEVELS, MODEL, RECORD, RECORD_FORMAT, ROWS
from textkin.outputs.history import recalled
from textkin.outputs.ledger import Carried, Ledger
from textkin.outputs.own_columns import OwnColumns, read_own_columns
from textkin.outputs.recall import from_cells, recall
from textkin.outputs.source import ADDED, Columns, Source
from textkin.text.collection import BLANK, Texts


@dataclass(frozen=True)
class Stored:
    """A folder of results: what was written, for the rows that are now in its table, and what the user changed."""

    sorting: Sorting
    source: Source
    edits: Edits
    carried: Carried
    written: np.ndarray
    """For each row as it was written, its text's present place, or −1."""
    notes: list[str]

    @classmethod
    def read(cls, folder: Path, encoding: str | None = None, names_file: Path | None = None) -> Self:
        """Open a folder. The names in `names_file` count as edits, above those in its own tables."""
        model, (title, n_rows, columns, provenance) = read_model(folder / MODEL), _read_record(folder / RECORD)
        _check_reopenable(folder, n_rows)
        tables = read_theme_tables(folder, model.themes, encoding, names_file)
        table = read_table(folder / ROWS, columns=columns.added[:3], encoding=encoding, keep_empty=True)
        table = table.rename(columns=unescape).map(unescape)
        source, cells = Source.of(title, table, columns.found_in(table)), Cells.of(table, columns.added, model.themes)
        texts = source.texts().cleaned_by(model.cleaner)
        ledger = Ledger.read(folder / ASSIGNMENTS) or _stand_in(texts, cells, model, provenance.options)
        texts, origins, corrected = recall(ledger, texts, cells, model.themes)
        found = recalled(ledger.found, origins)
        shown = texts.by_row(np.where(model.labels(found) == BLANK, BLANK, found.leaves), BLANK)
        edits = read_edits(cells, shown, texts.places, _as_shown(model, ledger), tables.names)
        digests = [
            ledger.vector_digests[at] if at != BLANK and ledger.vector_digests else "" for at in origins.tolist()
        ]
        sorting = Sorting(model, texts, found, provenance, digests).with_new_texts_assigned()
        sorting = _holding(sorting, np.flatnonzero(corrected), ledger, origins)
        history = [earlier.for_texts(origins) for earlier in ledger.history]
        place_of = np.full(len(ledger.digests) + 1, BLANK)
        place_of[origins[origins != BLANK]] = np.flatnonzero(origins != BLANK)
        carried = Carried(tables.own_columns, digests, ledger.applied, history)
        notes = [*tables.notes, *_on_blank_rows(texts, cells)]
        return cls(sorting, source, edits, carried, place_of[ledger.places], notes)


class ThemeTables(NamedTuple):
    """What the user did to the tables of clusters and of levels."""

    names: dict[tuple[int, int], str]
    own_columns: dict[str, OwnColumns]
    notes: list[str]


def read_theme_tables(folder: Path, themes: Themes, encoding: str | None, names_file: Path | None) -> ThemeTables:
    """Read the edited names in a folder's two tables of themes, both of which list the clusters, and in a file."""
    files = {name: folder / name for name in (CLUSTERS, LEVELS) if (folder / name).exists()}
    read = {name: read_names(file, themes, encoding) for name, file in files.items()}
    names: dict[tuple[int, int], str] = {}
    for key, name in (entry for edits, _ in read.values() for entry in edits.items()):
        if names.setdefault(key, name) != name:
            raise TextkinError(
                f"Cluster {key[1]} is '{names[key]}' in {CLUSTERS}, but '{name}' in {LEVELS}. Make the two agree."
            )
    given = [read_names(names_file, themes, encoding)] if names_file else []
    notes = dict.fromkeys(note for _, table in (*read.values(), *given) for note in table.attrs["notes"])
    own = {name: read_own_columns(table, themes) for name, (_, table) in read.items()}
    return ThemeTables(names | (given[0][0] if given else {}), own, list(notes))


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


def _read_record(path: Path) -> tuple[str, int, Columns, Provenance]:
    try:
        record = json.loads(path.read_bytes())
        if record["format"] <= RECORD_FORMAT:
            provenance = Provenance.model_validate(
                {name: record[name] for name in Provenance.model_fields.keys() & record}
            )
            columns = Columns.restore(record["columns"])
            return record["title"], int(record["rows"]), columns, provenance
    except (ValueError, KeyError, TypeError):
        pass
    raise TextkinError(f"{path} is damaged or from a newer textkin. Restore it, or upgrade textkin.")


def _check_reopenable(folder: Path, n_rows: int) -> None:
    """Refuse at once the results of a table that only the workflow's shards can write."""
    try:
        check_size(n_rows=n_rows, n_bytes=(folder / ROWS).stat().st_size)
    except TextkinError as error:
        raise TextkinError(
            f"{folder / ROWS} is too large to be opened again, as this command needs. To rename or update, copy the "
            f"folder {folder / MODEL} elsewhere and give that copy. To teach or split, run `textkin cluster` on a "
            "sample. `textkin predict` then assigns a file of any size with the changed model."
        ) from error


def _stand_in(texts: Texts, cells: Cells, model: Model, options: Options) -> Ledger:
    """Make up for the ledger that a folder of format 1 lacks: by the model if it can assign, or else by the cells."""
    if model.assigns_texts_alone:
        return Ledger.of(texts, model.assign(texts, options.device, options.cache), Carried(), cells.marks)
    return Ledger.of(*from_cells(texts, cells, model), Carried(), cells.marks)


def _as_shown(model: Model, ledger: Ledger) -> Themes:
    """Give the themes the sizes that the tables showed, without the texts that were too doubtful to be assigned."""
    places = ledger.places[ledger.places != BLANK]
    doubtful = ledger.found.leaves[places[model.labels(ledger.found)[places] == BLANK]]
    sizes = model.themes.leaf_sizes
    return replace(model.themes, leaf_sizes=sizes - np.bincount(doubtful[doubtful != BLANK], minlength=len(sizes)))


def _holding(sorting: Sorting, corrected: np.ndarray, ledger: Ledger, origins: np.ndarray) -> Sorting:
    """Keep the texts that were corrected where they were, with any answer, so that the model agrees with the table."""
    model, found, fresh, held = sorting.model, sorting.found, sorting.assigned_afresh(corrected), {}
    for place in corrected.tolist():
        key = bytes(ledger.digests[origins[place]]).hex() + sorting.vector_digests[place]
        if key in model.answers or fresh.leaves[place] != found.leaves[place]:
            held[place] = model.answers.get(key, Answer(int(found.leaves[place]), None))
    return sorting.changed(model.themes, held, fresh)


def _on_blank_rows(texts: Texts, cells: Cells) -> Iterator[str]:
    filled = [(column.fillna("") != "").to_numpy() for column in cells.pairs[0][1:] if column is not None]
    if len(rows := np.flatnonzero((texts.places == BLANK) & np.any(filled, axis=0))):
        yield f"Without a text there is no cluster, so the cells were cleared in {row_list((rows + 1).tolist())}."
