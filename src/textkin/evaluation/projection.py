"""Two-dimensional maps of learned representations."""

from collections.abc import Sequence

import numpy as np
from sklearn.manifold import TSNE

from textkin.evaluation.records import MapRecord
from textkin.methods.fits import Fit

PERPLEXITY, MOST_POINTS = 30, 10_000


def map_records(fit: Fit, labels: Sequence[str], dataset: str, method: str) -> list[MapRecord]:
    """The t-SNE map of a fit, if it gave a result. A corpus with more texts than a panel can show is sampled."""
    if "representation" not in fit.arrays:
        return []
    rows = np.random.default_rng(0).permutation(len(labels))[:MOST_POINTS]
    points = fit.arrays["representation"][rows]
    start = "pca" if points.shape[1] > 1 and np.ptp(points, axis=0).any() else "random"
    plane = TSNE(perplexity=min(PERPLEXITY, (len(rows) - 1) / 3), init=start, random_state=0).fit_transform(points)
    x, y = np.rint(999 * (plane - plane.min(axis=0)) / (np.ptp(plane) or 1)).astype(int).T.tolist()
    names, classes = np.unique(labels, return_inverse=True)
    groups = {"clusters": fit.arrays["labels"][rows].tolist(), "classes": classes[rows].tolist()}
    seed = fit.facts["seed"]
    return [MapRecord(dataset=dataset, method=method, seed=seed, x=x, y=y, class_names=names.tolist(), **groups)]
