"""POTA's attention layer, its two contrastive losses, and its pseudo-labels for a batch."""

import numpy as np
from torch import Tensor, nn

from textkin.features.base import Inputs
from textkin.methods.hapl.losses import cluster_loss
from textkin.methods.hapl.model import HaplModel, log_probabilities
from textkin.methods.neural.contrastive_model import PROJECTION_WIDTH, negatives_only, partners, similarities, unit
from textkin.methods.neural.layers import Mlp
from textkin.methods.neural.similarity_transport import similarity_transport
from textkin.methods.neural.trainer import Terms, Trainer
from textkin.methods.pota import Pota

ATTENTION_FLOOR = 1e-5


def decoupled_instance_loss(z: Tensor, temperature: float) -> Tensor:
    """NT-Xent over 2B unit anchors, with the partner left out of the denominator."""
    logits = similarities(z, z) / temperature
    positives = logits.gather(1, partners(z)[:, None])[:, 0]
    return (negatives_only(logits.clone()).logsumexp(1) - positives).mean()


def attention_loss(u: Tensor, attention: Tensor, labels: Tensor) -> Tensor:
    """−log[Σ_{k≠a, ŷ_k=ŷ_a} (A_ak + 1e-5)·exp(u_a·u_k) / Σ_{k∉{a,a⁺}} exp(u_a·u_k)], averaged over 2B anchors."""
    logits, labels = similarities(u, u), labels.repeat(2)
    alike = (labels[:, None] == labels).fill_diagonal_(False)
    attraction = ((attention.repeat(2, 2) + ATTENTION_FLOOR) * logits.exp() * alike).sum(1)
    return (negatives_only(logits.clone()).logsumexp(1) - attraction.log()).mean()


class BatchAttention(nn.Module):
    """A transformer layer that reads each view of a batch as one sequence."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.attention = nn.MultiheadAttention(width, num_heads=1, batch_first=True)
        self.feed_forward = Mlp([width, 2 * width, width])
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(2))

    def forward(self, projections: Tensor) -> tuple[Tensor, Tensor]:
        """2B unit outputs, and the B×B attention averaged over both views."""
        x = projections.float().unflatten(0, (2, -1))
        attended, weights = self.attention(x, x, x)
        x = self.norms[0](x + attended).flatten(0, 1)
        return unit(self.norms[1](x + self.feed_forward(x))), weights.float().mean(0)


class PotaModel(HaplModel):
    settings: Pota

    def __init__(self, settings: Pota, inputs: Inputs, trainer: Trainer) -> None:
        super().__init__(settings, inputs, trainer)
        self.attention = BatchAttention(PROJECTION_WIDTH)

    def forward(self, batch: np.ndarray) -> Terms:
        settings, embeddings = self.settings, self.backbone.views(batch)
        projections = self.projection(embeddings)
        terms = {
            "instance": settings.instance_weight * decoupled_instance_loss(unit(projections), settings.temperature)
        }
        if self.joint_step < 0:
            return terms
        # With its input detached the layer shares no gradient with the rest, as if it had an optimiser of its own.
        u, attention = self.attention(projections.detach())
        settled = self.joint_step >= settings.settling_steps
        labels = self._transported(batch, attention.detach()) if settled else self.pseudo_labels[batch]
        terms["cluster"] = cluster_loss(self.head(embeddings), labels)
        terms["attention"] = attention_loss(u, attention, labels)
        return terms

    def has_refreshed(self, step: int) -> bool:
        return self.joint_step > self.settings.settling_steps

    def _transported(self, batch: np.ndarray, attention: Tensor) -> Tensor:
        logits = self.trainer.apply(self, lambda rows: self.head(self.backbone.originals(batch[rows])), len(batch))
        p = unit(logits.softmax(1))
        solution = similarity_transport(
            log_probabilities(logits),
            (similarities(p, p) + attention).fill_diagonal_(0).double().cpu().numpy(),
            entropy=self.settings.entropy,
            balance=self.balance,
            weight=self.settings.similarity_weight,
            shares=self.shares.cpu().numpy(),
            start=self.potentials.cpu().numpy(),
        )
        return self.trainer.tensor(self.adopt(solution))
