"""The counts over all of a file's rows. They add up from batches, so no job needs all rows at once."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from textkin.clustering.predictor import Assignment
from textkin.describe.result import Result
from textkin.model.model import Model
from textkin.model.themes import Themes
from textkin.text.collection import BLANK, Texts

CONFIDENCE_STEPS = 10_000
"""A confidence has four decimals. Summed as whole steps, it gives the same mean in any order."""


@dataclass(frozen=True)
class Totals:
    rows: int
    blank: int
    """The rows without a text."""
    leaf_sizes: np.ndarray
    """Each leaf's assigned rows."""
    leaf_confidence: np.ndarray
    """The sum of their confidence, in steps."""
    sampled: np.ndarray | None = None
    """If a result holds only a sample of the file, which rows those are."""

    @classmethod
    def count(cls, model: Model, texts: Texts, found: Assignment) -> Self:
        """Count the rows of a file or of one batch."""
        assigned, n_leaves = model.labels(found) != BLANK, len(model.themes.tree.paths)
        leaves, copies = found.leaves[assigned], texts.copies[assigned]
        steps = np.round(found.confidence[assigned] * CONFIDENCE_STEPS)
        sums = (np.bincount(leaves, weights, n_leaves) for weights in (copies, copies * steps))
        return cls(len(texts.places), texts.blanks, next(sums), next(sums))

    @classmethod
    def of(cls, result: Result) -> Self:
        """Count the rows of a result that holds them all."""
        return cls.count(result.model, result.texts, result.found)

    def __add__(self, other: "Totals") -> "Totals":
        sizes, confidence = self.leaf_sizes + other.leaf_sizes, self.leaf_confidence + other.leaf_confidence
        return Totals(self.rows + other.rows, self.blank + other.blank, sizes, confidence)

    @property
    def with_text(self) -> int:
        return self.rows - self.blank

    @property
    def assigned(self) -> int:
        return int(self.leaf_sizes.sum())

    def sizes(self, themes: Themes, level: int) -> list[int]:
        """Count the assigned rows of each of a level's themes."""
        return _by_theme(self.leaf_sizes, themes, level).astype(int).tolist()

    def mean_confidence(self, themes: Themes, level: int) -> np.ndarray:
        return (
            _by_theme(self.leaf_confidence, themes, level) / np.maximum(1, self.sizes(themes, level)) / CONFIDENCE_STEPS
        )

    def row_numbers(self, rows: np.ndarray) -> list[int]:
        """Give some of a result's rows their numbers in the file, from 1."""
        return ((rows if self.sampled is None else self.sampled[rows]) + 1).tolist()


def _by_theme(values: np.ndarray, themes: Themes, level: int) -> np.ndarray:
    return np.bincount(themes.tree.paths[:, level], values, len(themes.names[level]))
