"""A student of the encoder: it guesses a text's sentence vector from its words, and knows when to trust the guess."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from textkin.clustering.space import Representation
from textkin.storage import State
from textkin.vectors import unit


class Reading(NamedTuple):
    """Texts as a predictor sees them."""

    placed: Representation
    cosine: np.ndarray
    """To the nearest prototype; NaN without any."""

    @classmethod
    def joined(cls, parts: Sequence["Reading"]) -> "Reading":
        placed, cosines = zip(*parts, strict=True)
        return cls(Representation.joined(placed), np.concatenate(cosines))


class Guess(NamedTuple):
    """Texts placed by the student's vectors, with the signs of whether that will do."""

    reading: Reading
    counts: sp.csr_array
    """Of each text's words."""
    margin: np.ndarray
    """The gap between the scores of a text's two best clusters, times `known`."""
    known: np.ndarray
    """The share of a text's words that the student has learned. It is blind to the others."""

    @classmethod
    def joined(cls, parts: Sequence["Guess"]) -> "Guess":
        readings, counts, margins, known = zip(*parts, strict=True)
        return cls(Reading.joined(readings), sp.vstack(counts, "csr"), np.concatenate(margins), np.concatenate(known))

    def familiarity(self, known_weight: float) -> np.ndarray:
        """Rank the texts as their true cosines to the nearest prototype would, which unknown words lower."""
        return (self.reading.cosine + known_weight * self.known).round(9)


@dataclass(frozen=True)
class Student:
    """A linear map from TF-IDF weights to sentence vectors. Like the vocabulary, it knows words only by digest."""

    codes: np.ndarray
    """words×width: what each word adds to the mean vector, in bytes."""
    steps: np.ndarray
    """What turns a row of bytes back into numbers."""
    least_margin: float
    known_weight: float
    familiarities: np.ndarray
    """Quantiles of the familiarity of settled texts. Below the first, a text goes to the encoder."""
    cosines: np.ndarray
    """The same quantiles of their true cosine to the nearest prototype."""

    def vectors(self, weights: sp.csr_array, mean: np.ndarray) -> np.ndarray:
        """Guess unit vectors: from the encoder's `mean`, go in the words' direction as far as the unit sphere."""
        directions = unit((weights.astype(np.float32) @ self._table).astype(weights.dtype))
        along = np.einsum("nd,d->n", directions, mean)
        return mean + directions * (np.sqrt((along**2 + 1 - mean @ mean).clip(0)) - along)[:, None]

    def known_share(self, counts: sp.csr_array, unlisted: np.ndarray, idf: np.ndarray) -> np.ndarray:
        """Give the share of each text's words that it has learned, by squared IDF. `unlisted` ones count as rarest."""
        squares, present = idf.astype(float) ** 2, counts.sign()
        return present @ (squares * self._learned) / (present @ squares + unlisted * squares.max()).clip(1)

    def settles(self, guess: Guess) -> np.ndarray:
        """Flag the texts that need no encoder: familiar ones that are far from any border between clusters."""
        return (guess.margin > self.least_margin) & (guess.familiarity(self.known_weight) >= self.familiarities[0])

    def cosine(self, guess: Guess) -> np.ndarray:
        """Estimate the true cosines to the nearest prototype. A guess lacks what is peculiar, and so lies too near."""
        return np.interp(guess.familiarity(self.known_weight), self.familiarities, self.cosines)

    def state(self) -> State:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    @cached_property
    def _learned(self) -> np.ndarray:
        return np.asarray(self.codes.any(axis=1))

    @cached_property
    def _table(self) -> np.ndarray:
        return self.codes * self.steps[:, None].astype(np.float32)
