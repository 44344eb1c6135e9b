"""The document graph that the graph methods share."""

import numpy as np
import scipy.sparse as sp
from pydantic import PositiveInt

from textkin.features.base import Feature, Inputs
from textkin.features.neighbours import TermNeighbours
from textkin.methods.base import NeuralMethod, TermMethod


class GraphMethod(NeuralMethod, TermMethod):
    neighbours: PositiveInt = 10
    """How many other documents each is linked to, by the overlap of their term sets."""

    def needs(self) -> list[Feature]:
        return [self.tfidf, TermNeighbours(max_terms=self.max_terms, k=self.neighbours + 1, similarity="overlap")]

    def links(self, inputs: Inputs) -> sp.csr_array:
        """A + I: ones where either document is a neighbour of the other, and on the diagonal."""
        directed = inputs[self.needs()[1]]
        return directed.maximum(directed.T)


def row_normalised(links: sp.csr_array) -> sp.csr_array:
    """D⁻¹(A + I)."""
    return sp.csr_array(sp.diags_array(1 / links.sum(axis=1)) @ links)


def symmetrically_normalised(links: sp.csr_array) -> sp.csr_array:
    """D^−½ (A + I) D^−½."""
    scale = sp.diags_array(1 / np.sqrt(links.sum(axis=1)))
    return sp.csr_array(scale @ links @ scale)
