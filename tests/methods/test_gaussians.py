import math

import pytest
import torch
from torch.distributions import Normal, kl_divergence

from textkin.methods.neural.gaussians import Gaussian, fuse, kl


def random_gaussian(*shape):
    return Gaussian(torch.randn(*shape).double(), torch.randn(*shape).double())


def normal(gaussian):
    return Normal(gaussian.mean, (gaussian.log_variance / 2).exp())


def scalar(mean, variance):
    return Gaussian(torch.tensor([float(mean)]), torch.tensor([math.log(variance)]))


def test_fusion_is_symmetric_adds_precisions_and_lies_between(rng):
    a, b = random_gaussian(6, 4), random_gaussian(6, 4)
    fused = fuse(a, b)
    torch.testing.assert_close(fused, fuse(b, a))
    torch.testing.assert_close(1 / normal(fused).variance, 1 / normal(a).variance + 1 / normal(b).variance)
    assert ((fused.mean - a.mean) * (fused.mean - b.mean) <= 0).all()


def test_fusion_of_known_gaussians():
    torch.testing.assert_close(fuse(scalar(0, 1), scalar(2, 1)), scalar(1, 0.5))
    torch.testing.assert_close(fuse(scalar(3, 2), scalar(-7, 1e12)), scalar(3, 2))


def test_the_fused_density_is_proportional_to_the_product(rng):
    a, b, z = random_gaussian(4), random_gaussian(4), torch.randn(9, 4).double()
    gap = normal(fuse(a, b)).log_prob(z) - normal(a).log_prob(z) - normal(b).log_prob(z)
    torch.testing.assert_close(gap, gap[:1].expand_as(gap))


def test_kl_matches_pytorch(rng):
    a, b = random_gaussian(6, 4), random_gaussian(6, 4)
    torch.testing.assert_close(kl(a, b), kl_divergence(normal(a), normal(b)).sum(1))
    assert kl(scalar(1, 0.5)).item() == pytest.approx(0.596574, abs=1e-6)


def test_samples_have_the_stated_mean_and_variance(rng):
    z = Gaussian(torch.full((20_000,), 3.0), torch.full((20_000,), math.log(4))).sample()
    assert (z.mean().item(), z.var().item()) == pytest.approx((3, 4), rel=0.04)
