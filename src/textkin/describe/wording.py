"""The keywords and names of the themes of all levels, from one reading of the texts."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from textkin.describe.candidates import Candidate, Candidates
from textkin.describe.keywords import keywords, profiles
from textkin.describe.meanings import Judge, Meanings
from textkin.describe.names import NON_ANSWERS, VARIOUS, Gist, Option, distinct_names, gist, ranked_options, shortened
from textkin.describe.non_answers import is_non_answer
from textkin.describe.sample import FEWEST_TEXTS, Sample
from textkin.describe.subjects import Subjects
from textkin.model.themes import Themes
from textkin.text.collection import Texts

NON_ANSWER_SHARE = 0.55
CANDIDATES_A_LEVEL, FEWEST_CANDIDATES, MOST_CANDIDATES = 400, 12, 40


class Wording(NamedTuple):
    name: str
    keywords: list[str]
    phrases: list[str]
    mixed: bool
    non_answers: bool


def word_themes(
    texts: Texts,
    paths: np.ndarray,
    themes: Themes,
    excluded: Collection[str],
    meanings: Meanings | None,
    mixed: list[list[bool]],
) -> list[list[Wording]]:
    """Find every theme's keywords, and a name for each that has none. `paths` has each text's theme at every level."""
    finest = [np.flatnonzero(paths[:, -1] == number) for number in range(len(themes.names[-1]))]
    sample, names = Sample.of(texts, finest, excluded), list(map(list, themes.names))
    sampled = (texts.distinct[place] for place in sample.places.tolist())
    non_answers = np.array([" ".join(text.split()) if is_non_answer(text) else "" for text in sampled], object)
    subjects = Subjects(sample, meanings, excluded) if meanings else None
    taken = {gist(name) for level in names for name in level if name}
    naming = _Naming(themes, paths, sample, non_answers, Candidates(sample), subjects, names, taken)
    found = {level: naming.word(level, named, mixed[level]) for level, named in naming_order(themes)}
    return [found[level] for level in themes.levels]


@dataclass
class _Naming:
    themes: Themes
    paths: np.ndarray
    sample: Sample
    non_answers: np.ndarray
    """Each sampled text that is one, and "" for the others."""
    candidates: Candidates
    subjects: Subjects | None
    """None without an encoder."""
    names: list[list[str]]
    """Those given so far."""
    taken: set[Gist]

    def word(self, level: int, named: int, mixed: list[bool]) -> list[Wording]:
        sample, subjects, names, below = self.sample, self.subjects, self.names[level], level > self.themes.tree.main
        labels, count = self.paths[sample.places, level], len(names)
        self._share_names(level, named)
        sizes, silences = (np.bincount(labels, sample.weights * some, count) for some in (1, self.non_answers != ""))
        non_answers = (silences > NON_ANSWER_SHARE * sizes).tolist()
        judge = Judge(subjects.meanings, self.paths[subjects.meanings.places, level], count) if subjects else None
        most = int(np.clip(CANDIDATES_A_LEVEL // count, FEWEST_CANDIDATES, MOST_CANDIDATES))
        parents, words = np.array(self.themes.parents(level)) if below else np.full(count, -1), []
        shortlists: dict[int, list[Candidate]] = {}
        for theme, profile in enumerate(profiles(sample, labels, parents)):
            words.append(keywords(sample, profile))
            if not names[theme]:
                shortlists[theme] = [] if non_answers[theme] else self.candidates.of(profile, most)
                shortlists[theme] += subjects.of(profile, judge, theme) if subjects and judge else []
        if judge:
            judge.meanings.of(one.text for own in shortlists.values() for one in own)  # In one batch.
        options = [
            self._non_answer_options(labels == theme)
            if non_answers[theme]
            else ranked_options(own, judge, theme, mixed[theme])
            for theme, own in shortlists.items()
        ]
        above = [self.names[level - 1][parents[theme]] if below else "" for theme in shortlists]
        fallbacks = [self._fallback(level, theme) for theme in shortlists]
        for theme, name in zip(shortlists, distinct_names(options, fallbacks, above, self.taken), strict=True):
            names[theme] = name
        mixed = [both or name.startswith(VARIOUS) for both, name in zip(mixed, names, strict=True)]
        marks = [(both and not silent, silent) for both, silent in zip(mixed, non_answers, strict=True)]
        return [Wording(name, *own, *marked) for name, own, marked in zip(names, words, marks, strict=True)]

    def _non_answer_options(self, own: np.ndarray) -> list[Option]:
        """Offer the plain name, the largest theme first, and then that name with each of its commonest non-answers."""
        rows = np.flatnonzero(own & (self.non_answers != "") & (self.sample.weights >= FEWEST_TEXTS))
        commonest = rows[np.argsort(-self.sample.weights[rows], kind="stable")[:5]]
        quoted = [
            Option(-rank, f"{NON_ANSWERS}: “{shortened(self.non_answers[row], 25)}”")
            for rank, row in enumerate(commonest)
        ]
        return [Option(self.sample.weights[own].sum(), NON_ANSWERS), *quoted]

    def _fallback(self, level: int, theme: int) -> str:
        return f"Cluster {theme}" if level == self.themes.tree.main else f"Theme {theme} of level {level + 1}"

    def _share_names(self, level: int, named: int) -> None:
        """Let a parent and its only child, which have the same texts, share a name."""
        for theme, other in twins(self.themes, level, named).items():
            self.names[level][theme] = self.names[level][theme] or self.names[named][other]


def naming_order(themes: Themes) -> list[tuple[int, int]]:
    """List the clusters' level, those above it and those below, each with its neighbour that comes earlier."""
    main = themes.tree.main
    above, below = reversed(range(main)), range(main + 1, len(themes.names))
    return [(main, main), *((level, level + 1) for level in above), *((level, level - 1) for level in below)]


def twins(themes: Themes, level: int, other: int) -> dict[int, int]:
    """Map the themes of a level to those of another level that have the very same leaves."""
    pairs = np.unique(themes.tree.paths[:, [level, other]], axis=0)
    alone = (np.bincount(pairs[:, 0])[pairs[:, 0]] == 1) & (np.bincount(pairs[:, 1])[pairs[:, 1]] == 1)
    return dict(pairs[alone].tolist())
