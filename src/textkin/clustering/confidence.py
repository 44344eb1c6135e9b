"""Confidence that is as high for new texts as for fitted ones, because no text is judged by centres that it formed."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import scipy.sparse as sp

from textkin.storage import State
from textkin.vectors import unit

FOLDS, LEAST_AXES, GAIN, SOFTNESS = 16, 16, 3, 0.03
USUAL_PENALTY, MOST_PENALTY, PENALTY_A_DOUBT = 0.45, 0.7, 2.7


@dataclass(frozen=True)
class CrossFittedCentres:
    """The clusters' centres, once without each fold of the texts. A text's digest names its fold, fitted or not."""

    centres: np.ndarray
    """folds×K×width."""
    columns: np.ndarray
    """The columns of a point that they span."""

    @classmethod
    def fit(
        cls, points: np.ndarray, columns: np.ndarray, members: sp.csr_array, folds: np.ndarray, repeated: np.ndarray
    ) -> "CrossFittedCentres":
        """Compute the centres from K×N `members`. A `repeated` text stays in all, as its other copies would.

        Where clusters overlap, leaving a text out is not enough, since it also drew its neighbours into its cluster.
        So its fold counts against the centres, the more so the more texts lie nearer to another centre than their own.
        """
        spanned = unit(points[:, columns])
        whole, own = members @ spanned, (np.flatnonzero((folds == fold) & ~repeated) for fold in range(FOLDS))
        parts = [members[:, rows] @ spanned[rows] for rows in own]

        def penalised(penalty: float) -> CrossFittedCentres:
            return cls(np.array([unit(whole - (1 + penalty) * part) for part in parts], np.float16), columns)

        doubtful = np.mean(penalised(USUAL_PENALTY).gaps(points, members.argmax(axis=0), folds) < 0)
        return penalised(min(MOST_PENALTY, PENALTY_A_DOUBT * float(doubtful)))

    def indifferent(self) -> Self:
        """Give centres that place every text on a border."""
        return replace(self, centres=np.zeros_like(self.centres))

    def gaps(self, points: np.ndarray, labels: np.ndarray, folds: np.ndarray) -> np.ndarray:
        """Compute each text's cosine to its cluster's centre, less its highest to any other."""
        points, cosines = unit(points.take(self.columns, axis=1)), np.empty((len(points), self.centres.shape[1]))
        for fold in np.unique(folds):
            cosines[folds == fold] = points[folds == fold] @ self.centres[fold].T.astype(points.dtype)
        own = cosines[np.arange(len(labels)), labels]
        cosines[np.arange(len(labels)), labels] = -np.inf
        return (own - cosines.max(axis=1)).round(9)

    def confidence(self, points: np.ndarray, labels: np.ndarray, folds: np.ndarray) -> np.ndarray:
        """Map the gaps smoothly to the range from 0 to 1. A text of which nothing is known gets 0."""
        gaps = self.gaps(points, labels, folds)
        return np.tanh(GAIN * SOFTNESS * np.logaddexp(0, gaps / SOFTNESS)) * points.any(axis=1)

    def state(self) -> State:
        return vars(self)


def telling_columns(width: int, vector_width: int, n_clusters: int) -> np.ndarray:
    """Choose the columns for the centres: the sentence vector's or, with words alone, the leading word axes.

    The other word axes hold what is peculiar to single fitted texts. The leading ones are a point's last columns.
    """
    return np.arange(vector_width) if vector_width else np.arange(width)[-max(LEAST_AXES, 2 * n_clusters) :]


def fold_of(key: str) -> int:
    """Name the fold of a text from its hexadecimal digest."""
    return int(key[:4], 16) % FOLDS
