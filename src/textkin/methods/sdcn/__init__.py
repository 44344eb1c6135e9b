"""SDCN (Bo et al., 2020) and three descendants: an autoencoder and a graph network under one self-training target."""

from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt

from textkin.features.base import Inputs
from textkin.methods.base import Clustering, Run
from textkin.methods.neural.graph import GraphMethod
from textkin.methods.neural.settings import Autoencoding


class Sdcn(Autoencoding, GraphMethod):
    most_texts = 30_000

    epochs: PositiveInt = 200
    """Each is one step on the whole graph."""
    learning_rate: PositiveFloat = 1e-3
    code_weight: NonNegativeFloat = 0.1
    """Of KL(P ‖ Q), where Q comes from the autoencoder's code."""
    graph_weight: NonNegativeFloat = 0.01
    """Of KL(P ‖ Z), where Z is the graph network's output."""
    neighbourhood_weight: NonNegativeFloat = 0
    """SEDCN: the weight of reconstructing x + Âx beside x."""
    graph_decoder: bool = False
    """SDCMS-like: a graph network also runs beside the decoder, and reconstructs x."""
    reinforce: bool = False
    """DSEDC-like: the mean of both networks' layers feeds the autoencoder's next layer too."""

    def caveats(self) -> list[str]:
        return ["our reconstruction from the abstract of its paper"] if self.graph_decoder or self.reinforce else []

    def fit(self, inputs: Inputs, run: Run) -> Clustering:
        from textkin.methods.sdcn.training import fit

        return fit(self, inputs, run)
