"""The phrases of a theme's own texts that could name it, shortlisted by their words and their form."""

from dataclasses import dataclass
from functools import cached_property
from itertools import chain, zip_longest
from typing import NamedTuple

import numpy as np

from textkin.describe import grammar
from textkin.describe.coverage import Coverage
from textkin.describe.keywords import SMOOTHING, Profile
from textkin.describe.sample import FEWEST_TEXTS_A_WORD, Sample

LONGEST = 45
STEMS, MANY, WITHIN_REACH = 10, 14, 0.45
"""The encoder seldom favours a phrase by more than WITHIN_REACH."""
USUAL = 0.5
"""A word of this share of a theme may stand beside a telling one, as in "flights from Boston"."""
ENOUGH = 0.75
"""A name that covers this share of a theme needs no further part."""
BEST_SCORE = np.log(1 / SMOOTHING)
"""About the score of a word that all of a theme's texts have, and no other."""
WORDS_WEIGHT, COVER_WEIGHT, SHARED_COST = 0.45, 0.68, 0.2
PROPER_NAME_SHARE = 0.15
"""A person, place or brand names no theme in which fewer rows mention it."""


class Candidate(NamedTuple):
    text: str
    language: str
    stems: frozenset[int]
    weight: float
    """The sum of its stems' scores, as a share of BEST_SCORE."""
    flaws: float
    """What its form costs it, on the scale of cosine similarity."""
    cover: np.ndarray
    """How far it is true of each compared text of the theme, and not of texts in general."""
    joins: bool
    """Whether it is a short noun phrase, which can stand in "A and B"."""
    general: bool = False
    """Whether it is a general subject, and not from the theme's texts."""


def strength(weights: np.ndarray, stems: np.ndarray) -> np.ndarray:
    """Score names by their words. A further word pays if it scores over a quarter of the first."""
    return weights / stems.clip(1) ** 0.35


