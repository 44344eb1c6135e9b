"""Nearest neighbours by comparing all pairs in 8-bit arithmetic, which is several times as fast as float32."""

from pathlib import Path

import numpy as np

from textkin.encoding.onnx_runtime import open_session
from textkin.features.neighbours import largest
from textkin.parallel import in_parallel
from textkin.vectors import LARGEST_WEIGHT, whole_steps

GRAPH = Path(__file__).with_name("byte_products.onnx")
"""One node, rows × columns × steps. It is a file because importing onnx takes longer than most searches."""
LAYERS, BLOCK_ROWS = 16, 192


def nearest_in_bytes(points: np.ndarray, k: int) -> np.ndarray:
    """For each row, itself and then about the k − 1 others with the largest inner product. Needs 16 k rows or more.

    The rows are stacked in layers. The k best lie in the k stacks with the highest maxima, so only those are ranked.
    """
    n, width = points.shape
    stacks, session = -(-n // LAYERS), open_session(GRAPH)
    columns, steps = np.zeros((LAYERS, width, stacks), np.int8), np.zeros((LAYERS, 1, stacks), np.float32)

    def lay(layer: int) -> None:
        own = points[layer * stacks : (layer + 1) * stacks]
        codes = whole_steps(own, LARGEST_WEIGHT)[0]
        columns[layer, :, : len(own)] = codes.T
        # A row that rounding had lengthened would be everyone's neighbour.
        steps[layer, 0, : len(own)] = _lengths(own) / _lengths(codes.astype(np.float32)).clip(1)

    def search(start: int) -> np.ndarray:
        codes = whole_steps(points[start : start + BLOCK_ROWS], 127)[0].view(np.uint8) ^ 128
        (scores,) = session.run(None, {"rows": codes, "columns": columns, "steps": steps})
        rows = np.arange(len(codes))
        scores[-1, :, n - (LAYERS - 1) * stacks :] = -np.inf
        scores[(start + rows) // stacks, rows, (start + rows) % stacks] = np.inf
        best = largest(scores.max(axis=0), k)
        candidates = scores.reshape(LAYERS, -1).take(best + stacks * rows[:, None], axis=1)
        layers, places = np.divmod(largest(np.hstack(candidates), k), k)
        return layers * stacks + np.take_along_axis(best, places, axis=1)

    in_parallel(lay, range(LAYERS))
    return np.vstack(in_parallel(search, range(0, n, BLOCK_ROWS)))


def _lengths(rows: np.ndarray) -> np.ndarray:
    return np.sqrt(np.einsum("ij,ij->i", rows, rows))
