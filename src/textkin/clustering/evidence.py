"""Which number of clusters the scores favour, and how clearly."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

NEARLY_AS_GOOD, SILHOUETTE_WEIGHT, PULL = 0.03, 2, 0.5
PRICE, DISCOUNT, DISCOUNTED_FROM, PRICE_A_ROW = 0.21, 0.08, 30, 1.5
SURCHARGE_ON_WORDS, SURCHARGED_FROM = 0.17, 5
PRICE_OF_FEW, FEW, ROOT_OF_ROWS_A_CLUSTER = 0.3, 8, 40
TOP_RANGE, RISE_FROM, ALLOWED_RISE, ISOLATED = 2.5, 15, 0.18, 0.97


@dataclass(frozen=True)
class Evidence:
    """The scores of the candidate numbers of clusters."""

    candidates: list[int]
    cohesions: list[float]
    """The logarithm of the mean cosine between a text and its centre, in the sharpened space."""
    silhouettes: list[float]
    retentions: list[float]
    """The least share of its links that any cluster keeps inside."""
    n_rows: int
    set_apart: int = 0
    """Clusters of one much-repeated text, which the candidates include and the scores do not."""
    words_alone: bool = False
    """Whether the texts have no sentence vectors. Then every shared word seems a theme, so clusters cost more."""
    nested: bool = False
    """Whether the result has several levels. Then a wide range of good numbers is to be expected, and is no doubt."""

    def record(self) -> dict[str, Any]:
        """Give the scores and the verdict as JSON values, which a later release can show without judging anew."""
        verdict = {"best": self.best, "weak": bool(self.doubt), "statement": self.statement}
        return asdict(self) | {"scores": self.scores.tolist()} | verdict

    @property
    def scores(self) -> np.ndarray:
        """What each number gains in cohesion and silhouette, less the price of its clusters.

        With words alone, or with many near-copies, every further cluster gains, up to the most that are tried. The
        price then rises by that steady gain, so that the best number is the one at which the gains slow down.
        """
        counts = np.array(self.candidates) - self.set_apart
        logs, gains = np.log(counts), self.cohesions + SILHOUETTE_WEIGHT * np.array(self.silhouettes)
        top = counts >= counts[-1] / TOP_RANGE
        rise = np.polyfit(logs[top], gains[top], 1)[0] if counts[-1] > RISE_FROM else 0
        price = (PRICE + max(0, rise - ALLOWED_RISE)) * logs + PRICE_A_ROW * counts / self.n_rows
        price += self.words_alone * SURCHARGE_ON_WORDS * np.log(counts / SURCHARGED_FROM).clip(0)
        # Two or three clusters say little of a large file, so they must stand out clearly.
        price += PRICE_OF_FEW * np.log(min(FEW, np.sqrt(self.n_rows) / ROOT_OF_ROWS_A_CLUSTER) / counts).clip(0)
        return gains - price + DISCOUNT * np.log(counts / DISCOUNTED_FROM).clip(0)

    @property
    def best(self) -> int:
        """The number to take: a peak near the middle of all that score well, which is steadier than the highest.

        It is never less than a number whose clusters have next to no links between them.
        """
        logs, scores = np.log(self.candidates), self.scores
        weights = np.exp((scores - scores.max()) / NEARLY_AS_GOOD) * (np.gradient(logs) if len(logs) > 1 else 1)
        middle = np.quantile(logs, 0.5, weights=weights, method="inverted_cdf")
        peak = (scores - PULL * (logs - middle) ** 2).argmax()
        return self.candidates[max([peak, *np.flatnonzero(np.array(self.retentions) >= ISOLATED)])]

    @property
    def plausible(self) -> tuple[int, int]:
        """The fewest and the most clusters that score nearly as well as the best."""
        near = self._within(NEARLY_AS_GOOD)
        return min(near[0], self.best), max(near[-1], self.best)

    @property
    def doubt(self) -> str | None:
        """Why the evidence is weak, if it is."""
        fewest, most = self.plausible
        if len(self.candidates) < 3:
            return "there are too few distinct texts to compare many numbers"
        if self._within(NEARLY_AS_GOOD)[-1] > 2 * fewest and not self.nested:
            return f"any number from {fewest} to {most} scores about as well"
        if self.best == self.candidates[-1]:
            return "it is the most that were tried, and more may fit better"
        return None

    @property
    def statement(self) -> str:
        if self.doubt:
            return f"The evidence for {self.best} clusters is weak: {self.doubt}."
        fewest, most = self.plausible
        if self.retentions[self.candidates.index(self.best)] >= ISOLATED and self.best > self._highest:
            return f"The texts fall into {self.best} separate groups."
        if self.best != self._highest:
            return f"{fewest} to {most} clusters score about as well; {self.best} were formed."
        others = f"{fewest} to {most} score about as well" if fewest < most else "no other number comes close"
        return f"{self.best} clusters score best; {others}."

    @property
    def _highest(self) -> int:
        return self.candidates[int(self.scores.argmax())]

    def _within(self, distance: float) -> list[int]:
        return np.array(self.candidates)[self.scores >= self.scores.max() - distance].tolist()
