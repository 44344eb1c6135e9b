"""Taking a model on to next month's texts: old themes keep their numbers and names, and new ones are added."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse as sp

from textkin.clustering.classifier import Classifier
from textkin.clustering.new_themes import find_new_themes, separating_weights
from textkin.clustering.predictor import Step
from textkin.clustering.prototypes import GROUP_SIZE, MOST_TEXTS, Prototypes
from textkin.describe.changes import changes_between, notes_on_changes
from textkin.describe.result import Provenance, Result, describe_result, points_in_model
from textkin.errors import TextkinError
from textkin.files.destination import staged
from textkin.guidance.claims import apply_edits
from textkin.guidance.sorting import Sorting
from textkin.model.answers import vector_digests
from textkin.model.model import Model
from textkin.model.saving import model_folder, read_model
from textkin.options import Options
from textkin.outputs.folder import FILES, write_results
from textkin.outputs.ledger import Carried
from textkin.outputs.reopening import Stored
from textkin.outputs.source import Columns
from textkin.parallel import one_thread_each
from textkin.pipeline.jobs import read_new_texts
from textkin.pipeline.revising import results_around
from textkin.progress import announce
from textkin.text.cleaning import notes_on_cleaning
from textkin.text.collection import Texts
from textkin.vectors import earliest, renumber, turns


def update(model: Model, texts: Texts, provenance: Provenance) -> Result:
    """Assign new texts, give the themes that only they have clusters of their own, and say what changed."""
    options, before = provenance.options, model.themes
    if not texts.distinct:
        raise TextkinError("There are no texts to update with; check that the right column is filled.")
    if not model.require_predictor().prototypes:
        raise TextkinError("This model remembers too little of its texts to tell what is new. Cluster them all anew.")
    model = replace(model, cleaner=model.cleaner and model.cleaner.extended(texts.distinct, texts.copies))
    texts = texts.cleaned_by(model.cleaner)
    vectors = model.vectors_on_demand(texts, options.device, options.cache, keeps=True)

    def points_of(rows: np.ndarray) -> np.ndarray:
        return model.require_predictor().space.points([texts.distinct[row] for row in rows], vectors[rows])

    announce("Looking for new themes")
    rows = _sample(texts, options.seed)
    leaves = model.require_predictor()([texts.distinct[row] for row in rows], vectors[rows]).leaves
    with one_thread_each():
        model = _having_seen(model, points_of(rows), leaves)
    found = model.answered(texts, model.require_predictor()(texts.distinct, vectors))
    sorting = Sorting(model, texts, found, provenance, vector_digests(texts)).changed(model.themes, {})
    themes = sorting.model.themes.numbered_as(before)
    result = describe_result(replace(sorting.model, themes=themes), texts, sorting.found, provenance, points_of)
    changes = changes_between(before, result.model.themes)
    notes = [*notes_on_changes(changes, result.model.themes), *provenance.notes, *notes_on_cleaning(texts.set_aside)]
    return replace(result, provenance=provenance.model_copy(update={"changes": changes, "notes": notes}))


def update_folder(
    earlier: Path,
    path: Path,
    folder: Path,
    wanted: Columns,
    vectors: Path | None,
    given: Options,
    overwrite: bool,
    encoding: str | None = None,
) -> dict[str, Any]:
    """Write the results for a new file into a new folder, and return their record. `earlier` stays as it is."""
    saved = model_folder(earlier)
    if folder.resolve() in (saved.resolve(), saved.resolve().parent):
        raise TextkinError(f"An update leaves {earlier} as it is. Name a new folder for the output.")
    with staged(folder, FILES, overwrite, [path, vectors]) as stage:
        model, options, settings, carried, usual = read_model(saved), given, {}, Carried(), Columns()
        if results := results_around(earlier):
            stored = Stored.read(results)
            sorting, usual = apply_edits(stored.sorting, stored.edits), stored.source.columns
            options = sorting.provenance.options.model_copy(
                update=given.model_dump(exclude_unset=True, exclude={"n_clusters"})
            )
            model, settings = _remembering(sorting, options), sorting.provenance.settings
            carried = Carried(stored.carried.own_columns)
        source, texts, remarks = read_new_texts(model, path, wanted, vectors, encoding, usual)
        provenance = Provenance(options=options, settings=settings, evidence=None, **vars(remarks))
        return write_results(stage, update(model, texts, provenance), source, carried)


def _sample(texts: Texts, seed: int) -> np.ndarray:
    return earliest(np.arange(len(texts.distinct)), MOST_TEXTS, turns(len(texts.distinct), seed))


def _remembering(sorting: Sorting, options: Options) -> Model:
    """Give a model of an earlier format the prototypes that it lacks, from its folder's texts."""
    model, predictor = sorting.model, sorting.model.require_predictor()
    if predictor.prototypes or not model.assigns_texts_alone:
        return model
    points = points_in_model(model, sorting.texts, options)(_sample(sorting.texts, options.seed))
    return replace(model, predictor=replace(predictor, prototypes=Prototypes.of(points)))


def _having_seen(model: Model, points: np.ndarray, leaves: np.ndarray) -> Model:
    """Add the new themes, and remember their texts.

    Ordinary texts are remembered too while there is room, or whatever a small first file lacked would look new.
    """
    predictor, themes = model.require_predictor(), model.themes
    prototypes = predictor.prototypes
    assert prototypes
    clusters = renumber(themes.at(themes.tree.main, leaves))
    cores, ordinary = find_new_themes(points, predictor.space.without_offset(points), clusters, prototypes)
    moved = np.zeros(len(points), bool)
    if cores.max() >= 0:
        model, moved = _with_themes(model, points, *separating_weights(points, clusters, cores, prototypes))
    room = max(0, MOST_TEXTS - prototypes.sizes.sum())
    for some in points[moved], np.random.default_rng(0).permutation(points[ordinary & ~moved])[:room]:
        prototypes = prototypes.with_groups(some) if len(some) >= GROUP_SIZE else prototypes
    return replace(model, predictor=replace(model.require_predictor(), prototypes=prototypes))


def _with_themes(
    model: Model, points: np.ndarray, weights: np.ndarray, columns: np.ndarray
) -> tuple[Model, np.ndarray]:
    """Add a last step to the predictor, which leads only the new themes' texts away. Also flags those texts."""
    predictor, themes = model.require_predictor(), model.themes
    winners = (points @ weights).argmax(axis=1)
    new = (columns >= 0) & (np.bincount(winners, minlength=len(columns)) >= GROUP_SIZE)
    if not new.any():
        return model, new[winners]
    targets = len(themes.tree.paths) + np.arange(new.sum())
    for _ in targets:
        themes = themes.with_theme(0, -1)
    classifier = Classifier(weights[:, new], sp.csr_array((len(predictor.space.vocabulary), len(targets))))
    steps = [*predictor.steps, Step(classifier, targets, rivals=weights[:, columns < 0])]
    return replace(model, themes=themes, predictor=replace(predictor, steps=steps)), new[winners]
