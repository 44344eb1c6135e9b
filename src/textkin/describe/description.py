"""All that is said about each theme."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from textkin.clustering.predictor import Assignment
from textkin.describe.keywords import rank_terms, samples
from textkin.describe.map import lay_out
from textkin.describe.names import Spelling, distinct_names, naming_terms, without_repeats
from textkin.model.themes import Themes
from textkin.text.collection import Texts
from textkin.text.words import split_words
from textkin.vectors import directions, unit

MAPPED, LEAST_MAPPED = 4000, 10
KEYWORDS, PHRASES, TYPICAL, BORDERLINE, RELATED = 10, 5, 5, 3, 3
LEAST_RELATEDNESS = 0.15


@dataclass(frozen=True)
class Theme:
    """What is said about one theme."""

    name: str
    keywords: list[str]
    phrases: list[str]
    typical: list[int]
    """Places among the distinct texts."""
    borderline: list[int]
    related: list[tuple[int, float]]
    """Other themes of its level, with the cosine between the centres."""
    mixed: bool = False
    """Whether its texts have too little in common for one name to cover them."""
    non_answers: bool = False
    """Whether most of its rows say nothing, as "n/a" does."""
    summary: str = ""
    """A language model's sentence on it, if one was asked. It is untrusted text."""


@dataclass(frozen=True)
class Description:
    levels: list[list[Theme]]
    """The themes of each level, from broad to fine."""
    mapped: np.ndarray
    """Which distinct texts are on the map."""
    plane: np.ndarray
    """Where each of those is on it, from −1 to 1."""


def describe(
    texts: Texts,
    found: Assignment,
    themes: Themes,
    points_of: Callable[[np.ndarray], np.ndarray],
    stop_words: Collection[str],
) -> Description:
    """Describe the themes of all levels, and name those whose name is empty.

    A theme may have no texts. `points_of` gives the vectors of some of the distinct texts.
    """
    paths, rng = np.where(found.leaves[:, None] < 0, -1, themes.tree.paths[found.leaves]), np.random.default_rng(0)
    finest = _members(paths[:, -1], len(themes.names[-1]))
    shown = [rng.permutation(rows)[: max(LEAST_MAPPED, MAPPED * len(rows) // len(paths))] for rows in finest]
    mapped = np.concatenate(shown)
    points = directions(points_of(mapped)) if len(mapped) else np.empty((0, 1))
    levels = [
        _describe_level(texts, labels, found.confidence, names, mapped, points, stop_words)
        for labels, names in zip(paths.T, themes.names, strict=True)
    ]
    return Description(levels, mapped, lay_out(points))


def _describe_level(
    texts: Texts,
    labels: np.ndarray,
    confidence: np.ndarray,
    given_names: Sequence[str],
    mapped: np.ndarray,
    points: np.ndarray,
    stop_words: Collection[str],
) -> list[Theme]:
    members, groups = _members(labels, len(given_names)), _members(labels[mapped], len(given_names))
    centres, typical, themes = _centres(points, groups), [], []
    for rows, own, centre in zip(members, groups, centres, strict=True):
        ranked = mapped[own][np.argsort(-(points[own] @ centre + 0.2 * confidence[mapped[own]]), kind="stable")]
        repeated = _outweighing(texts, rows)
        typical.append(_varied(texts, ranked if repeated is None else np.append(repeated, ranked), TYPICAL))
    names, keywords, phrases = _words(texts, members, stop_words)
    for number, rows in enumerate(members):
        doubtful = rows[np.argsort(confidence[rows], kind="stable")[: len(rows) // 2]]
        borderline = _varied(texts, doubtful[~np.isin(doubtful, typical[number])], BORDERLINE)
        cosines = centres @ centres[number]
        nearest = [other for other in np.argsort(-cosines)[: RELATED + 1].tolist() if other != number][:RELATED]
        related = [(other, float(cosines[other])) for other in nearest if cosines[other] >= LEAST_RELATEDNESS]
        name = given_names[number] or names[number]
        themes.append(Theme(name, keywords[number], phrases[number], typical[number], borderline, related))
    return themes


def _members(labels: np.ndarray, count: int) -> list[np.ndarray]:
    return [np.flatnonzero(labels == number) for number in range(count)]


def _centres(points: np.ndarray, groups: list[np.ndarray]) -> np.ndarray:
    return unit(np.array([points[own].sum(axis=0) for own in groups]))


def _words(
    texts: Texts, members: list[np.ndarray], stop_words: Collection[str]
) -> tuple[list[str], list[list[str]], list[list[str]]]:
    sampled = samples(texts.distinct, members)
    options, keywords, phrases = [], [], []
    ranked = rank_terms(sampled, np.array([len(rows) for rows in members]), stop_words)
    for terms, own, rows in zip(ranked, sampled, members, strict=True):
        as_written = Spelling(own)
        shared = [term for term in terms[:20] if term.texts >= 3 and not any(map(str.isdigit, str(term)))]
        options.append([(as_written(term), term.score) for term in islice(naming_terms(shared), 4)])
        if (repeated := _outweighing(texts, rows)) is not None and len(answer := texts.distinct[repeated]) in range(
            1, 4
        ):
            options[-1] = [(answer, 1)]
        words = without_repeats(term for term in terms if len(term.words) == 1)
        keywords.append([as_written(term) for term in islice(words, KEYWORDS)])
        pairs = (term for term in terms if len(term.words) > 1)
        phrases.append([as_written(term) for term in islice(pairs, PHRASES)])
    return distinct_names(options, [""] * len(members)), keywords, phrases


def _outweighing(texts: Texts, rows: np.ndarray) -> int | None:
    """Find the text whose copies are most of a cluster, if there is one. The name must not hide it."""
    if not len(rows):
        return None
    commonest = int(rows[texts.copies[rows].argmax()])
    return commonest if texts.copies[commonest] > max(5, texts.copies[rows].sum() / 2) else None


def _varied(texts: Texts, ranked: np.ndarray, count: int) -> list[int]:
    """The first texts, leaving out those that share most of their words with an earlier one."""
    chosen: dict[int, set[str]] = {}
    for place in ranked[: 20 * count].tolist():
        words = set(split_words(texts.distinct[place][:1000])) or {texts.distinct[place] or str(place)}
        if all(len(words & other) < 0.6 * len(words | other) for other in chosen.values()):
            chosen[place] = words
        if len(chosen) == count:
            break
    return list(chosen)
