"""Applying edited names to a saved model, and to the results beside it."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from textkin.describe.result import Result, describe_result
from textkin.errors import TextkinError
from textkin.files.columns import name_key
from textkin.files.destination import staged
from textkin.model.model import Model
from textkin.model.saving import model_folder, read_model, write_model
from textkin.model.themes import Themes
from textkin.outputs.folder import CLUSTERS, FILES, LEVELS, MODEL, RECORD, ROWS, write_results
from textkin.outputs.reopening import Stored, read_names
from textkin.outputs.tables import cluster_table, level_table


def rename(before: Result | Stored, model: Model) -> Result:
    """Show a result's rows under a renamed model."""
    old, new, provenance = len(before.model.themes.cluster_names), len(model.themes.cluster_names), before.provenance
    notes = [*provenance.notes, *[f"Renaming merged {old} clusters into {new}."] * (new < old)]
    return describe_result(model, before.texts, before.found, provenance.model_copy(update={"notes": notes}))


def rename_folder(path: Path, names_file: Path | None, encoding: str | None = None) -> dict[str, Any]:
    """Rename the clusters of a folder of results, or of a model alone. Returns the new names and sizes, and notes."""
    saved = model_folder(path).resolve()
    folder = saved.parent
    before = read_model(saved)
    whole = saved.name == MODEL and all((folder / name).exists() for name in (ROWS, RECORD))
    files = [folder / name for name in (CLUSTERS, LEVELS) if (folder / name).exists() and (whole or not names_file)]
    tables = {
        file.name: read_names(file, before.themes, encoding)
        for file in files or ([] if names_file else [folder / CLUSTERS])
    }
    names = _agreed([edits for edits, _ in tables.values()])
    given = [read_names(names_file, before.themes, encoding)] if names_file else []
    names |= given[0][0] if given else {}
    notes = {
        "notes": list(dict.fromkeys(note for _, table in (*tables.values(), *given) for note in table.attrs["notes"]))
    }
    if not whole:
        model = before.renamed(names)
        with staged(folder, [saved.name], overwrite=True) as stage:
            write_model(stage / saved.name, model)
        sizes = model.themes.sizes(model.themes.tree.main)
        return {"names": model.themes.cluster_names, "sizes": sizes, "rows": sum(sizes), "assigned": sum(sizes)} | notes
    with staged(folder, FILES, overwrite=True) as stage:
        stored = Stored.read(folder, encoding)
        result = rename(stored, stored.model.renamed(names))
        own = {name: _own_columns(name, table, before.themes, result) for name, (_, table) in tables.items()}
        return write_results(stage, result, stored.source, own) | notes


def _agreed(edits: list[dict[tuple[int, int], str]]) -> dict[tuple[int, int], str]:
    """Join the names that were edited in the two tables, both of which list the clusters."""
    names: dict[tuple[int, int], str] = {}
    for key, name in (entry for one in edits for entry in one.items()):
        if names.setdefault(key, name) != name:
            raise TextkinError(
                f"Cluster {key[1]} is '{names[key]}' in {CLUSTERS}, but '{name}' in {LEVELS}. Make the two agree."
            )
    return names


def _own_columns(name: str, table: pd.DataFrame, before: Themes, result: Result) -> pd.DataFrame:
    """Keep the columns that the user added to a table of themes, by its new lines. Merged themes' cells are joined."""
    ours, after = (level_table if name == LEVELS else cluster_table)(result).columns, result.model.themes
    starts = np.cumsum([0, *map(len, after.names)]) * (name == LEVELS)
    leaves = (
        (level, np.argmax(before.tree.paths[:, level] == number)) for level, number in map(before.locate, table.index)
    )
    lines = np.array([starts[level] + after.tree.paths[leaf, level] for level, leaf in leaves])
    own = table[[column for column in table.columns if name_key(column) not in ours]]
    return own.groupby(lines).agg(lambda cells: "; ".join(filter(None, dict.fromkeys(cells))))
