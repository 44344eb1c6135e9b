"""CGFN: a contrastive Gaussian fusion network (Shen, Huang, Xue and Bai). See docs/cgfn.md."""

from pydantic import NonNegativeFloat, NonNegativeInt, PositiveInt

from textkin.features.base import Feature, Inputs
from textkin.features.neighbours import TermNeighbours
from textkin.methods.base import Clustering, Run, TermMethod
from textkin.methods.neural.settings import SelfTraining


class Cgfn(SelfTraining, TermMethod):
    neighbour_view: bool = True
    """Without it there is one encoder, no fusion and no contrastive term."""
    neighbours: PositiveInt = 50
    """k, counting the document itself."""
    alpha: NonNegativeFloat = 0.1
    """The weight of the contrastive term."""
    beta: NonNegativeFloat = 0.1
    """The weight of the prior."""
    gamma: NonNegativeFloat = 1000
    """The weight of the clustering loss."""
    detach_targets: bool = False
    """Stop gradients into the targets of the contrastive term, as SimSiam does."""
    hidden: PositiveInt = 500
    latent: PositiveInt = 128
    pretrain_epochs: NonNegativeInt = 50
    max_steps: NonNegativeInt = 3000
    """The most steps of the clustering stage. With 0, the labels are those of k-means."""

    @property
    def graph(self) -> TermNeighbours:
        return TermNeighbours(max_terms=self.max_terms, k=self.neighbours)

    def needs(self) -> list[Feature]:
        return [self.tfidf, self.graph] if self.neighbour_view else [self.tfidf]

    def fit(self, inputs: Inputs, run: Run) -> Clustering:
        from textkin.methods.cgfn.training import fit

        return fit(self, inputs, run)
