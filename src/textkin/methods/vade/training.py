"""VaDE's mixture prior, network and training."""

import numpy as np
import torch
from torch import Tensor, nn

from textkin.features.base import Inputs
from textkin.methods.base import Clustering, Run
from textkin.methods.kmeans import kmeans
from textkin.methods.neural.autoencoder import Autoencoder
from textkin.methods.neural.gaussians import Gaussian, kl
from textkin.methods.neural.layers import Linear
from textkin.methods.neural.reconstruction import squared_error
from textkin.methods.neural.sparse import SparseRows
from textkin.methods.neural.trainer import Stage, Terms, adam, steps_an_epoch, training
from textkin.methods.vade import Vade


class Mixture(nn.Module):
    """K diagonal Gaussians, starting with equal weights and unit variances."""

    def __init__(self, means: Tensor) -> None:
        super().__init__()
        self.means = nn.Parameter(means)
        self.log_variances = nn.Parameter(torch.zeros_like(means))
        self.logits = nn.Parameter(means.new_zeros(len(means)))

    def log_responsibilities(self, z: Tensor) -> Tensor:
        """ln r_c for B×D points, where r_c ∝ π_c·N(z; m_c, s_c²)."""
        deviation = (z[:, None] - self.means).square() * (-self.log_variances).exp() + self.log_variances
        return (self.logits - deviation.sum(2) / 2).log_softmax(1)

    def divergence(self, posterior: Gaussian, z: Tensor) -> Tensor:
        """Σ_c r_c·(KL(posterior ‖ component c) + ln(r_c / π_c)), averaged over rows."""
        log_r = self.log_responsibilities(z)
        each = kl(Gaussian(*(part[:, None] for part in posterior)), Gaussian(self.means, self.log_variances))
        return (log_r.exp() * (each + log_r - self.logits.log_softmax(0))).sum(1).mean()


class Network(nn.Module):
    def __init__(self, autoencoder: Autoencoder, mixture: Mixture) -> None:
        super().__init__()
        self.encoder, self.decoder, self.mixture = autoencoder.encoder, autoencoder.decoder, mixture
        self.spread = Linear(*self.encoder.layers[-1].weight.shape)

    def forward(self, x: SparseRows) -> Terms:
        hidden = self.encoder.hidden(x)[-1]
        posterior = Gaussian.from_heads(self.encoder.layers[-1](hidden), self.spread(hidden))
        z = posterior.sample()
        return {"reconstruction": squared_error(self.decoder(z), x), "prior": self.mixture.divergence(posterior, z)}


def fit(settings: Vade, inputs: Inputs, run: Run) -> Clustering:
    with training(settings, run) as trainer:
        x = SparseRows(inputs[settings.tfidf], trainer.device)
        autoencoder = Autoencoder.dense(x.width, settings)
        autoencoder.pretrain(trainer, x, settings)

        def means() -> Tensor:
            return trainer.apply(autoencoder, lambda batch: autoencoder.encoder(x[batch]), len(x))

        trainer.seed("spread head")
        centres = kmeans(means().cpu().numpy(), run, settings.restarts)[1]
        network = Network(autoencoder, Mixture(torch.tensor(centres))).to(trainer.device)
        optimiser, epoch = (
            adam(network.parameters(), settings.learning_rate),
            steps_an_epoch(len(x), settings.batch_size),
        )

        def loss(batch: np.ndarray) -> Terms:
            return network(x[batch])

        def anneal(step: int) -> None:
            optimiser.param_groups[0]["lr"] = settings.learning_rate / 2 ** (step // (epoch * settings.halving_epochs))

        steps = settings.epochs * epoch
        trainer.optimise(Stage("clustering", network, optimiser, loss, len(x), settings.batch_size, steps, anneal))
        codes = means()
        r = trainer.apply(network, lambda batch: network.mixture.log_responsibilities(codes[batch]).exp(), len(x))
        return Clustering.from_probabilities(r.cpu().numpy(), codes.cpu().numpy())
