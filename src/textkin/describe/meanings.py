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

CENTRING = 0.6
RIVAL_WEIGHT, COVERAGE_WEIGHT = 0.5, 0.35
COMPARED_INSIDE, COMPARED_IN_ALL = 100, 200


@dataclass(frozen=True)
class Meanings:
    """The sentence vectors of some texts, and of the phrases that might name them."""

    embed: Callable[[list[str]], np.ndarray]
    places: np.ndarray
    """The texts, among the distinct ones."""
    vectors: np.ndarray
    copies: np.ndarray
    known: dict[str, np.ndarray] = field(default_factory=dict)

    @classmethod
    def from_texts(cls, embedded: LazyVectors, places: np.ndarray, copies: np.ndarray) -> Self:
        """Take some texts' vectors, and the encoder that made them. `copies` is of all distinct texts."""

        def embed(phrases: list[str]) -> np.ndarray:
            with displaying(None):
                return LazyVectors(embedded.encoder, phrases, embedded.cached)[:]

        return cls(embed, places, embedded[places].astype(np.float32), copies[places])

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
        """Score unit vectors by their cosine with a theme, less any lead of another theme, plus their coverage.

        A text is covered as far as it is nearer to the name than texts in general are, by 0.2 to 1.2 deviations.
        """
        vectors, fits = self.meanings.vectors, names @ self.targets.T
        rows = np.flatnonzero(self.labels == theme)
        rows = rows[np.argsort(-self.meanings.copies[rows], kind="stable")[:COMPARED_INSIDE]]
        usual = names @ vectors[:: len(vectors) // COMPARED_IN_ALL + 1].T
        above = (names @ vectors[rows].T - usual.mean(axis=1)[:, None]) / usual.std(axis=1).clip(1e-6)[:, None]
        weights = np.sqrt(self.meanings.copies[rows])
        coverage = (above - 0.2).clip(0, 1) @ weights / max(1, weights.sum())
        return fits[:, theme] - RIVAL_WEIGHT * (fits.max(axis=1) - fits[:, theme]) + COVERAGE_WEIGHT * coverage
