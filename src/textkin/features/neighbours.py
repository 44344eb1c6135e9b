"""Nearest neighbours. The exact search works in blocks of rows, so that no N×N array exists."""

from typing import Literal

import numpy as np
import scipy.sparse as sp
from pydantic import PositiveInt

from textkin.features.base import Feature, Inputs
from textkin.features.terms import Tfidf
from textkin.parallel import in_parallel

BLOCK_CELLS = 6_000_000
"""Few enough for the allocator to reuse a block's memory, where it would map larger ones afresh."""
MOST_FOR_EXACT_SEARCH = 20_000


class TermNeighbours(Feature):
    """An N×N sparse matrix of ones, whose row i marks text i and the k − 1 texts most like it."""

    stage = "neighbours"
    max_terms: PositiveInt
    k: PositiveInt
    similarity: Literal["cosine", "overlap"] = "cosine"
    """`overlap` is |Sᵢ∩Sⱼ| / (|Sᵢ||Sⱼ|) for the term sets S."""

    def needs(self) -> list[Feature]:
        return [Tfidf(max_terms=self.max_terms)]

    def compute(self, inputs: Inputs) -> sp.csr_array:
        from sklearn.preprocessing import normalize

        weights = inputs[self.needs()[0]]
        if self.similarity == "overlap":
            return neighbour_graph(normalize((weights != 0).astype(np.float32), "l1"), self.k)
        return neighbour_graph(weights, self.k)


def neighbour_graph(points: np.ndarray | sp.csr_array, k: int) -> sp.csr_array:
    """Link each row to itself and to the k − 1 others with the largest inner product; ties go to the lower index.

    Among very many dense rows the search is approximate.
    """
    if sp.issparse(points) or len(points) <= MOST_FOR_EXACT_SEARCH:
        return links_to(np.sort(nearest(points, k)))
    from textkin.features.approximate import approximately_nearest

    return links_to(np.sort(approximately_nearest(points, k)))


def links_to(columns: np.ndarray) -> sp.csr_array:
    """An N×N matrix of ones, from each row's columns."""
    n, k = columns.shape
    index = sp.get_index_dtype(maxval=n * k)
    ends = np.arange(n + 1, dtype=index) * k
    return sp.csr_array((np.ones(n * k, np.float32), columns.astype(index).ravel(), ends), shape=(n, n))


def nearest(points: np.ndarray | sp.csr_array, k: int) -> np.ndarray:
    """For each row, itself and then the k − 1 others with the largest inner product, in order."""
    n = points.shape[0]
    k, height = min(k, n), max(1, min(BLOCK_CELLS // n, n // 8))
    transposed = sp.csr_array(points.T) if sp.issparse(points) else points.T

    def block(start: int) -> np.ndarray:
        scores = points[start : start + height] @ transposed
        scores = scores.toarray() if sp.issparse(scores) else scores
        rows = np.arange(len(scores))
        scores[rows, start + rows] = np.inf
        return largest(scores, k)

    return np.vstack(in_parallel(block, range(0, n, height)))


def largest(scores: np.ndarray, k: int) -> np.ndarray:
    """The columns of each row's k largest entries, in order; ties go to the lower column."""
    height, width = scores.shape
    groups = min(width, 8 * k)
    # The kth largest of some groups' maxima is a bar that few more than k entries reach, and is quick to find.
    maxima = scores[:, : width - width % groups].reshape(height, -1, groups).max(axis=1)
    bar = np.partition(maxima, -k, axis=1)[:, -k, None]
    rows, columns = np.divmod(np.flatnonzero(scores >= bar), width)
    ranked = np.lexsort((-scores[rows, columns], rows))
    return columns[ranked][np.searchsorted(rows, np.arange(height))[:, None] + np.arange(k)]
