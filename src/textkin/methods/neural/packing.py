"""Running a transformer on texts laid end to end, so that no work is spent on padding.

Every layer but attention treats tokens singly, and takes a batch as one long sequence. Attention takes the texts of
each length together.
"""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from transformers import AttentionInterface

from textkin.methods.neural.dropout import dropped

PACKABLE = frozenset({"bert", "distilbert", "electra", "roberta", "xlm-roberta"})
"""Architectures that add absolute positions to the word embeddings, and let their attention be replaced."""
ATTENTION = "textkin_packed"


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
    lengths, counts = present.sum(1).unique_consecutive(return_counts=True)
    rows, columns = present.nonzero().to(words.device).T
    first_position = getattr(transformer.embeddings, "padding_idx", -1) + 1  # RoBERTa counts on from its padding id.
    groups = list(zip(counts.tolist(), lengths.tolist(), strict=True))
    hidden = transformer(inputs_embeds=words[None], position_ids=columns[None] + first_position, groups=groups)[0]
    return hidden.new_zeros(*present.shape, hidden.shape[-1]).index_put((rows, columns), hidden.squeeze(0))


def packed_attention(
    _layer: nn.Module,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    _mask: None,
    *,
    groups: list[tuple[int, int]],
    scaling: float,
    dropout: float,
    **_: Any,
) -> tuple[Tensor, None]:
    """Attend within each text, from 1×heads×T×width inputs to a T×heads×width output.

    `groups` gives the number of texts and their length, for each run of equally long texts.
    """
    sizes, attended = [count * length for count, length in groups], []
    pieces = (tensor.transpose(1, 2).squeeze(0).split(sizes) for tensor in (query, key, value))
    for shape, *parts in zip(groups, *pieces, strict=True):
        q, k, v = (part.unflatten(0, shape).transpose(1, 2) for part in parts)
        weights = (q @ k.mT * scaling).softmax(-1)
        attended.append((dropped(weights, dropout) @ v).transpose(1, 2).flatten(0, 1))
    return torch.cat(attended), None


AttentionInterface.register(ATTENTION, packed_attention)
