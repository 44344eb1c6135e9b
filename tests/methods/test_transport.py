from itertools import pairwise

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import brentq, minimize
from scipy.special import log_softmax, logsumexp, softmax, xlogy

from textkin.methods.neural.similarity_transport import similarity_transport
from textkin.methods.neural.transport import adaptive_transport, fixed_transport

LOG_P = np.log([[0.7, 0.2, 0.1], [0.6, 0.3, 0.1], [0.5, 0.3, 0.2], [0.5, 0.1, 0.4], [0.2, 0.7, 0.1], [0.45, 0.35, 0.2]])
REFERENCE = {
    1: ([0.376933, 0.330713, 0.292353], [0, 0, 2, 2, 1, 1], 4.990868),
    0.1: ([0.559319, 0.274159, 0.166523], [0, 0, 0, 2, 1, 1], 0.837719),
    0.01: ([0.745317, 0.191400, 0.063284], [0, 0, 0, 0, 1, 0], 0.354519),
    0.001: ([0.794669, 0.181355, 0.023975], [0, 0, 0, 0, 1, 0], 0.293526),
}


def solve(log_p=LOG_P, balance=0.1, **settings):
    return adaptive_transport(log_p, **{"entropy": 0.1, "balance": balance, "tolerance": 1e-9, **settings})


def barrier(shares):
    return -np.sum(np.log(shares) + np.log1p(-shares))


def primal(plan, log_p, entropy, balance, shares=None):
    pi = plan / len(plan)
    shares = pi.sum(axis=0) if shares is None else shares
    return -np.sum(pi * log_p) + entropy * np.sum(xlogy(pi, pi) - pi) + balance * barrier(shares)


def dual(result, log_p, entropy, balance):
    g, b = result.potentials, result.shares
    return -entropy * logsumexp((log_p + g) / entropy, axis=1).mean() + g @ b + balance * barrier(b)


def head_output(n, k, margin, dead=0, seed=0):
    """Floored log-probabilities for classes of very unequal size; no text favours the last `dead` clusters."""
    rng = np.random.default_rng(seed)
    sizes = 1 / np.arange(1, k - dead + 1)
    logits = 1.5 * rng.normal(size=(n, k))
    logits[np.arange(n), rng.choice(k - dead, n, p=sizes / sizes.sum())] += margin * rng.uniform(0.3, 1.3, n)
    logits[:, k - dead :] -= 40
    return np.maximum(log_softmax(logits, axis=1), -30)


def assert_solves(result, log_p, entropy, tolerance=1e-6):
    """The plan is the softmax that the potentials define, and its column means are the shares."""
    assert_allclose(result.plan, softmax((log_p + result.potentials) / entropy, axis=1), atol=1e-11)
    assert_allclose(result.plan.sum(axis=1), 1, rtol=1e-12)
    assert result.residual == pytest.approx(np.abs(result.plan.mean(axis=0) - result.shares).sum(), abs=1e-12)
    assert result.residual < tolerance
    assert ((result.shares > 0) & (result.shares < 1)).all()


@pytest.mark.parametrize("balance", REFERENCE)
def test_reference_values(balance):
    shares, labels, objective = REFERENCE[balance]
    result = solve(balance=balance)
    assert_solves(result, LOG_P, 0.1, tolerance=1e-9)
    assert_allclose(result.shares, shares, atol=1e-6)
    assert_array_equal(result.plan.argmax(axis=1), labels)
    assert primal(result.plan, LOG_P, 0.1, balance) == pytest.approx(objective, abs=1e-6)


@pytest.mark.parametrize("balance", REFERENCE)
def test_agrees_with_slsqp_on_the_primal(balance):
    n, k = LOG_P.shape

    def objective_and_gradient(flat):
        plan = flat.reshape(n, k)
        b = plan.mean(axis=0)
        gradient = -LOG_P + 0.1 * np.log(plan / n) + balance * (1 / (1 - b) - 1 / b)
        return primal(plan, LOG_P, 0.1, balance), gradient.ravel() / n

    found = minimize(
        objective_and_gradient,
        np.full(n * k, 1 / k),
        jac=True,
        method="SLSQP",
        bounds=[(1e-12, 1 - 1e-12)] * (n * k),
        constraints={"type": "eq", "fun": lambda flat: flat.reshape(n, k).sum(axis=1) - 1},
        options={"ftol": 1e-14, "maxiter": 2000},
    )
    plan = solve(balance=balance).plan
    assert primal(plan, LOG_P, 0.1, balance) == pytest.approx(found.fun, abs=1e-8)
    assert_allclose(plan, found.x.reshape(n, k), atol=1e-4)


@pytest.mark.parametrize("balance", REFERENCE)
def test_no_duality_gap(balance):
    result = solve(balance=balance)
    expected = dual(result, LOG_P, 0.1, balance) - 0.1 * (1 + np.log(len(LOG_P)))
    assert primal(result.plan, LOG_P, 0.1, balance) == pytest.approx(expected, abs=1e-8)


