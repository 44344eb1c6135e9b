"""Graphs of nearest neighbours, by terms or by sentence embeddings."""

from typing import Literal

import numpy as np
import scipy.sparse as sp
from pydantic import PositiveInt

from textkin.clustering.neighbours import neighbour_graph
from textkin.features.base import Feature, Inputs
from textkin.features.embeddings import Embeddings
from textkin.features.terms import Tfidf
from textkin.vectors import directions


class TermNeighbours(Feature):
    """An N×N sparse matrix of ones, whose row i marks text i and the k − 1 texts most like it."""

    stage = "neighbours"
    max_terms: PositiveInt
    k: PositiveInt
    similarity: Literal["cosine", "overlap"] = "cosine"
    """`overlap` is |Sᵢ∩Sⱼ| / (|Sᵢ||Sⱼ|) for the term sets S."""

    def needs(self) -> list[Feature]:
        return [Tfidf(max_terms=self.max_terms)]

    def compute(self, inputs: Inputs) -> sp.csr_array:
        from sklearn.preprocessing import normalize

        weights = inputs[self.needs()[0]]
        if self.similarity == "overlap":
            return neighbour_graph(normalize((weights != 0).astype(np.float32), "l1"), self.k)
        return neighbour_graph(weights, self.k)


class SemanticNeighbours(Feature):
    """An N×N sparse matrix of ones, whose row i marks text i and the k − 1 texts nearest to it in direction."""

    stage = "neighbours"
    embeddings: Embeddings
    k: PositiveInt

    def needs(self) -> list[Feature]:
        return [self.embeddings]

    def compute(self, inputs: Inputs) -> sp.csr_array:
        return neighbour_graph(directions(inputs[self.embeddings]), self.k)
