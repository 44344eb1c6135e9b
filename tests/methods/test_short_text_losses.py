import math

import numpy as np
import pytest
import torch

from textkin.methods.hapl.losses import cluster_loss, instance_loss, moved_prototypes, prototype_loss
from textkin.methods.neural.contrastive_model import unit
from textkin.methods.pota.model import attention_loss, decoupled_instance_loss

B = 4
ANCHORS = range(2 * B)
LABELS = torch.tensor([0, 2, 0, 2])


def partner(a):
    return (a + B) % (2 * B)


def affinity(u, v, temperature=1):
    return math.exp(float(u @ v) / temperature)


def test_the_instance_losses_match_loops(rng):
    z = unit(torch.randn(2 * B, 5))

    def total(left_out):
        return -sum(
            math.log(
                affinity(z[a], z[partner(a)], 0.7)
                / sum(affinity(z[a], z[k], 0.7) for k in ANCHORS if k not in left_out(a))
            )
            for a in ANCHORS
        )

    assert instance_loss(z, 0.7).item() == pytest.approx(total(lambda a: {a}) / B, rel=1e-5)
    assert decoupled_instance_loss(z, 0.7).item() == pytest.approx(total(lambda a: {a, partner(a)}) / (2 * B), rel=1e-5)


def test_identical_projections():
    assert instance_loss(unit(torch.ones(2 * B, 3)), 1).item() == pytest.approx(2 * math.log(2 * B - 1))


def test_the_cluster_loss_matches_loops(rng):
    logits = torch.randn(2 * B, 3)
    expected = -sum(math.log(logits[a].softmax(0)[LABELS[a % B]]) for a in ANCHORS) / B
    assert cluster_loss(logits, LABELS).item() == pytest.approx(expected, rel=1e-5)


def test_the_prototype_loss_matches_loops_and_leaves_out_empty_clusters(rng):
    z, prototypes = unit(torch.randn(2 * B, 5)).requires_grad_(), unit(torch.randn(3, 5))
    prototypes[1] = 0
    terms = (
        affinity(row, prototypes[LABELS[a % B]], 0.5) / sum(affinity(row, prototypes[j], 0.5) for j in (0, 2))
        for a, row in enumerate(z.detach())
    )
    expected = -sum(map(math.log, terms)) / (2 * B)
    loss = prototype_loss(z, LABELS, prototypes.requires_grad_(), 0.5)
    loss.backward()
    assert loss.item() == pytest.approx(expected, rel=1e-5)
    assert prototypes.grad is None and z.grad.isfinite().all()


def test_prototypes_move_only_for_clusters_in_the_batch(rng):
    z, old = unit(torch.randn(B, 5)), unit(torch.randn(3, 5))
    means = torch.stack([(z[0] + z[2]) / 2, torch.zeros(5), (z[1] + z[3]) / 2])
    torch.testing.assert_close(moved_prototypes(old, z, LABELS, 0.9), unit(0.9 * old + 0.1 * means))
    torch.testing.assert_close(moved_prototypes(old, z, LABELS, 0.9)[1], old[1])
    torch.testing.assert_close(moved_prototypes(old, z, LABELS, 0), unit(means))


def test_potas_attention_loss_matches_loops(rng):
    u, attention = unit(torch.randn(2 * B, 5)), torch.randn(B, B).softmax(1)
    losses = []
    for a in ANCHORS:
        alike = [k for k in ANCHORS if k != a and LABELS[k % B] == LABELS[a % B]]
        above = sum((attention[a % B, k % B].item() + 1e-5) * affinity(u[a], u[k]) for k in alike)
        losses.append(-math.log(above / sum(affinity(u[a], u[k]) for k in ANCHORS if k not in {a, partner(a)})))
    assert attention_loss(u, attention, LABELS).item() == pytest.approx(np.mean(losses), rel=1e-5)
