"""Nearest neighbours by comparing all pairs in bytes."""

import numpy as np

from textkin.features.byte_products import as_columns, as_rows, products
from textkin.features.neighbours import largest
from textkin.parallel import in_parallel

LAYERS, BLOCK_ROWS = 16, 128


def nearest_in_bytes(points: np.ndarray, k: int) -> np.ndarray:
    """For each row, itself and then about the k − 1 others with the largest inner product. Needs 16 k rows or more.

    The rows are stacked in layers. The k best lie in the k stacks with the highest maxima, so only those are ranked.
    """
    n, width = points.shape
    stacks = -(-n // LAYERS)
    columns, steps = np.zeros((LAYERS, width, stacks), np.int8), np.zeros((LAYERS, 1, stacks), np.float32)

    def lay(layer: int) -> None:
        own = points[layer * stacks : (layer + 1) * stacks]
        columns[layer, :, : len(own)], steps[layer, :, : len(own)] = as_columns(own)

    def search(start: int) -> np.ndarray:
        scores = products(as_rows(points[start : start + BLOCK_ROWS]), columns, steps)
        rows = np.arange(scores.shape[1])
        scores[-1, :, n - (LAYERS - 1) * stacks :] = -np.inf
        scores[(start + rows) // stacks, rows, (start + rows) % stacks] = np.inf
        best = largest(scores.max(axis=0), k)
        candidates = scores.reshape(LAYERS, -1).take(best + stacks * rows[:, None], axis=1)
        layers, places = np.divmod(largest(np.hstack(list(candidates)), k), k)
        return (layers * stacks + np.take_along_axis(best, places, axis=1)).astype(np.int32)

    in_parallel(lay, range(LAYERS))
    return np.vstack(in_parallel(search, range(0, n, BLOCK_ROWS)))
