"""One partition from several, each with a weight: texts stay together as far as the partitions agree that they do."""

from collections.abc import Sequence

import numpy as np
import scipy.sparse as sp

from textkin.clustering.merge_tree import Groups, agglomerate, average_cost, owners_after
from textkin.parallel import by_rows
from textkin.vectors import membership

LEAST_GROUPS, GROUPS_A_CLUSTER, SIZE_POWER = 150, 2, 0.3


def consensus(partitions: Sequence[np.ndarray], weights: np.ndarray, n_clusters: int) -> np.ndarray:
    """Merge texts by average linkage, where two are as alike as the share of the weight that puts them together.

    Texts that no partition separates move as one. The largest such sets start groups, which the others join.
    """
    patterns, places, sizes = np.unique(np.column_stack(partitions), axis=0, return_inverse=True, return_counts=True)
    shares = np.sqrt(weights / weights.sum(), dtype=np.float32)
    votes = sp.vstack([share * membership(own) for share, own in zip(shares, patterns.T, strict=True)]).T.tocsr()
    largest = np.argsort(-sizes, kind="stable")[: max(LEAST_GROUPS, GROUPS_A_CLUSTER * n_clusters)]
    starts = votes[largest].T.toarray()
    groups = by_rows(lambda rows: (votes[rows] @ starts).argmax(axis=1), len(sizes))
    groups[largest] = np.arange(len(largest))
    sums = ((membership(groups) * sizes.astype(np.float32)) @ votes).toarray()
    merges = list(agglomerate(Groups([sums], np.bincount(groups, sizes)), _cost, n_clusters))
    return owners_after(merges, len(largest), n_clusters)[groups[places]]


def _cost(groups: Groups, group: int) -> np.ndarray:
    """Sizes count a little, so that the few texts on which the partitions differ get no cluster of their own."""
    return average_cost(groups, group) * groups.ward_weight(group) ** SIZE_POWER
