"""Which of a theme's texts a word is true of. A text on luggage is covered by "bags" if its neighbours say so."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy.sparse as sp

COMPARED, NEIGHBOURS = 120, 8
CHANCE, LEAST_USE = 0.1, 0.42
"""A word is not true of a text if this share of its neighbours have it, and wholly so only from this share."""


@dataclass(frozen=True)
class Compared:
    """The texts by which names are judged. Each array has a row for each, and the texts are in random order."""

    points: np.ndarray
    """Of length 1."""
    stems: sp.csr_array
    """With 1 where the text has a form of the stem."""
    weights: np.ndarray
    """How many of the user's rows it stands for."""


@dataclass(frozen=True)
class Coverage:
    """Some texts of one theme."""

    compared: Compared
    members: np.ndarray
    """The theme's places among the compared texts."""

    @cached_property
    def _drawn(self) -> tuple[np.ndarray, np.ndarray]:
        """Take all of them, or those at evenly spaced rows. Gives their places and their shares of the theme's rows."""
        rows, weights = self.members, self.compared.weights[self.members]
        if len(rows) > COMPARED:
            steps = np.linspace(0, weights.sum(), COMPARED, endpoint=False)
            rows, weights = np.unique(rows[np.searchsorted(np.cumsum(weights), steps, "right")], return_counts=True)
        return rows, weights / weights.sum()

    @property
    def rows(self) -> np.ndarray:
        return self._drawn[0]

    @property
    def weights(self) -> np.ndarray:
        return self._drawn[1]

    def of(self, stems: np.ndarray, trust: float) -> np.ndarray:
        """Estimate how far each stem is true of each text, from 0 to 1, as texts by stems.

        It is true of the texts that have it. As in Elkan and Noto's learning from positive examples, it is true of
        another text as far as that text's neighbours use it as often as the neighbours of those texts do.
        That estimate is multiplied by `trust`.
        """
        has = self.compared.stems[self.rows][:, stems].toarray()
        count = min(NEIGHBOURS, len(has) // 3)
        if not count:
            return has
        points = self.compared.points[self.rows]
        likeness = points @ points.T - 3 * np.eye(len(has), dtype=np.float32)
        likeness += 1e-4 * np.random.default_rng(0).random(likeness.shape, np.float32)  # Ties fall at random.
        used = has[np.argpartition(-likeness, count - 1, axis=1)[:, :count]].mean(axis=1)
        usually = (used * has).sum(axis=0) / has.sum(axis=0).clip(1)
        return np.maximum(has, trust * ((used - CHANCE) / (usually.clip(LEAST_USE) - CHANCE)).clip(0, 1))
