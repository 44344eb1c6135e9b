"""A partition whose clusters may differ greatly in size, which k-means cannot give."""

import numpy as np

from textkin.methods.base import Run


def linkage_labels(points: np.ndarray, run: Run) -> np.ndarray:
    """Average linkage under the cosine distance."""
    from sklearn.cluster import AgglomerativeClustering

    return AgglomerativeClustering(run.n_clusters, metric="cosine", linkage="average").fit_predict(points)
