"""Our losses, gradients, schedule and solver beside what the authors' released code computes.

released.json holds random inputs, and the outputs of amazon-science/sccl at 46e700f and hmllmh/RSTC at d1fc877. Their
training steps ran in float64 with their default settings, on given embeddings and logits in place of the networks.
RSTC's solver ran as in its trainer: in float32, for at most 1,000 iterations, with ε1 = 0.1 and ε2 = reg2 / logalpha.
"""

import json
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from scipy.special import log_softmax, xlogy

from textkin.methods.hapl.model import HaplModel
from textkin.methods.neural.transport import adaptive_transport, fixed_transport
from textkin.methods.registry import create
from textkin.methods.sccl.model import ScclModel

RELEASED = json.loads(Path(__file__).with_name("released.json").read_text())
LOG_P = log_softmax(RELEASED["inputs"]["head"], axis=1)
TRANSPORTS = {case["balance"]: case for case in RELEASED["transport"]}


@pytest.mark.parametrize(("name", "model"), [("sccl", ScclModel), ("rstc", HaplModel)])
def test_the_terms_of_a_step_and_their_gradients(name, model):
    expected, inputs = dict(RELEASED[name]), RELEASED["inputs"]
    given = {key: torch.tensor(inputs[key], requires_grad=True) for key in expected["gradients"]}
    networks = SimpleNamespace(
        settings=create(name),
        common=create(name),
        backbone=SimpleNamespace(originals=lambda _: given["originals"], views=lambda _: given["views"]),
        projection=lambda embeddings: embeddings,
        head=lambda _: given["logits"],
        centres=given.get("centres"),
        pseudo_labels=torch.tensor(inputs["labels"]),
        joint_step=0,
    )
    terms = model.forward(networks, np.arange(4))
    sum(terms.values()).backward()
    gradients = expected.pop("gradients")
    assert {key: term.item() for key, term in terms.items()} == pytest.approx(expected, abs=1e-5)
    for key, gradient in gradients.items():
        np.testing.assert_allclose(given[key].grad, gradient, atol=1e-5)


def test_pseudo_labels_are_refreshed_at_the_same_steps():
    method = create("rstc")
    assert [step for step in method.refresh_steps() if step <= method.max_steps] == RELEASED["refresh_steps"]


@pytest.mark.parametrize("balance", [1, 0.1])
def test_adaptive_transport_agrees_where_the_released_solver_converges(balance):
    ours = adaptive_transport(LOG_P, entropy=0.1, balance=balance)
    np.testing.assert_allclose(ours.plan, TRANSPORTS[balance]["plan"], atol=1e-5)
    np.testing.assert_allclose(ours.shares, TRANSPORTS[balance]["shares"], atol=1e-5)


@pytest.mark.parametrize("balance", [0.01, 0.001])
def test_elsewhere_its_shares_do_not_sum_to_one_and_ours_reach_a_lower_objective(balance):
    def objective(plan):
        masses, shares = np.array(plan) / len(plan), np.mean(plan, axis=0)
        entropy, barrier = (xlogy(masses, masses) - masses).sum(), -np.log(shares * (1 - shares)).sum()
        return -(masses * LOG_P).sum() + 0.1 * entropy + balance * barrier

    ours, theirs = adaptive_transport(LOG_P, entropy=0.1, balance=balance), TRANSPORTS[balance]
    assert sum(theirs["shares"]) > 1.2 and ours.shares.sum() == pytest.approx(1)
    assert objective(ours.plan) < objective(theirs["plan"]) - 5e-4


def test_transport_with_fixed_shares():
    case = RELEASED["fixed_transport"]
    np.testing.assert_allclose(fixed_transport(LOG_P, case["shares"], entropy=0.1).plan, case["plan"], atol=1e-5)
