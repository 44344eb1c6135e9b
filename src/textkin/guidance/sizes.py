"""Estimating how large each theme is, and letting the scores learn from the texts that have no answer."""

import numpy as np
from scipy.special import softmax

from textkin.guidance.propagation import Ridge
from textkin.guidance.similarity import Similarity
from textkin.vectors import lengths, membership

SHARPNESS, TRAINING_SHARPNESS = 20, 30
"""What a score is multiplied by to give log-odds: for estimating shares, and in self-training."""
CLEARLY_UNEVEN = 0.3
"""The divergence of the themes' shares from equal ones that a few random examples do not bring about by chance."""
EVENING, SPREAD_WEIGHT, LEAST_SPREAD, LEAST_SHARE = 1.5, 2, 0.3, 1e-5
PENALTY, ROUNDS, SCALINGS, OWN_ANSWERS, MEMBER_SCORE = 6, 4, 15, 4.5, 0.7
"""In self-training, the scores' own answers weigh as much as `OWN_ANSWERS` examples a theme."""


def with_sizes_settled(
    similarity: Similarity, scores: np.ndarray, rows: np.ndarray, labels: np.ndarray, given: np.ndarray
) -> np.ndarray:
    """Train the scores on their own answers, while each theme is held to its estimated share of the texts.

    `given` flags the examples that the user gave; the others are typical texts that stand in for some.
    """
    ridge, settled = Ridge(similarity.points, PENALTY), scores
    counts = np.bincount(labels, minlength=scores.shape[1])
    # Examples in uneven numbers show the themes' sizes. Even numbers do not, but how far they lie apart does.
    telling = counts.max() > np.median(counts) + 1
    shares = estimated_shares(scores, None if telling else spreads(ridge, rows[given], labels[given], len(counts)))
    kept = float(counts.mean() / (counts.mean() + OWN_ANSWERS))
    for _ in range(ROUNDS):
        members = softmax(TRAINING_SHARPNESS * held_to(shares, settled), axis=1)
        members[rows] = np.eye(len(shares))[labels]
        members -= members.mean(axis=0)
        learned = ridge.fitted(members)
        learned *= MEMBER_SCORE * lengths(members.T) / lengths(learned.T).clip(1e-6)
        settled = kept * scores + (1 - kept) * (learned + similarity.smoothed(learned)) / 2
    return held_to(shares, settled)


def estimated_shares(scores: np.ndarray, spread: np.ndarray | None) -> np.ndarray:
    """Estimate each theme's share of the texts.

    Slight differences between the shares that the scores give are mostly chance, and are evened out. Great ones are
    real. If every theme had about as many examples they are even understated, and the themes' `spread` adds to them.
    """
    shares = _shares(SHARPNESS * scores)
    uneven = min(1, shares @ np.log(shares * len(shares)) / CLEARLY_UNEVEN)
    tilt = (uneven - EVENING) * np.log(shares)
    if spread is not None:
        tilt += uneven * (EVENING * np.log(shares) + SPREAD_WEIGHT * spread)
    return _shares(SHARPNESS * scores + tilt)


def spreads(ridge: Ridge, rows: np.ndarray, labels: np.ndarray, count: int) -> np.ndarray:
    """Measure how far apart each theme's examples lie, against the mean of all themes. One example gives 0.

    It is the mean logarithm of the share of all texts that resemble the other examples as much as each one does.
    """
    found, several = np.zeros(count), np.bincount(labels, minlength=count) > 1
    if several.any():
        likeness = ridge.influence(rows)
        likeness = (membership(labels) @ likeness.T)[labels].T - likeness
        nearer = (likeness >= likeness[rows, np.arange(len(rows))]).mean(axis=0)
        sums = np.bincount(labels, np.log(nearer + LEAST_SPREAD / count), count)
        means = sums[several] / np.bincount(labels, minlength=count)[several]
        found[several] = means - means.mean()
    return found


def held_to(shares: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Add to each theme's scores what gives it about its share of the texts, by Sinkhorn's scaling."""
    odds, factors = softmax(TRAINING_SHARPNESS * scores.astype(float), axis=1), np.ones(len(shares))
    for _ in range(SCALINGS):
        factors = shares / ((1 / (odds @ factors)) @ odds / len(odds) + 1e-9)
    return scores + (np.log(factors) / TRAINING_SHARPNESS).astype(np.float32)


def _shares(log_odds: np.ndarray) -> np.ndarray:
    return softmax(log_odds, axis=1).mean(axis=0) + LEAST_SHARE
