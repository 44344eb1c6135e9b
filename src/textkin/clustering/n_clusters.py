"""Choosing the number of clusters, by scoring the cuts of one tree of merges."""

import numpy as np

from textkin.clustering.candidates import cohesion
from textkin.clustering.evidence import Evidence
from textkin.clustering.groups import small_groups
from textkin.clustering.merge_tree import MergeTree, uneven_cost
from textkin.clustering.smoothing import linked, sharpen, smooth
from textkin.parallel import in_parallel
from textkin.vectors import membership

MOST_CLUSTERS, MOST_GROUPS, LEAST_MEAN_SIZE = 260, 400, 8
SILHOUETTE_TEXTS = 4000


def score_cuts(points: np.ndarray, neighbours: np.ndarray, n_rows: int, rng: np.random.Generator) -> Evidence:
    """Score candidate numbers of clusters. Needs two texts or more, and each one's nearest others in order.

    `n_rows` counts the texts' copies too.
    """
    n = len(points)
    links = linked(neighbours[:, : int(min(np.clip(np.sqrt(n) / 5, 6, 20), max(1, n // 8)))])
    sharp = sharpen(points, links)
    most = max(2, min(MOST_CLUSTERS, n // 3, max(n_rows // LEAST_MEAN_SIZE, 12)))
    groups = small_groups(smooth(sharp, links), min(MOST_GROUPS, max(n // 5, 3 * most // 2, min(n, 60))), rng)
    tree = MergeTree(groups, [sharp, points], uneven_cost, 2)
    most = max(2, min(most, tree.count))
    candidates = [
        k for k in sorted({*range(2, 13), *np.round(12 * 1.15 ** np.arange(23)).astype(int).tolist()}) if k <= most
    ]
    judged = rng.permutation(n)[:SILHOUETTE_TEXTS]
    sums, products = membership(groups) @ sharp, (membership(groups) @ points) @ points[judged].T
    flows = (membership(groups) @ links @ membership(groups).T).toarray()

    def weigh(k: int) -> tuple[float, float, float]:
        owners = tree.owners(k)
        members, labels = membership(owners), owners[groups]
        flow = members @ flows @ members.T
        separation = silhouette(members @ products, labels[judged], np.bincount(labels))
        return cohesion(members @ sums, n), separation, float((flow.diagonal() / flow.sum(axis=1)).min())

    cohesions, silhouettes, retentions = map(list, zip(*in_parallel(weigh, candidates), strict=True))
    return Evidence(candidates, cohesions, silhouettes, retentions, n_rows)


def silhouette(products: np.ndarray, labels: np.ndarray, sizes: np.ndarray) -> float:
    """The mean silhouette of some unit vectors, by cosine distance, from their K×N products with the clusters' sums."""
    sizes, rows = sizes.astype(np.float32), np.arange(len(labels))
    if len(sizes) < 2:
        return 0
    distances = 1 - products / sizes[:, None]
    own = distances[labels, rows] * (sizes / (sizes - 1).clip(1))[labels]
    distances[labels, rows] = np.inf
    other = distances.min(axis=0)
    return float(np.mean((other - own) / np.maximum(own, other).clip(1e-6) * (sizes > 1)[labels]))
