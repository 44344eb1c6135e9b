"""Self-Train (Hadifar et al., 2019): deep embedded clustering of weighted means of word vectors."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from textkin.features.base import Feature, Inputs
from textkin.features.words import WordVectors, word_ids
from textkin.methods.base import Clustering, Run
from textkin.methods.neural.settings import Autoencoding, SelfTraining

SMOOTHING, LEAK = 0.1, 0.2


def sif_embeddings(sentences: Sequence[Sequence[int]], vectors: np.ndarray) -> np.ndarray:
    """Means of word vectors weighted by a / (a + frequency), less their common direction, within [0, 1].

    That direction is the first singular vector of the uncentred means. After centring it would be one between classes.
    """
    from sklearn.preprocessing import minmax_scale

    counts = np.bincount([word for sentence in sentences for word in sentence], minlength=len(vectors))
    weighted = vectors * (SMOOTHING / (SMOOTHING + counts / counts.sum()))[:, None]
    means = np.array([weighted[sentence or [0]].mean(axis=0) for sentence in sentences])
    component = np.linalg.svd(means, full_matrices=False).Vh[:1]
    return minmax_scale(means - means @ component.T @ component).astype(np.float32)


class SelfTrain(Autoencoding, SelfTraining):
    word_vectors: WordVectors = WordVectors()
    latent: PositiveInt = 20
    pretrain_epochs: NonNegativeInt = 15
    pretrain_batch_size: PositiveInt = 64
    batch_size: PositiveInt = 64
    learning_rate: PositiveFloat = 0.1
    """Of SGD with momentum 0.9."""
    gamma: NonNegativeFloat = 1
    """The weight of the clustering loss, which is the only one."""
    max_steps: NonNegativeInt = 1000
    tolerance: float = Field(1e-4, ge=0, le=1)
    refresh: PositiveInt | None = 300
    """Steps between refreshes of the target. The authors take 100 to 500; far fewer undo the clusters."""
    restarts: PositiveInt = 100

    def needs(self) -> list[Feature]:
        return [self.word_vectors]

    def caveats(self) -> list[str]:
        return ["word vectors from the dataset alone, by SVD in place of skip-gram"]

    def fit(self, inputs: Inputs, run: Run) -> Clustering:
        import torch

        from textkin.methods.neural.autoencoder import Autoencoder
        from textkin.methods.neural.self_training import self_train
        from textkin.methods.neural.trainer import training

        with training(self, run) as trainer:
            x = trainer.tensor(sif_embeddings(word_ids(inputs.texts), inputs[self.word_vectors]))
            network = Autoencoder.dense(x.shape[1], self, partial(torch.nn.functional.leaky_relu_, negative_slope=LEAK))
            for layer in (*network.encoder.layers, *network.decoder.layers):  # As Keras starts the authors' layers.
                torch.nn.init.xavier_uniform_(layer.weight)
                torch.nn.init.zeros_(layer.bias)
            network.pretrain(trainer, x, self)
            return self_train(
                trainer,
                network.encoder,
                lambda batch: network.encoder(x[batch]),
                lambda batch: (network.encoder(x[batch]), {}),
                len(x),
                self,
                lambda parameters, rate: torch.optim.SGD(parameters, rate, momentum=0.9, fused=True),
            )