@dataclass(frozen=True)
class Candidates:
    sample: Sample

    def of(self, profile: Profile, coverage: Coverage, most: int) -> list[Candidate]:
        """Shortlist the phrases of a theme's best stems. Few are kept, since each has to be embedded."""
        phrases, usable = self.sample.phrases, self._usable(profile)
        stems = np.unique(phrases.stems[profile.phrases[usable]])
        best = stems[np.argsort(-profile.scores[stems], kind="stable")[:STEMS]]
        best = np.union1d(0, np.append(best[profile.scores[best] > 0], stems[profile.shares[stems] >= USUAL]))
        wanted = np.zeros(len(profile.scores), bool)
        wanted[best] = True
        own_stems = phrases.stems[profile.phrases[usable]]
        if not len(usable := usable[wanted[own_stems].all(axis=1) & (profile.scores[own_stems] > 0).any(axis=1)]):
            return []
        own = profile.phrases[usable]
        stems, joins = phrases.stems[own], self._joins[own]
        weights = profile.scores[stems].clip(0).sum(axis=1) / BEST_SCORE * (1 - 0.6 * self.sample.wordiness)
        flaws = self._flaws[own] + self._misfits(own, profile.phrase_shares[usable], profile)
        covers = self._covers(stems, best, profile, coverage)
        covered = coverage.weights @ covers
        merits = WORDS_WEIGHT * strength(weights, np.count_nonzero(stems, axis=1)) + COVER_WEIGHT * covered - flaws
        ranked = np.argsort(-merits, kind="stable")
        close = ranked[merits[ranked] >= merits.max() - WITHIN_REACH]
        leading = stems[np.arange(len(own)), profile.scores[stems].argmax(axis=1)]
        parts = ranked[joins[ranked]] if covered[ranked[0]] < ENOUGH or most >= MANY else ranked[:0]
        parts = parts[np.sort(np.unique(leading[parts], return_index=True)[1])]
        found: dict[tuple[frozenset[int], bool], Candidate] = {}
        for place in chain.from_iterable(zip_longest(close.tolist(), parts.tolist(), fillvalue=ranked[0])):
            key = frozenset(stems[place].tolist()) - {0}, bool(joins[place])
            if key not in found and len(text := phrases.written(own[place])) <= LONGEST:
                scored = weights[place], flaws[place], covers[:, place]
                found[key] = Candidate(text, profile.language, key[0], *scored, key[1])
            if len(found) == most:
                break
        return list(found.values())

    def _usable(self, profile: Profile) -> np.ndarray:
        """Find which of a theme's phrases are in its language, in two of its texts, and safe to share."""
        phrases = self.sample.phrases
        in_any_form = profile.sources * profile.shares[phrases.stems[profile.phrases, 0]]
        sources = np.maximum(profile.phrase_sources, in_any_form * (phrases.lengths[profile.phrases] == 1))
        usable = np.flatnonzero(self.sample.shareable[profile.phrases] & (sources >= 1.9))
        words = phrases.words[profile.phrases[usable]]
        least = max(PROPER_NAME_SHARE, FEWEST_TEXTS_A_WORD / max(1, profile.sources))
        stray = phrases.tokens.proper[words] & (profile.shares[phrases.tokens.stems[words]] < least)
        return usable[(phrases.tokens.languages[words[:, 0]] == profile.language) & ~stray.any(axis=1)]

    def _covers(self, stems: np.ndarray, best: np.ndarray, profile: Profile, coverage: Coverage) -> np.ndarray:
        """Find how far each phrase covers each text: halfway between its words' mean and its least true word.

        That counts only as far as its most telling word is rarer outside the theme.
        """
        trust = 1 - 0.5 * self.sample.wordiness  # An article on a subject would have used its word.
        words, content = coverage.of(best, trust)[:, np.searchsorted(best, stems)], stems > 0
        true = (np.where(content, words, 1).min(axis=2) * 3 + words.sum(axis=2) / content.sum(axis=1).clip(1)) / 4
        lifts = (profile.scores[stems] / profile.shares[stems].clip(1e-9)).max(axis=1)
        return true * (1 - np.exp(-lifts)) ** (0.5 + 0.5 * self.sample.wordiness)

    def _misfits(self, own: np.ndarray, shares: np.ndarray, profile: Profile) -> np.ndarray:
        """What it costs phrases to be worded as few of a theme's texts are, or to fit other themes too."""
        phrases = self.sample.phrases
        stems, single = phrases.stems[own], phrases.lengths[own] == 1
        lone = np.count_nonzero(stems, axis=1) <= 1
        rarest = np.where(stems > 0, profile.shares[stems], 1).min(axis=1)
        so_worded, commonest = shares / rarest, profile.shares[stems].max(axis=1)
        apart = np.log(np.where(lone, 1, 2 * so_worded).clip(0.05, 1))
        words, of_word = phrases.words[own, 0], np.zeros(len(phrases.tokens.words))
        of_word[words[single]] = so_worded[single]
        as_singular = single * of_word[self._plurals[1][words]]
        costs = {
            "a word that narrows a far commoner one": 0.25 * (commonest - 2 * rarest).clip(0),
            "a denial that few make": 0.15 * self._denials[own] * _shortfall(so_worded, 0.4),
            "words that are seldom together": -(0.045 + 0.06 * self.sample.wordiness) * apart,
            "one word, in a rare form or company": np.where(single, 0.3, 0.13 * lone)
            * _shortfall(so_worded + as_singular, 0.3),
            "one word, which others use too": SHARED_COST * lone * (1 - profile.exclusive[stems].max(axis=1)),
        }
        return np.sum(list(costs.values()), axis=0)

    @cached_property
    def _denials(self) -> np.ndarray:
        return self.sample.phrases.tokens.among(grammar.NEGATIONS)[self.sample.phrases.words].any(axis=1)

    @cached_property
    def _flaws(self) -> np.ndarray:
        """What the form of each phrase costs it."""
        phrases, among = self.sample.phrases, self.sample.phrases.tokens.among
        words, lengths, first, last = phrases.words, phrases.lengths, phrases.words[:, 0], phrases.last_words
        content, single, ordered = np.count_nonzero(phrases.stems, axis=1), lengths == 1, np.sort(phrases.stems, axis=1)
        no_noun, before_last = _shortfall(self._nouns[last], 0.6), words[np.arange(len(words)), lengths - 2]
        quantities = grammar.quantities(phrases.tokens)[words]
        costs = {
            "length": 0.006 * (lengths - 1) + 0.06 * (content - 3).clip(0),
            "a lone word": single * (0.07 + 0.06 * self.sample.wordiness + 0.25 * no_noun),
            "no noun at the end": 0.07 * no_noun,
            "a dangling infinitive": 0.1 * no_noun * (among({"to"})[before_last] & (content < 3)),
            "a cut beginning": np.where(single, 0.05, 0.2) * _shortfall(phrases.opens, 0.5),
            "a cut end": np.where(
                single, 0.2 * _shortfall(phrases.closes, 0.4), 0.25 * _shortfall(phrases.closes, 0.7)
            ),
            "mostly function words": 0.05 * ((content == 1) & (lengths > 2)),
            "a request's opening": 0.12 * among(grammar.ASKING)[first],
            "a verb without its ending": 0.15 * among(grammar.VERBS)[last] * (lengths == 2) * self._nouns[first],
            "half a pair": 0.3 * among({"between"})[words].any(axis=1) * ~among({"and"})[words].any(axis=1),
            "half a question": 0.15 * (among(grammar.QUESTIONS)[first] & (content == 1) & (lengths < 4)),
            "only empty words": 0.2 * (among(grammar.EMPTY)[words].sum(axis=1) == content),
            "an empty verb at the end": 0.08 * (among(grammar.EMPTY)[last] & (content == 2)),
            "a question that goes on": 0.1 * among(grammar.QUESTIONS)[first] * _shortfall(phrases.ends, 0.15),
            "pronouns": 0.03 * among(grammar.PERSONS)[words].sum(axis=1),
            "a number or its unit": 0.25 * quantities.any(axis=1),
            "a unit without its number": 0.4 * quantities[:, 0] * ~among(grammar.NUMBERS)[first],
            "a lost negation": 0.4 * (phrases.negated - 0.35).clip(0) * (1 - self._nouns[first]),
            "two forms of a word": 9.0 * ((ordered[:, 1:] == ordered[:, :-1]) & (ordered[:, 1:] > 0)).any(axis=1),
            "a plural, which reads better": -0.05 * self._joins * self._plurals[0][last],
            "a bound end": 0.5 * (phrases.bound - 0.4).clip(0) * (phrases.tokens.languages[first] == "en"),
            "a particle without its verb": 0.3 * among({"after"})[last] * self._nouns[before_last],
            "a run-on beginning": 0.3
            * among({"no", "nothing", "everything"})[first]
            * among(grammar.ARTICLES)[words[:, 1]],
            "no short noun phrase": (0.02 + 0.08 * self.sample.wordiness) * ~self._joins,
        }
        return np.sum(list(costs.values()), axis=0)

    @cached_property
    def _plurals(self) -> tuple[np.ndarray, np.ndarray]:
        return grammar.plurals(self.sample.phrases.tokens)

    @cached_property
    def _nouns(self) -> np.ndarray:
        return grammar.noun_shares(self.sample.phrases.tokens)

    @cached_property
    def _joins(self) -> np.ndarray:
        phrases = self.sample.phrases
        plain = np.count_nonzero(phrases.stems, axis=1) == phrases.lengths
        plain &= ~grammar.verbs(phrases.tokens)[phrases.words[:, 0]] | (phrases.lengths == 1)
        plain &= ~phrases.tokens.among(grammar.DURATIONS)[phrases.last_words] | (phrases.lengths > 1)
        particle = phrases.tokens.among({"up", "out"})[phrases.last_words] & (self._nouns[phrases.words[:, 0]] >= 0.45)
        return (phrases.lengths <= 2) & (particle | (plain & (self._nouns[phrases.last_words] >= 0.45)))


def _shortfall(values: np.ndarray, enough: float) -> np.ndarray:
    """Fall from 1 at nothing to 0 at `enough`."""
    return (1 - values / enough).clip(0)
