"""Deep embedded clustering: soft assignments to trainable centres, trained towards a sharpened copy of themselves."""

import logging
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from textkin.methods.base import Clustering
from textkin.methods.kmeans import kmeans
from textkin.methods.neural.settings import SelfTraining
from textkin.methods.neural.trainer import Stage, Terms, Trainer, adam, steps_an_epoch

log = logging.getLogger(__name__)


def soft_assignments(points: Tensor, centres: Tensor) -> Tensor:
    """q_ij ∝ 1 / (1 + ‖z_i − o_j‖²) for B×D points and K×D centres; rows sum to 1. Always in float32."""
    with torch.autocast(points.device.type, enabled=False):
        origin = centres.detach().mean(0)  # Measuring from nearby keeps the expanded square exact enough.
        points, centres = points.float() - origin, centres - origin
        distances = points.square().sum(1, keepdim=True) - 2 * points @ centres.T + centres.square().sum(1)
        kernel = 1 / (1 + distances.clamp(min=0))
        return kernel / kernel.sum(1, keepdim=True)


def target_distribution(q: Tensor) -> Tensor:
    """p_ij ∝ q_ij² / Σ_i q_ij; rows sum to 1; no gradient."""
    weights = q.detach().square() / q.detach().sum(0)
    return weights / weights.sum(1, keepdim=True)


def clustering_loss(p: Tensor, log_q: Tensor) -> Tensor:
    """KL(P ‖ Q), averaged over rows."""
    return nn.functional.kl_div(log_q, p, reduction="batchmean")


class _State(nn.Module):
    target: Tensor
    labels: Tensor

    def __init__(self, network: nn.Module, centres: Tensor, rows: int) -> None:
        super().__init__()
        self.network, self.centres = network, nn.Parameter(centres)
        self.register_buffer("target", centres.new_zeros(rows, len(centres)))
        self.register_buffer("labels", centres.new_zeros(rows, dtype=torch.long))


def self_train(
    trainer: Trainer,
    network: nn.Module,
    encode: Callable[[np.ndarray], Tensor],
    forward: Callable[[np.ndarray], tuple[Tensor, Terms]],
    rows: int,
    schedule: SelfTraining,
    make_optimiser: Callable[[Any, float], torch.optim.Optimizer] = adam,
) -> Clustering:
    """Start the centres by k-means on the codes, then train them and the network.

    `encode` gives the codes of some rows; `forward` gives them together with the network's own loss terms.
    """
    all_codes = partial(trainer.apply, network, encode, rows, schedule.batch_size)
    start, centres = kmeans(all_codes().cpu().numpy(), trainer.run, schedule.restarts)
    if not schedule.max_steps:
        return start
    state = _State(network, trainer.tensor(centres), rows)
    interval = schedule.refresh or max(30, steps_an_epoch(rows, schedule.batch_size))

    def refresh(step: int) -> bool:
        if step % interval:
            return False
        q = soft_assignments(all_codes(), state.centres.detach())
        changed = (q.argmax(1) != state.labels).float().mean().item()
        state.target, state.labels = target_distribution(q), q.argmax(1)
        if step:
            log.info("clustering, step %d: %.2f%% of assignments changed", step, 100 * changed)
        return step > 0 and changed < schedule.tolerance

    def loss(batch: np.ndarray) -> Terms:
        codes, terms = forward(batch)
        divergence = clustering_loss(state.target[batch], soft_assignments(codes, state.centres).log())
        return {**terms, "clustering": schedule.gamma * divergence}

    optimiser = make_optimiser(state.parameters(), schedule.learning_rate)
    trainer.optimise(
        Stage("clustering", state, optimiser, loss, rows, schedule.batch_size, schedule.max_steps, refresh)
    )
    codes = all_codes()
    q = soft_assignments(codes, state.centres.detach())
    return Clustering.from_probabilities(q.cpu().numpy(), codes.cpu().numpy())
