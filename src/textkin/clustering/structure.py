"""Telling when a file has no themes to find: it is noise, or one template, or on one subject."""

from collections.abc import Sequence

import numpy as np
import scipy.sparse as sp

from textkin.encoders.protocol import Encoder
from textkin.parallel import one_thread_each
from textkin.text.term_weights import count_all_words, inverse_document_frequency
from textkin.text.words import split_words
from textkin.vectors import Rows, unit

LEAST_TEXTS, MOST_TEXTS, MOST_CHARACTERS = 20, 400, 600
LEAST_FOR_GIBBERISH, LEAST_FOR_NOISE = 50, 150
"""Among fewer texts real themes can look like chance. The first number holds where texts share next to no words."""
DRAWS, DEVIATIONS, LEAST_GAP = 6, 3, 0.08
LEAST_GAP_BY_AXES = {24: LEAST_GAP, 12: 0.1, 6: 0.11}
"""A few overlapping groups show only along a few axes, where chance also reaches further."""
COMMON, NEARLY_ALL, TEMPLATE_SHARE, SUBJECT_SHARE = 0.1, 0.8, 0.6, 0.45

NOISE = "The texts show no structure: they form groups no more clearly than random ones would. The clusters are chance."
TEMPLATE = "The texts follow one template, so there is no structure to find but in what was filled in."
SUBJECT = "All texts seem to be on one subject. The clusters are shades of it, not separate themes."
UNRELATED = (
    "The glacier has retreated by two kilometres.",
    "Could you send me last month's invoice?",
    "Fry the onions until they are golden.",
    "Our goalkeeper was sent off before half-time.",
    "The compiler reports a missing semicolon.",
    "My knee still hurts after the operation.",
    "Parliament will vote on the bill in spring.",
    "She plays the cello in a string quartet.",
    "Is there a night train to the coast?",
    "The puppy chewed through both of my shoes.",
    "Every even square is divisible by four.",
    "This lipstick is much darker than in the picture.",
)
"""Model-written texts on different subjects. They show how alike an encoder finds texts that share nothing."""


def lack_of_themes(texts: Sequence[str], vectors: Rows, encoder: Encoder | None, seed: int) -> str | None:
    """Say why the distinct texts have no separate themes, if so. One subject is told only with their `encoder`."""
    if len(texts) < LEAST_TEXTS:
        return None
    rng = np.random.default_rng(seed)
    rows = np.sort(rng.permutation(len(texts))[:MOST_TEXTS])
    present = count_all_words(split_words(texts[row][:MOST_CHARACTERS]) for row in rows)[1].sign()
    texts_with, points = present.sum(axis=0), unit(vectors[rows].astype(np.float32))
    if texts_with[texts_with >= NEARLY_ALL * len(rows)].sum() > TEMPLATE_SHARE * present.nnz:
        return TEMPLATE
    shared = texts_with[texts_with > 1].sum() / max(1, present.nnz)
    if encoder and shared > 0.5 and (alike := mean_cosine(points)) > SUBJECT_SHARE:
        chance = mean_cosine(unit(encoder.embed(UNRELATED).vectors.astype(np.float32)))
        if alike - chance > SUBJECT_SHARE * (1 - chance):
            return SUBJECT
    if len(rows) < (LEAST_FOR_NOISE if shared > COMMON else LEAST_FOR_GIBBERISH):
        return None
    with one_thread_each():
        return None if words_go_together(present, rng) or is_clumped(points, rng) else NOISE


def mean_cosine(points: np.ndarray) -> float:
    """Average the cosine over all pairs of different unit vectors."""
    total, n = points.sum(axis=0), len(points)
    return float((total @ total - n) / (n * (n - 1)))


def words_go_together(present: sp.csr_array, rng: np.random.Generator) -> bool:
    """Test whether pairs of words recur in several texts more than if the words were dealt out at random."""
    shares = present.sum(axis=0) / present.shape[0]
    present, idf = present[:, shares <= COMMON], inverse_document_frequency(present)[shares <= COMMON]

    def recurring_pairs(columns: np.ndarray) -> float:
        dealt = sp.csr_array((idf[columns], columns, present.indptr.copy()), present.shape)
        dealt.sum_duplicates()
        squared = dealt.power(2)
        return float(sp.triu((dealt @ dealt.T).power(2) - squared @ squared.T, 1).sum())

    chance = [recurring_pairs(rng.permutation(present.indices)) for _ in range(DRAWS)]
    found = recurring_pairs(present.indices.copy())
    return bool(found > (1 + LEAST_GAP) * np.mean(chance) + DEVIATIONS * np.std(chance) + 1)


def is_clumped(vectors: np.ndarray, rng: np.random.Generator) -> bool:
    """Test whether vectors split in two, or lie near neighbours, more than a Gaussian's with the same main axes."""

    def log_spreads(rows: np.ndarray) -> np.ndarray:
        rows = rows - rows.mean(axis=0)
        below, points = np.arange(1, len(rows)), unit(rows)
        best_split = (np.cumsum(np.sort(rows[:, 0]))[:-1] ** 2 * len(rows) / (below * below[::-1])).max()
        return np.log(1.001 - np.array([best_split / (rows**2).sum(), _nearest_mean(points @ points.T)]))

    if not (offsets := vectors - vectors.mean(axis=0)).any():
        return False
    left, values, _ = np.linalg.svd(offsets, full_matrices=False)

    def gap(axes: int) -> float:
        scores = (left * values)[:, : min(axes, len(vectors) // 4)]
        chance = [log_spreads(rng.normal(size=scores.shape) * scores.std(axis=0)) for _ in range(DRAWS)]
        return float((np.mean(chance, axis=0) - log_spreads(scores)).max())

    return any(gap(axes) > least for axes, least in LEAST_GAP_BY_AXES.items())


def _nearest_mean(similarities: np.ndarray) -> float:
    """Average each text's similarity to its few nearest others."""
    count = max(3, len(similarities) // 40)
    np.fill_diagonal(similarities, -1)
    return float(np.partition(similarities, -count, axis=1)[:, -count:].mean())
