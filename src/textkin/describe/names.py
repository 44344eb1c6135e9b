"""Choosing among candidates: a short name that covers most of a theme's texts, and that no other theme has."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, combinations, count, product
from typing import NamedTuple

import numpy as np

from textkin.describe import grammar
from textkin.describe.candidates import COVER_WEIGHT, ENOUGH, LONGEST, WORDS_WEIGHT, Candidate, strength
from textkin.describe.meanings import Judge
from textkin.describe.subjects import are_nested
from textkin.describe.tokens import stemmer
from textkin.text.stop_words import ENGLISH
from textkin.text.words import split_words
from textkin.vectors import unit

NON_ANSWERS, VARIOUS = "Non-answers", "Various: "
LEAST_COVERED, LEAST_COHESION = 0.33, 0.18
"""A name only gives examples if it covers less than this share, and the texts are so little alike."""
WORTH = (0, 0.4, 0.65, 1), (-0.26, 0.36, 0.68, 0.88)
"""What covering each share of a theme is worth. The first texts count most."""
OFFERED, LISTED, LEAST_GAIN = 15, 10, 0.15
LEAST_FIT = 0.35
"""It counts against a list that a phrase in it is further from the theme than this cosine."""
PARENT_COST, GENERAL_COST, RELATED_COST = 0.1, 0.3, 0.14
_AND = {"en": " and ", "de": " und ", "fr": " et ", "nl": " en ", "pt": " e ", "it": " e ", "ru": " и "}
_SILENT = ENGLISH - grammar.NEGATIONS - grammar.PARTICLES - {"on", "other", "everything"}

Gist = frozenset[str]


class Option(NamedTuple):
    score: float
    name: str


def ranked_options(
    candidates: list[Candidate], shares: np.ndarray, judge: Judge | None, theme: int, taken: set[Gist]
) -> list[Option]:
    """Score a theme's candidates, alone and in lists, best first. `shares` are those of its compared texts."""
    if not candidates:
        return []
    shortlist = _Shortlist(candidates, shares, judge, theme)
    rated = shortlist.rate(np.arange(len(candidates))[:, None])
    if rated[0].covered < ENOUGH or gist(candidates[rated[0].parts[0]].text) in taken:
        lists = [one for parts in shortlist.lists([one.parts[0] for one in rated]) for one in shortlist.rate(parts)]
        rated = _best_first(rated + lists)
        if rated[0].covered < LEAST_COVERED and judge and judge.cohesion(theme) < LEAST_COHESION:
            if not (enough := [one for one in lists if one.covered >= LEAST_COVERED]):
                examples = shortlist.in_order(max(rated + lists, key=lambda one: (len(one.parts), one.score)).parts)
                return [Option(0, VARIOUS + ", ".join(one.text for one in examples))]
            rated = _best_first(enough)
    return [Option(one.score, _listed(shortlist.in_order(one.parts))) for one in rated]


class _Rated(NamedTuple):
    score: float
    covered: float
    """The share of the theme that the name covers."""
    parts: list[int]


class _Shortlist:
    """A theme's candidates. A name is a row of `parts`: the places of one, two or three of them."""

    def __init__(self, candidates: list[Candidate], shares: np.ndarray, judge: Judge | None, theme: int) -> None:
        self.candidates, self.shares, self.judge, self.theme = candidates, shares, judge, theme
        columns = np.array([(one.weight, one.flaws, len(one.stems), len(one.text), one.general) for one in candidates])
        weights, self.flaws, self.stems, self.lengths, self.general = columns.T
        self.strengths, self.covers = strength(weights, self.stems), np.array([one.cover for one in candidates])
        self.alone = self.covers @ shares

    def rate(self, parts: np.ndarray) -> list[_Rated]:
        """Score names of equally many parts, best first."""
        covered, further = self._covered(parts), parts.shape[1] - 1
        worth = np.interp(covered, *WORTH)
        scores = COVER_WEIGHT * worth + WORDS_WEIGHT * self.strengths[parts].mean(axis=1)
        scores -= (self.flaws[parts].mean(axis=1) + self.flaws[parts].max(axis=1)) / 2
        if further:
            overlap = (self.alone[parts].sum(axis=1) - covered) / self.alone[parts].min(axis=1).clip(1e-6) / further
            costs = {
                "further parts": 0.09 * further,
                "further words": 0.03 * (self.stems[parts] - 1).clip(0).sum(axis=1),
                "parts that cover the same texts": 0.16 * overlap,
                "a subject beside the texts' own words": 0.05 * np.ptp(self.general[parts], axis=1),
            }
            scores -= sum(costs.values())
        if self.judge:
            vectors = self.judge.meanings.of(one.text for one in self.candidates)
            scores += self.judge.scores(unit(vectors[parts].sum(axis=1)), self.theme)
            if further:
                strays = (LEAST_FIT - self.judge.scores(vectors, self.theme)).clip(0) * (1 - self.general)
                scores -= 0.6 * strays[parts].max(axis=1)
        else:  # Only their words can speak for longer phrases.
            scores += WORDS_WEIGHT * self.strengths[parts].mean(axis=1)
        return _best_first(map(_Rated, scores.tolist(), covered.tolist(), parts.tolist()))

    def lists(self, ranked: list[int]) -> Iterator[np.ndarray]:
        """Find the pairs, and then the triples, of short noun phrases of which each covers texts that the rest miss."""
        candidates = self.candidates
        joining = [place for place in ranked if candidates[place].joins][:LISTED]
        pairs = {(a, b) for a, b in combinations(joining, 2) if _can_join(candidates[a], candidates[b])}
        triples = [(a, b, c) for a, b in sorted(pairs) for c in joining if (a, c) in pairs and (b, c) in pairs]
        for parts in map(np.array, filter(None, [sorted(pairs), triples])):
            without = [self._covered(np.delete(parts, part, axis=1)) for part in range(parts.shape[1])]
            needed = np.max(without, axis=0) <= (1 - LEAST_GAIN) * self._covered(parts)
            yield parts[needed & (self.lengths[parts].sum(axis=1) <= LONGEST - 5)]

    def in_order(self, parts: list[int]) -> list[Candidate]:
        """Put first the part that covers most."""
        return [self.candidates[part] for part in sorted(parts, key=lambda part: -self.alone[part])]

    def _covered(self, parts: np.ndarray) -> np.ndarray:
        return self.covers[parts].max(axis=1) @ self.shares


