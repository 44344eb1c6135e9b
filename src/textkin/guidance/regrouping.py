"""Dividing the texts of some themes among others, while the levels above and below stay nested."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from textkin.clustering.lesson import Doubt
from textkin.guidance.propagation import Ridge
from textkin.guidance.sample import Sample
from textkin.model.answers import Answer
from textkin.model.themes import Themes, theme_key
from textkin.text.collection import BLANK

PENALTY, LEAST_OVERLAP = 0.03, 0.7


class Division(NamedTuple):
    """How the texts of some themes of one level are to be divided."""

    level: int
    sources: Sequence[int]
    """The themes whose texts are divided. Those that are not among the targets are removed."""
    targets: Sequence[int]
    scores: np.ndarray
    """A row for each of the sample's texts in the sources, and a column for each target."""
    doubt: Doubt
    loyalty: float = 0
    """What a text's present theme gains."""


def regroup(sample: Sample, division: Division) -> None:
    """Add a lesson that reproduces the scores. Each sub-theme follows most of its texts, or else is dissolved."""
    level, sources, targets = division.level, list(division.sources), np.array(division.targets)
    before, old_leaves = sample.themes, sample.leaves.copy()
    rows = np.flatnonzero(np.isin(before.at(level, old_leaves), sources))
    points, present = sample.placed.points[rows], before.at(level, old_leaves[rows])
    bonus = np.float32(division.loyalty) * (present[:, None] == targets)
    weights, intercepts = Ridge(points.astype(np.float32), PENALTY).imitate(division.scores.astype(np.float32), bonus)
    chosen = targets[(points @ weights + intercepts + bonus).argmax(axis=1)]
    sample.themes, dissolved = _regrown(sample, division, old_leaves[rows], chosen)
    was = np.pad(before.tree.paths[:, level], (0, len(sample.themes.tree.paths) - len(before.tree.paths) + 1))
    was[len(before.tree.paths) :] = BLANK
    offsets = np.where(
        np.isin(was, sources)[:, None], intercepts + division.loyalty * (was[:, None] == targets), -np.inf
    )
    entries = sample.entries(level, targets.tolist(), dissolved)
    lesson = sample.lesson(weights, offsets, level, targets.tolist(), entries)
    lesson.columns[dissolved] = BLANK
    sample.add(replace(lesson, doubt=division.doubt))
    _keep_answers(sample, before, level, dissolved)
    sample.themes = _without_stale_names(sample.themes, level, old_leaves, sample.leaves)


def _regrown(sample: Sample, division: Division, leaves: np.ndarray, chosen: np.ndarray) -> tuple[Themes, list[int]]:
    """Hang the sources' sub-themes under the targets, given where their texts go. Also lists the dissolved leaves."""
    before, level = sample.themes, division.level
    themes, targets = before, [theme for theme in division.targets if theme != BLANK]
    below = min(level + 1, len(before.levels) - 1)
    children, homes = before.at(below, leaves), dict[int, int]()
    parents = before.parents(below) if below > level else range(len(before.names[level]))
    heirs, in_use = {}, _answered_themes(sample, below)
    for child in (child for child in before.numbers(below) if parents[child] in {*division.sources, *targets}):
        parent, votes = parents[child], chosen[(children == child) & (chosen != BLANK)]
        heirs[child] = int(np.bincount(votes).argmax()) if len(votes) else parent if parent in targets else targets[0]
        named = before.is_given(below, child) and before.names[below][child] != before.names[level][parent]
        follows = 2 * (votes == heirs[child]).sum() >= max(1, (children == child).sum())
        if below == level:
            homes |= {child: child} if child in targets else {}
        elif follows or named or child in in_use or (len(votes) and level < before.tree.main):
            homes[child] = heirs[child]
    paths = before.tree.paths.copy()
    for child, home in homes.items() if below > level else ():
        paths[before.leaves(below, child), :below] = before.tree.paths[before.leaves(level, home)[0], :below]
    dissolved = np.isin(before.tree.paths[:, below], list(heirs.keys() - homes.keys()))
    for theme in (theme for theme in targets if theme not in homes.values()):
        own = before.leaves(level, theme)
        if len(unused := own[dissolved[own] & ~np.isin(own, leaves)]):
            dissolved[unused[-1]] = False
        else:
            themes = themes.with_theme(below, theme, before.names[level][theme] * (level >= before.tree.main))
    paths = np.vstack([paths, themes.tree.paths[len(paths) :]])
    live = np.flatnonzero(~np.pad(dissolved, (0, len(paths) - len(dissolved))))
    for leaf in np.flatnonzero(dissolved):
        paths[leaf] = paths[live[paths[live, level] == heirs[before.tree.paths[leaf, below]]][0]]
    return themes.with_paths(paths), np.flatnonzero(dissolved).tolist()


def _answered_themes(sample: Sample, level: int) -> set[int]:
    answers = [*sample.answers.values(), *sample.absent_answers.values()]
    return set(
        sample.themes.at(level, np.array([one.leaf for one in answers if (one.level or 0) >= level], int)).tolist()
    )


def _keep_answers(sample: Sample, before: Themes, level: int, dissolved: list[int]) -> None:
    """Give each answer a leaf that is still in the theme that was answered: the predicted one, if that is."""
    themes, predicted = sample.themes, dict(zip(sample.places.tolist(), sample.leaves.tolist(), strict=True))

    def kept(answer: Answer, leaf: int) -> Answer:
        if answer.leaf == BLANK or answer.level is None or answer.level > level:
            return answer
        theme = before.at(answer.level, answer.leaf)
        own = np.setdiff1d(themes.leaves(answer.level, int(theme)), dissolved).tolist()
        options = [option for option in (leaf, answer.leaf) if option in own] or own[:1] or [answer.leaf]
        return answer._replace(leaf=options[0])

    sample.answers = {place: kept(answer, predicted.get(place, BLANK)) for place, answer in sample.answers.items()}
    sample.absent_answers = {key: kept(answer, BLANK) for key, answer in sample.absent_answers.items()}


def _without_stale_names(themes: Themes, level: int, old_leaves: np.ndarray, leaves: np.ndarray) -> Themes:
    """Clear the automatic names of sub-themes whose texts have much changed, so that they are named again."""
    names = [list(own) for own in themes.names]
    for finer in themes.levels[level + 1 :]:
        was, now = themes.at(finer, old_leaves) + 1, themes.at(finer, leaves) + 1
        both, *sizes = (np.bincount(own, minlength=len(names[finer]) + 1)[1:] for own in (now[was == now], was, now))
        for number in np.flatnonzero(both < LEAST_OVERLAP * np.maximum(*sizes)):
            names[finer][number] *= theme_key(names[finer][number]) in themes.given
    return replace(themes, names=names)
