"""First pseudo-labels whose clusters may differ greatly in size.

k-means cuts large themes apart and pools small ones, and an adapter on a frozen encoder cannot undo that.
Average linkage has the opposite fault where themes are few and overlap. So both run, and the silhouette decides.
"""

import numpy as np
import scipy.sparse as sp
from sklearn.cluster import KMeans

from textkin.clustering.groups import refine_centres
from textkin.clustering.merge_tree import MergeTree, average_cost
from textkin.clustering.n_clusters import silhouette
from textkin.clustering.smoothing import smooth
from textkin.methods.base import Run
from textkin.methods.kmeans import kmeans
from textkin.vectors import directions, membership, renumber, unit

GROUPS_A_CLUSTER, LEAST_GROUPS = 4, 300
ROUNDS = 8


def first_labels(embeddings: np.ndarray, graph: sp.csr_array, run: Run, restarts: int) -> np.ndarray:
    """Average each text with its neighbours over two hops, form small groups, and merge those in both ways."""
    points, k = directions(embeddings), run.n_clusters
    # Neighbourhoods wider than the mean cluster would blur small corpora into one point.
    smoothed = smooth(points, graph) if graph.nnz * k <= len(points) ** 2 else points
    count = min(max(GROUPS_A_CLUSTER * k, LEAST_GROUPS), max(k, len(points) // 3))
    grouping = KMeans(count, init="random", n_init=1, max_iter=ROUNDS, random_state=run.seed)
    groups = renumber(grouping.fit_predict(smoothed))
    means = (membership(groups) @ smoothed) / np.bincount(groups)[:, None].astype(np.float32)
    if len(means) <= k:
        return groups
    merged = MergeTree(np.arange(len(means)), [means], average_cost, k).cut(k), kmeans(means, run, restarts)[0].labels
    candidates = [refine_centres(smoothed, unit(membership(one[groups]) @ smoothed), ROUNDS) for one in merged]
    return max(candidates, key=lambda one: silhouette(membership(one) @ points @ points.T, one, np.bincount(one)))
