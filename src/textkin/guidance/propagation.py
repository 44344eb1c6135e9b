"""From answers for a few texts to scores for all, and from those to a linear classifier."""

from typing import NamedTuple

import numpy as np
import scipy.linalg
from scipy.special import softmax

from textkin.guidance.similarity import Similarity
from textkin.parallel import product, sum_by_rows

NOISE, NAME_WEIGHT, LEAST_NAME_LEAD, LEAST_LOYALTY = 0.15, 0.8, 0.05, 0.25
NEIGHBOUR_SHARE = 0.3
IMITATION_STEPS, IMITATION_SHARPNESS = 6, 15


class Propagated(NamedTuple):
    scores: np.ndarray
    """texts×themes, about 1 for a text's own theme and 0 for an unrelated one. `loyalty` is not included."""
    loyalty: float
    """What a text's present theme gains."""
    left_out: np.ndarray
    """For each example, the theme that the other examples alone would give it."""


class Ridge:
    """Ridge regression with an intercept on fixed points. The penalty is in units of the mean eigenvalue."""

    def __init__(self, points: np.ndarray, penalty: float) -> None:
        self.points = np.column_stack([points, np.full(len(points), 0.5, points.dtype)])
        moment = sum_by_rows(lambda rows: self.points[rows].T @ self.points[rows], len(points)).astype(float)
        moment[np.diag_indices_from(moment)] += penalty * max(len(points) / 640, 1)
        self._factor = scipy.linalg.cho_factor(moment)

    def fit(self, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Find the weights, width×columns, and the intercepts."""
        sums = sum_by_rows(lambda rows: self.points[rows].T @ targets[rows], len(targets))
        solved = scipy.linalg.cho_solve(self._factor, sums).astype(np.float32)
        return solved[:-1], solved[-1] / 2

    def fitted(self, targets: np.ndarray) -> np.ndarray:
        weights, intercepts = self.fit(targets)
        return product(self.points, np.vstack([weights, 2 * intercepts]))

    def imitate(self, scores: np.ndarray, bonus: np.ndarray | float = 0) -> tuple[np.ndarray, np.ndarray]:
        """Like `fit`, but with more care for which score is the best once the `bonus` is added.

        Each step is one of logistic regression, with Böhning's fixed bound in place of the Hessian.
        """
        wanted, targets = softmax(2 * IMITATION_SHARPNESS * (scores + bonus), axis=1), scores
        for _ in range(IMITATION_STEPS):
            fitted = self.fitted(targets)
            missing = wanted - softmax(IMITATION_SHARPNESS * (fitted + bonus), axis=1)
            targets = fitted + 2 / IMITATION_SHARPNESS * missing
        return self.fit(targets)

    def influence(self, rows: np.ndarray) -> np.ndarray:
        """Compute how much of each point's fitted value comes from the targets of some rows: points×rows."""
        return product(self.points, scipy.linalg.cho_solve(self._factor, self.points[rows].T).astype(np.float32))


def propagate(
    similarity: Similarity, rows: np.ndarray, labels: np.ndarray, names: np.ndarray, present: np.ndarray
) -> Propagated:
    """Score all texts by kernel ridge regression on the examples in `rows`.

    It starts from two guesses: the texts' cosines to the themes' `names`, and their `present` themes, −1 for none.
    """
    count, everything = names.shape[1], np.arange(len(names))
    wanted, now = np.eye(count + 1, count, dtype=np.float32)[[labels, present[rows]]]
    kernel, guess = similarity.kernel(everything, rows), NAME_WEIGHT * names
    inverse = scipy.linalg.inv(kernel[rows] + NOISE * np.eye(len(rows))).astype(np.float32)
    loyalty = float(np.clip((wanted * now).sum() / now.sum(), LEAST_LOYALTY, 1) ** 2) if now.any() else 0.0
    guess *= 1 - loyalty
    coefficients = inverse @ (wanted - guess[rows] - loyalty * now)
    scores = guess + product(kernel, coefficients)
    scores += NEIGHBOUR_SHARE * (similarity.smoothed(scores) - scores)
    left_out = wanted - coefficients / inverse.diagonal()[:, None]
    return Propagated(scores, loyalty, left_out.argmax(axis=1))


def telling_names(cosines: np.ndarray, rows: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Tell which names describe their examples, from all texts' cosines to them. Opaque codes do not."""
    own = np.eye(cosines.shape[1])[labels]
    leads = (cosines[rows] * own).sum(axis=0) / own.sum(axis=0).clip(1) - cosines.mean(axis=0)
    return (leads > 0) & (leads[own.any(axis=0) & cosines.any(axis=0)].sum() > LEAST_NAME_LEAD * cosines.any(0).sum())
