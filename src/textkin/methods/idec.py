"""IDEC (Guo et al., 2017): self-training of an autoencoder that goes on reconstructing its input."""

from typing import TYPE_CHECKING

from textkin.features.base import Inputs
from textkin.methods.base import Clustering, Run, TermMethod
from textkin.methods.neural.settings import Autoencoding, SelfTraining

if TYPE_CHECKING:
    from textkin.methods.neural.autoencoder import Autoencoder


class Idec(Autoencoding, SelfTraining, TermMethod):
    def network(self, terms: int) -> "Autoencoder":
        from textkin.methods.neural.autoencoder import Autoencoder

        return Autoencoder.dense(terms, self)

    def fit(self, inputs: Inputs, run: Run) -> Clustering:
        from textkin.methods.neural.self_training import self_train
        from textkin.methods.neural.sparse import SparseRows
        from textkin.methods.neural.trainer import training

        with training(self, run) as trainer:
            x = SparseRows(inputs[self.tfidf], trainer.device)
            network = self.network(x.width)
            network.pretrain(trainer, x, self)
            return self_train(
                trainer, network, lambda batch: network.encoder(x[batch]), lambda batch: network(x[batch]), len(x), self
            )
