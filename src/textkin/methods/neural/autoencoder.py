"""The autoencoder that most baselines start from, and its pre-training."""

from collections.abc import Callable
from typing import Any

import joblib
import numpy as np
import torch
from torch import Tensor, nn

from textkin.fingerprint import fingerprint
from textkin.methods.neural.layers import Mlp
from textkin.methods.neural.reconstruction import squared_error
from textkin.methods.neural.settings import Autoencoding
from textkin.methods.neural.sparse import SparseRows
from textkin.methods.neural.trainer import Stage, Terms, Trainer, adam, steps_an_epoch


class Autoencoder(nn.Module):
    def __init__(self, encoder: Any, decoder: Any) -> None:
        super().__init__()
        self.encoder, self.decoder = encoder, decoder

    @classmethod
    def dense(
        cls, inputs: int, settings: Autoencoding, activation: Callable[[Tensor], Tensor] = torch.relu_
    ) -> "Autoencoder":
        widths = [inputs, *settings.widths, settings.latent]
        return cls(Mlp(widths, activation), Mlp(widths[::-1], activation))

    def forward(self, x: Tensor | SparseRows) -> tuple[Tensor, Terms]:
        """The codes, and the squared error averaged over all entries."""
        codes = self.encoder(x)
        output = self.decoder(codes)
        return codes, {"reconstruction": squared_error(output, x) / output.shape[1]}

    def pretrain(self, trainer: Trainer, x: Tensor | SparseRows, settings: Autoencoding) -> None:
        """Methods that pre-train the same network on the same data share the result."""

        def loss(batch: np.ndarray) -> Terms:
            return self(x[batch])[1]

        optimiser = adam(self.to(trainer.device).parameters(), settings.pretrain_rate)
        steps = settings.pretrain_epochs * steps_an_epoch(len(x), settings.pretrain_batch_size)
        steps = max(steps, settings.pretrain_min_steps)
        identity = [
            joblib.hash(x.matrix if isinstance(x, SparseRows) else x.cpu().numpy()),
            settings.model_dump(include=set(Autoencoding.model_fields)),
            fingerprint(__name__, type(self).__module__),
        ]
        trainer.pretrain(
            Stage("pre-training", self, optimiser, loss, len(x), settings.pretrain_batch_size, steps), identity
        )
