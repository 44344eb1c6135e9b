"""Squared reconstruction errors that never make the sparse target dense."""

from typing import Any

import torch
from torch import Tensor

from textkin.methods.neural.sparse import SparseRows


def squared_error(output: Tensor, target: Tensor | SparseRows) -> Tensor:
    """Σ_terms (x − x̂)², averaged over the B rows of the B×d arguments."""
    return _SquaredError.apply(output, target)


def linear_squared_error(hidden: Tensor, weight: Tensor, projected: Tensor, target_square: float) -> Tensor:
    """`squared_error(hidden @ weight, x)` without that N×d product, from `projected` = x·weightᵀ and ‖x‖² summed.

    It expands ‖hW − x‖² = ⟨h·WWᵀ − 2·xWᵀ, h⟩ + ‖x‖², which pays when N is well above the hidden width.
    """
    quadratic = (hidden @ (weight @ weight.T)).float()
    return ((torch.sub(quadratic, projected, alpha=2) * hidden).sum() + target_square) / len(hidden)


class _SquaredError(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, output: Tensor, target: Tensor | SparseRows) -> Tensor:
        if isinstance(target, SparseRows):
            residual = output.clone()
            residual[target.positions] = (output[target.positions] - target.values).to(output.dtype)
        else:
            residual = output - target
        context.save_for_backward(residual)
        return torch.linalg.vector_norm(residual, dim=1, dtype=torch.float32).square().mean()

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        (residual,) = context.saved_tensors
        return residual * (2 * gradients[0] / len(residual)), None
