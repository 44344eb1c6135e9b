"""k-means with restarts: as a step of other methods, and as a baseline on terms or sentence embeddings."""

from typing import Literal

import numpy as np
from pydantic import PositiveInt

from textkin.encoders.choice import SMALL_ENCODER
from textkin.errors import TrainingFailed
from textkin.features.base import Feature, Inputs
from textkin.features.embeddings import Embeddings
from textkin.features.terms import Counts
from textkin.methods.base import Clustering, Method, Run, TermMethod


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


class TermKMeans(TermMethod):
    weights: Literal["tfidf", "counts"] = "tfidf"

    def needs(self) -> list[Feature]:
        return [self.tfidf if self.weights == "tfidf" else Counts(max_terms=self.max_terms)]

    def fit(self, inputs: Inputs, run: Run) -> Clustering:
        return kmeans(inputs[self.needs()[0]], run, self.restarts)[0]


class EmbeddingKMeans(Method):
    encoder: str = SMALL_ENCODER
    """A sentence-transformers model: its name on the hub, or a folder."""
    max_tokens: PositiveInt = 256
    """Longer texts are cut; the log says how many."""
    restarts: PositiveInt = 10
    """Restarts of k-means; the lowest inertia wins."""

    def caveats(self) -> list[str]:
        return [f"the untuned encoder {self.encoder} on the first {self.max_tokens} tokens"]

    def needs(self) -> list[Feature]:
        return [Embeddings(encoder=self.encoder, max_tokens=self.max_tokens)]

    def fit(self, inputs: Inputs, run: Run) -> Clustering:
        return kmeans(inputs[self.needs()[0]], run, self.restarts)[0]
