"""Dropout that spends one random byte an entry. On CPU, PyTorch's own takes a fifth of a step on cached embeddings."""

import torch
from torch import Tensor, nn


def dropped(x: Tensor, rate: float) -> Tensor:
    """Zero entries at random, and scale up the others. On a CPU the rate is rounded to a multiple of 1/256."""
    if x.is_cuda:
        return nn.functional.dropout(x, rate)
    if not (threshold := round(256 * rate)):
        return x
    words = torch.empty(-(-x.numel() // 8), dtype=torch.int64, device=x.device).random_(-(2**63), None)
    kept = words.view(torch.uint8)[: x.numel()].view(x.shape) >= threshold
    return x * kept.view(torch.uint8).to(x.dtype).mul_(256 / (256 - threshold))


class Dropout(nn.Dropout):
    def forward(self, x: Tensor) -> Tensor:
        return dropped(x, self.p) if self.training else x
