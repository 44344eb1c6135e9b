"""VGAE (Kipf and Welling, 2016): a variational autoencoder of the document graph, then k-means on its means."""

from pydantic import PositiveFloat, PositiveInt

from textkin.features.base import Inputs
from textkin.methods.base import Clustering, Run
from textkin.methods.neural.graph import GraphMethod


class Vgae(GraphMethod):
    most_texts = 30_000

    hidden: PositiveInt = 256
    latent: PositiveInt = 16
    epochs: PositiveInt = 30
    learning_rate: PositiveFloat = 0.01

    def fit(self, inputs: Inputs, run: Run) -> Clustering:
        from textkin.methods.vgae.training import fit

        return fit(self, inputs, run)
