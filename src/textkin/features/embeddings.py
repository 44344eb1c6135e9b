"""Sentence embeddings."""

import numpy as np
from pydantic import PositiveInt

from textkin.encoders.choice import check_language
from textkin.features.base import Feature, Inputs
from textkin.hardware import TorchPrecision

HAPL_ENCODER = "sentence-transformers/distilbert-base-nli-stsb-mean-tokens"


class Embeddings(Feature):
    """An N×width array of the encoder's own sentence vectors."""

    stage = "embed"
    encoder: str
    max_tokens: PositiveInt
    precision: TorchPrecision = "auto"

    def models(self) -> list[str]:
        return [self.encoder]

    def texts(self, inputs: Inputs) -> list[str]:
        return inputs.texts

    def compute(self, inputs: Inputs) -> np.ndarray:
        from textkin.encoders.torch_encoder import TorchEncoder

        check_language(self.encoder, inputs.texts)
        texts = self.texts(inputs)
        return TorchEncoder.frozen(self.encoder, inputs.device, self.precision).embed(texts, self.max_tokens)
