"""The phrases of a theme's own texts that could name it, shortlisted by their words and their form."""

from dataclasses import dataclass
from functools import cached_property
from itertools import chain, zip_longest
from typing import NamedTuple

import numpy as np

from textkin.describe import grammar
from textkin.describe.keywords import SMOOTHING, Profile
from textkin.describe.sample import FEWEST_TEXTS_A_WORD, Sample

LONGEST = 45
BEST_SCORE = np.log(1 / SMOOTHING)
"""About the score of a word that all of a theme's texts have, and no other."""
WORDS_ALONE_WEIGHT = 0.4
PROPER_NAME_SHARE = 0.15
"""A person, place or brand names no theme in which fewer rows mention it."""


class Candidate(NamedTuple):
    text: str
    language: str
    stems: frozenset[int]
    weight: float
    """The sum of its stems' scores, as a share of BEST_SCORE."""
    flaws: float
    """What its form and its narrowness cost it, on the scale of cosine similarity."""
    share: float
    """Of the theme's rows, those that have it."""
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

    def of(self, profile: Profile, most: int) -> list[Candidate]:
        """Shortlist a theme's phrases: by turns the best of any form, and the best short noun phrase."""
        phrases = self.sample.phrases
        in_any_form = profile.sources * profile.shares[phrases.stems[profile.phrases, 0]]
        sources = np.maximum(profile.phrase_sources, in_any_form * (phrases.lengths[profile.phrases] == 1))
        usable = self.sample.shareable[profile.phrases] & (sources >= 1.9)
        usable &= phrases.tokens.languages[phrases.words[profile.phrases, 0]] == profile.language
        least = max(PROPER_NAME_SHARE, FEWEST_TEXTS_A_WORD / max(1, profile.sources))
        stray = phrases.tokens.proper & (profile.shares[phrases.tokens.stems] < least)
        usable &= ~stray[phrases.words[profile.phrases]].any(axis=1)
        weights = profile.scores[phrases.stems[profile.phrases]].sum(axis=1) / BEST_SCORE
        if not (usable := usable & (weights > 0)).any():
            return []
        own, shares, weights = profile.phrases[usable], profile.phrase_shares[usable], weights[usable]
        stems, joins = phrases.stems[own], self._joins[own]
        weights *= 1 - 0.6 * self.sample.wordiness
        flaws = self._flaws[own] + self._misfits(own, shares, profile)
        strengths = strength(weights, np.count_nonzero(stems, axis=1))
        ranked = np.argsort(flaws - WORDS_ALONE_WEIGHT * strengths / strengths.max(), kind="stable")
        turns = zip_longest(ranked[: 4 * most].tolist(), ranked[joins[ranked]][: 4 * most].tolist())
        found: dict[tuple[frozenset[int], bool], Candidate] = {}
        for place in (place for place in chain.from_iterable(turns) if place is not None):
            key = frozenset(stems[place].tolist()) - {0}, bool(joins[place])
            if key not in found and len(text := phrases.written(own[place])) <= LONGEST:
                found[key] = Candidate(
                    text, profile.language, key[0], weights[place], flaws[place], shares[place], key[1]
                )
            if len(found) == most:
                break
        return list(found.values())

    def _misfits(self, own: np.ndarray, shares: np.ndarray, profile: Profile) -> np.ndarray:
        """What it costs phrases to say more than is true of a theme, or less than tells it from the others."""
        stems = self.sample.phrases.stems[own]
        counts, covered = np.count_nonzero(stems, axis=1), np.where(stems > 0, profile.shares[stems], 1)
        widest = profile.shares[profile.scores >= 0.3 * profile.scores.max()].max()
        rarest, lifts = covered.min(axis=1), profile.scores[stems] / covered
        together, wordiness = shares / rarest, self.sample.wordiness * (counts > 1)
        denies = self.sample.phrases.tokens.among({"no"})[self.sample.phrases.words[own, 0]]
        costs = {
            "a word far rarer than the theme's main ones": 0.16
            * min(1, 3 * widest)
            * _shortfall(rarest, min(0.4, 0.6 * widest)),
            "a rare word": (0.1 + 0.05 * counts) * _shortfall(rarest, 0.3),
            "a rare proper name": 0.3
            * (self.sample.phrases.tokens.proper[self.sample.phrases.words[own]] * _shortfall(covered, 0.7)).max(
                axis=1
            ),
            "a denial that few make": 0.15 * denies * _shortfall(together, 0.4),
            "an idle word": 0.06 * ((stems > 0) & (lifts < 0.7) & (covered < 0.45)).sum(axis=1),
            "words that are seldom together": -(0.02 + 0.06 * wordiness) * np.log(together.clip(0.03, 1)),
            "one word, which others use too": 0.15 * (counts == 1) * (1 - profile.exclusive[stems].max(axis=1)),
        }
        return np.sum(list(costs.values()), axis=0)

    @cached_property
    def _flaws(self) -> np.ndarray:
        """What the form of each phrase costs it."""
        phrases, among = self.sample.phrases, self.sample.phrases.tokens.among
        words, lengths, first, last = phrases.words, phrases.lengths, phrases.words[:, 0], phrases.last_words
        content, single, ordered = np.count_nonzero(phrases.stems, axis=1), lengths == 1, np.sort(phrases.stems, axis=1)
        no_noun, before_last = _shortfall(self._nouns[last], 0.6), words[np.arange(len(words)), lengths - 2]
        costs = {
            "length": 0.006 * (lengths - 1) + 0.06 * (content - 3).clip(0),
            "a lone word": single * (0.035 + 0.2 * no_noun),
            "no noun at the end": 0.05 * no_noun,
            "a dangling infinitive": 0.1 * no_noun * (among({"to"})[before_last] & (content < 3)),
            "a cut beginning": np.where(single, 0.05, 0.2) * _shortfall(phrases.opens, 0.5),
            "a cut end": np.where(
                single, 0.2 * _shortfall(phrases.closes, 0.4), 0.25 * _shortfall(phrases.closes, 0.7)
            ),
            "mostly function words": 0.05 * ((content == 1) & (lengths > 2)),
            "half a question": 0.15 * (among(grammar.QUESTIONS)[first] & (content == 1) & (lengths < 4)),
            "only empty words": 0.2 * (among(grammar.EMPTY)[words].sum(axis=1) == content),
            "an empty verb at the end": 0.08 * (among(grammar.EMPTY)[last] & (content == 2)),
            "a question that goes on": 0.1 * among(grammar.QUESTIONS)[first] * _shortfall(phrases.ends, 0.15),
            "pronouns": 0.03 * among(grammar.PERSONS)[words].sum(axis=1),
            "a number or its unit": 0.25 * grammar.quantities(phrases.tokens)[words].any(axis=1),
            "a lost negation": 0.4 * (phrases.negated - 0.35).clip(0) * (1 - self._nouns[first]),
            "two forms of a word": 9.0 * ((ordered[:, 1:] == ordered[:, :-1]) & (ordered[:, 1:] > 0)).any(axis=1),
            "a plural, which reads better": -0.06 * (self._joins & grammar.plurals(phrases.tokens)[last]),
        }
        return np.sum(list(costs.values()), axis=0)

    @cached_property
    def _nouns(self) -> np.ndarray:
        return grammar.noun_shares(self.sample.phrases.tokens)

    @cached_property
    def _joins(self) -> np.ndarray:
        phrases = self.sample.phrases
        plain = np.count_nonzero(phrases.stems, axis=1) == phrases.lengths
        return plain & (phrases.lengths <= 2) & (self._nouns[phrases.last_words] >= 0.45)


def _shortfall(values: np.ndarray, enough: float) -> np.ndarray:
    """Fall from 1 at nothing to 0 at `enough`."""
    return (1 - values / enough).clip(0)
