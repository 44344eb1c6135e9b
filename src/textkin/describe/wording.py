"""The keywords and names of the themes of all levels, from one reading of the texts."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from textkin.describe.candidates import Candidate, Candidates
from textkin.describe.coverage import Compared, Coverage
from textkin.describe.keywords import keywords, profiles
from textkin.describe.meanings import Judge, Meanings
from textkin.describe.names import (
    NON_ANSWERS,
    VARIOUS,
    Gist,
    Option,
    after_relatives,
    distinct_names,
    gist,
    ranked_options,
    shortened,
)
from textkin.describe.non_answers import is_non_answer
from textkin.describe.sample import FEWEST_TEXTS, Sample, most_repeated
from textkin.describe.subjects import Subjects
from textkin.encoders.lazy import LazyVectors
from textkin.model.themes import Themes
from textkin.text.collection import Texts

NON_ANSWER_SHARE, NON_ANSWER_PART = 0.55, 0.18
CANDIDATES_A_LEVEL, FEWEST_CANDIDATES, MOST_CANDIDATES = 200, 4, 14


class Wording(NamedTuple):
    name: str
    keywords: list[str]
    phrases: list[str]
    mixed: bool
    non_answers: bool


class Reading(NamedTuple):
    """What is known of the texts, for the themes of all levels."""

    sample: Sample
    non_answers: np.ndarray
    """Each sampled text that is one, and "" for the others."""
    compared: Compared
    places: np.ndarray
    """Of the compared texts, among the sampled ones."""
    subjects: Callable[[], Subjects | None]
    """Embeds what is needed to judge names, or gives None without an encoder."""

    @classmethod
    def of(
        cls,
        texts: Texts,
        leaves: Sequence[np.ndarray],
        mapped: np.ndarray,
        points: np.ndarray,
        excluded: Collection[str],
        embedded: LazyVectors | None,
    ) -> Self:
        """Read the first texts of each leaf. Those of them that are `mapped` have `points`, and are compared."""
        sample = Sample.of(texts, leaves, excluded)
        sampled = (texts.distinct[place] for place in sample.places.tolist())
        non_answers = np.array([" ".join(text.split()) if is_non_answer(text) else "" for text in sampled], object)
        shared = np.array(np.intersect1d(sample.places, mapped, return_indices=True))
        rows, places, on_map = np.random.default_rng(0).permutation(shared, axis=1)
        certain = np.isin(rows, [place for leaf in leaves for place in most_repeated(texts, leaf)])
        weights = texts.copies[rows] * np.where(certain, 1, len(texts.distinct) / max(1, len(rows)))
        compared = Compared(points[on_map].astype(np.float32), sample.stems_in_texts[places], weights)

        def subjects() -> Subjects | None:
            if not (embedded and embedded.encoder and embedded.encoder.takes_any_text and len(rows)):
                return None
            return Subjects(sample, Meanings.from_texts(embedded, rows, texts.copies), excluded)

        return cls(sample, non_answers, compared, places, subjects)


def word_themes(reading: Reading, paths: np.ndarray, themes: Themes, mixed: list[list[bool]]) -> list[list[Wording]]:
    """Find every theme's keywords, and a name for each that has none. `paths` has each text's theme at every level."""
    names = list(map(list, themes.names))
    subjects = None if all(map(all, names)) else reading.subjects()
    taken = {gist(name) for level in names for name in level if name}
    naming = _Naming(themes, paths, reading, Candidates(reading.sample), subjects, names, taken)
    found = {level: naming.word(level, named, mixed[level]) for level, named in naming_order(themes)}
    return [found[level] for level in themes.levels]


@dataclass
class _Naming:
    themes: Themes
    paths: np.ndarray
    reading: Reading
    candidates: Candidates
    subjects: Subjects | None
    """None without an encoder."""
    names: list[list[str]]
    """Those given so far."""
    taken: set[Gist]

    def word(self, level: int, named: int, mixed: list[bool]) -> list[Wording]:
        reading, subjects, names = self.reading, self.subjects, self.names[level]
        sample, below = reading.sample, level > self.themes.tree.main
        labels, count = self.paths[sample.places, level], len(names)
        self._share_names(level, named)
        sizes, silences = (np.bincount(labels, sample.weights * some, count) for some in (1, reading.non_answers != ""))
        non_answers = (silences > NON_ANSWER_SHARE * sizes).tolist()
        judge = Judge(subjects.meanings, labels[reading.places], count) if subjects else None
        parents, words = np.array(self.themes.parents(level)) if below else np.full(count, -1), []
        most = int(np.clip(CANDIDATES_A_LEVEL // count, FEWEST_CANDIDATES, MOST_CANDIDATES))
        shortlists: dict[int, tuple[list[Candidate], Coverage]] = {}
        for theme, profile in enumerate(profiles(sample, labels, parents)):
            words.append(keywords(sample, profile))
            if not names[theme]:
                coverage = Coverage(reading.compared, np.flatnonzero(labels[reading.places] == theme))
                own = self.candidates.of(profile, coverage, most)
                own += subjects.of(profile, coverage, judge.targets[theme]) if subjects and judge else []
                shortlists[theme] = own + self._silent_part(coverage), coverage
        if judge:  # In one batch.
            judge.meanings.of(one.text for own, _ in shortlists.values() for one in own)
        options = [
            self._non_answer_options(labels == theme)
            if non_answers[theme]
            else ranked_options(own, coverage.weights, judge, theme, self.taken)
            for theme, (own, coverage) in shortlists.items()
        ]
        for theme, offered in zip(shortlists, options, strict=True):
            offered += after_relatives(offered, self._relatives(level, named, theme), below)
        above = [self.names[level - 1][parents[theme]] if below else "" for theme in shortlists]
        fallbacks = [self._fallback(level, theme) for theme in shortlists]
        for theme, name in zip(shortlists, distinct_names(options, fallbacks, above, self.taken), strict=True):
            names[theme] = name
        mixed = [both or name.startswith(VARIOUS) for both, name in zip(mixed, names, strict=True)]
        marks = [(both and not silent, silent) for both, silent in zip(mixed, non_answers, strict=True)]
        return [Wording(name, *own, *marked) for name, own, marked in zip(names, words, marks, strict=True)]

    def _relatives(self, level: int, named: int, theme: int) -> dict[str, float]:
        """Find a theme's parent or children at the level `named`, if their names can take an English ending.

        Gives the smaller one's share of the larger, by the relative's name.
        """
        if named == level or self.reading.sample.main_language != "en":
            return {}
        paths, size, sizes = self.themes.tree.paths, self.themes.sizes(level)[theme], self.themes.sizes(named)
        others = np.unique(paths[paths[:, level] == theme, named]).tolist()
        return {self.names[named][one]: min(size, sizes[one]) / max(1, size, sizes[one]) for one in others}

    def _silent_part(self, coverage: Coverage) -> list[Candidate]:
        """Offer non-answers as a part of a name, if they are many."""
        silent = (self.reading.non_answers[self.reading.places[coverage.rows]] != "").astype(float)
        if (share := coverage.weights @ silent) < NON_ANSWER_PART or self.reading.sample.main_language != "en":
            return []
        return [Candidate(NON_ANSWERS.lower(), "en", frozenset(), share, 0, silent, True, True)]

    def _non_answer_options(self, own: np.ndarray) -> list[Option]:
        """Offer the plain name, the largest theme first, and then that name with each of its commonest non-answers."""
        non_answers, weights = self.reading.non_answers, self.reading.sample.weights
        rows = np.flatnonzero(own & (non_answers != "") & (weights >= FEWEST_TEXTS))
        commonest = rows[np.argsort(-weights[rows], kind="stable")[:5]]
        quoted = [
            Option(-rank, f"{NON_ANSWERS}: “{shortened(non_answers[row], 25)}”") for rank, row in enumerate(commonest)
        ]
        return [Option(weights[own].sum(), NON_ANSWERS), *quoted]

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
