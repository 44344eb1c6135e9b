import math

import pytest
import torch

from textkin.methods.base import Run
from textkin.methods.neural.self_training import clustering_loss, soft_assignments, target_distribution
from textkin.methods.registry import create


def test_a_point_on_one_centre_and_next_to_another():
    q = soft_assignments(torch.tensor([[0.0]]), torch.tensor([[0.0], [1.0]]))
    torch.testing.assert_close(q, torch.tensor([[2 / 3, 1 / 3]]))


def test_q_p_and_the_loss_match_loops(rng):
    points, centres = rng.normal(size=(7, 3)) + 100, rng.normal(size=(4, 3)) + 100
    kernel = [[1 / (1 + sum((point - centre) ** 2)) for centre in centres] for point in points]
    q = [[value / sum(row) for value in row] for row in kernel]
    weights = [[row[j] ** 2 / sum(other[j] for other in q) for j in range(4)] for row in q]
    p = [[value / sum(row) for value in row] for row in weights]
    loss = sum(p[i][j] * math.log(p[i][j] / q[i][j]) for i in range(7) for j in range(4)) / 7

    ours = soft_assignments(torch.tensor(points, requires_grad=True), torch.tensor(centres).float())
    target = target_distribution(ours)
    torch.testing.assert_close((ours, target), (torch.tensor(q).float(), torch.tensor(p).float()), atol=1e-4, rtol=0)
    assert not target.requires_grad
    assert clustering_loss(target, ours.log()).item() == pytest.approx(loss, abs=1e-4)


def test_uniform_assignments_cost_nothing():
    q = torch.full((5, 4), 0.25)
    assert clustering_loss(target_distribution(q), q.log()).item() == pytest.approx(0, abs=1e-7)


@pytest.mark.parametrize(("tolerance", "steps"), [(1, 7), (0, 20)])
def test_training_stops_at_the_first_quiet_refresh_but_never_at_step_zero(inputs, tolerance, steps):
    run = Run(3, device="cpu")
    create("idec", widths=[16], pretrain_epochs=1, refresh=7, max_steps=20, tolerance=tolerance).fit(inputs, run)
    assert run.notes["clustering steps"] == steps
