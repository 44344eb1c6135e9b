"""Entropic optimal transport from N texts to K clusters, which turns probabilities into pseudo-labels.

Both problems here are solved by climbing a concave dual in the K cluster potentials g:

    D(g) = -ε1 mean_i logsumexp_j((log P_ij + g_j) / ε1) + min_b [g·b + penalty(b)]

The potentials give the plan Q_i = softmax((log P_i + g) / ε1). With m the column means of Q and b the minimising
cluster shares, the gradient of D is b - m, so the plan is optimal once the two agree.
"""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

Array = NDArray[np.float64]

# A kernel drops entries below exp(-_CUTOFF) and may magnify them by exp(_REACH), so each loses under 2e-15 of a row.
_CUTOFF = 54.0
_REACH = 20.0
_MAX_HALVINGS = 30


@dataclass(frozen=True)
class Transport:
    """A solved transport problem.

    Attributes:
        plan: Q, (N, K). Each row sums to 1, and its largest entry is that text's pseudo-label.
        shares: b, (K,). The fraction of the texts that each cluster receives.
        potentials: g, (K,), with mean 0. Pass it as `start` to solve a similar problem sooner.
        residual: The L1 distance between `shares` and the column means of `plan`.
        iterations: How many times the potentials were updated.
    """

    plan: Array
    shares: Array
    potentials: Array
    residual: float
    iterations: int


def adaptive_transport(
    log_p: ArrayLike,
    *,
    entropy: float,
    balance: float,
    start: Array | None = None,
    tolerance: float = 1e-6,
    max_iterations: int = 5000,
) -> Transport:
    """Solve adaptive optimal transport (Zheng et al., ACL 2023), which chooses the cluster shares with the plan.

    Over π = Q / N, whose rows sum to 1 / N and whose columns sum to b, minimise

        F = -<π, log P> + ε1 Σ π (log π - 1) + ε2 Ψ(b),    Ψ(b) = -Σ_j [log b_j + log(1 - b_j)].

    Args:
        log_p: log P, (N, K), all finite.
        entropy: ε1 > 0. Smaller values give a sharper plan.
        balance: ε2 > 0. Larger values give more equal shares.
        start: Potentials to begin from, (K,); zeros by default.
        tolerance: Stop once the residual is below this.
        max_iterations: Stop with a RuntimeWarning after this many updates.
    """
    _require_positive(balance=balance)
    return _solve(checked_log_p(log_p), partial(_free_shares, balance), entropy, start, tolerance, max_iterations)


def fixed_transport(
    log_p: ArrayLike,
    shares: ArrayLike,
    *,
    entropy: float,
    start: Array | None = None,
    tolerance: float = 1e-6,
    max_iterations: int = 5000,
) -> Transport:
    """Minimise -<π, log P> + ε1 Σ π (log π - 1) with the columns of π = Q / N held at the given sums.

    `shares`, (K,), must be positive and sum to 1. The other arguments are those of `adaptive_transport`.
    """
    log_p = checked_log_p(log_p)
    fixed = checked_shares(shares, log_p.shape[1])
    demand = _Demand(fixed, slopes=np.zeros_like(fixed), penalty=0.0)
    return _solve(log_p, lambda _: demand, entropy, start, tolerance, max_iterations)


def checked_log_p(log_p: ArrayLike) -> Array:
    """Return `log_p` in float64, or raise ValueError unless it is a finite, non-empty matrix."""
    log_p = np.asarray(log_p, dtype=np.float64)
    if log_p.ndim != 2 or log_p.size == 0:
        raise ValueError(f"log_p needs a row per text and a column per cluster, but has shape {log_p.shape}.")
    if not np.isfinite(log_p).all():
        raise ValueError("log_p holds NaN or infinite values. Floor the log-probabilities, for example at -30.")
    return log_p


def checked_shares(shares: ArrayLike, n_clusters: int) -> Array:
    """Return `shares` in float64 with rounding in their sum removed, or raise ValueError unless they are valid."""
    shares = np.asarray(shares, dtype=np.float64)
    if shares.shape != (n_clusters,):
        raise ValueError(f"Expected shares for {n_clusters} clusters, but got shape {shares.shape}.")
    if not (shares.min() > 0 and abs(shares.sum() - 1) < 1e-5):
        raise ValueError(f"shares must be positive and sum to 1; the least is {shares.min()}, the sum {shares.sum()}.")
    return shares / shares.sum()


