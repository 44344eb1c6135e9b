"""Time `fixed_transport` against POT's log-domain Sinkhorn on one thread.

Needs `pip install pot`; run as `python benchmarks/transport.py`. Both solvers start cold, with equal shares and the
same tolerance on the column sums. POT measures that error in the L2 norm and we in the L1 norm, which is stricter, so
the table gives the L1 error that each one reached.
"""

import time
from collections.abc import Callable

import numpy as np
import ot
from scipy.special import log_softmax
from threadpoolctl import threadpool_limits

from textkin.methods.neural.transport import Array, fixed_transport

SIZES = [(200, 20), (8000, 4), (5000, 20), (2472, 89), (2000, 152)]
ENTROPY = 0.1
TOLERANCE = 1e-6
TARGET_RATIO = 2


def head_output(n: int, k: int) -> Array:
    """Log-probabilities, (n, k), like those of a partly trained cluster head on classes of unequal size."""
    rng = np.random.default_rng(0)
    sizes = 1 / np.arange(1, k + 1)
    logits = rng.normal(size=(n, k))
    logits[np.arange(n), rng.choice(k, n, p=sizes / sizes.sum())] += rng.uniform(2, 8, n)
    return np.maximum(log_softmax(logits, axis=1), -30)


def ours(log_p: Array, shares: Array) -> Array:
    return fixed_transport(log_p, shares, entropy=ENTROPY, tolerance=TOLERANCE).plan


def pot(log_p: Array, shares: Array) -> Array:
    n = len(log_p)
    rows = np.full(n, 1 / n)
    return n * ot.sinkhorn(rows, shares, -log_p, ENTROPY, method="sinkhorn_log", stopThr=TOLERANCE, numItermax=20_000)


def timed(solver: Callable[[Array, Array], Array], log_p: Array, shares: Array) -> tuple[float, Array]:
    """Return the best of three timings, or of fewer once a second has been spent, and the plan."""
    seconds: list[float] = []
    while len(seconds) < 3 and sum(seconds) < 1:
        began = time.perf_counter()
        plan = solver(log_p, shares)
        seconds.append(time.perf_counter() - began)
    return min(seconds), plan


def main() -> None:
    print(f"entropy {ENTROPY}, tolerance {TOLERANCE:g}, POT {ot.__version__}, target ratio {TARGET_RATIO}x")
    print(f"{'N':>6} {'K':>4} {'ours (s)':>9} {'POT (s)':>9} {'ratio':>7} {'our error':>10} {'POT error':>10} max |ΔQ|")
    for n, k in SIZES:
        log_p, shares = head_output(n, k), np.full(k, 1 / k)
        our_seconds, our_plan = timed(ours, log_p, shares)
        pot_seconds, pot_plan = timed(pot, log_p, shares)
        our_error, pot_error = (np.abs(plan.mean(axis=0) - shares).sum() for plan in (our_plan, pot_plan))
        print(
            f"{n:6} {k:4} {our_seconds:9.4f} {pot_seconds:9.4f} {pot_seconds / our_seconds:6.0f}x "
            f"{our_error:10.1e} {pot_error:10.1e} {np.abs(our_plan - pot_plan).max():8.1e}",
            flush=True,
        )


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
