"""Cutting the texts into many small groups, which merging then joins."""

import numpy as np

from textkin.parallel import by_rows
from textkin.vectors import membership, renumber, unit

ROUNDS = 6
MOST_ROWS_FOR_ALL_PRODUCTS = 3000
"""One large product is far quicker than hundreds of thin ones, but needs memory for all pairs."""


def small_groups(points: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """Group texts by spherical k-means. Its seeds favour outlying texts, so that a tiny theme gets its own group."""
    if count >= len(points):
        return np.arange(len(points))
    centres = _kmeans_plusplus(points[rng.permutation(len(points))[: max(2000, 12 * count)]], count, rng)
    return refine_centres(points, centres, ROUNDS)


def refine_centres(points: np.ndarray, centres: np.ndarray, rounds: int) -> np.ndarray:
    """Run spherical k-means from the given centres, and label the points. A centre that wins none is dropped."""
    for _ in range(rounds):
        labels = renumber(_nearest_centres(points, centres))
        centres = unit(membership(labels) @ points)
    return labels


def _nearest_centres(points: np.ndarray, centres: np.ndarray) -> np.ndarray:
    return by_rows(lambda rows: (points[rows] @ centres.T).argmax(axis=1), len(points))


def _kmeans_plusplus(points: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """Greedy k-means++: of a few texts drawn by their distance from the seeds so far, the most useful is the next."""
    chosen, distances = [], np.full(len(points), 2, np.float32)
    products = points @ points.T if len(points) <= MOST_ROWS_FOR_ALL_PRODUCTS else None
    for _ in range(count):
        running = np.cumsum(distances)
        drawn = np.searchsorted(running, rng.random(4) * running[-1]).clip(max=len(points) - 1)
        cosines = np.ascontiguousarray((points @ points[drawn].T).T) if products is None else products[drawn]
        outcomes = np.minimum(distances, (1 - cosines).clip(1e-9))
        best = outcomes.sum(axis=1).argmin()
        chosen.append(drawn[best])
        distances = outcomes[best]
    return points[chosen]
