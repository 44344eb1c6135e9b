"""Choosing the rows whose answers would teach the most."""

import numpy as np

from textkin.errors import TextkinError
from textkin.guidance.propagation import NOISE
from textkin.guidance.sample import Sample
from textkin.guidance.sorting import Sorting
from textkin.parallel import one_thread_each
from textkin.progress import announce

USUAL_ROWS, ROWS_A_THEME, MOST_ROWS, CANDIDATES, MOST_KNOWN = 100, 3, 2000, 2500, 1000
LEAST_DOUBT = 0.1


def choose_for_review(sorting: Sorting, level: int, count: int | None = None) -> np.ndarray:
    """List the places of the texts to ask about, the most useful first.

    Each is the one whose answer would remove most of the variance that the earlier ones leave in all texts' scores.
    Once the level has been taught, doubtful texts count for more. Until then, every theme is asked about.
    """
    if count is not None and not (isinstance(count, int | np.integer) and 1 <= count <= MOST_ROWS):
        raise TextkinError(f"Cannot choose {count!r} rows. Give a whole number from 1 to {MOST_ROWS:,}.")
    announce("Choosing the rows")
    sample, rng = Sample(sorting), np.random.default_rng(sorting.provenance.options.seed)
    usual = min(max(USUAL_ROWS, ROWS_A_THEME * len(sample.themes.numbers(level))), len(sample.places) // 3, MOST_ROWS)
    known, answers = sample.answered(level)
    others = np.setdiff1d(np.arange(len(sample.places)), known)
    if not len(others):
        raise TextkinError("Every text has an answer already. To change one, edit its row in clustered.csv.")
    count, themes = min(count or max(1, usual), len(others)), sample.themes.at(level, sample.leaves)
    candidates = others[np.argsort(rng.exponential(size=len(others)) / sample.texts.copies[others])]
    firsts = np.unique(themes[candidates], return_index=True)[1]
    candidates = candidates[np.union1d(np.arange(min(len(others), max(CANDIDATES, 2 * count))), firsts)]
    taught = sum(answer.learned for answer in answers) >= len(firsts)
    doubt = (1 - sample.confidence[candidates] + LEAST_DOUBT) if taught else np.ones(len(candidates))
    with one_thread_each():
        rows = np.append(candidates, known := rng.permutation(known)[:MOST_KNOWN])
        covariance = _given(sample.similarity.kernel(rows, rows), len(known))
        weights = np.sqrt(sample.texts.copies[candidates]) * doubt
        unasked = set() if taught else set(themes[candidates].tolist()) - set(themes[known].tolist())
        chosen = _most_telling(covariance, weights.astype(np.float32), doubt, count, themes[candidates], unasked)
    return sample.places[candidates[chosen]]


def _given(kernel: np.ndarray, known: int) -> np.ndarray:
    """Compute the covariance of the texts' scores once the last `known` have answers."""
    n = len(kernel) - known
    explained = np.linalg.solve(kernel[n:, n:] + NOISE * np.eye(known), kernel[n:, :n]).astype(np.float32)
    return kernel[:n, :n] - kernel[:n, n:] @ explained


def _most_telling(
    covariance: np.ndarray, weights: np.ndarray, doubt: np.ndarray, count: int, themes: np.ndarray, unasked: set[int]
) -> list[int]:
    """Choose greedily, updating the covariance by one column of its Cholesky factor at a time."""
    explained, variances = covariance**2 @ weights, covariance.diagonal().copy()
    factor, chosen = np.zeros((count, len(weights)), np.float32), list[int]()
    unasked = unasked if len(unasked) <= count else set()
    for step in range(count):
        gains = doubt * explained / (variances + NOISE)
        gains[chosen] = -np.inf
        if len(unasked) == count - step:
            gains[~np.isin(themes, list(unasked))] = -np.inf
        chosen.append(best := int(gains.argmax()))
        unasked.discard(int(themes[best]))
        earlier = factor[:step]
        factor[step] = column = (covariance[best] - earlier[:, best] @ earlier) / np.sqrt(variances[best] + NOISE)
        pushed = covariance @ (weights * column) - (earlier @ (weights * column)) @ earlier
        explained += column * (column * (weights @ column**2) - 2 * pushed)
        variances -= column**2
    return chosen
