"""POTA's transport problem (Yao et al., arXiv 2501.15194), which rewards giving similar texts the same cluster."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from textkin.methods.neural.transport import Array, Transport, adaptive_transport, checked_log_p, checked_shares

_SUFFICIENT_DECREASE = 1e-4
_STEP_SIZES = 0.5 ** np.arange(20)


def similarity_transport(
    log_p: ArrayLike,
    similarity: ArrayLike,
    *,
    entropy: float,
    balance: float,
    weight: float,
    shares: ArrayLike | None = None,
    start: Array | None = None,
    rounds: int = 10,
    tolerance: float = 1e-6,
    max_iterations: int = 5000,
) -> Transport:
    """Lower F - ε3 <S, π πᵀ> for one batch, where F is the objective of `adaptive_transport` and π = Q / B.

    Each round of this generalised conditional gradient method solves adaptive transport with the cost
    -log P - ε3 (S + Sᵀ) π, then moves towards that solution by Armijo's rule. The objective never rises, but it is
    not convex, so the result can depend on `shares`.

    Args:
        log_p: log P, (B, K), all finite.
        similarity: S, (B, B), used as given. POTA's has a zero diagonal.
        entropy: ε1 > 0.
        balance: ε2 > 0.
        weight: ε3 ≥ 0.
        shares: Every row of the first plan, (K,): the previous batch's shares, or uniform by default.
        start: Potentials for the first inner solve, (K,). Later ones continue from the round before.
        rounds: The most rounds to run.
        tolerance: The residual each inner solve must reach, and the decrease too small to merit another round.
        max_iterations: The limit for each inner solve.

    Returns:
        The final plan and shares, the potentials of the last inner solve and the iterations of all of them.
    """
    log_p = checked_log_p(log_p)
    n, k = log_p.shape
    similarity = np.asarray(similarity, dtype=np.float64)
    if similarity.shape != (n, n) or not np.isfinite(similarity).all():
        raise ValueError(f"similarity must be a finite {n}×{n} matrix for {n} texts; its shape is {similarity.shape}.")
    if not 0 <= weight < np.inf:
        raise ValueError(f"weight must be finite and at least 0, but is {weight}.")
    if rounds < 1:
        raise ValueError(f"rounds must be at least 1, but is {rounds}.")
    b = np.full(k, 1 / k) if shares is None else checked_shares(shares, k)

    def solve(scores: Array, start: Array | None) -> Transport:
        return adaptive_transport(
            scores, entropy=entropy, balance=balance, start=start, tolerance=tolerance, max_iterations=max_iterations
        )

    def convex_part(plan: Array, b: Array) -> float:
        """F, up to a constant."""
        log_plan = np.log(np.maximum(plan, 1e-300))
        return float(np.vdot(plan, entropy * log_plan - log_p) / n - balance * np.log(b * (1 - b)).sum())

    if k == 1:
        return solve(log_p, start)

    coupling = weight / n * (similarity + similarity.T)
    plan = np.tile(b, (n, 1))
    attraction, value, iterations = coupling @ plan, convex_part(plan, b), 0
    for _ in range(rounds):
        target = solve(log_p + attraction, start)
        start, iterations = target.potentials, iterations + target.iterations

        # A step of size α raises the reward ε3 <S, π πᵀ> by exactly α linear + α² quadratic.
        direction = target.plan - plan
        attraction_change = coupling @ direction
        linear, quadratic = np.vdot(attraction, direction) / n, np.vdot(attraction_change, direction) / (2 * n)
        target_value = convex_part(target.plan, target.shares)
        promised = max(value - target_value + linear, 0.0)

        for size in _STEP_SIZES:
            moved_plan, moved_b = plan + size * direction, b + size * (target.shares - b)
            moved_value = target_value if size == 1 else convex_part(moved_plan, moved_b)
            decrease = value - moved_value + size * linear + size**2 * quadratic
            if decrease >= _SUFFICIENT_DECREASE * size * promised:
                plan, b, value = moved_plan, moved_b, moved_value
                attraction += size * attraction_change
                break
            if promised < tolerance:
                break
        if decrease < tolerance:
            break

    residual = float(np.abs(plan.mean(axis=0) - b).sum())
    return replace(target, plan=plan, shares=b, residual=residual, iterations=iterations)