def _require_positive(**settings: float) -> None:
    for name, value in settings.items():
        if not 0 < value < np.inf:
            raise ValueError(f"{name} must be positive and finite, but is {value}.")


@dataclass(frozen=True)
class _Demand:
    """The shares b that some potentials call for, the rates -∂b_j/∂g_j at fixed h, and the penalty on b."""

    shares: Array
    slopes: Array
    penalty: float


def _free_shares(balance: float, potentials: Array) -> _Demand:
    """Minimise g·b + ε2 Ψ(b) subject to Σ b = 1, whose multiplier is h.

    Each share solves 1/b_j - 1/(1 - b_j) = (g_j - h) / ε2. Their sum is close to a hyperbola in h, so Newton's
    method is applied to its reciprocal, with bisection whenever a step leaves the bracket.
    """
    k = len(potentials)
    gaps = (potentials - potentials.min()) / balance
    level = low = k / (k - 1) - k
    high = low + gaps.max()
    for _ in range(100):
        t = gaps - level
        lesser = 2 / (2 + np.abs(t) + np.hypot(t, 2))  # min(b, 1 - b), free of cancellation
        shares = np.where(t > 0, lesser, 1 - lesser)
        slopes = 1 / (lesser**-2 + (1 - lesser) ** -2)
        total = shares.sum()
        if abs(total - 1) < 1e-13:
            break
        low, high = (level, high) if total < 1 else (low, level)
        level += total * (1 - total) / slopes.sum()
        if not low < level < high:
            level = (low + high) / 2
    return _Demand(shares / total, slopes / balance, -balance * np.log(lesser * (1 - lesser)).sum())


class _Kernel:
    """exp(logits + anchor), (N, K), scaled to peak at 1 in every row and column (after Schmitzer, 2019).

    Plans for potentials near the anchor differ from it only by row and column factors, so they need no further
    N×K exponential. The column scaling keeps even a cluster that no text favours from underflowing.
    """

    def __init__(self, logits: Array, anchor: Array) -> None:
        scores = logits + anchor
        self.row_peaks = scores.max(axis=1)
        scores -= self.row_peaks[:, None]
        column_peaks = scores.max(axis=0)
        scores -= column_peaks
        self.offsets = column_peaks - anchor

        kept = scores > -_CUTOFF
        if scores.size > 50_000 and np.count_nonzero(kept) < scores.size / 3:
            n, k = scores.shape
            where = np.flatnonzero(kept)
            row_starts = np.searchsorted(where, k * np.arange(n + 1))
            self.matrix = sparse.csr_array((np.exp(scores.take(where)), where % k, row_starts), shape=(n, k))
        else:
            self.matrix = np.exp(np.maximum(scores, -_CUTOFF, out=scores), out=scores)

    @cached_property
    def squared(self) -> Array | sparse.csr_array:
        return self.matrix**2

    def factors(self, scaled_potentials: Array) -> tuple[Array, Array, float]:
        """Return log column factors that peak at 0, the row sums they give, and the constant taken out of them."""
        log_factors = scaled_potentials + self.offsets
        peak = log_factors.max()
        return log_factors - peak, self.matrix @ np.exp(log_factors - peak), peak


