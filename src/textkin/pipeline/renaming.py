"""Applying the user's edits to a saved model, and to the results beside it."""

from pathlib import Path
from typing import Any

from textkin.files.destination import staged
from textkin.guidance.claims import Edits, apply_edits
from textkin.guidance.sorting import Sorting
from textkin.model.saving import model_folder, read_model, write_model
from textkin.outputs.folder import CLUSTERS, LEVELS
from textkin.outputs.reopening import read_names, read_theme_tables
from textkin.pipeline.revising import results_around, revising


def rename(before: Sorting, edits: Edits) -> Sorting:
    """Apply edits to exactly the themes and texts that they name. After a merge, all are numbered by size again."""
    old, after = before.model.themes, apply_edits(before, edits)
    after = after.changed(after.model.themes.numbered_after_merging(old), {})
    clusters = after.model.themes.tree.clusters[: len(old.tree.paths)]
    if (left := len(set(clusters.tolist()))) < (count := len(old.numbers(old.tree.main))):
        after = after.noting(f"Renaming merged {count} clusters into {left}.")
    if held := sorted({claim.place for claim in edits.claims}):
        rows = before.texts.copies[held].sum()
        after = after.noting(f"Rows kept as you edited them, with any copies: {rows:,}.")
    return after


def rename_folder(path: Path, names_file: Path | None, encoding: str | None = None) -> dict[str, Any]:
    """Rename the clusters of a folder of results, or of a model alone. Returns the new names and sizes, and notes."""
    if folder := results_around(path):
        with revising(folder, encoding, names_file) as revision:
            return revision.write("rename", rename(revision.stored.sorting, revision.stored.edits))
    saved = model_folder(path).resolve()
    before = read_model(saved)
    if names_file or not (saved.parent / LEVELS).exists():
        names, table = read_names(names_file or saved.parent / CLUSTERS, before.themes, encoding)
        notes = table.attrs["notes"]
    else:
        names, _, notes = read_theme_tables(saved.parent, before.themes, encoding, None)
    model = before.renamed(names)
    with staged(saved.parent, [saved.name], overwrite=True) as stage:
        write_model(stage / saved.name, model)
    sizes = model.themes.sizes(model.themes.tree.main)
    counts = {"sizes": sizes, "rows": sum(sizes), "assigned": sum(sizes)}
    return counts | {"names": model.themes.cluster_names, "notes": notes}
