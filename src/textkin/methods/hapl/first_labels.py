"""First pseudo-labels whose clusters may differ greatly in size.

k-means cuts large themes apart and pools small ones, and an adapter on a frozen encoder cannot undo that.
Average linkage has the opposite fault where themes are few and overlap. So both run, and the silhouette decides.
"""

import numpy as np
import scipy.sparse as sp
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize

from textkin.methods.base import Run
from textkin.methods.kmeans import kmeans
from textkin.vectors import directions

GROUPS_A_CLUSTER, LEAST_GROUPS = 4, 300
ROUNDS = 8


def first_labels(embeddings: np.ndarray, graph: sp.csr_array, run: Run, restarts: int) -> np.ndarray:
    """Average each text with its neighbours over two hops, form small groups, and merge those in both ways."""
    points, k = directions(embeddings), run.n_clusters
    # Neighbourhoods wider than the mean cluster would blur small corpora into one point.
    smooth = normalize(graph @ (graph @ points)) if graph.nnz * k <= len(points) ** 2 else points
    count = min(max(GROUPS_A_CLUSTER * k, LEAST_GROUPS), max(k, len(points) // 3))
    groups = _compact(
        KMeans(count, init="random", n_init=1, max_iter=ROUNDS, random_state=run.seed).fit_predict(smooth)
    )
    means = _means(smooth, groups)
    if len(means) <= k:
        return groups
    tree = linkage(squareform(1 - means @ means.T, checks=False).clip(0), "average")
    merged = (fcluster(tree, k, "maxclust"), kmeans(means, run, restarts)[0].labels)
    candidates = [_refined(smooth, labels[groups]) for labels in merged]
    return max(candidates, key=lambda labels: silhouette(points, labels))


def silhouette(points: np.ndarray, labels: np.ndarray) -> float:
    """The mean of (b − a) / max(a, b), for a unit vector's mean cosine distances to its own and the next cluster."""
    distances, rows = 1 - points @ _means(points, labels).T, np.arange(len(points))
    own = distances[rows, labels]
    distances[rows, labels] = 2
    other = distances.min(axis=1)
    return float(np.mean((other - own) / np.maximum(own, other).clip(1e-9)))


def _refined(points: np.ndarray, labels: np.ndarray) -> np.ndarray:
    for _ in range(ROUNDS):
        labels = (points @ normalize(_means(points, _compact(labels))).T).argmax(axis=1)
    return _compact(labels)


def _means(points: np.ndarray, labels: np.ndarray) -> np.ndarray:
    members = sp.csr_array((np.ones(len(labels), points.dtype), (labels, np.arange(len(labels)))))
    return normalize(members, "l1") @ points


def _compact(labels: np.ndarray) -> np.ndarray:
    return np.unique(labels, return_inverse=True)[1]
