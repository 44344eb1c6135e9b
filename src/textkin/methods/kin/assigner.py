"""The one function that gives a text its cluster, in fitting and ever after."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np

from textkin.encoders.cache import text_key
from textkin.methods.kin.classifier import Classifier
from textkin.methods.kin.space import Described, Space
from textkin.progress import in_blocks
from textkin.text.words import MAX_CHARACTERS, split_words
from textkin.vectors import Rows

BLOCK_CHARACTERS = 1_000_000


class Assignment(NamedTuple):
    labels: np.ndarray
    confidence: np.ndarray
    """0 on the border between two clusters, and nearer to 1 the further a text is from any border."""


@dataclass(frozen=True)
class Assigner:
    space: Space
    classifier: Classifier
    numbers: np.ndarray
    """The cluster for which each of the classifier's columns stands. Merged clusters have several."""
    pinned: dict[str, int] = field(default_factory=dict)
    """Texts, by digest, that fill a cluster which would be empty: the texts were too alike to give so many."""

    def __call__(self, texts: Sequence[str], vectors: Rows) -> Assignment:
        """In float64, so that the size of a block cannot change an answer."""
        found = Assignment(np.empty(len(texts), int), np.empty(len(texts)))
        sizes = np.fromiter(map(len, texts), int, len(texts)).clip(250, MAX_CHARACTERS)
        for rows in in_blocks(sizes, BLOCK_CHARACTERS, "Assigning the texts"):
            block = vectors[rows]
            words = (split_words(text) if self.space.vocabulary else [] for text in texts[rows])
            found.labels[rows], found.confidence[rows] = self._decide(self.space.describe(block, words, float))
            for row, key in enumerate(map(pin_key, texts[rows], block) if self.pinned else (), rows.start):
                if key in self.pinned:
                    found.labels[row], found.confidence[row] = self.pinned[key], 0
        return found

    def renumbered(self, numbers: np.ndarray) -> Self:
        """With cluster c called `numbers[c]`."""
        pinned = {key: int(numbers[cluster]) for key, cluster in self.pinned.items()}
        return replace(self, numbers=numbers[self.numbers], pinned=pinned)

    def _decide(self, texts: Described) -> Assignment:
        scores = self.classifier.scores(texts).round(9)
        columns, best = scores.argmax(axis=1), scores.max(axis=1)
        scores[np.arange(len(columns)), columns] = -np.inf
        return Assignment(self.numbers[columns], np.tanh(best - scores.max(axis=1)).round(4))


def pin_key(text: str, vector: np.ndarray) -> str:
    """A precomputed vector may have no text."""
    return text_key(text or vector.astype(float).tobytes().hex()).hex()
