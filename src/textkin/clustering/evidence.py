"""Which number of clusters the scores favour, and how clearly."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

NEARLY_AS_GOOD, LEAST_SILHOUETTE, FEW_CLUSTERS = 0.03, 0.02, 5


@dataclass(frozen=True)
class Evidence:
    """The scores of the candidate numbers of clusters."""

    candidates: list[int]
    cohesions: list[float]
    """The logarithm of the mean cosine between a text and its centre, in the sharpened space."""
    silhouettes: list[float]
    silhouette_weight: float = 2
    cluster_cost: float = 0.26
    slack: float = 0.03
    set_apart: int = 0
    """Clusters of one much-repeated text, which the candidates include and the scores do not."""

    def record(self) -> dict[str, Any]:
        """Give the scores and the verdict as JSON values, which a later release can show without judging anew."""
        verdict = {"best": self.best, "weak": bool(self.doubt), "statement": self.statement}
        return asdict(self) | {"scores": self.scores.tolist()} | verdict

    @property
    def scores(self) -> np.ndarray:
        gains = self.cohesions + self.silhouette_weight * np.array(self.silhouettes)
        return gains - self.cluster_cost * np.log(np.array(self.candidates) - self.set_apart)

    @property
    def best(self) -> int:
        """The number to take: the far edge of the plateau of scores, which is steadier than its highest point."""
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
