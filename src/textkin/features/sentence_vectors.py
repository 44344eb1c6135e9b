"""Sentence vectors from the fast encoder."""

from typing import Literal

import numpy as np
from pydantic import PositiveInt

from textkin.encoders.choice import AUTO, MULTILINGUAL_ENCODER, SMALL_ENCODER, Precision, encoder_name, full_name
from textkin.features.base import Feature, Inputs
from textkin.text.languages import languages
from textkin.vectors import distinct


class SentenceVectors(Feature):
    """An N×width array of unit vectors, in float16."""

    stage = "embed"
    encoder: str = AUTO
    precision: Literal["auto", Precision] = "auto"
    windows: PositiveInt | Literal["auto"] = "auto"

    def models(self) -> list[str]:
        return [SMALL_ENCODER, MULTILINGUAL_ENCODER] if self.encoder == AUTO else [full_name(self.encoder)]

    def compute(self, inputs: Inputs) -> np.ndarray:
        from textkin.encoders.encoder import TextEncoder
        from textkin.encoders.openings import window_count

        texts, rows = distinct(inputs.texts)
        name = encoder_name(self.encoder, languages(texts))
        windows = window_count(self.windows, name, texts)
        return TextEncoder.named(name, self.precision, windows, inputs.device).embed(texts).vectors[rows]
