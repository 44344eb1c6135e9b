"""HAPL's two stages: a contrastive warm-up, then joint training on pseudo-labels that transport refreshes."""

import logging

import numpy as np
import torch
from torch import Tensor, nn

from textkin.errors import TrainingFailed
from textkin.features.base import Inputs
from textkin.methods.base import Clustering
from textkin.methods.hapl import Hapl
from textkin.methods.hapl.first_labels import first_labels
from textkin.methods.hapl.losses import cluster_loss, instance_loss, moved_prototypes, prototype_loss
from textkin.methods.neural.contrastive_model import PROJECTION_WIDTH, ContrastiveModel, unit
from textkin.methods.neural.dropout import Dropout
from textkin.methods.neural.trainer import Terms, Trainer
from textkin.methods.neural.transport import Transport, adaptive_transport, fixed_transport

log = logging.getLogger(__name__)
HEAD_DROPOUT = 0.5
LOG_FLOOR = -30
SHARE_MEMORY, SHARE_FLOOR = 0.1, 1e-8


def log_probabilities(logits: Tensor) -> np.ndarray:
    values = logits.double().log_softmax(1).clamp(min=LOG_FLOOR).cpu().numpy()
    if np.isnan(values).any():
        raise TrainingFailed("The cluster head's output is not finite. Lower the learning rates.")
    return values


class HaplModel(ContrastiveModel):
    pseudo_labels: Tensor
    checked: Tensor
    """The assignments at the last check."""
    prototypes: Tensor
    potentials: Tensor
    shares: Tensor

    def __init__(self, settings: Hapl, inputs: Inputs, trainer: Trainer) -> None:
        super().__init__(settings, inputs, trainer)
        k, width, rows = trainer.run.n_clusters, self.backbone.width, self.backbone.rows
        self.settings, self.refresh_steps = settings, settings.refresh_steps()
        self.balance = settings.balance or settings.usual_balance(k)
        self.graph = inputs[settings.graph] if settings.graph else None
        self.joint_step = -1
        blocks = [(Dropout(HEAD_DROPOUT), nn.Linear(width, width), nn.ReLU()) for _ in range(2)]
        self.head = nn.Sequential(*blocks[0], *blocks[1], nn.Linear(width, k))
        self.register_buffer("pseudo_labels", torch.zeros(rows, dtype=torch.long))
        self.register_buffer("checked", torch.full((rows,), -1))
        self.register_buffer("prototypes", torch.zeros(k, PROJECTION_WIDTH))
        self.register_buffer("potentials", torch.zeros(k, dtype=torch.float64))
        self.register_buffer("shares", torch.full((k,), 1 / k, dtype=torch.float64))

    def before_step(self, step: int) -> bool | None:
        self.joint_step = step - self.settings.warmup_steps if self.settings.joint else -1
        if self.joint_step <= 0:
            super().before_step(step)
            if self.joint_step == 0:
                self._relabel(self._first_labels())
            return None
        if self.joint_step % self.settings.check_every == 0 and self._settled(step):
            return True
        if step in self.refresh_steps:
            self.refresh()
        return None

    def forward(self, batch: np.ndarray) -> Terms:
        settings, embeddings = self.settings, self.backbone.views(batch)
        z = unit(self.projection(embeddings))
        terms = {"instance": settings.instance_weight * instance_loss(z, settings.temperature)}
        if self.joint_step < 0:
            return terms
        labels = self.pseudo_labels[batch]
        terms["cluster"] = cluster_loss(self.head(embeddings), labels)
        if settings.prototype_weight:
            pull = prototype_loss(z, labels, self.prototypes, settings.prototype_temperature)
            terms["prototype"] = settings.prototype_weight * pull
            with torch.no_grad():
                originals = unit(self.projection(self.backbone.originals(batch)))
                self.prototypes = moved_prototypes(self.prototypes, originals, labels, settings.prototype_momentum)
        return terms

    def refresh(self) -> None:
        """New pseudo-labels for the whole corpus."""
        log_p, entropy = log_probabilities(self.on_all(self.head)), self.settings.entropy
        start, shares = self.potentials.cpu().numpy(), self.shares.cpu().numpy()
        if self.settings.transport == "adaptive":
            solution = adaptive_transport(log_p, entropy=entropy, balance=self.balance, start=start)
        else:
            if self.settings.transport == "moving_average":
                predicted = np.bincount(log_p.argmax(axis=1), minlength=len(shares)) / len(log_p)
                shares = (SHARE_MEMORY * shares + (1 - SHARE_MEMORY) * predicted).clip(SHARE_FLOOR)
            solution = fixed_transport(log_p, shares / shares.sum(), entropy=entropy, start=start)
        self._relabel(self.adopt(solution))

    def adopt(self, solution: Transport) -> np.ndarray:
        """Keep a solution as the start of the next, and return its pseudo-labels."""
        self.potentials, self.shares = self.trainer.tensor(solution.potentials), self.trainer.tensor(solution.shares)
        return solution.plan.argmax(axis=1)

    def has_refreshed(self, step: int) -> bool:
        return bool(self.refresh_steps) and step > self.refresh_steps[0]

    def predict(self) -> Clustering:
        p = np.exp(log_probabilities(self.on_all(self.head)))
        return Clustering.from_probabilities(p, self.on_all().cpu().numpy())

    def _first_labels(self) -> np.ndarray:
        if self.graph is None:
            return self.partition()[0].labels
        return first_labels(self.on_all().cpu().numpy(), self.graph, self.trainer.run, self.settings.restarts)

    def _relabel(self, labels: np.ndarray) -> None:
        self.pseudo_labels = self.trainer.tensor(labels).long()
        if self.settings.prototype_weight:
            z = unit(self.on_all(self.projection))
            self.prototypes = moved_prototypes(self.prototypes, z, self.pseudo_labels, momentum=0)

    def _settled(self, step: int) -> bool:
        labels = self.on_all(self.head).argmax(1)
        changed, self.checked = (labels != self.checked).float().mean().item(), labels
        log.info("step %d: %d clusters, %.1f%% of assignments changed", step, len(labels.unique()), 100 * changed)
        if changed < self.settings.tolerance and self.has_refreshed(step):
            return True
        self.trainer.snapshot(step, lambda: labels.cpu().numpy())
        return False
