"""The two encoder modes behind one interface: a fine-tuned transformer, or cached embeddings and an adapter."""

from abc import abstractmethod

import numpy as np
import torch
from torch import Tensor, nn

from textkin.augment.views import split_strategy
from textkin.encoders.choice import check_language
from textkin.encoders.tokens import Tokens
from textkin.features.base import Inputs
from textkin.methods.neural.contrastive_settings import Contrastive
from textkin.methods.neural.dropout import Dropout
from textkin.methods.neural.layers import Mlp

ADAPTER_DROPOUT = 0.1


class Backbone(nn.Module):
    width: int
    rows: int
    learning_rate: float

    @abstractmethod
    def originals(self, batch: np.ndarray) -> Tensor:
        """e⁰, B×width."""

    @abstractmethod
    def views(self, batch: np.ndarray) -> Tensor:
        """e¹ above e², 2B×width."""


class FineTuned(Backbone):
    """Texts are tokenised once. Implicit noise is drawn afresh at every step."""

    def __init__(self, settings: Contrastive, inputs: Inputs, device: torch.device) -> None:
        from textkin.methods.neural.tunable_encoder import TunableEncoder

        super().__init__()
        check_language(settings.encoder, inputs.texts)
        self.encoder = TunableEncoder(settings.encoder, device)
        self.width, self.rows, self.learning_rate = self.encoder.width, len(inputs.texts), settings.encoder_rate
        self.tokens = self.encoder.tokenise(inputs.texts, settings.max_tokens)
        self.view_tokens = [
            self.encoder.tokenise(inputs[rewriting], settings.max_tokens) if rewriting else self.tokens
            for rewriting in map(settings.rewriting, (0, 1))
        ]
        self.strategies = [split_strategy(strategy) for strategy in settings.views]
        if all(kind != "tr" for kind, _ in self.strategies):  # `tr` draws from the whole vocabulary.
            self.encoder.keep_words(torch.cat([tokens.ids for tokens in (self.tokens, *self.view_tokens)]))

    def originals(self, batch: np.ndarray) -> Tensor:
        return self.encoder(self.tokens.take(batch))

    def views(self, batch: np.ndarray) -> Tensor:
        from textkin.augment.noise import disturb

        noisy = (
            disturb(tokens.take(batch), kind, rate, self.encoder.ordinary_ids, torch.default_generator)
            for tokens, (kind, rate) in zip(self.view_tokens, self.strategies, strict=True)
        )
        return self.encoder(Tokens.joined(noisy))


class Frozen(Backbone):
    """e + MLP(e), which starts as the identity, on embeddings that are centred and scaled to a mean square of 1."""

    def __init__(self, settings: Contrastive, inputs: Inputs, device: torch.device) -> None:
        super().__init__()
        embeddings = inputs[settings.embeddings]
        centre = embeddings.mean(axis=0)
        scale = (embeddings - centre).std() or 1
        self.plain = torch.as_tensor((embeddings - centre) / scale, device=device)
        self.draws = [
            torch.as_tensor((np.stack([inputs[draw] for draw in draws]) - centre) / scale, device=device)
            for draws in map(settings.embedded_draws, (0, 1))
        ]
        self.rows, self.width = embeddings.shape
        self.learning_rate = settings.adapter_rate
        # It stands in for the encoder's own dropout, without which unaltered views would be identical.
        self.dropout = Dropout(ADAPTER_DROPOUT)
        self.adapter = Mlp([self.width] * 3)
        for parameter in self.adapter.layers[-1].parameters():
            nn.init.zeros_(parameter)

    def originals(self, batch: np.ndarray) -> Tensor:
        return self._adapt(self.plain[batch])

    def views(self, batch: np.ndarray) -> Tensor:
        chosen = torch.cat([draws[torch.randint(len(draws), batch.shape), batch] for draws in self.draws])
        return self._adapt(self.dropout(chosen))

    def _adapt(self, embeddings: Tensor) -> Tensor:
        return embeddings + self.adapter(embeddings)


def backbone(settings: Contrastive, inputs: Inputs, device: torch.device) -> Backbone:
    return (FineTuned if settings.finetune else Frozen)(settings, inputs, device)
