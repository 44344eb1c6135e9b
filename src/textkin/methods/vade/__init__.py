"""VaDE (Jiang et al., 2017): a variational autoencoder whose prior is a trainable mixture of Gaussians."""

from pydantic import PositiveFloat, PositiveInt

from textkin.features.base import Inputs
from textkin.methods.base import Clustering, Run, TermMethod
from textkin.methods.neural.settings import Autoencoding


class Vade(Autoencoding, TermMethod):
    epochs: PositiveInt = 15
    batch_size: PositiveInt = 100
    learning_rate: PositiveFloat = 2e-3
    halving_epochs: PositiveInt = 5
    """The learning rate is halved after every so many epochs."""

    def fit(self, inputs: Inputs, run: Run) -> Clustering:
        from textkin.methods.vade.training import fit

        return fit(self, inputs, run)
