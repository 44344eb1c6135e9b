"""Reviewing, teaching, splitting and undoing, in a folder of results."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from textkin.errors import TextkinError
from textkin.files.destination import replacing
from textkin.files.spreadsheet import write_csv
from textkin.guidance.claims import Edits, apply_edits
from textkin.guidance.reviewing import choose_for_review
from textkin.guidance.sorting import Sorting
from textkin.guidance.splitting import split
from textkin.guidance.teaching import teach
from textkin.model.answers import vector_digests
from textkin.model.themes import theme_key
from textkin.outputs.folder import ROWS, write_results
from textkin.outputs.own_columns import restored
from textkin.outputs.reopening import Stored
from textkin.outputs.sheets import REVIEW, Sheet, review_table
from textkin.pipeline.jobs import read_vectors
from textkin.pipeline.revising import results_folder, revising
from textkin.text.collection import BLANK, Texts


def review_folder(path: Path, count: int | None, level: int | None, vectors: Path | None, overwrite: bool) -> Path:
    """Write the sheet of rows to answer, and return its path. Answers that are yet to be learned are not replaced."""
    folder = results_folder(path)
    stored, target = Stored.read(folder), folder / REVIEW
    if (
        target.exists()
        and not overwrite
        and (count_left := len(Sheet.read(target).without(stored.carried.applied).lines))
    ):
        raise TextkinError(
            f"{target} has {count_left:,} answers that were not learned yet. Run `textkin teach` first, or ask to "
            "overwrite it (--overwrite)."
        )
    sorting, index = _with_vectors(_edited(stored), vectors), stored.sorting.model.themes.level_index(level)
    table = review_table(sorting, choose_for_review(sorting, index, count), index, stored.source.texts())
    with replacing(target, overwrite=True) as scratch:
        write_csv(scratch, table)
    return path / REVIEW if (path / REVIEW).exists() else target


def teach_folder(path: Path, file: Path | None, vectors: Path | None, encoding: str | None) -> dict[str, Any]:
    """Learn from a sheet, by default the folder's own, and from the edits of its tables. Returns the new record."""
    folder = results_folder(path)
    with revising(folder, encoding) as revision:
        stored, edits, notes, applied = revision.stored, revision.stored.edits, list[str](), list[str]()
        if file or (folder / REVIEW).exists():
            sheet = Sheet.read(file or folder / REVIEW, encoding)
            sheet = sheet.without(stored.carried.applied) if not file or file.resolve() == folder / REVIEW else sheet
            (more, notes), applied = sheet.edits(stored.sorting, stored.written), sheet.digests
            edits = _joined(edits, more)
        unlearned = any(not one.learned and one.level is not None for one in stored.sorting.answers.values())
        if not (edits.names or edits.claims or unlearned):
            raise TextkinError(
                f"There is nothing new to learn. Fill in the column `answer` of {file or REVIEW} and save it, or edit "
                f"the clusters of rows in {ROWS}."
            )
        sorting = _with_vectors(stored.sorting, vectors) if edits.claims or unlearned else stored.sorting
        return revision.write("teach", teach(sorting.noting(*notes), edits), applied)


def split_folder(path: Path, number: int, level: int | None, count: int | None, vectors: Path | None) -> dict[str, Any]:
    """Split a theme, after applying the edits of the tables. Returns the new record."""
    with revising(results_folder(path)) as revision:
        sorting = _with_vectors(_edited(revision.stored), vectors)
        return revision.write("split", split(sorting, (sorting.model.themes.level_index(level) + 1, number), count))


def undo_folder(path: Path) -> dict[str, Any]:
    """Take back the last change. The rows, and the user's own columns, stay as they are now."""
    with revising(results_folder(path)) as revision:
        stored, now = revision.stored, revision.stored.sorting
        if not stored.carried.history:
            raise TextkinError(f"There is no change to take back in {path}.")
        if stored.edits.names or stored.edits.claims:
            raise TextkinError(
                "The tables have edits that would be lost. Apply them with `textkin rename`; `undo` then takes back "
                "first those, and then the change before."
            )
        *history, earlier = stored.carried.history
        model = earlier.model(now.model)
        sorting = replace(now, model=model, found=earlier.found, provenance=earlier.provenance)
        own = {
            name: restored(columns, earlier.own_columns.get(name, {}), now.model.themes)
            for name, columns in stored.carried.own_columns.items()
        }
        carried = replace(stored.carried, own_columns=own, applied=earlier.applied, history=history)
        record = write_results(revision.stage, sorting.with_new_texts_assigned().described(), stored.source, carried)
        return record | {"notes": [*stored.notes, f"The last `{earlier.command}` was taken back."]}


def _edited(stored: Stored) -> Sorting:
    """Apply the edits of the tables, and keep the themes' numbers."""
    sorting = apply_edits(stored.sorting, stored.edits)
    return sorting.changed(sorting.model.themes.numbered_as(stored.sorting.model.themes), {})


def _joined(tables: Edits, sheet: Edits) -> Edits:
    for key in tables.names.keys() & sheet.names.keys():
        if theme_key(tables.names[key]) != theme_key(sheet.names[key]):
            raise TextkinError(
                f"A theme is renamed to '{tables.names[key]}' in the tables, but to '{sheet.names[key]}' among the "
                "answers. Make the two agree."
            )
    return Edits({**tables.names, **sheet.names}, [*tables.claims, *sheet.claims])


def _with_vectors(sorting: Sorting, path: Path | None) -> Sorting:
    """Give the texts their own vectors again: by digest, in any order, or by row in a folder of format 1."""
    width, texts = sorting.model.own_vector_width, sorting.texts
    if bool(width) != bool(path):
        needed = "your own vectors. Give them again with" if width else "texts alone. Leave out"
        raise TextkinError(f"These results were made from {needed} --vectors.")
    if not path:
        return sorting
    given = Texts.of(read_vectors(path))
    place_of = {digest: place for place, digest in enumerate(vector_digests(given))}
    places = np.array([place_of.get(digest, BLANK) for digest in sorting.vector_digests])
    if len(given.places) == len(texts.places):
        places = np.where([not digest for digest in sorting.vector_digests], given.places[texts.first_rows], places)
    if given.vectors is None or (places == BLANK).any():
        row = texts.first_rows[places.argmin()] + 1
        raise TextkinError(f"{path} lacks the vector of row {row:,}. Give the file that the results were made from.")
    texts = replace(texts, vectors=given.vectors[places])
    return replace(sorting, texts=texts, vector_digests=vector_digests(texts))
