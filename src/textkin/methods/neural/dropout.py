"""Dropout that spends one random byte an entry. On CPU, PyTorch's own takes a fifth of a step on cached embeddings."""

import torch
from torch import Tensor, nn


class Dropout(nn.Module):
    """The rate is rounded to a multiple of 1/256."""

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.dropped = round(256 * rate)

    def forward(self, x: Tensor) -> Tensor:
        if not self.training:
            return x
        words = torch.empty(-(-x.numel() // 8), dtype=torch.int64, device=x.device).random_(-(2**63), None)
        kept = words.view(torch.uint8)[: x.numel()].view(x.shape) >= self.dropped
        return x * kept.view(torch.uint8).to(x.dtype).mul_(256 / (256 - self.dropped))
