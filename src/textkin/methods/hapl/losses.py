"""HAPL's three losses. View 1 lies above view 2 in every argument of 2B rows."""

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from textkin.methods.neural.contrastive_model import nt_xent, similarities, unit


def instance_loss(z: Tensor, temperature: float) -> Tensor:
    """L_I: summed over the 2B unit projections and divided by B, so twice the usual NT-Xent."""
    return 2 * nt_xent(z, temperature)


def cluster_loss(logits: Tensor, labels: Tensor) -> Tensor:
    """L_C: both views (2B×K logits) predict the original's pseudo-label; summed over views, averaged over texts."""
    return 2 * cross_entropy(logits.float(), labels.repeat(2))


def prototype_loss(z: Tensor, labels: Tensor, prototypes: Tensor, temperature: float) -> Tensor:
    """L_P: each view picks its cluster's prototype. The zero rows of empty clusters leave the denominator."""
    logits = similarities(z, prototypes.detach()) / temperature
    return cross_entropy(logits.masked_fill(~prototypes.any(1), -torch.inf), labels.repeat(2))


def moved_prototypes(prototypes: Tensor, z: Tensor, labels: Tensor, momentum: float) -> Tensor:
    """c_j ← normalise(μ·c_j + (1 − μ)·the mean of j's members in z). With μ = 0, clusters without members are zero."""
    sums = torch.zeros_like(prototypes).index_add_(0, labels, z)
    counts = torch.zeros_like(sums[:, 0]).index_add_(0, labels, torch.ones_like(z[:, 0]))
    return unit(momentum * prototypes + (1 - momentum) * sums / counts.clamp(min=1)[:, None])
