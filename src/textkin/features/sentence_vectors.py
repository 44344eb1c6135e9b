"""Sentence vectors from the fast encoder."""

from typing import TYPE_CHECKING, Literal

import numpy as np
from pydantic import PositiveInt

from textkin.encoders.choice import AUTO, MULTILINGUAL_ENCODER, SMALL_ENCODER, Precision, encoder_name, full_name
from textkin.features.base import Feature, Inputs
from textkin.text.collection import Texts

if TYPE_CHECKING:
    from textkin.encoders.encoder import TextEncoder


class SentenceVectors(Feature):
    """An N×width array of unit vectors, in float16."""

    stage = "embed"
    encoder: str = AUTO
    precision: Literal["auto", Precision] = "auto"
    windows: PositiveInt | Literal["auto"] = "auto"
    prefix: str = AUTO
    clean: bool = False

    def models(self) -> list[str]:
        return [SMALL_ENCODER, MULTILINGUAL_ENCODER] if self.encoder == AUTO else [full_name(self.encoder)]

    def load(self, texts: Texts, device: str) -> "TextEncoder":
        """Load the encoder, with whatever is `auto` chosen for these texts."""
        from textkin.encoders.encoder import TextEncoder
        from textkin.encoders.openings import window_count

        name = encoder_name(self.encoder, texts.languages)
        windows = window_count(self.windows, name, texts.distinct)
        return TextEncoder.named(name, self.precision, windows, device, self.prefix)

    def compute(self, inputs: Inputs) -> np.ndarray:
        texts = inputs.collection(self.clean)
        return self.load(texts, inputs.device).embed(texts.distinct).vectors[texts.places]
