"""kin, the default method: merges neighbourhoods in a space of meaning and words, and ends as a linear classifier."""

from typing import Literal

import numpy as np
from pydantic import Field, NonNegativeInt, PositiveInt

from textkin.encoders.choice import AUTO, NONE, Precision
from textkin.features.base import Feature, Inputs
from textkin.features.sentence_vectors import SentenceVectors
from textkin.files.cells import MAX_ROWS
from textkin.methods.base import Clustering, Method, Run
from textkin.vectors import distinct


class Kin(Method):
    most_texts = MAX_ROWS

    encoder: str = AUTO
    """A sentence-transformers model's name or folder; `auto` to choose by language; `none` for words alone."""
    precision: Literal["auto", Precision] = "auto"
    """The encoder's. `auto` is float32 on a GPU; on a CPU it is `quick` for all-MiniLM-L6-v2, and else int8."""
    windows: PositiveInt | Literal["auto"] = "auto"
    """How many stretches of 128 tokens the encoder reads of a long text. `auto` is two, or one if that will do."""
    sample: int = Field(default=20_000, ge=100)
    """The most distinct texts to learn from, or 30 a cluster if that is more. All are assigned."""
    words: bool = True
    """Whether the texts' words count beside their vectors."""
    sharpen: bool = True
    """Whether to stretch the directions that neighbours share."""
    shapes: tuple[Literal["even", "uneven"], ...] = Field(default=("even", "uneven"), min_length=1)
    """The kinds of candidate partition."""
    rounds: NonNegativeInt = 6
    """The most rounds in which the classifier learns from its own answers."""

    def caveats(self) -> list[str]:
        encoder = {AUTO: "all-MiniLM-L6-v2 for English", NONE: "no encoder"}.get(self.encoder, self.encoder)
        return [f"{encoder}, and constants chosen with the benchmark sets' labels in view"]

    def needs(self) -> list[Feature]:
        if self.encoder == NONE:
            return []
        return [SentenceVectors(encoder=self.encoder, precision=self.precision, windows=self.windows)]

    def fit(self, inputs: Inputs, run: Run) -> Clustering:
        from textkin.methods.kin.fitting import learn_kin, settle

        texts, places = distinct(inputs.texts)
        vectors = inputs[self.needs()[0]] if self.needs() else np.empty((len(places), 0))
        first = np.unique(places, return_index=True)[1]
        own, copies = vectors[first], np.bincount(places)
        learned = learn_kin(self, texts, own, copies, run.n_clusters, run.seed)
        run.notes["shape"] = learned.shape or "none"
        labels, confidence = settle(learned, learned.assigner(texts, own), texts, own, copies)[1]
        return Clustering(labels[places], confidence[places], vectors)