class _Point:
    """The dual at potentials g. Its plan is Q_ij = kernel_ij factors_j / row_sums_i."""

    def __init__(
        self, logits: Array, entropy: float, potentials: Array, demand: _Demand, kernel: _Kernel | None = None
    ) -> None:
        scaled = potentials / entropy
        kernel = kernel or _Kernel(logits, scaled)
        log_factors, row_sums, peak = kernel.factors(scaled)
        if row_sums.min() < np.exp(-_REACH):
            kernel = _Kernel(logits, scaled)
            log_factors, row_sums, peak = kernel.factors(scaled)

        self.potentials, self.demand, self.kernel = potentials, demand, kernel
        self.factors, self.row_sums = np.exp(log_factors), row_sums
        self.log_means = log_factors + np.log((1 / row_sums) @ kernel.matrix / len(row_sums))
        self.gradient = demand.shares - np.exp(self.log_means)
        self.residual = float(np.abs(self.gradient).sum())
        mean_logsumexp = peak + (kernel.row_peaks + np.log(row_sums)).mean()
        self.dual = float(potentials @ demand.shares + demand.penalty - entropy * mean_logsumexp)

    def plan(self, rows: slice | NDArray[np.intp] = slice(None)) -> Array:
        block = self.kernel.matrix[rows]
        plan = (block.toarray() if sparse.issparse(block) else block) * self.factors
        plan /= self.row_sums[rows, None]
        return plan

    def damped_step(self, entropy: float) -> Array:
        """Sinkhorn's step, shortened because b_j falls as g_j rises: ε1 log(b / m) / (1 + ε1 κ), κ = slopes / b."""
        shares = self.demand.shares
        return entropy * (np.log(shares) - self.log_means) / (1 + entropy * self.demand.slopes / shares)

    def newton_step(self, entropy: float, radius: float) -> Array:
        """Newton's step for the curvature (diag(m) - QᵀQ / N) / ε1 + diag(slopes), kept within ±ε1 radius.

        The matrix is diagonally dominant, so adding |gradient| / (ε1 radius) to its diagonal enforces the bound,
        and that addition vanishes at the optimum. Rows that are all but one-hot count on the diagonal only,
        which saves most of QᵀQ; the test for that tightens with the residual so as not to slow the last steps.
        """
        n, means = len(self.row_sums), np.exp(self.log_means)
        row_weights, column_weights = self.row_sums**-2, self.factors**2
        purity = self.kernel.squared @ column_weights * row_weights
        contested = self.plan(np.flatnonzero(1 - purity > min(1e-4, 10 * self.residual)))
        curvature = contested.T @ contested / -n
        variances = means - row_weights @ self.kernel.squared * column_weights / n
        damping = np.abs(self.gradient) / radius + 1e-10 * self.demand.shares
        np.fill_diagonal(curvature, variances + entropy * self.demand.slopes + damping)
        return entropy * np.linalg.solve(curvature, self.gradient)


def _ascend(log_p: Array, demand: Callable[[Array], _Demand], entropy: float, start: Array) -> Iterator[_Point]:
    """Yield the starting point and then one point per update, halving any step that would lower the dual.

    Damped steps are cheap and revive an empty cluster at once, but crawl when the plan is sharp. Newton steps take
    over after the first one that fails to halve the residual.
    """
    logits = log_p / entropy

    def evaluate(potentials: Array, kernel: _Kernel | None = None) -> _Point:
        potentials = potentials - potentials.mean()
        return _Point(logits, entropy, potentials, demand(potentials), kernel)

    point, stalled, radius = evaluate(start), False, 4.0
    while True:
        yield point
        step = point.newton_step(entropy, radius) if stalled else point.damped_step(entropy)
        for halvings in range(_MAX_HALVINGS + 1):
            trial = evaluate(point.potentials + step / 2**halvings, point.kernel)
            if trial.dual >= point.dual - 1e-12 * (1 + abs(point.dual)):
                break
        else:
            trial = point
        if stalled:
            productive = trial.dual - point.dual > 0.25 * (point.gradient @ step)
            radius = np.clip(radius * 2 if productive else radius / 2 ** (halvings + 1), 1, 1e4)
        stalled = stalled or trial.residual > point.residual / 2
        point = trial


def _solve(
    log_p: Array,
    demand: Callable[[Array], _Demand],
    entropy: float,
    start: Array | None,
    tolerance: float,
    max_iterations: int,
) -> Transport:
    _require_positive(entropy=entropy, tolerance=tolerance)
    n, k = log_p.shape
    start = np.zeros(k) if start is None else np.asarray(start, dtype=np.float64)
    if start.shape != (k,) or not np.isfinite(start).all():
        raise ValueError(f"start must hold {k} finite potentials, one per cluster; its shape is {start.shape}.")
    if k == 1:
        return Transport(np.ones((n, 1)), np.ones(1), np.zeros(1), residual=0.0, iterations=0)

    points = _ascend(log_p, demand, entropy, start)
    point, iterations = next(points), 0
    while point.residual >= tolerance and iterations < max_iterations:
        point, iterations = next(points), iterations + 1
    if point.residual >= tolerance:
        warnings.warn(
            f"Optimal transport stopped after {iterations} iterations with residual {point.residual:.3g}, above the "
            f"tolerance of {tolerance:g}. Raise max_iterations or entropy.",
            RuntimeWarning,
            stacklevel=3,
        )
    return Transport(point.plan(), point.demand.shares, point.potentials, point.residual, iterations)
