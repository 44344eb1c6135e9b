"""Latent Dirichlet allocation on raw counts, with one topic a cluster."""

from pydantic import PositiveInt

from textkin.features.base import Feature, Inputs
from textkin.features.terms import Counts
from textkin.methods.base import Clustering, Method, Run


class Lda(Method):
    max_terms: PositiveInt = 10_000
    """The size d of the vocabulary."""
    iterations: PositiveInt = 50

    def needs(self) -> list[Feature]:
        return [Counts(max_terms=self.max_terms)]

    def fit(self, inputs: Inputs, run: Run) -> Clustering:
        from sklearn.decomposition import LatentDirichletAllocation

        model = LatentDirichletAllocation(run.n_clusters, max_iter=self.iterations, random_state=run.seed)
        topics = model.fit_transform(inputs[self.needs()[0]])
        return Clustering.from_probabilities(topics, topics)
