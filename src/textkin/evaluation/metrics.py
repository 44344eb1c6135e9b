"""Agreement between clusters and true classes, in percent."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import adjusted_mutual_info_score, adjusted_rand_score, normalized_mutual_info_score
from sklearn.metrics.cluster import contingency_matrix


def accuracy(truth: np.ndarray, clusters: np.ndarray) -> float:
    """The share of texts that the best one-to-one matching of clusters to classes gets right."""
    table = contingency_matrix(truth, clusters)
    return table[linear_sum_assignment(table, maximize=True)].sum() / len(truth)


METRICS = {
    "acc": accuracy,
    "nmi": normalized_mutual_info_score,
    "nmi_max": partial(normalized_mutual_info_score, average_method="max"),
    "ari": adjusted_rand_score,
    "ami": adjusted_mutual_info_score,
}


def score(truth: np.ndarray, clusters: np.ndarray, metrics: Sequence[str] = tuple(METRICS)) -> dict[str, float]:
    return {name: 100 * float(METRICS[name](truth, clusters)) for name in metrics}
