"""Choosing among candidates: a short name that covers most of a theme's texts, and that no other theme has."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, combinations, count, product
from typing import NamedTuple

import numpy as np

from textkin.describe import grammar
from textkin.describe.candidates import LONGEST, WORDS_ALONE_WEIGHT, Candidate, strength
from textkin.describe.meanings import Judge
from textkin.describe.tokens import stemmer
from textkin.text.stop_words import ENGLISH
from textkin.text.words import split_words
from textkin.vectors import unit

NON_ANSWERS, VARIOUS = "Non-answers", "Various: "
LEAST_SHARE, LEAST_COHESION = 0.12, 0.22
"""A name only gives examples if no candidate is in this share of the rows, and the texts are so little alike."""
WORDS_WEIGHT, OFFERED = 0.5, 15
PAIRED, PAIR_COST, PAIR_COST_IF_MIXED = 10, 0.06, -0.15
PARENT_COST = 0.1
_AND = {"en": " and ", "de": " und ", "fr": " et ", "nl": " en ", "pt": " e ", "it": " e ", "ru": " и "}
_SILENT = ENGLISH - grammar.NEGATIONS - grammar.PARTICLES - {"on", "other", "everything"}

Gist = frozenset[str]


class Option(NamedTuple):
    score: float
    name: str


def ranked_options(candidates: list[Candidate], judge: Judge | None, theme: int, mixed: bool) -> list[Option]:
    """Score a theme's candidates, alone and in pairs, best first. Without an encoder only their words count."""
    if not candidates:
        return []
    uncovered = max(one.share for one in candidates) < LEAST_SHARE
    if uncovered and judge and judge.cohesion(theme) < LEAST_COHESION and (examples := _examples(candidates)):
        return [Option(0, VARIOUS + ", ".join(examples))]
    weights, flaws, stems = np.array([(one.weight, one.flaws, len(one.stems)) for one in candidates]).T
    vectors = judge.meanings.of(one.text for one in candidates) if judge else np.empty((len(candidates), 0))
    scale = WORDS_WEIGHT if judge else WORDS_ALONE_WEIGHT / strength(weights, stems).max()

    def merits(parts: np.ndarray) -> np.ndarray:
        by_words = scale * strength(weights[parts].sum(axis=1), stems[parts].sum(axis=1))
        return by_words + (judge.scores(unit(vectors[parts].sum(axis=1)), theme) if judge else 0)

    scores, names = merits(np.arange(len(candidates))[:, None]) - flaws, [one.text for one in candidates]
    joining = [place for place in np.argsort(-scores, kind="stable").tolist() if candidates[place].joins][:PAIRED]
    phrased = [one.stems for one in candidates if one.flaws < 0.2]
    if pairs := [(a, b) for a, b in combinations(joining, 2) if _can_join(candidates[a], candidates[b], phrased)]:
        parts = np.array(pairs)
        synonymy = (vectors[parts].prod(axis=1).sum(axis=1) - 0.55).clip(0)
        costs = flaws[parts].mean(axis=1) + 0.4 * flaws[parts].max(axis=1).clip(0) + 0.3 * synonymy
        costs += 0.025 * (stems[parts].sum(axis=1) - 2)
        if not judge or candidates[0].language != "en":  # No general subject can stand in for a narrow phrase.
            costs -= 0.12 * (1 - np.array([one.share for one in candidates])[parts].max(axis=1) / 0.3).clip(0)
        scores = np.append(scores, merits(parts) - costs - (PAIR_COST_IF_MIXED if mixed else PAIR_COST))
        names += [_AND.get(candidates[a].language, ", ").join([names[a], names[b]]) for a, b in pairs]
    return sorted(map(Option, scores.tolist(), map(capitalised, names)), key=lambda option: -option.score)


def distinct_names(
    options: Sequence[Sequence[Option]], fallbacks: Sequence[str], parents: Sequence[str], taken: set[Gist]
) -> list[str]:
    """Give each theme its best name that says something else than those `taken`, and add it to those.

    Where two themes want one name, the better score gets it. A name that adds nothing to its parent's scores less.
    """
    names, offers = [""] * len(options), []
    for theme, (own, above) in enumerate(zip(options, map(gist, parents), strict=True)):
        offers += [(PARENT_COST * (gist(name) <= above) - score, theme, name) for score, name in own[:OFFERED]]
    for _, theme, name in sorted(offers):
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


def _examples(candidates: list[Candidate]) -> list[str]:
    """Take the first three nouns that share no word."""
    chosen: list[Candidate] = []
    for one in candidates:
        if one.joins and len(chosen) < 3 and all(_can_join(one, other, []) for other in chosen):
            chosen.append(one)
    return [one.text for one in chosen]


def _last_resorts(wanted: list[str], fallback: str, parent: str) -> Iterator[str]:
    """Make names for a theme whose own are all taken: with its parent's name, with a second one, or with a number."""
    first = parent if parent and NON_ANSWERS not in wanted else next(iter(wanted), fallback)
    yield from (f"{first}: {name}" for name in wanted if gist(name).isdisjoint(gist(first)))
    last = f"{first}: other" if first == parent else first
    yield from chain([last], (f"{last} ({number})" for number in count(2)))


def _can_join(one: Candidate, other: Candidate, phrased: list[frozenset[int]]) -> bool:
    """Whether two phrases are of one kind and language, are short, and share no word in any form.

    Words that the texts put into one phrase are not joined: "password reset" is better than "password and reset".
    """
    if not one.general and any(one.stems & stems and other.stems & stems for stems in phrased):
        return False
    if (one.language, one.general) != (other.language, other.general) or len(one.text + other.text) > LONGEST - 5:
        return False
    words = product(one.text.lower().split(), other.text.lower().split())
    related = (a[:5] == b[:5] or (min(len(a), len(b)) > 2 and (a in b or b in a)) for a, b in words)
    return not (one.stems & other.stems) - {0} and not any(related)
