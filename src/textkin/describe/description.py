"""All that is said about each theme."""

from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from textkin.clustering.predictor import Assignment
from textkin.describe.map import lay_out
from textkin.describe.mixture import mixed_themes
from textkin.describe.non_answers import is_non_answer
from textkin.describe.sample import most_repeated
from textkin.describe.summaries import Summary, summaries_of
from textkin.describe.wording import Reading, Wording, word_themes
from textkin.encoders.lazy import LazyVectors
from textkin.model.themes import Themes
from textkin.parallel import WORKER
from textkin.text.collection import Texts
from textkin.text.words import split_words
from textkin.vectors import directions, earliest, turns, unit

MAPPED, LEAST_MAPPED = 4000, 10
TYPICAL, BORDERLINE, RELATED = 5, 3, 3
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
    excluded: Collection[str],
    embedded: LazyVectors | None,
    summaries: Sequence[Summary],
    seed: int = 0,
) -> Description:
    """Describe the themes of all levels, and name those whose name is empty.

    A theme may have no texts. `points_of` gives the points of some of the distinct texts, and `embedded` their sentence
    vectors, by which names are chosen if it has an encoder. No name or keyword has a word of `excluded`.
    """
    paths, rng = np.where(found.leaves[:, None] < 0, -1, themes.tree.paths[found.leaves]), np.random.default_rng(0)
    members, waits = _members(paths[:, -1], len(themes.names[-1])), turns(len(paths), seed)
    waits[[place for rows in members for place in most_repeated(texts, rows)]] = -1
    # A theme's much-copied texts come first, and the others in random order.
    finest = [rows[np.argsort(waits[rows] >= 0, kind="stable")] for rows in map(rng.permutation, members)]
    counts = (max(LEAST_MAPPED, MAPPED * len(rows) // len(paths)) for rows in finest)
    mapped = np.concatenate([earliest(rows, count, waits) for rows, count in zip(finest, counts, strict=True)])
    points = directions(points_of(mapped)) if len(mapped) else np.empty((0, 1))
    with ThreadPoolExecutor(1, WORKER) as beside:  # Naming leaves the other cores idle most of the time.
        plane = beside.submit(lay_out, points)
        mixed = [
            mixed_themes(points, texts.copies[mapped], _members(paths[mapped, level], len(names)))
            for level, names in enumerate(themes.names)
        ]
        wordings = word_themes(Reading.of(texts, finest, mapped, points, excluded, embedded), paths, themes, mixed)
    levels = [
        _describe_level(texts, labels, found.confidence, mapped, points, words, summaries_of(themes, level, summaries))
        for level, (labels, words) in enumerate(zip(paths.T, wordings, strict=True))
    ]
    return Description(levels, mapped, plane.result())


def _describe_level(
    texts: Texts,
    labels: np.ndarray,
    confidence: np.ndarray,
    mapped: np.ndarray,
    points: np.ndarray,
    wordings: Sequence[Wording],
    summaries: Sequence[str],
) -> list[Theme]:
    members, groups = _members(labels, len(wordings)), _members(labels[mapped], len(wordings))
    centres, themes = _centres(points, groups), []
    for number, (rows, own, words) in enumerate(zip(members, groups, wordings, strict=True)):
        ranked = mapped[own][
            np.argsort(-(points[own] @ centres[number] + 0.2 * confidence[mapped[own]]), kind="stable")
        ]
        repeated = most_repeated(texts, rows)
        idle = [place for place in repeated if not words.non_answers and is_non_answer(texts.distinct[place])]
        first = [place for place in repeated if place not in idle][: TYPICAL - 2]
        typical = _varied(texts, ranked[~np.isin(ranked, idle)], TYPICAL, first)
        doubtful = rows[np.argsort(confidence[rows], kind="stable")[: len(rows) // 2]]
        borderline = _varied(texts, doubtful[~np.isin(doubtful, typical)], BORDERLINE)
        cosines = centres @ centres[number]
        nearest = [other for other in np.argsort(-cosines)[: RELATED + 1].tolist() if other != number][:RELATED]
        related = [(other, float(cosines[other])) for other in nearest if cosines[other] >= LEAST_RELATEDNESS]
        marks = words.mixed, words.non_answers, summaries[number]
        themes.append(Theme(words.name, words.keywords, words.phrases, typical, borderline, related, *marks))
    return themes


def _members(labels: np.ndarray, count: int) -> list[np.ndarray]:
    return [np.flatnonzero(labels == number) for number in range(count)]


def _centres(points: np.ndarray, groups: list[np.ndarray]) -> np.ndarray:
    return unit(np.array([points[own].sum(axis=0) for own in groups]))


def _varied(texts: Texts, ranked: np.ndarray, count: int, first: Sequence[int] = ()) -> list[int]:
    """Take `first`, and then those of `ranked` that do not share most of their words with an earlier one."""
    chosen: dict[int, set[str]] = {}
    for place in [*first, *ranked[: 20 * count].tolist()]:
        words = set(split_words(texts.distinct[place][:1000])) or {texts.distinct[place] or str(place)}
        if place in first or all(len(words & other) < 0.6 * len(words | other) for other in chosen.values()):
            chosen[place] = words
        if len(chosen) == count:
            break
    return list(chosen)
