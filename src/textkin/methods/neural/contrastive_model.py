"""The network and the instance loss of contrastive learning."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn

from textkin.features.base import Inputs
from textkin.methods.base import Clustering
from textkin.methods.kmeans import kmeans
from textkin.methods.neural.backbones import backbone
from textkin.methods.neural.contrastive_settings import Contrastive
from textkin.methods.neural.layers import Mlp
from textkin.methods.neural.trainer import Stage, Trainer, adam

PROJECTION_WIDTH = 128


def similarities(a: Tensor, b: Tensor) -> Tensor:
    """All inner products of rows, in float32: the losses turn on small differences between them."""
    with torch.autocast(a.device.type, enabled=False):
        return a.float() @ b.float().T


def unit(vectors: Tensor) -> Tensor:
    return nn.functional.normalize(vectors.float(), dim=1)


def partners(z: Tensor) -> Tensor:
    """For each of 2B rows, the row of the same text's other view."""
    return torch.arange(len(z), device=z.device).roll(len(z) // 2)


def negatives_only(logits: Tensor) -> Tensor:
    """2B×2B logits with −∞ for each anchor itself and for its partner."""
    return logits.fill_diagonal_(-torch.inf).scatter(1, partners(logits)[:, None], -torch.inf)


def nt_xent(z: Tensor, temperature: float) -> Tensor:
    """The mean over 2B unit anchors (view 1 above view 2) of −log softmax at the partner, among all other rows."""
    logits = (similarities(z, z) / temperature).fill_diagonal_(-torch.inf)
    return nn.functional.cross_entropy(logits, partners(z))


class ContrastiveModel(nn.Module):
    """A backbone and a projection. Subclasses add heads, and define `forward` (the loss) and `before_step`."""

    def __init__(self, settings: Contrastive, inputs: Inputs, trainer: Trainer) -> None:
        super().__init__()
        self.common, self.trainer = settings, trainer
        self.backbone = backbone(settings, inputs, trainer.device)
        self.projection = Mlp([self.backbone.width, self.backbone.width, PROJECTION_WIDTH])
        self._embeddings: Tensor | None = None
        self.register_load_state_dict_post_hook(self._weights_changed)

    def before_step(self, step: int) -> bool | None:
        if step == 0:
            self.trainer.snapshot(step, lambda: self.partition()[0].labels)
        elif step % self.common.check_every == 0:
            self.trainer.snapshot(step, lambda: self.partition(restarts=1)[0].labels)
        return None

    def on_all(self, head: Callable[[Tensor], Tensor] = lambda embeddings: embeddings) -> Tensor:
        """Apply `head` to every original text's embedding, with dropout off. The corpus is encoded once a step."""
        if self._embeddings is None:
            self._embeddings = self.trainer.apply(self, self.backbone.originals, self.backbone.rows)
        embeddings = self._embeddings
        return self.trainer.apply(self, lambda batch: head(embeddings[batch]), len(embeddings))

    def partition(self, restarts: int | None = None) -> tuple[Clustering, np.ndarray]:
        return kmeans(self.on_all().cpu().numpy(), self.trainer.run, restarts or self.common.restarts)

    def optimiser(self) -> torch.optim.Optimizer:
        """Move the model to its device, and build Adam with one rate for the backbone and one for all else."""
        heads = [value for name, value in self.to(self.trainer.device).named_parameters() if "backbone." not in name]
        groups = [{"params": self.backbone.parameters(), "lr": self.backbone.learning_rate}, {"params": heads}]
        optimiser = adam(groups, self.common.head_rate)
        optimiser.register_step_post_hook(self._weights_changed)
        return optimiser

    def stage(self) -> Stage:
        settings, rows = self.common, self.backbone.rows
        return Stage(
            "training", self, self.optimiser(), self, rows, settings.batch_size, settings.max_steps, self.before_step
        )

    def learn(self) -> int:
        """Train, and return the number of steps taken."""
        return self.trainer.optimise(self.stage())

    def _weights_changed(self, *_: object) -> None:
        self._embeddings = None
