"""From answers for a few texts to scores for all, and from those to a linear classifier."""

from typing import NamedTuple

import numpy as np
import scipy.linalg

from textkin.guidance.similarity import Similarity
from textkin.parallel import product, sum_by_rows

NOISE, NAME_WEIGHT, LEAST_NAME_LEAD, LEAST_LOYALTY = 0.15, 0.8, 0.05, 0.25
NEIGHBOUR_SHARE, MEAN_DISCOUNT = 0.3, 0.3
ROUNDS, SHARPNESS, OWN_ANSWERS, EXAMPLE_SHARE = 6, 25, 4.5, 0.2
"""In self-training, the scores' own answers weigh as much as `OWN_ANSWERS` examples a theme."""


class Propagated(NamedTuple):
    scores: np.ndarray
    """texts×themes, about 1 for a text's own theme and 0 for an unrelated one. `loyalty` is not included."""
    loyalty: float
    """What a text's present theme gains."""
    left_out: np.ndarray
    """For each example, the theme that the other examples alone would give it."""


class Ridge:
    """Ridge regression with an intercept on fixed points. The penalty is in units of the mean eigenvalue."""

    def __init__(self, points: np.ndarray, penalty: float, weights: np.ndarray | None = None) -> None:
        self.points = np.column_stack([points, np.full(len(points), 0.5, points.dtype)])
        self._weighted = self.points if weights is None else self.points * weights[:, None]
        moment = sum_by_rows(lambda rows: self._weighted[rows].T @ self.points[rows], len(points)).astype(float)
        moment[np.diag_indices_from(moment)] += penalty * max(len(points) / 640, 1)
        self._factor = scipy.linalg.cho_factor(moment)

    def fit(self, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Find the weights, width×columns, and the intercepts."""
        sums = sum_by_rows(lambda rows: self._weighted[rows].T @ targets[rows], len(targets))
        solved = scipy.linalg.cho_solve(self._factor, sums).astype(np.float32)
        return solved[:-1], solved[-1] / 2

    def fitted(self, targets: np.ndarray) -> np.ndarray:
        weights, intercepts = self.fit(targets)
        return product(self.points, np.vstack([weights, 2 * intercepts]))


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


def with_sizes_settled(
    similarity: Similarity, scores: np.ndarray, rows: np.ndarray, labels: np.ndarray, even: bool = False
) -> np.ndarray:
    """Adjust the scores for the themes' sizes.

    Examples in uneven numbers show those sizes, and rather too strongly. Even numbers say nothing of them, so the
    scores then learn from their own answers, which lets large themes grow.
    """
    usual = np.median(counts := np.bincount(labels))
    if not even and counts.max() > usual + 1:
        return scores - MEAN_DISCOUNT * scores.mean(axis=0)
    weights, kept = np.ones(len(scores), np.float32), float(usual / (usual + OWN_ANSWERS))
    weights[rows] = max(1, EXAMPLE_SHARE * len(scores) / len(rows))
    ridge, settled = Ridge(np.hstack([similarity.sharp, similarity.points]) / 2**0.5, 2, weights), scores
    for _ in range(ROUNDS):
        shares = np.exp(SHARPNESS * (settled - settled.max(axis=1, keepdims=True)))
        shares[rows] = np.eye(scores.shape[1])[labels]
        learned = ridge.fitted(shares / shares.sum(axis=1, keepdims=True))
        settled = kept * scores + (1 - kept) * (learned + similarity.smoothed(learned)) / 2
    return settled
