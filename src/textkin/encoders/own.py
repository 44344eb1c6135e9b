"""A user's own encoder: a `SentenceTransformer`, or any function from a list of texts to a matrix."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from pydantic import Field

from textkin.encoders.protocol import Embedded
from textkin.errors import TextkinError
from textkin.progress import in_blocks
from textkin.settings import Settings
from textkin.vectors import unit

BLOCK_TEXTS = 2048
PROBE = "My order arrived three days late, and nobody answered my question about the invoice."
SAME_DIRECTION = 0.995
"""The least cosine between two vectors of the probe that one encoder gives, on any device."""


class OwnEncoder(Settings):
    """Code cannot be saved with a model, so the model keeps what it takes to ask for it and to recognise it.

    Its vectors are never cached, since nothing tells when the code has changed.
    """

    name: str
    probe: tuple[float, ...] | None
    """Its vector of a fixed sentence; None if it has none, like a table of the user's own texts."""
    code: Any = Field(default=None, exclude=True, repr=False)
    """The function or object. A model that was loaded lacks it until `with_code`."""

    @classmethod
    def of(cls, code: Any) -> Self:
        if not callable(getattr(code, "encode", code)) or isinstance(code, type):
            raise TextkinError(
                f"The encoder is of type {type(code).__name__}. Give a model's name or folder, a SentenceTransformer, "
                "or a function from a list of texts to a matrix."
            )
        name = getattr(code, "__name__", type(code).__name__)
        try:
            probe = tuple(_vectors(code, [PROBE], name)[0].tolist())
        except Exception:  # A true fault shows again on the user's texts.
            probe = None
        return cls(name=name, probe=probe, code=code)

    def with_code(self, code: Any) -> Self:
        """Take the function or object again, if it is the one that was fitted with."""
        new = self.of(code)
        if self.probe and not (new.probe and _agree(self.probe, new.probe)):
            raise TextkinError(
                f"This encoder gives other vectors than the one that the model was fitted with ({self.name}). "
                "Give that one, or fit anew."
            )
        return self.model_copy(update={"code": code})

    @property
    def identity(self) -> Self:
        return self

    @property
    def takes_any_text(self) -> bool:
        return self.probe is not None

    def embed(self, texts: Sequence[str], cached: bool = False) -> Embedded:
        if self.code is None:
            raise TextkinError(
                f"This model was fitted with your own encoder ({self.name}), which a saved model cannot hold. "
                "Give it again in Python: TextClusterer.load(path, encoder=...)."
            )
        blocks = in_blocks(np.ones(len(texts), int), BLOCK_TEXTS, "Embedding the texts")
        parts = [_vectors(self.code, list(texts[rows]), self.name) for rows in blocks]
        widths = {part.shape[1] for part in parts} | ({len(self.probe)} if self.probe else set())
        if len(widths) > 1:
            raise TextkinError(
                f"The encoder {self.name} gave vectors of {min(widths)} and of {max(widths)} numbers. A text's vector "
                "must depend on that text alone, so fit any vectoriser beforehand."
            )
        return Embedded(np.vstack(parts), 0)


def _vectors(code: Any, texts: list[str], name: str) -> np.ndarray:
    found = getattr(code, "encode", code)(texts)
    found = found.toarray() if hasattr(found, "toarray") else found
    found = found.detach().cpu().float() if hasattr(found, "detach") else found
    try:
        vectors = np.asarray(found, float)
    except (TypeError, ValueError):
        vectors = np.empty(0)
    if vectors.ndim != 2 or len(vectors) != len(texts) or not vectors.size or not np.isfinite(vectors).all():
        raise TextkinError(
            f"The encoder {name} gave no vector for some of {len(texts):,} texts. "
            "It must take a list of texts, and return a matrix of finite numbers with a row for each."
        )
    return unit(vectors).astype(np.float16)


def _agree(one: Sequence[float], other: Sequence[float]) -> bool:
    return len(one) == len(other) and (one == other or float(np.dot(one, other)) >= SAME_DIRECTION)
