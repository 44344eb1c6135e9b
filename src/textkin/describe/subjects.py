"""General subjects as names. Texts on a broad subject seldom name it: few reports on an election say "politics".

Each line of `subjects.txt` has a subject and then its parts. A part with a tilde only points to its subject, and is no
name itself.
"""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from itertools import count

import numpy as np

from textkin.describe.candidates import BEST_SCORE, Candidate
from textkin.describe.coverage import Coverage
from textkin.describe.keywords import Profile, score
from textkin.describe.meanings import Meanings
from textkin.describe.sample import FEWEST_TEXTS_A_WORD, Sample
from textkin.describe.tokens import stemmer
from textkin.vectors import unit

POINTER = "~"
OFFERED, LEAST_SHARE, LEAST_FIT = 5, 0.15, 0.2
TEMPERATURE, NO_SUBJECT, ENOUGH_VOTES = 0.035, 0.17, 0.6
"""A text's vote is shared by a softmax of cosines, in which having no subject counts as the cosine NO_SUBJECT."""
TRUST, DOUBT = 0.6, 6
SHARED_COSTS = (0, 0.5, 1), (-0.08, 0.03, 0.35)
"""What a subject costs, by the share of its texts that lie in other themes."""
MAIN_SHARE = 1 / 3


@dataclass(frozen=True)
class Subjects:
    """Names that need not occur in a theme's own texts."""

    sample: Sample
    meanings: Meanings
    excluded: Collection[str]

    def of(self, profile: Profile, coverage: Coverage, target: np.ndarray) -> list[Candidate]:
        """Offer the subjects that best tell a theme's texts from the others. A few texts say little about a subject."""
        if profile.sources < FEWEST_TEXTS_A_WORD or not self._stems or not len(coverage.rows):
            return []
        covers = self._covers[coverage.rows] * profile.sources / (profile.sources + DOUBT)
        inside = coverage.weights @ covers
        elsewhere = (self._totals - self._covers[coverage.members].sum(axis=0)).clip(0)
        outside = elsewhere / max(1, len(self._covers) - len(coverage.members))
        names, found = list(self._stems), []
        scores = score(inside, outside) * (self._centres @ target >= LEAST_FIT)
        for place in np.argsort(-scores, kind="stable")[:OFFERED].tolist():
            if inside[place] >= LEAST_SHARE and scores[place] > 0:
                name, weight = names[place], TRUST * scores[place] / BEST_SCORE
                flaws = np.interp(elsewhere[place] / self._totals[place], *SHARED_COSTS)
                cover = covers[:, place] * np.sqrt(1 - outside[place] / inside[place])
                found.append(Candidate(name, "en", self._stems[name], weight, flaws, cover, " and " not in name, True))
        return found

    @cached_property
    def _covers(self) -> np.ndarray:
        """How far each text is on each subject, from 0 to 1, by its votes for the subject and its parts."""
        votes = np.exp((self.meanings.vectors @ self._directions.T - NO_SUBJECT) / TEMPERATURE)
        return (votes / (1 + votes.sum(axis=1, keepdims=True)) @ self._within / ENOUGH_VOTES).clip(0, 1)

    @cached_property
    def _within(self) -> np.ndarray:
        """A matrix of all subjects by those that may be names, with 1 where the first is the second or its part."""
        parts = parts_of_subjects()
        within, places = np.zeros((len(parts), len(self._stems)), np.float32), dict(zip(parts, count()))
        for column, name in enumerate(self._stems):
            within[[places[part] for part in parts[name]], column] = 1
        return within

    @cached_property
    def _directions(self) -> np.ndarray:
        """What sets each subject apart from the others. All lone nouns are rather like any short text."""
        vectors = self.meanings.of(part.lstrip(POINTER) for part in parts_of_subjects())
        return unit(vectors - vectors.mean(axis=0))

    @cached_property
    def _centres(self) -> np.ndarray:
        return unit(self._within.T @ self._directions)

    @cached_property
    def _totals(self) -> np.ndarray:
        return self._covers.sum(axis=0)

    @cached_property
    def _stems(self) -> dict[str, frozenset[int]]:
        """The subjects with their stems. They are English, so a file that is mainly in another language has none."""
        sample, tokens = self.sample, self.sample.phrases.tokens
        if sample.main_language != "en" and np.mean(sample.languages == sample.main_language) >= MAIN_SHARE:
            return {}
        english, stem = np.flatnonzero((tokens.languages == "en") & (tokens.stems > 0)).tolist(), stemmer("en")
        numbers = {stem(tokens.words[word]): int(tokens.stems[word]) for word in english}
        return {
            subject: frozenset(numbers.get(stem(word), 0) for word in words if word != "and")
            for subject in parts_of_subjects()
            for words in [subject.lower().split()]
            if subject[0] != POINTER and not any(word in self.excluded for word in words)
        }


def are_nested(one: str, other: str) -> bool:
    """Whether one of two names is a subject that has the other as a part."""
    parts = parts_of_subjects()
    return one in parts.get(other, ()) or other in parts.get(one, ())


@cache
def parts_of_subjects() -> dict[str, frozenset[str]]:
    """Map every subject to itself, its parts, and theirs in turn."""
    lines = (line.split(": ") for line in files(__package__).joinpath("subjects.txt").read_text().splitlines())
    below = {subject: parts.split(", ") for subject, parts in lines}

    def within(subject: str) -> frozenset[str]:
        return frozenset([subject]).union(*map(within, below.get(subject, [])))

    return {one: within(one) for subject, parts in below.items() for one in (subject, *parts)}
