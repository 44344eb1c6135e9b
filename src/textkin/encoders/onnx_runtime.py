"""Running a converted transformer with ONNX Runtime."""

from itertools import chain

import numpy as np

from textkin.encoders.choice import Precision
from textkin.encoders.conversion import Conversion
from textkin.encoders.session import open_session, sentence_vectors
from textkin.encoders.source import Source


class OnnxRuntime:
    def __init__(self, source: Source, precision: Precision) -> None:
        self.conversion, self.pooling = Conversion(source, precision), source.pooling
        self.session = open_session(self.conversion.graph())

    def __call__(self, windows: list[list[int]]) -> np.ndarray:
        """Compute a vector for each list of token ids."""
        words = self.conversion.words(np.fromiter(set(chain.from_iterable(windows)), int))
        return sentence_vectors(self.session, words, windows, self.pooling)
