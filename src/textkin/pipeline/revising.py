"""Changing a folder of results in place, so that the change can be undone."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from textkin.errors import TextkinError
from textkin.files.destination import staged
from textkin.guidance.sorting import Sorting
from textkin.model.saving import model_folder
from textkin.outputs.folder import FILES, MODEL, RECORD, ROWS, write_results
from textkin.outputs.history import MOST_UNDONE, Earlier
from textkin.outputs.own_columns import without
from textkin.outputs.reopening import Stored
from textkin.outputs.tables import cluster_table
from textkin.outputs.workbook import keep_edited_workbook


@dataclass(frozen=True)
class Revision:
    """An open folder of results, which no other run can write to."""

    stored: Stored
    stage: Path

    def write(self, command: str, after: Sorting, applied: Sequence[str] = ()) -> dict[str, Any]:
        """Write the results of a command, remembering the state before. Returns their record, with only new notes."""
        before, carried, result = self.stored.sorting, self.stored.carried, after.described()
        model, history = before.model, carried.history
        if not after.is_as(before):
            ours = {"level", "parent", *cluster_table(result, 0).columns}
            own = {name: without(columns, ours) for name, columns in carried.own_columns.items()}
            kept = (before.found, before.provenance, own, carried.applied)
            history = [*history, Earlier(command, model.themes, model.answers, _n_steps(before), *kept)][-MOST_UNDONE:]
        carried = replace(carried, history=history, applied=[*carried.applied, *applied])
        record = write_results(self.stage, result, self.stored.source, carried)
        return record | {"notes": [*self.stored.notes, *after.provenance.notes[len(before.provenance.notes) :]]}


@contextmanager
def revising(folder: Path, encoding: str | None = None, names_file: Path | None = None) -> Iterator[Revision]:
    """Open a folder of results. What is written in the block replaces them if it ends without an error."""
    with staged(folder, FILES, overwrite=True) as stage:
        stored = Stored.read(folder, encoding, names_file)
        yield Revision(replace(stored, notes=[*stored.notes, *keep_edited_workbook(folder)]), stage)


def results_around(path: Path) -> Path | None:
    """Find the folder of results, given that or its model's folder. Returns None for a model alone."""
    saved = model_folder(path).resolve()
    whole = saved.name == MODEL and all((saved.parent / name).exists() for name in (ROWS, RECORD))
    return saved.parent if whole else None


def results_folder(path: Path) -> Path:
    if folder := results_around(path):
        return folder
    raise TextkinError(f"{path} holds a model, but no {ROWS} and {RECORD}. Give the folder that `cluster` wrote.")


def _n_steps(sorting: Sorting) -> int:
    return len(sorting.model.predictor.steps) if sorting.model.predictor else 0
