"""Which number of clusters the scores favour, and how clearly."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np

NEARLY_AS_GOOD, LEAST_SILHOUETTE, FEW_CLUSTERS = 0.03, 0.02, 5
UNRECORDED: dict[str, Any] = {"silhouette_weight": 2, "cluster_cost": 0.24, "slack": 0}
"""The constants behind a record that does not state its own."""


@dataclass(frozen=True)
class Evidence:
    candidates: list[int]
    cohesions: list[float]
    """The logarithm of the mean cosine between a text and its centre, in the sharpened space."""
    silhouettes: list[float]
    silhouette_weight: float = 2
    cluster_cost: float = 0.26
    slack: float = 0.03

    @classmethod
    def recorded(cls, values: Mapping[str, Any]) -> Self:
        return cls(*((UNRECORDED | dict(values))[field.name] for field in fields(cls)))

    @property
    def scores(self) -> np.ndarray:
        gains = self.cohesions + self.silhouette_weight * np.array(self.silhouettes)
        return gains - self.cluster_cost * np.log(self.candidates)

    @property
    def best(self) -> int:
        """Among many clusters the scores form a plateau, whose highest point is chance. Its far edge is steadier."""
        return self._within(self.slack * max(0, np.log(self._highest / FEW_CLUSTERS)))[-1]

    @property
    def plausible(self) -> tuple[int, int]:
        """The fewest and the most clusters that score nearly as well as the best."""
        near = self._within(NEARLY_AS_GOOD)
        return near[0], max(near[-1], self.best)

    @property
    def doubt(self) -> str | None:
        """Why the evidence is weak, if it is."""
        fewest, most = self.plausible
        if len(self.candidates) < 3:
            return "there are too few distinct texts to compare many numbers"
        if self.silhouettes[self.candidates.index(self.best)] < LEAST_SILHOUETTE:
            return "the texts form no clearly separate groups"
        if self._within(NEARLY_AS_GOOD)[-1] > 2 * fewest:
            return f"any number from {fewest} to {most} scores about as well"
        if self.best == self.candidates[-1]:
            return "it is the most that were tried, and more may fit better"
        return None

    @property
    def statement(self) -> str:
        if self.doubt:
            return f"The evidence for {self.best} clusters is weak: {self.doubt}."
        fewest, most = self.plausible
        if self.best != self._highest:
            return f"{fewest} to {most} clusters score about as well; {self.best} were formed, as merging is easy."
        others = f"{fewest} to {most} score about as well" if fewest < most else "no other number comes close"
        return f"{self.best} clusters score best; {others}."

    @property
    def _highest(self) -> int:
        return self.candidates[int(self.scores.argmax())]

    def _within(self, distance: float) -> list[int]:
        return np.array(self.candidates)[self.scores >= self.scores.max() - distance].tolist()
