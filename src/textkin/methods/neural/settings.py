"""Groups of settings that several methods have in common."""

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from textkin.methods.base import NeuralMethod


class Autoencoding(NeuralMethod):
    widths: tuple[PositiveInt, ...] = Field((500, 500, 2000), min_length=1)
    """The encoder's hidden layers; the decoder mirrors them."""
    latent: PositiveInt = 10
    pretrain_epochs: NonNegativeInt = 30
    pretrain_min_steps: NonNegativeInt = 0
    """Lengthens pre-training on corpora so small that its epochs come to fewer steps."""
    pretrain_batch_size: PositiveInt = 256
    pretrain_rate: PositiveFloat = 1e-3


class SelfTraining(NeuralMethod):
    batch_size: PositiveInt = 256
    learning_rate: PositiveFloat = 1e-3
    gamma: NonNegativeFloat = 0.1
    """The weight of the clustering loss."""
    max_steps: NonNegativeInt = 20_000
    """The most steps of the clustering stage. With 0, the labels are those of k-means."""
    tolerance: float = Field(1e-3, ge=0, le=1)
    """The stage ends when a smaller share of assignments changed between two refreshes of the target."""
    refresh: PositiveInt | None = None
    """Steps between refreshes of the target; by default an epoch, but at least 30."""
    restarts: PositiveInt = 20
    """Restarts of k-means; the lowest inertia wins."""
