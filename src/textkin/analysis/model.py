"""Named clusters, and what it takes to put new texts into them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Self

import numpy as np

from textkin.encoders.choice import EncoderIdentity
from textkin.encoders.encoder import TextEncoder
from textkin.errors import TextkinError
from textkin.methods.kin.assigner import Assigner, Assignment
from textkin.text.collection import BLANK, Texts
from textkin.vectors import by_size, distinct


@dataclass(frozen=True)
class Model:
    method: str
    names: list[str]
    sizes: list[int]
    """Of the clusters, in fitting."""
    assigner: Assigner | None
    encoder: EncoderIdentity | None
    min_confidence: float = 0
    text_column: str | None = None

    def require_assigner(self) -> Assigner:
        if self.assigner is None:
            raise TextkinError(f"The method {self.method} cannot assign new texts. Cluster with kin to do that.")
        return self.assigner

    def assign(self, texts: Texts, device: str = "auto", cached: bool = True) -> Assignment:
        """For each row. Blank ones, and those below `min_confidence`, get the label −1."""
        assigner = self.require_assigner()
        vectors = self.vectors(texts, device, cached) if texts.distinct else np.empty((0, 0))
        return self.by_row(texts, assigner(texts.distinct, vectors))

    def by_row(self, texts: Texts, found: Assignment) -> Assignment:
        return Assignment(texts.by_row(self.accepted(found), BLANK), texts.by_row(found.confidence, np.nan))

    def accepted(self, found: Assignment) -> np.ndarray:
        return np.where(found.confidence >= self.min_confidence, found.labels, BLANK)

    def vectors(self, texts: Texts, device: str, cached: bool) -> np.ndarray:
        width = len(self.require_assigner().space.vector_mean)
        needed = 0 if self.encoder else width
        if (0 if texts.vectors is None else texts.vectors.shape[1]) != needed:
            source = f"vectors of {needed} numbers. Give such" if needed else "texts alone. Give no"
            raise TextkinError(f"This model was fitted on {source} vectors for the new texts.")
        if self.encoder:
            return _encoder(self.encoder, device).embed(texts.distinct, cached).vectors
        return np.empty((len(texts.distinct), 0)) if texts.vectors is None else texts.vectors

    def renamed(self, names: Mapping[int, str]) -> tuple[Self, np.ndarray]:
        """Clusters of one name, in any letter case, become one. Also returns each old cluster's new number."""
        for number, name in names.items():
            if number not in range(len(self.names)):
                raise TextkinError(f"There is no cluster {number!r}. They run from 0 to {len(self.names) - 1}.")
            if not isinstance(name, str) or not name.strip():
                raise TextkinError(f"Cluster {number} has no name. Give it one.")
        wanted = [" ".join(names.get(number, old).split()) for number, old in enumerate(self.names)]
        _, merged = distinct(name.casefold() for name in wanted)
        numbers = by_size(merged, np.array(self.sizes))[merged]
        return replace(
            self,
            names=[wanted[first] for first in np.unique(numbers, return_index=True)[1]],
            sizes=np.bincount(numbers, self.sizes).astype(int).tolist(),
            assigner=self.assigner and self.assigner.renumbered(numbers),
        ), numbers


@lru_cache(maxsize=1)
def _encoder(identity: EncoderIdentity, device: str) -> TextEncoder:
    """Kept, so that a service which assigns one text at a time loads it once."""
    return TextEncoder(identity, device)
