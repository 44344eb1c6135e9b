"""The model: how texts are cleaned and encoded, the function from a text to its theme, and the themes."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, Self

import numpy as np

from textkin.clustering.predictor import Assignment, Predictor
from textkin.encoders.choice import EncoderIdentity
from textkin.encoders.encoder import TextEncoder
from textkin.encoders.lazy import LazyVectors
from textkin.encoders.own import OwnEncoder
from textkin.encoders.protocol import Encoder
from textkin.errors import TextkinError
from textkin.model.answers import Answer, answer_keys, overruled, vector_digests
from textkin.model.themes import Names, Themes
from textkin.storage import State
from textkin.text.cleaning import Cleaner
from textkin.text.collection import BLANK, Texts
from textkin.vectors import Rows


@dataclass(frozen=True)
class Model:
    """All that is kept of a fit. It never changes: each operation returns another model."""

    method: str
    themes: Themes
    predictor: Predictor | None = None
    """None if the method cannot assign new texts."""
    encoder: EncoderIdentity | OwnEncoder | None = None
    """None if it was fitted on words alone, or on the user's own vectors."""
    min_confidence: float = 0
    text_columns: Sequence[str] = ()
    """The columns of the file that it was fitted on, in which `predict` looks for the texts."""
    cleaner: Cleaner | None = None
    """None if texts are used as they stand."""
    answers: dict[str, Answer] = field(default_factory=dict)
    """What the user said of single texts, by digest."""

    @property
    def own_vector_width(self) -> int:
        """The width of the vectors that the user must give with new texts, or 0."""
        return len(self.predictor.space.vector_mean) if self.predictor and not self.encoder else 0

    @property
    def assigns_texts_alone(self) -> bool:
        """Whether it can assign a text that comes without a vector."""
        return bool(self.predictor) and not self.own_vector_width

    def require_predictor(self) -> Predictor:
        if self.predictor is None:
            raise TextkinError(f"The method {self.method} cannot assign new texts. Cluster with kin to do that.")
        return self.predictor

    def assign(self, texts: Texts, device: str = "auto", cached: bool = True) -> Assignment:
        """Find the leaf of each distinct text, after cleaning it if that is not yet done."""
        predictor, cleaned = self.require_predictor(), texts.cleaned_by(self.cleaner)
        vectors = self.vectors_on_demand(cleaned, device, cached) if cleaned.distinct else np.empty((0, 0))
        found = self.answered(cleaned, predictor(cleaned.distinct, vectors))
        return Assignment(*(part[cleaned.places[texts.first_rows]] for part in found))

    def answered(self, texts: Texts, found: Assignment) -> Assignment:
        """Overrule the predictor for the cleaned texts that the user gave an answer."""
        keys = answer_keys(self.answers, texts.distinct, vector_digests(texts)) if self.answers else {}
        return overruled(found, {place: self.answers[key] for place, key in keys.items()})

    def labels(self, found: Assignment, level: int | None = None) -> np.ndarray:
        """Give each text its cluster, or its theme at another level. Those below `min_confidence` get −1."""
        tree = self.themes.tree
        accepted = (found.confidence >= self.min_confidence) & (found.leaves != BLANK)
        return np.where(accepted, tree.paths[found.leaves, tree.main if level is None else level], BLANK)

    def vectors_on_demand(self, texts: Texts, device: str, cached: bool, keeps: bool = False) -> Rows:
        """Give the vectors for the predictor. If it has a student, only those that it asks for are made."""
        if self.require_predictor().student and texts.vectors is None:
            return LazyVectors(self.load_encoder(device), texts.distinct, cached, keeps=keeps)
        return self.vectors(texts, device, cached)

    def vectors(self, texts: Texts, device: str, cached: bool) -> np.ndarray:
        """Give the distinct texts' vectors: the user's own, or the encoder's."""
        needed = self.own_vector_width
        if (0 if texts.vectors is None else texts.vectors[:0].shape[1]) != needed:
            source = f"vectors of {needed} numbers. Give such" if needed else "texts alone. Give no"
            raise TextkinError(f"This model was fitted on {source} vectors for the new texts.")
        if encoder := self.load_encoder(device):
            return encoder.embed(texts.distinct, cached).vectors
        return np.empty((len(texts.distinct), 0)) if texts.vectors is None else texts.vectors[:]

    def load_encoder(self, device: str) -> Encoder | None:
        return _encoder(self.encoder, device) if isinstance(self.encoder, EncoderIdentity) else self.encoder

    def with_own_encoder(self, code: Any) -> Self:
        """Give a loaded model the function or object that it was fitted with."""
        if not isinstance(self.encoder, OwnEncoder):
            raise TextkinError("This model was not fitted with an encoder of your own. Load it without one.")
        return replace(self, encoder=self.encoder.with_code(code))

    def renamed(self, names: Names) -> Self:
        return replace(self, themes=self.themes.renamed(names))

    def state(self) -> State:
        parts: State = {"themes": self.themes.state(), "predictor": self.predictor and self.predictor.state()}
        parts["cleaner"] = self.cleaner and self.cleaner.state()
        return vars(self) | parts | {"encoder": self.encoder and self.encoder.model_dump()}

    @classmethod
    def restore(cls, state: State) -> Self:
        kind = OwnEncoder if "probe" in (state["encoder"] or ()) else EncoderIdentity
        parts: State = {
            "themes": Themes.restore(state["themes"]),
            "predictor": state["predictor"] and Predictor.restore(state["predictor"]),
            "cleaner": state["cleaner"] and Cleaner.restore(state["cleaner"]),
            "encoder": state["encoder"] and kind.parse(state["encoder"], "the saved model"),
            "answers": {key: Answer(*answer) for key, answer in state.get("answers", {}).items()},
        }
        return cls(**state | parts)


@lru_cache(maxsize=1)
def _encoder(identity: EncoderIdentity, device: str) -> TextEncoder:
    """Load an encoder, and keep it, so that a service which assigns one text at a time loads it once."""
    return TextEncoder(identity, device)
