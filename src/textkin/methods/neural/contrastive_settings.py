"""What the methods that contrast two views of a text have in common: their settings, and the features these imply."""

from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt

from textkin.augment.views import Augmenters, NoisyEmbeddings, RewrittenEmbeddings, Strategy, split_strategy
from textkin.features.base import Feature
from textkin.features.embeddings import HAPL_ENCODER, Embeddings
from textkin.methods.base import NeuralMethod


class Contrastive(NeuralMethod):
    encoder: str = HAPL_ENCODER
    """A sentence-transformers model: its name on the hub, or a folder."""
    max_tokens: PositiveInt = 32
    finetune: bool = True
    """Train the whole encoder, which takes hours on a CPU. Otherwise it is frozen, and an adapter is trained."""
    views: tuple[Strategy, Strategy] = ("be0.1", "te0.1")
    """The augmentation strategy of each view."""
    augmenters: Augmenters = Augmenters()
    noise_draws: PositiveInt = 1
    """With a frozen encoder, how many draws of an implicit view are embedded."""
    batch_size: PositiveInt = 200
    max_steps: PositiveInt = 3000
    temperature: PositiveFloat = 1
    instance_weight: NonNegativeFloat = 10
    """η, the weight of the instance loss."""
    encoder_rate: PositiveFloat = 5e-6
    adapter_rate: PositiveFloat = 1e-4
    head_rate: PositiveFloat = 5e-4
    check_every: PositiveInt = 50
    """Steps between looks at the assignments."""
    restarts: PositiveInt = 10
    """Restarts of k-means; the lowest inertia wins."""

    @property
    def quick(self) -> bool:
        return not self.finetune

    @property
    def fine_tunes(self) -> bool:
        return self.finetune

    def models(self) -> list[str]:
        return [self.encoder] if self.finetune else []

    @property
    def embeddings(self) -> Embeddings:
        return Embeddings(encoder=self.encoder, max_tokens=self.max_tokens, precision=self.precision)

    def rewriting(self, view: int) -> Feature | None:
        return self.augmenters.rewriting(self.views[view], self._draw(view))

    def embedded_draws(self, view: int) -> list[Feature]:
        """The cached embeddings that stand for a view when the encoder is frozen."""
        strategy, base = self.views[view], self.embeddings.model_dump()
        if rewriting := self.augmenters.rewriting(strategy, self._draw(view)):
            return [RewrittenEmbeddings(**base, view=rewriting)]
        if strategy == "none":
            return [self.embeddings]
        first = self._draw(view) * self.noise_draws
        return [NoisyEmbeddings(**base, strategy=strategy, draw=first + draw) for draw in range(self.noise_draws)]

    def needs(self) -> list[Feature]:
        if self.finetune:
            return [rewriting for view in (0, 1) if (rewriting := self.rewriting(view))]
        return [self.embeddings, *self.embedded_draws(0), *self.embedded_draws(1)]

    def caveats(self) -> list[str]:
        caveats = [] if self.finetune else [f"the frozen encoder {self.encoder} with a trained adapter"]
        kinds = {split_strategy(strategy)[0] for strategy in self.views}
        if "eda" in kinds and not self.augmenters.wordnet:
            caveats.append("synonyms from BERT's input embeddings in place of WordNet's")
        if "bt" in kinds:
            caveats.append(f"translation by {self.augmenters.translators.forward}")
        return caveats

    def _draw(self, view: int) -> int:
        """A strategy that supplies both views draws twice."""
        return view if self.views[0] == self.views[1] else 0
