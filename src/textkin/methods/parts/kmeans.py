"""k-means with restarts, as every method uses it."""

import numpy as np

from textkin.errors import TrainingFailed
from textkin.methods.base import Clustering, Run


def kmeans(points: np.ndarray, run: Run, restarts: int) -> tuple[Clustering, np.ndarray]:
    """The partition of lowest inertia, and its centres. Confidence is the margin between the two nearest centres."""
    import scipy.sparse as sp
    from sklearn.cluster import KMeans

    if not np.isfinite(points.data if sp.issparse(points) else points).all():
        raise TrainingFailed("The learned representation is not finite. Lower the learning rate.")
    model = KMeans(run.n_clusters, n_init=restarts, random_state=run.seed)
    distances = np.sort(model.fit_transform(points), axis=1)[:, :2]
    margin = 1 - distances[:, 0] / distances[:, -1].clip(1e-12)
    return Clustering(model.labels_, margin, points), model.cluster_centers_
