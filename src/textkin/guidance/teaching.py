"""Learning from the user's answers: a local change for a few corrections, or a level formed anew for a survey."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from textkin.clustering.lesson import Doubt
from textkin.guidance.claims import Edits, apply_edits
from textkin.guidance.corrections import correct
from textkin.guidance.movements import notes_on_movements
from textkin.guidance.propagation import propagate, telling_names
from textkin.guidance.regrouping import Division, regroup
from textkin.guidance.sample import Sample, name_cosines
from textkin.guidance.sizes import with_sizes_settled
from textkin.guidance.sorting import Sorting
from textkin.model.themes import Themes, theme_key
from textkin.parallel import one_thread_each
from textkin.progress import announce
from textkin.text.collection import BLANK

LEAST_ANSWERS, MANY_ANSWERS, MOST_EXAMPLES = 9, 30, 1500
THROUGHOUT, LEAST_COVERAGE, LEAST_CONFIRMED, EXPECTED_ANSWERS, STAND_INS = 0.9, 0.7, 0.15, 3, 3


class _Answers(NamedTuple):
    """The answers that bear on one level, for some of the sample's texts."""

    rows: np.ndarray
    wanted: np.ndarray
    """The answered themes, −1 for junk."""
    fresh: np.ndarray
    """Whether it is yet to be learned."""
    direct: np.ndarray
    """Whether it was given at this level, and not implied by a finer one."""

    def take(self, some: np.ndarray) -> "_Answers":
        return _Answers(*(part[some] for part in self))


def teach(before: Sorting, edits: Edits) -> Sorting:
    """Apply edits, and let similar texts follow every answer that is yet to be learned. No theme's number changes."""
    after, estimates = apply_edits(before, edits), []
    if levels := {answer.level for answer in after.answers.values() if not answer.learned and answer.level is not None}:
        announce("Learning from the answers")
        sample, main = Sample(after), before.model.themes.tree.main
        with one_thread_each():
            for level in sorted(levels | set(range(main, max(levels)))):
                if len(right := _teach_level(sample, level)) >= LEAST_ANSWERS // 2:
                    estimates.append(_estimate(right, level == main, level))
                    sample.themes = _respelled(sample.themes, before.model.themes, level, edits)
        sample.answers = {place: answer._replace(learned=True) for place, answer in sample.answers.items()}
        after = sample.finished()
    notes = notes_on_movements(before, after)
    after = after.changed(after.model.themes.numbered_as(before.model.themes), {})
    if levels and not estimates:
        notes.append("These answers do not show the accuracy. Answer the rows of a `review` to estimate it.")
    return after.noting(*notes, *estimates)


def _respelled(themes: Themes, before: Themes, level: int, edits: Edits) -> Themes:
    """If a survey brought names of the user's own, let those that match an automatic one give it their letter case."""
    if len(themes.names[level]) == len(before.names[level]):
        return themes
    said = Counter(
        " ".join(one.theme.split()) for one in edits.claims if one.level == level and isinstance(one.theme, str)
    )
    spelled, names = {theme_key(name): name for name, _ in said.most_common()[::-1]}, list(themes.names)
    names[level] = [
        name if theme_key(name) in themes.given else spelled.get(theme_key(name), name) for name in names[level]
    ]
    return replace(themes, names=names)


def _teach_level(sample: Sample, level: int) -> np.ndarray:
    """Learn one level's answers. Below the clusters this is done in each cluster, so that no text leaves its own.

    Returns whether each answer of a survey is predicted by the others.
    """
    themes, main, (rows, given) = sample.themes, sample.themes.tree.main, sample.answered(level)
    leaves, fresh = np.array([one.leaf for one in given], int), np.array([not one.learned for one in given], bool)
    direct = np.array([one.level == level or one.leaf == BLANK for one in given], bool)
    answers, present = _Answers(rows, themes.at(level, leaves), fresh, direct), themes.at(level, sample.leaves)
    everywhere = _replaced(sample, level, answers, present)
    scopes = [(np.ones(len(present), bool), answers, everywhere)]
    if level > main:
        scopes, clusters, answered = [], themes.at(main, sample.leaves), themes.at(main, leaves)
        for cluster in sorted(set(answered[fresh].tolist()) - {BLANK}):
            inside, own = clusters == cluster, answers.take((answered == cluster) & (clusters[rows] == cluster))
            replaced = everywhere if everywhere is not None else _replaced(sample, level, own, present[inside])
            scopes += [(inside, own, replaced)] * bool(len(own.rows))
    right = [np.empty(0, bool)]
    for inside, own, replaced in scopes:
        own = own.take(_examples(own))
        if replaced is None:
            correct(sample, level, own.rows, own.wanted, own.fresh & (own.direct | (level >= main)))
        else:
            right.append(_form_anew(sample, level, own, inside, replaced))
    return np.concatenate(right)


