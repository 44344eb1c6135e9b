"""Token noise that is drawn afresh at every training step.

`content` is a (B, L) mask of the tokens that are neither special nor padding. Draws come from a CPU generator, so a
seed gives the same noise on every device.
"""

import torch
from torch import Tensor


def replace_tokens(ids: Tensor, content: Tensor, rate: float, vocabulary: Tensor, generator: torch.Generator) -> Tensor:
    """Return the (B, L) `ids` with each content token replaced, with probability `rate`, by any of `vocabulary`."""
    replaced = erased_tokens(content, rate, generator)
    draws = torch.randint(len(vocabulary), ids.shape, generator=generator)
    return torch.where(replaced, vocabulary[draws.to(vocabulary.device)].to(ids.device), ids)


def erased_tokens(content: Tensor, rate: float, generator: torch.Generator) -> Tensor:
    """Mark each content token with probability `rate`, but leave at least one unmarked in every text."""
    draws = torch.rand(content.shape, generator=generator).to(content.device).masked_fill(~content, -1)
    # A text's highest draw falls below the rate only when all do, so sparing it changes no other outcome.
    return (content & (draws < rate)).scatter(1, draws.argmax(dim=1, keepdim=True), False)
