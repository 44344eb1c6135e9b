"""Diagonal Gaussians, held as mean and log-variance."""

from typing import NamedTuple

import torch
from torch import Tensor

LOG_VARIANCE_LIMIT = 10


class Gaussian(NamedTuple):
    mean: Tensor
    log_variance: Tensor

    @classmethod
    def from_heads(cls, mean: Tensor, log_variance: Tensor) -> "Gaussian":
        """From a network's outputs: in float32, with the variance kept within safe bounds."""
        return cls(mean.float(), log_variance.float().clamp(-LOG_VARIANCE_LIMIT, LOG_VARIANCE_LIMIT))

    def sample(self) -> Tensor:
        return self.mean + (self.log_variance / 2).exp() * torch.randn_like(self.mean)

    def detach(self) -> "Gaussian":
        return Gaussian(self.mean.detach(), self.log_variance.detach())


def kl(p: Gaussian, q: Gaussian | None = None) -> Tensor:
    """KL(p ‖ q), summed over the last axis. q defaults to the standard normal."""
    q = q or Gaussian(p.mean.new_zeros(()), p.mean.new_zeros(()))
    ratio = p.log_variance - q.log_variance
    return (ratio.exp() - ratio - 1 + (p.mean - q.mean).square() * (-q.log_variance).exp()).sum(-1) / 2


def fuse(a: Gaussian, b: Gaussian) -> Gaussian:
    """The normalised product of two densities: precisions add, and each mean counts by its precision."""
    share = torch.sigmoid(b.log_variance - a.log_variance)
    return Gaussian(share * a.mean + (1 - share) * b.mean, -torch.logaddexp(-a.log_variance, -b.log_variance))