def _examples(answers: _Answers) -> np.ndarray:
    """Choose the answers to learn from, if there are too many: one of every theme, and the rest at random."""
    order = np.random.default_rng(0).permutation(len(answers.rows))
    firsts = np.isin(np.arange(len(order)), np.unique(answers.wanted[order], return_index=True)[1])
    return np.sort(order[np.argsort(~firsts, kind="stable")[: max(MOST_EXAMPLES, firsts.sum())]])


def _replaced(sample: Sample, level: int, answers: _Answers, present: np.ndarray) -> set[int] | None:
    """List the themes that a survey of the level replaces, or return None if the answers are only corrections.

    A survey reaches most themes, and either confirms some texts where they are or uses new names throughout.
    """
    themes, new = sample.themes, answers.take(answers.fresh & answers.direct)
    old, sizes = np.unique(present[present != BLANK], return_counts=True)
    was, count = themes.at(level, sample.leaves[new.rows]), len(new.rows)
    own = (new.wanted != BLANK) & ~np.isin(new.wanted, old)
    names, covering = len(set(new.wanted[own])), sizes[np.isin(old, was)].sum() >= LEAST_COVERAGE * sizes.sum()
    throughout = names > 1 and own.sum() >= THROUGHOUT * (new.wanted != BLANK).sum()
    if throughout:
        survey = (covering and count >= MANY_ANSWERS) or (2 * names >= len(old) and count >= 2 * names)
    else:
        survey = covering and (new.wanted == was).sum() >= LEAST_CONFIRMED * count
    if not survey or count < max(LEAST_ANSWERS, len(old)) or not (new.wanted != BLANK).any():
        return None
    leaves = [one.leaf for one in (*sample.answers.values(), *sample.absent_answers.values()) if one.level == level]
    named, replaced = {*themes.at(level, np.array(leaves, int)).tolist(), *answers.wanted.tolist()}, set()
    for theme, size in zip(old.tolist(), sizes, strict=True):
        skipped = count * size / sizes.sum() >= EXPECTED_ANSWERS
        needed = EXPECTED_ANSWERS if themes.is_given(level, theme) else int(skipped) if throughout else 2
        replaced |= {theme} if theme not in named and (was == theme).sum() >= needed else set()
    return replaced


def _form_anew(sample: Sample, level: int, answers: _Answers, inside: np.ndarray, replaced: set[int]) -> np.ndarray:
    """Divide the texts `inside` among the answered themes and those that stay, whose typical texts stand for them.

    Returns whether each answer is predicted by the others. A theme's only example cannot be, and is left out.
    """
    themes, similarity = sample.themes, sample.similarity
    present = themes.at(level, sample.leaves)
    sources = np.unique(present[inside]).tolist()
    targets = np.union1d(answers.wanted, list(set(sources) - replaced)).astype(int)
    rows, wanted = [answers.rows], [answers.wanted]
    for theme in np.setdiff1d(targets, answers.wanted[answers.wanted == present[answers.rows]]):
        rows.append(similarity.most_typical(np.setdiff1d(np.flatnonzero(present == theme), answers.rows), STAND_INS))
        wanted.append(np.full(len(rows[-1]), theme))
    examples, labels = np.concatenate(rows), np.searchsorted(targets, np.concatenate(wanted))
    names = [themes.names[level][theme] if theme != BLANK else "" for theme in targets]
    cosines = name_cosines(sample.sorting.model, names, similarity, sample.sorting.provenance.options.device)
    cosines *= [theme != BLANK and themes.is_given(level, theme) for theme in targets]
    columns = np.where(np.isin(present, targets), np.searchsorted(targets, present), BLANK)
    scores, loyalty, left_out = propagate(
        similarity, examples, labels, cosines * telling_names(cosines, examples, labels), columns
    )
    if not loyalty and level <= themes.tree.main:
        scores = with_sizes_settled(similarity, scores, examples, labels, np.isin(examples, answers.rows))
    doubt: Doubt = "replaces" if level == themes.tree.main else "lowers" if level < themes.tree.main else "ignored"
    regroup(sample, Division(level, sources, targets.tolist(), scores[inside], doubt, loyalty))
    checked = np.flatnonzero(answers.direct & (np.bincount(labels)[labels[: len(answers.rows)]] > 1))
    return left_out[checked] == labels[checked]


def _estimate(right: np.ndarray, main: bool, level: int) -> str:
    share, where = right.mean(), "" if main else f" at level {level + 1}"
    margin = 2 * np.sqrt((right.sum() + 2) * ((~right).sum() + 2) / (len(right) + 4) ** 3)
    return (
        f"Estimated accuracy{where} on the other rows: {share:.0%}, give or take {margin:.0%}, from predicting each of "
        f"{len(right):,} answers without it."
    )
