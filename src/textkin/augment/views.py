"""Augmentation strategies by name, and the cached features that they give rise to.

A strategy's name is its kind followed by its rate, as in `be0.1`; `none` leaves the text as it is.
"""

from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from pydantic import AfterValidator, Field, NonNegativeInt

from textkin.errors import NotAvailable, TextkinError, loading_model
from textkin.features.base import Feature, Inputs
from textkin.features.embeddings import Embeddings
from textkin.settings import Settings

KINDS = ("be", "rb", "eda", "bt", "tr", "te")
DEBIAN_WORDNET = Path("/usr/share/wordnet")


def split_strategy(name: str) -> tuple[str, float]:
    kind = name.rstrip("0123456789.")
    rate = name.removeprefix(kind)
    if name != "none" and not (kind in KINDS and rate.replace(".", "", 1).isdigit() and 0 < float(rate) <= 1):
        raise TextkinError(
            f"Unknown augmentation '{name}'. Give 'none', or one of {', '.join(KINDS)} and a rate, such as 'be0.1'."
        )
    return kind, float(rate or 0)


Strategy = Annotated[str, AfterValidator(lambda name: split_strategy(name) and name)]


class Rewriting(Feature):
    """An explicit view: one rewritten text for each original."""

    stage = "augment"
    draw: NonNegativeInt
    """The seed. Views are drawn once and serve all training seeds."""


class Substitution(Rewriting):
    model: str
    rate: float

    def models(self) -> list[str]:
        return [self.model]

    def compute(self, inputs: Inputs) -> list[str]:
        from textkin.augment.contextual import substitute
        from textkin.devices import choose_device

        texts, device = inputs.texts, choose_device(inputs.device)
        with loading_model(self.model):
            return substitute(texts, model=self.model, rate=self.rate, seed=self.draw, device=device)


class Eda(Rewriting):
    rate: float
    thesaurus: Literal["wordnet", "embeddings"]
    source: str

    def models(self) -> list[str]:
        return [] if self.thesaurus == "wordnet" else [self.source]

    def compute(self, inputs: Inputs) -> list[str]:
        from textkin.augment.eda import eda
        from textkin.augment.synonyms import embedding_synonyms, wordnet_synonyms

        if self.thesaurus == "wordnet":
            synonyms = wordnet_synonyms(Path(self.source))
        else:
            with loading_model(self.source):
                synonyms = embedding_synonyms(self.source)
        return eda(inputs.texts, rate=self.rate, seed=self.draw, synonyms=synonyms)


class Translators(Settings):
    forward: str = "Helsinki-NLP/opus-mt-en-de"
    backward: str = "Helsinki-NLP/opus-mt-de-en"
    forward_prompt: str = ""
    backward_prompt: str = ""
    fraction: float = Field(default=1, gt=0, le=1)
    """The share of texts that are translated. The rate in the strategy's name is not used."""


class BackTranslation(Rewriting):
    translators: Translators

    def models(self) -> list[str]:
        return [self.translators.forward, self.translators.backward]

    def compute(self, inputs: Inputs) -> list[str]:
        from textkin.augment.translation import back_translate
        from textkin.devices import choose_device

        texts, device, models = inputs.texts, choose_device(inputs.device), self.translators
        with loading_model(f"{models.forward} or {models.backward}", NotAvailable):
            return back_translate(texts, **models.model_dump(), seed=self.draw, device=device)


class Augmenters(Settings):
    """The models behind the explicit strategies."""

    bert: str = "google-bert/bert-base-uncased"
    roberta: str = "FacebookAI/roberta-base"
    wordnet: str | None = Field(default_factory=lambda: str(DEBIAN_WORDNET) if DEBIAN_WORDNET.is_dir() else None)
    """WordNet's folder; by default Debian's, if installed. Without one, EDA uses BERT's input embeddings."""
    translators: Translators = Translators()

    def rewriting(self, strategy: str, draw: int) -> Substitution | Eda | BackTranslation | None:
        """The explicit view of a strategy, if it is an explicit one."""
        kind, rate = split_strategy(strategy)
        if kind in {"be", "rb"}:
            return Substitution(model=self.bert if kind == "be" else self.roberta, rate=rate, draw=draw)
        if kind == "eda":
            thesaurus: Literal["wordnet", "embeddings"] = "wordnet" if self.wordnet else "embeddings"
            return Eda(rate=rate, thesaurus=thesaurus, source=self.wordnet or self.bert, draw=draw)
        if kind == "bt":  # Greedy decoding of every text gives the same result on every draw.
            return BackTranslation(translators=self.translators, draw=draw if self.translators.fraction < 1 else 0)
        return None


class RewrittenEmbeddings(Embeddings):
    view: Substitution | Eda | BackTranslation

    def needs(self) -> list[Feature]:
        return [self.view]

    def texts(self, inputs: Inputs) -> list[str]:
        return inputs[self.view]


class NoisyEmbeddings(Embeddings):
    """One draw of an implicit strategy, for training with a frozen encoder."""

    strategy: Strategy
    draw: NonNegativeInt

    def compute(self, inputs: Inputs) -> np.ndarray:
        import torch

        from textkin.augment.noise import disturb
        from textkin.encoders.torch_encoder import TorchEncoder

        texts, generator = inputs.texts, torch.Generator().manual_seed(self.draw)
        encoder = TorchEncoder.frozen(self.encoder, inputs.device, self.precision)
        kind, rate = split_strategy(self.strategy)
        return encoder.embed(
            texts, self.max_tokens, lambda tokens: disturb(tokens, kind, rate, encoder.ordinary_ids, generator)
        )
