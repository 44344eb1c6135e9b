"""Loading a graph into ONNX Runtime, and running it."""

import os
from collections.abc import Sequence
from typing import Any

import numpy as np

from textkin.encoders.batches import equal_length_batches
from textkin.parallel import in_parallel

BATCH_TOKENS = 256
"""Few enough for a batch's activations to stay in a core's own cache."""


def open_session(graph: bytes) -> Any:
    """A call uses only its own thread: a batch a core scales better than a batch shared among cores."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Or the import would store a device id and queue an event.
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # In case the user's program imported it first.
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])


def sentence_vectors(session: Any, words: np.ndarray, windows: Sequence[Any], pooling: str | None) -> np.ndarray:
    """Compute a vector for each list of token ids, given the table of word embeddings."""
    vectors = np.empty((len(windows), words.shape[1]), np.float32)

    def run(rows: np.ndarray) -> None:
        (tokens,) = session.run(None, {"words": words[np.array([windows[row] for row in rows])]})
        vectors[rows] = tokens[:, 0] if pooling == "cls" else tokens.mean(axis=1)

    in_parallel(run, equal_length_batches(np.array([len(ids) for ids in windows]), BATCH_TOKENS))
    return vectors
