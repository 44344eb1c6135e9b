"""Running a converted transformer with ONNX Runtime."""

from pathlib import Path

import numpy as np

from textkin.encoders.batches import equal_length_batches
from textkin.encoders.cache import encoder_folder
from textkin.encoders.choice import Precision
from textkin.encoders.session import open_session
from textkin.encoders.source import Source
from textkin.encoders.windows import Windower
from textkin.parallel import in_parallel
from textkin.storage import atomic

GRAPH_VERSION = 1
BATCH_TOKENS = 256
"""Few enough for a batch's activations to stay in a core's own cache."""


class OnnxRuntime:
    def __init__(self, source: Source, precision: Precision) -> None:
        folder = encoder_folder() / f"{source.revision}-{precision}-{GRAPH_VERSION}"
        if not all((folder / name).exists() for name in ("words.npy", "graph.onnx")):
            _convert(source, precision, folder)
        self.session = open_session(folder / "graph.onnx")
        self.words = np.load(folder / "words.npy", mmap_mode="r")
        self.width, self.first_token_only = self.words.shape[1], source.pooling == "cls"

    def __call__(self, windows: list[list[int]]) -> np.ndarray:
        """A vector for each list of token ids."""
        vectors = np.empty((len(windows), self.width), np.float32)

        def run(rows: np.ndarray) -> None:
            (tokens,) = self.session.run(None, {"words": self.words[np.array([windows[row] for row in rows])]})
            vectors[rows] = tokens[:, 0] if self.first_token_only else tokens.mean(axis=1)

        in_parallel(run, equal_length_batches(np.array([len(ids) for ids in windows]), BATCH_TOKENS))
        return vectors


def _convert(source: Source, precision: Precision, folder: Path) -> None:
    from textkin.encoders.graph import Graph
    from textkin.encoders.quick_graph import QuickGraph, channel_peaks
    from textkin.encoders.weights import load_transformer

    model = load_transformer(source)
    quick = precision == "quick"
    graph = QuickGraph(model, channel_peaks(model, Windower(source, 1))) if quick else Graph(model, precision == "int8")
    with atomic(folder / "words.npy") as scratch, scratch.open("wb") as file:
        np.save(file, model.arrays["embeddings.word_embeddings.weight"])
    with atomic(folder / "graph.onnx") as scratch:
        scratch.write_bytes(graph.build().SerializeToString())
