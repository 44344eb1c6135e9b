"""Differences between two methods' scores, with Student's 95% intervals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean, variance

from scipy.special import stdtrit


@dataclass(frozen=True)
class Difference:
    mean: float
    test: str
    parts: tuple[tuple[float, float], ...] = ()
    """The independent terms of the mean's variance, each with its degrees of freedom. Single runs give none."""

    @property
    def reach(self) -> float | None:
        """Half the width of the interval, with the Welch–Satterthwaite degrees of freedom."""
        if not self.parts:
            return None
        total = sum(part for part, _ in self.parts)
        if total == 0:
            return 0.0
        freedom = total**2 / sum(part**2 / freedom for part, freedom in self.parts)
        return float(stdtrit(freedom, 0.975)) * total**0.5

    def verdict(self, margin: float) -> str:
        if (reach := self.reach) is None:
            return "untested"
        return "holds" if self.mean - reach > margin else "fails" if self.mean + reach <= margin else "unclear"


def between(a: Mapping[int, float], b: Mapping[int, float], paired: bool) -> Difference:
    """Compare two methods' scores, given by seed: seed by seed if `paired` and they share two, else by Welch's test.

    A side with a single seed is taken to vary as much as the other.
    """
    if paired and len(seeds := a.keys() & b.keys()) > 1:
        return _of_sample([a[seed] - b[seed] for seed in sorted(seeds)], "paired")
    mean, repeated = fmean(a.values()) - fmean(b.values()), [list(side.values()) for side in (a, b) if len(side) > 1]
    if len(repeated) == 1:
        (side,) = repeated
        return Difference(mean, "pooled", ((variance(side) * (1 + 1 / len(side)), len(side) - 1),))
    parts = tuple((variance(side) / len(side), len(side) - 1) for side in repeated)
    return Difference(mean, "Welch" if parts else "none", parts)


def overall(differences: Sequence[Difference]) -> Difference:
    """Average over datasets. The interval is for these very datasets, and covers the chance of the seeds.

    Where single runs leave that chance unknown, the spread between the datasets, which includes it, takes its place.
    """
    count = len(differences)
    if count > 1 and not all(one.parts for one in differences):
        return _of_sample([one.mean for one in differences], "between datasets")
    parts = tuple((part / count**2, freedom) for one in differences for part, freedom in one.parts)
    return Difference(fmean(one.mean for one in differences), "combined" if parts else "none", parts)


def _of_sample(values: Sequence[float], test: str) -> Difference:
    return Difference(fmean(values), test, ((variance(values) / len(values), len(values) - 1),))
