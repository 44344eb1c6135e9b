"""Intervals and a test for counts, on whole arrays. They spare the default path scipy.stats, which is slow to load."""

import numpy as np
from numpy.typing import ArrayLike

Z = 1.959964
"""The normal distribution's quantile for an interval of 95%."""


def share_interval(count: ArrayLike, total: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Compute Wilson's 95% interval for the share count / total."""
    count, total = np.asarray(count, float), np.asarray(total, float)
    middle, reach = count + Z**2 / 2, Z * np.sqrt(count * (total - count) / total.clip(1) + Z**2 / 4)
    return ((middle - reach) / (total + Z**2)).clip(0), ((middle + reach) / (total + Z**2)).clip(max=1)


def difference_interval(counts: np.ndarray, totals: np.ndarray) -> tuple[float, float]:
    """Compute Newcombe's 95% interval for the second of two shares less the first."""
    (first, second), (lows, highs) = counts / totals, share_interval(counts, totals)
    below, above = np.hypot(second - lows[1], highs[0] - first), np.hypot(highs[1] - second, first - lows[0])
    return float(second - first - below), float(second - first + above)


def mean_intervals(values: np.ndarray, labels: np.ndarray, count: int) -> np.ndarray:
    """Compute each label's mean and the ends of its 95% interval by Student's t, as count×3, NaN where undefined."""
    from scipy.special import stdtrit

    sizes = np.bincount(labels, minlength=count)
    with np.errstate(invalid="ignore", divide="ignore"):
        means = np.bincount(labels, values, count) / sizes
        variances = np.bincount(labels, (values - means[labels]) ** 2, count) / (sizes - 1)
        reach = stdtrit(sizes - 1, 0.975) * np.sqrt(variances / sizes)
    return np.column_stack([means, means - reach, means + reach])


def log_p_of_excess(count: ArrayLike, size: ArrayLike, marked: ArrayLike, total: ArrayLike) -> np.ndarray:
    """Bound the log of the chance that `size` rows, drawn from `total`, hold `count` or more of the `marked` ones.

    This is Fisher's exact test, one-sided. The tail's terms fall ever faster, so a geometric series is never too
    small, and is close to it wherever the chance is small.
    """
    count, size, marked, total = (np.asarray(one, float) for one in (count, size, marked, total))
    first = _log_choose(marked, count) + _log_choose(total - marked, size - count) - _log_choose(total, size)
    ratio = (marked - count) * (size - count) / ((count + 1) * (total - marked - size + count + 1))
    return np.where(count * total > size * marked, first - np.log((1 - ratio).clip(1e-300)), 0).clip(max=0)


def _log_choose(n: np.ndarray, k: np.ndarray) -> np.ndarray:
    from scipy.special import gammaln

    return gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)
