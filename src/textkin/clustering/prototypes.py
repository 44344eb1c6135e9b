"""What a model remembers of its texts, to tell how unlike them another text is."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from textkin.clustering.neighbours import nearest
from textkin.parallel import by_rows
from textkin.storage import State
from textkin.vectors import lengths, membership, quantise, unit

MOST_TEXTS, GROUP_SIZE, NEIGHBOURS = 4000, 4, 40
QUANTILES = np.linspace(0, 1, 101)
UNFAMILIAR = 0.95
"""The novelty from which a text is called unfamiliar. One in twenty of texts like the fitted ones reaches it."""


@dataclass(frozen=True)
class Prototypes:
    """The means of small groups of similar texts. No single text's vector is kept: it can give the text away."""

    codes: np.ndarray
    """Each mean in bytes."""
    steps: np.ndarray
    """What turns a row of bytes back into the mean."""
    sizes: np.ndarray
    usual: np.ndarray
    """Quantiles of the cosine from a fitted text to its nearest prototype, with the text left out of its own."""

    @classmethod
    def of(cls, points: np.ndarray) -> Self | None:
        """Summarise the points of different texts. Returns None if they are too few, or if nothing is known of them."""
        if len(points) < 2 * GROUP_SIZE or not points.any():
            return None
        groups = tight_groups(points)
        return cls(*_means_in_bytes(points, groups), np.quantile(cosine_to_others(points, groups), QUANTILES))

    @property
    def means(self) -> np.ndarray:
        return (self.codes * self.steps[:, None]).astype(np.float32)

    def cosine(self, points: np.ndarray) -> np.ndarray:
        """Find each point's cosine to the nearest prototype.

        Both sides are rounded to whole numbers, whose products add up exactly, so no result depends on other points.
        """

        def largest(rows: slice) -> np.ndarray:
            codes = quantise(points[rows], 127)[0].astype(self._columns.dtype)
            return (codes @ self._columns / self._lengths).max(axis=1) / lengths(codes).clip(1)

        return by_rows(largest, len(points))

    def novelty(self, cosine: np.ndarray) -> np.ndarray:
        """Give the share of fitted texts that lie nearer to a prototype than a text with this cosine."""
        return (1 - np.interp(cosine, self.usual, QUANTILES)).round(4)

    def with_groups(self, points: np.ndarray) -> Self:
        """Remember further texts too."""
        codes, steps, sizes = _means_in_bytes(points, tight_groups(points))
        return replace(
            self, codes=np.vstack([self.codes, codes]), steps=np.r_[self.steps, steps], sizes=np.r_[self.sizes, sizes]
        )

    def state(self) -> State:
        return {"codes": self.codes, "steps": self.steps, "sizes": self.sizes, "usual": self.usual}

    @cached_property
    def _columns(self) -> np.ndarray:
        """The codes, in a type that holds any sum of their products exactly."""
        return self.codes.T.astype(np.float32 if self.codes.shape[1] * 127**2 < 2**24 else float, order="C")

    @cached_property
    def _lengths(self) -> np.ndarray:
        return lengths(self._columns.T).clip(1)


def _means_in_bytes(points: np.ndarray, groups: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    sizes = np.bincount(groups)
    return *quantise((membership(groups) @ points) / sizes[:, None], 127), sizes


def tight_groups(points: np.ndarray) -> np.ndarray:
    """Group at least four points in fours, the closest first. One that is left over joins a neighbour's group."""
    near, groups, count = nearest(points, NEIGHBOURS), np.full(len(points), -1), 0
    for row in np.argsort(-np.einsum("nd,nd->n", points, points[near[:, GROUP_SIZE - 1]]), kind="stable"):
        free = near[row][groups[near[row]] < 0][:GROUP_SIZE]
        if groups[row] < 0 and len(free) == GROUP_SIZE:
            groups[free], count = count, count + 1
    around = groups[near]
    return around[np.arange(len(points)), (around >= 0).argmax(axis=1)]


def cosine_to_others(points: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Find each point's cosine to the nearest group's mean, with the point left out of its own group."""
    sums = membership(groups) @ points
    directions, own = unit(sums).T, np.einsum("nd,nd->n", points, unit(sums[groups] - points))

    def largest(rows: slice) -> np.ndarray:
        cosines = points[rows] @ directions
        cosines[np.arange(len(cosines)), groups[rows]] = own[rows]
        return cosines.max(axis=1)

    return by_rows(largest, len(points))
