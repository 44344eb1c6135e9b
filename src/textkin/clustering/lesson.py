"""A step that the user's answers or a split add to a predictor. It moves texts between whole themes."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from textkin.storage import State

Doubt = Literal["replaces", "lowers", "ignored"]


@dataclass(frozen=True)
class Lesson:
    """A linear classifier among themes, each of which has several leaves.

    A text that is in its best theme already keeps its leaf. Any other goes to that theme's nearest leaf.
    """

    weights: np.ndarray
    """width×columns."""
    offsets: np.ndarray
    """leaves×columns: what is added to the scores of each leaf's texts; −∞ where they may not go.

    Here and below, the last leaf is −1, that of the texts which are set aside.
    """
    columns: np.ndarray
    """For each leaf, the column of its theme, or −1. A column without any leaf stands for staying."""
    entries: np.ndarray
    """The leaves that texts may be moved to."""
    centres: np.ndarray
    """entries×width."""
    doubt: Doubt
    """What the gap between its two best scores does to a text's confidence."""

    def move(self, points: np.ndarray, leaves: np.ndarray, confidence: np.ndarray) -> None:
        """Change the texts' leaves and confidence in place."""
        rows = np.flatnonzero(np.isfinite(self.offsets).any(axis=1)[leaves])
        scores = (points[rows] @ self.weights + self.offsets[leaves[rows]]).round(9)
        chosen, best, entered = scores.argmax(axis=1), scores.max(axis=1), self.columns[self.entries]
        decided = np.isin(chosen, entered)
        moving = decided & (chosen != self.columns[leaves[rows]])
        leaves[rows[moving]] = self.nearest_leaves(points[rows[moving]], chosen[moving])
        if self.doubt != "ignored":
            scores[np.arange(len(rows)), chosen] = -np.inf
            rows, sure = rows[decided], np.tanh(2 * (best - scores.max(axis=1))).round(4)[decided]
            confidence[rows] = sure if self.doubt == "replaces" else np.minimum(confidence[rows], sure)

    def nearest_leaves(self, points: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """Find each text's nearest leaf among those of its column."""
        closeness = (points @ self.centres.T.astype(float)).round(9)
        return self.entries[np.where(self.columns[self.entries] == columns[:, None], closeness, -np.inf).argmax(axis=1)]

    def state(self) -> State:
        return dict(vars(self))

    @classmethod
    def restore(cls, state: State) -> Self:
        return cls(**state)