def test_limits_of_balance():
    assert_allclose(solve(balance=1e7).shares, 1 / 3, atol=1e-7)
    free = solve(balance=1e-11)
    assert_allclose(free.plan, softmax(LOG_P / 0.1, axis=1), atol=1e-7)
    assert_allclose(free.shares, [0.803458, 0.180318, 0.016224], atol=1e-6)


def test_barrier_never_rises_with_balance():
    assert (np.diff([barrier(solve(balance=balance).shares) for balance in np.logspace(-5, 2, 15)]) <= 0).all()


def test_permuting_the_input_permutes_the_plan():
    order = np.ix_([3, 0, 5, 1, 4, 2], [2, 0, 1])
    assert_allclose(solve(LOG_P[order]).plan, solve().plan[order], atol=1e-8)


@pytest.mark.parametrize("log_p", [np.tile(LOG_P, (7, 1)), LOG_P + 500 * np.eye(6, 1)], ids=["tiled", "shifted row"])
def test_equivalent_inputs_give_the_same_shares(log_p):
    assert_allclose(solve(log_p).shares, solve().shares, atol=1e-8)


def test_uniform_probabilities_give_a_uniform_plan():
    assert_allclose(solve(np.log(np.full((5, 4), 0.25))).plan, 0.25)


@pytest.mark.parametrize("labels", [[0, 0, 0, 1, 1, 2], [0] * 6], ids=["spread", "collapsed"])
@pytest.mark.parametrize("floor", [-30, -1000])
def test_one_hot_probabilities_stay_finite(labels, floor):
    log_p = floor * (1 - np.eye(3)[labels])
    result = solve(log_p, balance=1e-4)
    assert_solves(result, log_p, 0.1, tolerance=1e-9)
    assert_array_equal(result.plan.argmax(axis=1), labels)


@pytest.mark.parametrize(
    ("n", "k", "margin", "dead"),
    [(500, 2, 10, 1), (3000, 20, 2, 0), (3000, 20, 60, 3), (1000, 152, 20, 19), (1000, 152, 20, 151), (40, 89, 10, 0)],
)
def test_sharp_imbalanced_problems_converge_in_few_iterations(n, k, margin, dead):
    log_p = head_output(n, k, margin, dead)
    result = adaptive_transport(log_p, entropy=0.1, balance=0.2 / k, max_iterations=100)
    assert_solves(result, log_p, 0.1)
    multiplier = result.potentials - 0.2 / k * (1 / result.shares - 1 / (1 - result.shares))
    assert np.ptp(multiplier) < 1e-8


@pytest.mark.filterwarnings("ignore:Optimal transport stopped")
@pytest.mark.parametrize("balance", [1e-3, 1])
def test_dual_never_falls(balance):
    log_p = head_output(200, 10, margin=40, dead=2)
    steps = solve(log_p, balance).iterations
    values = [dual(solve(log_p, balance, max_iterations=i), log_p, 0.1, balance) for i in range(steps + 1)]
    assert all(after >= before - 1e-12 * (1 + abs(before)) for before, after in pairwise(values))


def test_start_changes_the_effort_but_not_the_answer():
    cold = solve()
    assert solve(start=cold.potentials).iterations == 0
    assert_allclose(solve(start=np.array([90.0, -40.0, 3.0])).plan, cold.plan, atol=1e-7)


def test_single_precision_input_is_solved_in_double_precision():
    log_p = LOG_P.astype(np.float32)
    assert_solves(solve(log_p), log_p.astype(np.float64), 0.1, tolerance=1e-9)


def test_one_cluster_takes_everything():
    log_p = np.zeros((4, 1))
    for result in (
        solve(log_p),
        fixed_transport(log_p, [1], entropy=0.1),
        similarity_transport(log_p, np.eye(4), entropy=1, balance=1, weight=1),
    ):
        assert_array_equal(result.plan, np.ones((4, 1)))
        assert_array_equal(result.shares, [1])


def test_warns_with_the_residual_when_out_of_iterations():
    with pytest.warns(RuntimeWarning, match="after 1 iterations") as caught:
        result = solve(max_iterations=1)
    assert f"residual {result.residual:.3g}" in str(caught[0].message)
    assert result.iterations == 1


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("log_p", [[0, np.nan]]),
        ("log_p", [[0, -np.inf]]),
        ("log_p", [0, 0]),
        ("log_p", np.empty((0, 3))),
        ("entropy", 0),
        ("entropy", np.nan),
        ("balance", 0),
        ("balance", -1),
        ("tolerance", 0),
        ("start", np.zeros(2)),
        ("start", np.full(3, np.nan)),
    ],
)
def test_errors_name_the_bad_argument(name, value):
    with pytest.raises(ValueError, match=name):
        solve(**{name: value})


