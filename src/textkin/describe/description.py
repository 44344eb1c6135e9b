"""All that is said about each cluster."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from textkin.describe.keywords import rank_terms, samples
from textkin.describe.map import place_clusters, spread
from textkin.describe.names import Spelling, distinct_names, naming_terms, shortened, without_repeats
from textkin.text.collection import Texts
from textkin.text.words import split_words
from textkin.vectors import directions, unit

MAPPED, LEAST_MAPPED = 4000, 10
KEYWORDS, PHRASES, TYPICAL, BORDERLINE, RELATED = 10, 5, 5, 3, 3
LEAST_RELATEDNESS = 0.15


@dataclass(frozen=True)
class Cluster:
    name: str
    keywords: list[str]
    phrases: list[str]
    typical: list[int]
    """Places among the distinct texts."""
    borderline: list[int]
    related: list[tuple[int, float]]
    """Other clusters, with the cosine between the centres."""
    middle: list[float]


@dataclass(frozen=True)
class Description:
    clusters: list[Cluster]
    mapped: np.ndarray
    """Which distinct texts are on the map."""
    plane: np.ndarray


def describe(
    texts: Texts,
    labels: np.ndarray,
    confidence: np.ndarray,
    given_names: Sequence[str],
    points_of: Callable[[np.ndarray], np.ndarray],
    stop_words: Collection[str],
) -> Description:
    """Describe the clusters of the distinct texts, and name those whose given name is empty.

    A cluster may have no texts. `points_of` gives the vectors of some texts.
    """
    members = [np.flatnonzero(labels == cluster) for cluster in range(len(given_names))]
    rng = np.random.default_rng(0)
    shown = [rng.permutation(rows)[: max(LEAST_MAPPED, MAPPED * len(rows) // len(labels))] for rows in members]
    mapped = np.concatenate(shown)
    points = np.split(
        directions(points_of(mapped)) if len(mapped) else np.empty((0, 1)),
        np.cumsum([len(rows) for rows in shown])[:-1],
    )
    centres = unit(np.array([own.sum(axis=0) for own in points]))
    typical = [
        _varied(texts, rows[np.argsort(-(own @ centre + 0.2 * confidence[rows]), kind="stable")], TYPICAL)
        for rows, own, centre in zip(shown, points, centres, strict=True)
    ]
    for number, rows in enumerate(members):
        if (repeated := _outweighing(texts, rows)) is not None:
            typical[number] = [repeated, *(place for place in typical[number] if place != repeated)][:TYPICAL]
    names, keywords, phrases = _words(texts, members, typical, stop_words)
    middles, radii = place_clusters(centres, np.array([texts.copies[rows].sum() for rows in members]))
    clusters = []
    for number, rows in enumerate(members):
        doubtful = rows[np.argsort(confidence[rows], kind="stable")[: len(rows) // 2]]
        borderline = _varied(texts, doubtful[~np.isin(doubtful, typical[number])], BORDERLINE)
        cosines = centres @ centres[number]
        nearest = [other for other in np.argsort(-cosines)[: RELATED + 1].tolist() if other != number][:RELATED]
        related = [(other, float(cosines[other])) for other in nearest if cosines[other] >= LEAST_RELATEDNESS]
        said = given_names[number] or names[number], keywords[number], phrases[number]
        clusters.append(Cluster(*said, typical[number], borderline, related, middles[number].tolist()))
    plane = np.vstack(
        [middle + radius * spread(own) for middle, radius, own in zip(middles, radii, points, strict=True)]
    )
    return Description(clusters, mapped, plane)


def _words(
    texts: Texts, members: list[np.ndarray], typical: list[list[int]], stop_words: Collection[str]
) -> tuple[list[str], list[list[str]], list[list[str]]]:
    sampled = samples(texts.distinct, members)
    options, keywords, phrases = [], [], []
    ranked = rank_terms(sampled, np.array([len(rows) for rows in members]), stop_words)
    for terms, own, rows in zip(ranked, sampled, members, strict=True):
        as_written = Spelling(own)
        options.append([(as_written(term), term.score) for term in islice(naming_terms(terms[:20]), 4)])
        if len(rows) > 1 and (repeated := _outweighing(texts, rows)) is not None and texts.distinct[repeated]:
            options[-1] = [(shortened(texts.distinct[repeated], 30), 1), *[(term, 0) for term, _ in options[-1]]]
            options[-1] = options[-1][: 1 if texts.copies[repeated] > 0.9 * texts.copies[rows].sum() else 2]
        words = without_repeats(term for term in terms if len(term.words) == 1)
        keywords.append([as_written(term) for term in islice(words, KEYWORDS)])
        pairs = (term for term in terms if len(term.words) > 1)
        phrases.append([as_written(term) for term in islice(pairs, PHRASES)])
    return distinct_names(options, [texts.distinct[rows[0]] if rows else "" for rows in typical]), keywords, phrases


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
