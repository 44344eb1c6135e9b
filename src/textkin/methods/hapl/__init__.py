"""HAPL (Xu, Yan et al.), reconstructed: hybrid views, and pseudo-labels from adaptive transport. See docs/hapl.md.

RSTC (Zheng et al., 2023) is the same with other views and no prototype loss.
"""

import math
from typing import TYPE_CHECKING, Literal, Self

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from textkin.errors import TextkinError
from textkin.features.base import Feature, Inputs
from textkin.features.neighbours import SemanticNeighbours
from textkin.methods.base import Clustering, Run
from textkin.methods.neural.contrastive_settings import Contrastive

if TYPE_CHECKING:
    from textkin.methods.hapl.model import HaplModel


class Hapl(Contrastive):
    warmup_steps: NonNegativeInt = 600
    """W: steps on the instance loss alone."""
    joint: bool = True
    """Without the joint stage, all steps are warm-up, and k-means gives the labels."""
    first_labels: Literal["kmeans", "neighbours"] = "kmeans"
    """The papers start from `kmeans`. `neighbours` is ours, and lets the first pseudo-labels be very uneven."""
    neighbours: PositiveInt = 16
    """For that start, how many texts each is averaged with, itself included."""
    settling_steps: NonNegativeInt = 40
    """Steps in which the head learns the first pseudo-labels before any refresh."""
    refreshes: int = Field(82, ge=2)
    """M: refreshes of the pseudo-labels, spaced quadratically up to step `horizon`."""
    horizon: PositiveInt = 4000
    tolerance: float = Field(0.01, ge=0, le=1)
    """Training stops when a smaller share of assignments changed between two checks."""
    transport: Literal["adaptive", "uniform", "moving_average"] = "adaptive"
    """How the clusters' shares are set."""
    entropy: PositiveFloat = 0.1
    """ε1."""
    balance: PositiveFloat | None = None
    """ε2, the pull towards equal shares; by default 0.2 / K."""
    prototype_weight: NonNegativeFloat = 1
    """λ."""
    prototype_temperature: PositiveFloat = 0.5
    prototype_momentum: float = Field(0.9, ge=0, le=1)

    @model_validator(mode="after")
    def _reaches_the_joint_stage(self) -> Self:
        if self.joint and self.warmup_steps >= self.max_steps:
            raise TextkinError("max_steps includes the warm-up, so it must be larger than warmup_steps.")
        return self

    @property
    def graph(self) -> SemanticNeighbours | None:
        wanted = self.joint and self.first_labels == "neighbours"
        return SemanticNeighbours(embeddings=self.embeddings, k=self.neighbours) if wanted else None

    def needs(self) -> list[Feature]:
        return [*super().needs(), *([self.graph] if self.graph else [])]

    def usual_balance(self, n_clusters: int) -> float:
        return 0.2 / n_clusters

    def refresh_steps(self) -> list[int]:
        steps = {math.ceil(self.horizon * index**2 / (self.refreshes - 1) ** 2) for index in range(self.refreshes)}
        return sorted(step for step in steps if step >= self.warmup_steps + self.settling_steps)

    def model(self) -> "type[HaplModel]":
        from textkin.methods.hapl.model import HaplModel

        return HaplModel

    def fit(self, inputs: Inputs, run: Run) -> Clustering:
        from textkin.methods.neural.trainer import training

        with training(self, run) as trainer:
            model = self.model()(self, inputs, trainer)
            steps = model.learn()
            clustering = model.predict() if self.joint else model.partition()[0]
            trainer.snapshot(steps, lambda: clustering.labels)
            return clustering
