"""Nearest neighbours by inner product. The search works in blocks of rows, so that no N×N array exists."""

import numpy as np
import scipy.sparse as sp

from textkin.parallel import in_parallel
from textkin.vectors import top_k

BLOCK_CELLS = 6_000_000
"""Few enough for the allocator to reuse a block's memory, where it would map larger ones afresh."""
LEAST_ROWS_FOR_BYTES, LEAST_WIDTH_FOR_BYTES = 2000, 48
"""With fewer, float32 is as quick, and rounding would matter more."""


def nearest(points: np.ndarray | sp.csr_array, k: int) -> np.ndarray:
    """List, for each row, itself and then the k − 1 others with the largest inner product; ties go to the lower row.

    Many dense rows are compared in 8-bit arithmetic, which may swap neighbours that are almost equally near.
    """
    n, width = points.shape
    if not sp.issparse(points) and n >= max(LEAST_ROWS_FOR_BYTES, 16 * k) and width >= LEAST_WIDTH_FOR_BYTES:
        from textkin.clustering.byte_search import nearest_in_bytes

        return nearest_in_bytes(points, k)
    k, height = min(k, n), max(1, min(BLOCK_CELLS // n, n // 8))
    transposed = sp.csr_array(points.T) if sp.issparse(points) else points.T

    def block(start: int) -> np.ndarray:
        scores = points[start : start + height] @ transposed
        scores = scores.toarray() if sp.issparse(scores) else scores
        rows = np.arange(len(scores))
        scores[rows, start + rows] = np.inf
        return top_k(scores, k)

    return np.vstack(in_parallel(block, range(0, n, height)))


def neighbour_graph(points: np.ndarray | sp.csr_array, k: int) -> sp.csr_array:
    """Link each row to itself and to the k − 1 others with the largest inner product."""
    return adjacency(np.sort(nearest(points, k)))


def adjacency(columns: np.ndarray) -> sp.csr_array:
    """Build an N×N matrix of ones from each row's neighbours."""
    n, k = columns.shape
    index = sp.get_index_dtype(maxval=n * k)
    ends = np.arange(n + 1, dtype=index) * k
    return sp.csr_array((np.ones(n * k, np.float32), columns.astype(index).ravel(), ends), shape=(n, n))