def _best_first(rated: Iterable[_Rated]) -> list[_Rated]:
    return sorted(rated, key=lambda one: -one.score)[:OFFERED]


def _listed(parts: list[Candidate]) -> str:
    *first, last = (one.text for one in parts)
    return capitalised(_AND.get(parts[0].language, ", ").join(filter(None, [", ".join(first), last])))


def after_relatives(options: list[Option], relatives: dict[str, float], are_parents: bool) -> list[Option]:
    """Offer "Cards: general" to a theme that wants its parent's name, and "Cards and related" for a child's.

    `relatives` has the child's share of the parent, by name. The larger it is, the less such a name costs.
    """
    cost = GENERAL_COST if are_parents else RELATED_COST
    costs = {gist(name): cost * min(1, 3 * (1 - share)) for name, share in relatives.items()}
    shared = [(score - costs[gist(name)], name) for score, name in options if gist(name) in costs and ":" not in name]
    if are_parents:
        return [Option(score, f"{name}: general") for score, name in shared if name != NON_ANSWERS]
    return [Option(score, f"{name} and related") for score, name in shared if " and " not in name]


def distinct_names(
    options: Sequence[Sequence[Option]], fallbacks: Sequence[str], parents: Sequence[str], taken: set[Gist]
) -> list[str]:
    """Give each theme its best name that says something else than those `taken`, and add it to those.

    Where two themes want one name, the better score gets it. A name that adds nothing to its parent's scores less.
    """
    names, offers = [""] * len(options), []
    for theme, (own, above) in enumerate(zip(options, map(gist, parents), strict=True)):
        offers += [(PARENT_COST * (gist(name) <= above) - score, theme, name) for score, name in own]
    for _, theme, name in sorted(offers, key=lambda offer: offer[0]):
        if not names[theme] and gist(name) not in taken:
            names[theme] = name
            taken.add(gist(name))
    for theme, (own, fallback, parent) in enumerate(zip(options, fallbacks, parents, strict=True)):
        if not names[theme]:
            resorts = _last_resorts([name for _, name in own], fallback, parent)
            names[theme] = next(name for name in resorts if gist(name) not in taken)
            taken.add(gist(names[theme]))
    return names


@lru_cache(20_000)
def gist(name: str) -> Gist:
    """Reduce a name to what it says, so that "Verify my identity" and "Identity verified" are the same."""
    words = split_words(name.casefold())
    return frozenset(map(stemmer("en"), [word for word in words if word not in _SILENT] or words or [name.casefold()]))


def capitalised(name: str) -> str:
    """Begin with a capital, except in words such as "iPhone"."""
    return name[0].upper() + name[1:] if name.split()[0].islower() else name


def shortened(text: str, most: int) -> str:
    line = " ".join(text[: 2 * most].split())
    return line if len(line) <= most and len(text) <= 2 * most else line[: most - 1].rstrip() + "…"


def _last_resorts(wanted: list[str], fallback: str, parent: str) -> Iterator[str]:
    """Make names for a theme whose own are all taken: with its parent's name, with a second one, or with a number."""
    first = parent if parent and NON_ANSWERS not in wanted else next(iter(wanted), fallback)
    yield from (f"{first}: {name}" for name in wanted if gist(name).isdisjoint(gist(first)))
    last = f"{first}: other" if first == parent else first
    yield from chain([last], (f"{last} ({number})" for number in count(2)))


def _can_join(one: Candidate, other: Candidate) -> bool:
    """Whether two phrases are of one language, share no word in any form, and are not a subject and its part."""
    if one.language != other.language or are_nested(one.text, other.text):
        return False
    words = product(one.text.lower().split(), other.text.lower().split())
    related = (a[:5] == b[:5] or (min(len(a), len(b)) > 2 and (a in b or b in a)) for a, b in words)
    return not (one.stems & other.stems) - {0} and not any(related)
