"""Dividing one theme, and leaving the others as they are."""

from dataclasses import replace

import numpy as np

from textkin.clustering.kin import TrainingSample
from textkin.clustering.lesson import Doubt
from textkin.clustering.merge_tree import MergeTree, even_cost
from textkin.errors import TextkinError
from textkin.guidance.regrouping import Division, regroup
from textkin.guidance.sample import Sample
from textkin.guidance.sorting import Sorting
from textkin.methods.kin import Kin
from textkin.model.themes import Themes
from textkin.options import MOST_CLUSTERS
from textkin.parallel import one_thread_each
from textkin.vectors import by_size, renumber

MOST_CHOSEN_PARTS = 4


def split(before: Sorting, key: int | tuple[int, int], n_parts: int | None = None) -> Sorting:
    """Divide a cluster, or a theme given by level and number. Its largest part keeps the number, and a given name."""
    themes = before.model.themes
    level, number = themes.locate(key)
    if n_parts is not None and not (isinstance(n_parts, int | np.integer) and 2 <= n_parts <= MOST_CLUSTERS):
        raise TextkinError(f"Cannot split into {n_parts!r} parts. Give a whole number from 2 to {MOST_CLUSTERS:,}.")
    places = np.flatnonzero(before.themes_at(level) == number)
    above = level < themes.tree.main
    units = len(set(before.themes_at(level + 1)[places].tolist())) if above else len(places)
    if units < (n_parts or 2):
        raise TextkinError(
            f"The {themes.title(level, number)} has too few {'sub-themes' if above else 'distinct texts'} for "
            f"{n_parts or 2} parts: {units:,}. Ask for fewer, or split another."
        )
    sample = Sample(before, places)
    with one_thread_each():
        (_divide_children if above else _divide_texts)(sample, level, number, n_parts)
    after = sample.finished()
    parts = [number, *range(len(themes.names[level]), len(after.model.themes.names[level]))]
    sizes = [size for part in parts if (size := before.texts.copies[after.themes_at(level) == part].sum())]
    if len(sizes) < len(parts) or len(parts) < (n_parts or 2):
        raise TextkinError(
            f"The texts of the {themes.title(level, number)} are too alike for {n_parts or 2} parts. Ask for fewer, "
            "or split another."
        )
    after = after.changed(_unnamed(after.model.themes, level, number).numbered_as(themes), {})
    rows = f"{', '.join(f'{size:,}' for size in sizes[:-1])} and {sizes[-1]:,}"
    return after.noting(f"The {themes.title(level, number)}, '{themes.names[level][number]}', was split: {rows} rows.")


def _with_parts(sample: Sample, level: int, number: int, count: int) -> list[int]:
    """Add siblings to a theme until there are `count`, and list them all."""
    first, parent = len(sample.themes.names[level]), sample.themes.parents(level)[number]
    for _ in range(count - 1):
        sample.themes = sample.themes.with_theme(level, parent)
    return [number, *range(first, first + count - 1)]


def _divide_children(sample: Sample, level: int, number: int, n_parts: int | None) -> None:
    """Group the children of a theme above the clusters, so that no text changes its cluster."""
    held = sample.sorting.found.leaves[sample.places]
    children, labels = np.unique(sample.themes.at(level + 1, held), return_inverse=True)
    groups = MergeTree(labels, [sample.placed.points], even_cost, n_parts or 2).owners(n_parts or 2)
    groups, first = by_size(groups[labels], sample.texts.copies)[groups], len(sample.themes.tree.paths)
    parts = _with_parts(sample, level, number, groups.max() + 1)
    for child, group in zip(children.tolist(), groups.tolist(), strict=True):
        sample.themes = sample.themes.moved(level + 1, child, parts[group])
    sample.themes = sample.themes.without_unused(held, first)


def _divide_texts(sample: Sample, level: int, number: int, n_parts: int | None) -> None:
    """Cluster a theme's texts by themselves. Those with an answer go to their part with the rest."""
    kin, options = Kin(), sample.sorting.provenance.options
    with_words = len(sample.predictor.space.vocabulary) > 0
    own = TrainingSample(sample.texts, sample.vectors, kin.sample, with_words, options.seed)
    evidence = None if n_parts else own.evidence()
    count = n_parts or int(np.clip(evidence.best if evidence else 2, 2, MOST_CHOSEN_PARTS))
    labels = np.zeros(len(sample.places), int)
    labels[own.rows] = own.classifier(count, kin.shapes, kin.rounds, kin.sharpen).scores(own.texts).argmax(axis=1)
    labels = by_size(labels := renumber(labels), sample.texts.copies)[labels]
    parts = _with_parts(sample, level, number, labels.max() + 1)
    for place, label in zip(sample.places.tolist(), labels.tolist(), strict=True):
        if (answer := sample.answers.get(place)) and answer.level == level and label:
            sample.answers[place] = answer._replace(leaf=int(sample.themes.leaves(level, parts[label])[0]))
    if len(parts) > 1 and (inside := sample.themes.at(level, sample.leaves) == number).any():
        doubt: Doubt = "lowers" if level == sample.themes.tree.main else "ignored"
        regroup(sample, Division(level, [number], parts, np.eye(len(parts))[labels[inside]], doubt))


def _unnamed(themes: Themes, level: int, number: int) -> Themes:
    """Clear a theme's name unless the user gave it, so that it is named for the texts that it has left."""
    names = [list(own) for own in themes.names]
    names[level][number] *= themes.is_given(level, number)
    return replace(themes, names=names)
