"""How well a phrase fits a theme, in the encoder's view."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np
import scipy.sparse as sp

from textkin.encoders.lazy import LazyVectors
from textkin.progress import displaying
from textkin.vectors import unit

CENTRING, RIVAL_WEIGHT = 0.6, 0.35


@dataclass(frozen=True)
class Meanings:
    """The sentence vectors of some texts, and of the phrases that might name them."""

    embed: Callable[[list[str]], np.ndarray]
    vectors: np.ndarray
    copies: np.ndarray
    known: dict[str, np.ndarray] = field(default_factory=dict)

    @classmethod
    def from_texts(cls, embedded: LazyVectors, places: np.ndarray, copies: np.ndarray) -> Self:
        """Take some texts' vectors, and the encoder that made them. `copies` is of all distinct texts."""

        def embed(phrases: list[str]) -> np.ndarray:
            with displaying(None):
                return LazyVectors(embedded.encoder, phrases, embedded.cached)[:]

        return cls(embed, embedded[places].astype(np.float32), copies[places])

    def of(self, phrases: Iterable[str]) -> np.ndarray:
        """Give phrases their vectors. Each is embedded only once."""
        phrases = list(phrases)
        if new := [phrase for phrase in dict.fromkeys(phrases) if phrase not in self.known]:
            self.known.update(zip(new, self.embed(new).astype(np.float32), strict=True))
        return np.array([self.known[phrase] for phrase in phrases]).reshape(len(phrases), self.vectors.shape[1])


@dataclass(frozen=True)
class Judge:
    """Scores names for the themes of one level."""

    meanings: Meanings
    labels: np.ndarray
    """The theme of each text of `meanings`."""
    count: int

    @cached_property
    def targets(self) -> np.ndarray:
        """The direction that each theme's name should have: its centre, less part of what all texts share."""
        vectors, copies, shape = self.meanings.vectors, self.meanings.copies, (self.count, len(self.labels))
        members = sp.csr_array((copies.astype(np.float32), (self.labels, np.arange(len(copies)))), shape=shape)
        sums, sizes = members @ vectors, members.sum(axis=1)
        return unit(sums - CENTRING * np.outer(sizes, sums.sum(axis=0) / sizes.sum()))

    def cohesion(self, theme: int) -> float:
        """Compute the mean cosine between a theme's texts."""
        own = self.meanings.vectors[self.labels == theme]
        return float(np.square(own.sum(axis=0)).sum() - len(own)) / max(1, len(own) * (len(own) - 1))

    def scores(self, names: np.ndarray, theme: int) -> np.ndarray:
        """Score unit vectors by their cosine with a theme, less part of any lead of another theme."""
        fits = names @ self.targets.T
        return fits[:, theme] - RIVAL_WEIGHT * (fits.max(axis=1) - fits[:, theme])