def test_fixed_transport_matches_a_root_search_for_two_clusters():
    log_p = LOG_P[:, :2]
    gap = brentq(lambda gap: softmax((log_p + np.array([gap, 0])) / 0.1, axis=1)[:, 0].mean() - 0.3, -10, 10)
    result = fixed_transport(log_p, [0.3, 0.7], entropy=0.1, tolerance=1e-11)
    assert_allclose(result.potentials, [gap / 2, -gap / 2], atol=1e-8)


def test_fixing_the_adaptive_shares_gives_the_adaptive_plan():
    adaptive = solve()
    assert_allclose(fixed_transport(LOG_P, adaptive.shares, entropy=0.1, tolerance=1e-9).plan, adaptive.plan, atol=1e-7)


@pytest.mark.parametrize("starved", [[], [0, 5], [17, 18, 19]], ids=["uniform", "largest starved", "dead starved"])
def test_fixed_transport_meets_shares_far_from_the_prediction(starved):
    log_p = head_output(3000, 20, margin=30, dead=3)
    shares = np.full(20, (1 - 1e-8 * len(starved)) / (20 - len(starved)))
    shares[starved] = 1e-8
    result = fixed_transport(log_p, shares, entropy=0.1, tolerance=1e-10, max_iterations=100)
    assert_solves(result, log_p, 0.1, tolerance=1e-10)
    assert_allclose(result.plan.mean(axis=0), shares, rtol=0.01)


@pytest.mark.parametrize("shares", [[0.5, 0.5], [0.5, 0.5, 0], [1, 1, 1], [0.5, 0.5, np.nan]])
def test_fixed_transport_rejects_invalid_shares(shares):
    with pytest.raises(ValueError, match="shares"):
        fixed_transport(LOG_P, shares, entropy=0.1)


def batch(sign=1):
    """Log-probabilities and an asymmetric similarity: their cosines plus an attention matrix."""
    log_p = head_output(60, 5, margin=3)
    unit = np.exp(log_p) / np.linalg.norm(np.exp(log_p), axis=1, keepdims=True)
    similarity = unit @ unit.T + softmax(np.random.default_rng(1).normal(size=(60, 60)), axis=1)
    np.fill_diagonal(similarity, 0)
    return log_p, sign * similarity


@pytest.mark.parametrize("sign", [1, -1], ids=["attracting", "repelling"])
@pytest.mark.parametrize("balance", [0.04, 10])
def test_similarity_objective_never_rises(sign, balance):
    log_p, similarity = batch(sign)
    shares = np.array([0.1, 0.1, 0.2, 0.3, 0.3])
    states = [(np.tile(shares, (60, 1)), shares)]
    for rounds in range(1, 11):
        result = similarity_transport(
            log_p, similarity, entropy=1, balance=balance, weight=25, shares=shares, rounds=rounds
        )
        assert_allclose(result.plan.sum(axis=1), 1)
        assert result.plan.min() >= 0
        assert result.residual < 1e-6
        states.append((result.plan, result.shares))
    values = [primal(q, log_p, 1, balance, b) - 25 * np.sum(similarity * (q @ q.T)) / 60**2 for q, b in states]
    assert np.diff(values).max() < 1e-12
    assert values[-1] < values[1] < values[0]


@pytest.mark.parametrize("shares", [None, [1e-8, 0.1, 0.2, 0.3, 0.4]])
def test_zero_weight_is_adaptive_transport(shares):
    log_p, similarity = batch()
    result = similarity_transport(log_p, similarity, entropy=1, balance=0.04, weight=0, shares=shares)
    expected = adaptive_transport(log_p, entropy=1, balance=0.04)
    assert_allclose(result.plan, expected.plan, atol=1e-12)
    assert_allclose(result.shares, expected.shares, atol=1e-12)


def test_similarity_transport_reaches_a_stationary_plan():
    log_p, similarity = batch()
    settings = {"entropy": 1, "balance": 1, "tolerance": 1e-12}
    plan = similarity_transport(log_p, similarity, weight=5, rounds=200, **settings).plan
    linearised = log_p + 5 * (similarity + similarity.T) @ plan / 60
    assert_allclose(adaptive_transport(linearised, **settings).plan, plan, atol=1e-5)


@pytest.mark.parametrize(
    ("name", "value"),
    [("similarity", np.eye(5)), ("similarity", np.full((6, 6), np.nan)), ("weight", -1), ("rounds", 0), ("entropy", 0)],
)
def test_similarity_errors_name_the_bad_argument(name, value):
    settings = {"similarity": np.eye(6), "entropy": 1, "balance": 1, "weight": 1, name: value}
    with pytest.raises(ValueError, match=name):
        similarity_transport(LOG_P, **settings)
