"""Running a transformer on texts laid end to end, so that no work is spent on padding.

Every layer but attention treats tokens singly, and takes a batch as one long sequence. For attention, a CPU takes the
texts of each length together. A GPU pays for each call more than for arithmetic, so it pads them and takes all at once.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel
from transformers import AttentionInterface

from textkin.methods.neural.dropout import dropped

PACKABLE = frozenset({"bert", "distilbert", "electra", "roberta", "xlm-roberta"})
"""Architectures that add absolute positions to the word embeddings, and let their attention be replaced."""
ATTENTION = "textkin_packed"

Attend = Callable[[list[Tensor], float, float], Tensor]
"""From queries, keys and values, a scale and a dropout rate, to each token's mixture. Tensors are T×heads×width."""


def blocks_by_length(lengths: np.ndarray, most_tokens: int) -> list[np.ndarray]:
    """Sort rows by length, and cut them into the fewest blocks of equal work that have about `most_tokens` or fewer."""
    order = np.argsort(lengths, kind="stable")
    ends = np.cumsum(lengths[order])
    cuts = np.linspace(0, ends[-1], -(-ends[-1] // most_tokens) + 1)[1:-1]
    return [block for block in np.split(order, np.searchsorted(ends, cuts, side="right")) if len(block)]


def token_vectors(transformer: Any, words: Tensor, present: Tensor) -> Tensor:
    """Compute the last layer, B×L×width, from the T×width word embeddings of the tokens that `present` (B×L) marks.

    The rows of `present` must be sorted by length, and the transformer's attention set to `ATTENTION`.
    """
    places = present.flatten().nonzero()[:, 0].to(words.device)
    first_position = getattr(transformer.embeddings, "padding_idx", -1) + 1  # RoBERTa counts on from its padding id.
    positions = places % present.shape[1] + first_position
    attend = attention_with_padding(present.to(words.device), places) if words.is_cuda else attention_by_length(present)
    hidden = transformer(inputs_embeds=words[None], position_ids=positions[None], attend=attend)[0]
    return _padded(hidden.squeeze(0), present.shape, places)


def attention_by_length(present: Tensor) -> Attend:
    """Attend within each run of equally long texts."""
    lengths, counts = present.sum(1).unique_consecutive(return_counts=True)
    shapes, sizes = list(zip(counts.tolist(), lengths.tolist(), strict=True)), (counts * lengths).tolist()

    def attend(inputs: list[Tensor], scale: float, dropout: float) -> Tensor:
        attended = []
        for shape, *parts in zip(shapes, *(tensor.split(sizes) for tensor in inputs), strict=True):
            q, k, v = (part.unflatten(0, shape).transpose(1, 2) for part in parts)
            weights = (q @ k.mT * scale).softmax(-1)
            attended.append((dropped(weights, dropout) @ v).transpose(1, 2).flatten(0, 1))
        return torch.cat(attended)

    return attend


def attention_with_padding(present: Tensor, places: Tensor) -> Attend:
    """Attend within all texts in one call. `places` are the tokens' positions in the flattened `present`."""

    def attend(inputs: list[Tensor], scale: float, dropout: float) -> Tensor:
        q, k, v = (_padded(tensor, present.shape, places).transpose(1, 2) for tensor in inputs)
        with sdpa_kernel([SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]):
            attended = nn.functional.scaled_dot_product_attention(q, k, v, present[:, None, None], dropout, scale=scale)
        return attended.transpose(1, 2).flatten(0, 1).index_select(0, places)

    return attend


def _padded(tokens: Tensor, shape: torch.Size, places: Tensor) -> Tensor:
    """Spread T tokens over a grid of `shape`, B×L, with zeros between them."""
    return tokens.new_zeros(shape.numel(), *tokens.shape[1:]).index_copy_(0, places, tokens).unflatten(0, shape)


def _packed_attention(
    _layer: nn.Module,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    _mask: None,
    *,
    attend: Attend,
    scaling: float,
    dropout: float,
    **_: Any,
) -> tuple[Tensor, None]:
    """Call `attend` for the transformers library, whose inputs are 1×heads×T×width."""
    return attend([tensor.transpose(1, 2).squeeze(0) for tensor in (query, key, value)], scaling, dropout), None


AttentionInterface.register(ATTENTION, _packed_attention)
