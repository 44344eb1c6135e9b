"""Applying edited names to a saved model, and to the results beside it."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from textkin.describe.result import Result, describe_result
from textkin.files.columns import name_key
from textkin.files.destination import staged
from textkin.model.model import Model
from textkin.model.saving import model_folder, read_model, write_model
from textkin.outputs.folder import CLUSTERS, FILES, MODEL, RECORD, ROWS, write_results
from textkin.outputs.reopening import Stored, read_names
from textkin.outputs.tables import cluster_table


def rename(before: Result | Stored, model: Model) -> Result:
    """Show a result's rows under a renamed model."""
    old, new, provenance = len(before.model.themes.cluster_names), len(model.themes.cluster_names), before.provenance
    notes = [*provenance.notes, *[f"Renaming merged {old} clusters into {new}."] * (new < old)]
    return describe_result(model, before.texts, before.found, provenance.model_copy(update={"notes": notes}))


def rename_folder(path: Path, names_file: Path | None) -> dict[str, Any]:
    """Rename the clusters of a folder of results, or of a model alone. Returns the new names and sizes."""
    saved = model_folder(path).resolve()
    folder = saved.parent
    names, table = read_names(names_file or folder / CLUSTERS)
    if saved.name != MODEL or not all((folder / name).exists() for name in (ROWS, RECORD)):
        model = read_model(saved).renamed(names)
        with staged(folder, [saved.name], overwrite=True) as stage:
            write_model(stage / saved.name, model)
        sizes = model.themes.sizes(model.themes.tree.main)
        return {"names": model.themes.cluster_names, "sizes": sizes, "rows": sum(sizes), "assigned": sum(sizes)}
    with staged(folder, FILES, overwrite=True) as stage:
        if names_file and (folder / CLUSTERS).exists():
            table = read_names(folder / CLUSTERS)[1]
        stored = Stored.read(folder)
        result = rename(stored, stored.model.renamed(names))
        return write_results(stage, result, stored.source, _own_columns(table, stored.model, result))


def _own_columns(table: pd.DataFrame, before: Model, result: Result) -> pd.DataFrame:
    """Keep the columns that the user added to the table of clusters. The cells of merged clusters are joined."""
    ours = cluster_table(result).columns
    own = table[[name for name in table.columns if name_key(name) not in ours]]
    numbers = np.zeros(len(before.themes.cluster_names), int)
    numbers[before.themes.tree.clusters] = result.model.themes.tree.clusters
    return own.groupby(numbers[table.index]).agg(lambda cells: "; ".join(filter(None, dict.fromkeys(cells))))
