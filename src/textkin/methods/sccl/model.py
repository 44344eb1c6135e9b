"""SCCL's loss."""

import numpy as np
from torch import nn

from textkin.features.base import Inputs
from textkin.methods.neural.contrastive_model import ContrastiveModel, nt_xent, unit
from textkin.methods.neural.contrastive_settings import Contrastive
from textkin.methods.neural.self_training import clustering_loss, soft_assignments, target_distribution
from textkin.methods.neural.trainer import Terms, Trainer


class ScclModel(ContrastiveModel):
    def __init__(self, settings: Contrastive, inputs: Inputs, trainer: Trainer) -> None:
        super().__init__(settings, inputs, trainer)
        self.to(trainer.device)
        self.centres = nn.Parameter(trainer.tensor(self.partition()[1]))

    def forward(self, batch: np.ndarray) -> Terms:
        q = soft_assignments(self.backbone.originals(batch), self.centres)
        z = unit(self.projection(self.backbone.views(batch)))
        return {
            "clustering": clustering_loss(target_distribution(q), q.log()),
            "instance": self.common.instance_weight * nt_xent(z, self.common.temperature),
        }
