import numpy as np
import pytest
import scipy.sparse as sp
import torch
from torch.distributions import kl_divergence

from tests.methods.test_gaussians import normal, random_gaussian
from textkin.clustering.neighbours import neighbour_graph
from textkin.methods.base import Run
from textkin.methods.cgfn.network import Network, contrastive_loss
from textkin.methods.cgfn.training import NeighbourMeans
from textkin.methods.neural.gaussians import Gaussian
from textkin.methods.neural.trainer import Trainer
from textkin.methods.registry import create

SMALL = {"hidden": 16, "latent": 4, "pretrain_epochs": 3, "neighbours": 5, "restarts": 2}


def single_precision(*shape):
    return Gaussian.from_heads(*random_gaussian(*shape))


@pytest.mark.parametrize("kept", [0, 60])
def test_one_neighbour_is_the_document_and_all_are_the_corpus_mean(rng, kept, monkeypatch):
    monkeypatch.setattr("textkin.methods.cgfn.training.MOST_CELLS_KEPT", kept)
    dense = np.tile(rng.random((5, 6), np.float32), (2, 1))
    x = sp.csr_array(dense)
    own, everyone = (NeighbourMeans(x, neighbour_graph(x, k), torch.float32, torch.device("cpu")) for k in (1, 50))
    rows = rng.permutation(10)[:7]
    assert (own.whole is None) == (kept == 0)
    np.testing.assert_array_equal(own[rows], dense[rows])
    np.testing.assert_allclose(everyone[rows], [dense.mean(0)] * 7, 1e-5)


def test_the_contrastive_term(rng):
    a, b = single_precision(5, 3), single_precision(5, 3)
    projected = [normal(Gaussian(*map(torch.tanh, view))) for view in (a, b)]
    expected = (kl_divergence(projected[0], normal(b)) + kl_divergence(projected[1], normal(a))).sum() / 10
    assert expected > 0
    torch.testing.assert_close(contrastive_loss(a, b, torch.tanh, False), expected)
    torch.testing.assert_close(contrastive_loss(b, a, torch.tanh, False), expected)
    assert contrastive_loss(a, a, lambda x: x, False) == 0


@pytest.mark.parametrize("detach", [False, True])
def test_targets_get_gradients_unless_detached(detach):
    a, b = (Gaussian(*(part.requires_grad_() for part in single_precision(5, 3))) for _ in range(2))
    assert contrastive_loss(a, b, torch.zeros_like, detach).requires_grad != detach


def test_the_loss_is_summed_over_terms_and_dimensions_and_weighted(rng):
    network = Network(7, create("cgfn", **SMALL, alpha=0.3, beta=0.2))
    views = [torch.randn(5, 7), torch.randn(5, 7)]
    torch.manual_seed(0)
    means, terms = network(views)

    own, other = network.posteriors(views)[1]
    s, t = own.log_variance.exp(), other.log_variance.exp()
    mean, variance = (own.mean * t + other.mean * s) / (s + t), s * t / (s + t)
    torch.manual_seed(0)
    z = mean + variance.sqrt() * torch.randn(5, 4)
    expected = {
        "reconstruction": (views[0] - network.decoder(z)).square().sum() / 5,
        "prior": 0.2 * (mean**2 + variance - 1 - variance.log()).sum() / 10,
        "contrastive": 0.3 * contrastive_loss(own, other, network.projection, False),
    }
    torch.testing.assert_close((means, terms), (mean, expected))


def test_gradients_reach_both_encoders_the_projection_the_decoder_and_the_centres(inputs, monkeypatch):
    stages, optimise = [], Trainer.optimise
    monkeypatch.setattr(Trainer, "optimise", lambda self, stage: (stages.append(stage), optimise(self, stage)))
    create("cgfn", **SMALL, max_steps=1).fit(inputs, Run(3, device="cpu"))
    gradients = {name: parameter.grad for name, parameter in stages[-1].model.named_parameters()}
    for part in ("encoders.0", "encoders.1", "projection", "decoder", "centres"):
        assert any(part in name for name in gradients)
    assert all(gradient.any() for gradient in gradients.values())


def test_the_first_ablation_is_cgfn_without_clustering_steps(inputs):
    ablated, stopped, full = (
        create(name, **SMALL, **changes).fit(inputs, Run(3, 4, "cpu"))
        for name, changes in (("cgfn_c", {}), ("cgfn", {"max_steps": 0}), ("cgfn", {"max_steps": 5}))
    )
    np.testing.assert_array_equal(ablated.labels, stopped.labels)
    np.testing.assert_array_equal(ablated.representation, stopped.representation)
    assert not np.array_equal(ablated.representation, full.representation)
