"""SCCL (Zhang et al., 2021): an instance loss beside a batchwise self-training loss, then k-means."""

from pydantic import PositiveFloat, PositiveInt

from textkin.augment.views import Strategy
from textkin.features.base import Inputs
from textkin.methods.base import Clustering, Run
from textkin.methods.neural.contrastive_settings import Contrastive


class Sccl(Contrastive):
    views: tuple[Strategy, Strategy] = ("rb0.2", "be0.2")
    """The augmentation strategy of each view."""
    batch_size: PositiveInt = 400
    temperature: PositiveFloat = 0.5
    encoder_rate: PositiveFloat = 1e-5
    head_rate: PositiveFloat = 1e-3

    def fit(self, inputs: Inputs, run: Run) -> Clustering:
        from textkin.methods.neural.trainer import training
        from textkin.methods.sccl.model import ScclModel

        with training(self, run) as trainer:
            model = ScclModel(self, inputs, trainer)
            steps = model.learn()
            clustering = model.partition()[0]
            trainer.snapshot(steps, lambda: clustering.labels)
            return clustering
