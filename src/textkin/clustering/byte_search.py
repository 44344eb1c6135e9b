"""Nearest neighbours by comparing all pairs in 8-bit arithmetic, which is about three times as fast as float32."""

from functools import cache
from typing import Any

import numpy as np

from textkin.encoders.cache import encoder_folder, using_cache
from textkin.encoders.session import open_session
from textkin.parallel import in_parallel
from textkin.settings import digest
from textkin.storage import read_bundle, write_bundle
from textkin.vectors import LARGEST_WEIGHT, lengths, quantise, top_k

LAYERS, BLOCK_ROWS = 16, 256
GRAPH = """
<ir_version: 9, opset_import: ["" : 17, "com.microsoft" : 1]>
products (uint8[m, d] rows, int8[l, d, n] columns, float[l, 1, n] steps) => (float[l, m, n] scores)
<float one = {1}, uint8 zero = {128}>
{ scores = com.microsoft.MatMulIntegerToFloat(rows, columns, one, steps, zero) }
"""


def nearest_in_bytes(points: np.ndarray, k: int) -> np.ndarray:
    """List, for each row, itself and then about the k − 1 nearest others. Needs 16 k rows or more.

    The rows are stacked in layers. The k best lie in the k stacks with the highest maxima, so only those are ranked.
    """
    (n, width), session = points.shape, _session()
    stacks = -(-n // LAYERS)
    columns, steps = np.zeros((LAYERS, width, stacks), np.int8), np.zeros((LAYERS, 1, stacks), np.float32)

    def lay(layer: int) -> None:
        own = points[layer * stacks : (layer + 1) * stacks]
        columns[layer, :, : len(own)], steps[layer, :, : len(own)] = _as_columns(own)

    def search(start: int) -> np.ndarray:
        codes = quantise(points[start : start + BLOCK_ROWS], 127)[0].view(np.uint8) ^ 128
        (scores,) = session.run(None, {"rows": codes, "columns": columns, "steps": steps})
        rows = np.arange(scores.shape[1])
        scores[-1, :, n - (LAYERS - 1) * stacks :] = -np.inf
        scores[(start + rows) // stacks, rows, (start + rows) % stacks] = np.inf
        best = top_k(scores.max(axis=0), k)
        candidates = scores.reshape(LAYERS, -1).take(best + stacks * rows[:, None], axis=1)
        layers, places = np.divmod(top_k(np.hstack(list(candidates)), k), k)
        return (layers * stacks + np.take_along_axis(best, places, axis=1)).astype(np.int32)

    in_parallel(lay, range(LAYERS))
    return np.vstack(in_parallel(search, range(0, n, BLOCK_ROWS)))


def _as_columns(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Quantise points, with steps that restore their lengths: one that rounding lengthened would be near to all."""
    codes = quantise(points, LARGEST_WEIGHT)[0]
    return codes.T, lengths(points) / lengths(codes.astype(np.float32)).clip(1)


@cache
def _session() -> Any:
    """Load the product's graph. It is compiled once and cached, as importing onnx takes longer than most searches."""
    path = encoder_folder() / f"products-{digest(GRAPH)}.npz"  # A zip file checks itself.
    try:
        graph = read_bundle(path)[1]["graph"]
    except Exception:  # It is missing or damaged.
        from onnx.parser import parse_model

        graph = np.frombuffer(parse_model(GRAPH).SerializeToString(), np.uint8)
        with using_cache(path):
            write_bundle(path, None, {"graph": graph})
    return open_session(graph.tobytes())
