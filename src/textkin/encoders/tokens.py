"""Texts as tensors of token ids, so that they are tokenised once and noise can act on single tokens."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad

TEXTS_AT_ONCE = 2048


class Tokens(NamedTuple):
    """Texts as B×L tensors, padded on the right."""

    ids: Tensor
    present: Tensor
    """Not padding."""
    content: Tensor
    """Neither padding nor a special token."""
    erased: Tensor
    """Tokens whose word embedding is to be zero."""

    @classmethod
    def joined(cls, parts: Iterable["Tokens"]) -> "Tokens":
        """Stack the rows of all parts, padded to the widest."""
        fields = list(zip(*parts, strict=True))
        width = max(ids.shape[1] for ids in fields[0])
        return cls(*(torch.cat([pad(part, (0, width - part.shape[1])) for part in field]) for field in fields))

    @property
    def lengths(self) -> np.ndarray:
        return self.present.sum(1).numpy()

    def take(self, rows: np.ndarray) -> "Tokens":
        """Select some rows, without the padding that all of them share."""
        width = max(1, int(self.present[rows].sum(1).max()))
        return Tokens(*(tensor[rows, :width] for tensor in self))


def tokenise(tokenizer: Any, texts: Sequence[str], max_tokens: int, special_tokens: bool) -> Tokens:
    """Cut or pad each text to `max_tokens`, with a tokenizer of the transformers library."""
    ids = np.full((len(texts), max_tokens), tokenizer.pad_token_id or 0, np.int32)
    present, content = np.zeros((2, *ids.shape), bool)
    for start in range(0, len(texts), TEXTS_AT_ONCE):
        block = list(texts[start : start + TEXTS_AT_ONCE])
        found = tokenizer(
            block,
            add_special_tokens=special_tokens,
            truncation=True,
            max_length=max_tokens,
            return_special_tokens_mask=True,
        )
        for row, (tokens, special) in enumerate(zip(found.input_ids, found.special_tokens_mask, strict=True), start):
            ids[row, : len(tokens)], present[row, : len(tokens)] = tokens, True
            content[row, : len(tokens)] = np.logical_not(special)
    return Tokens(*map(torch.from_numpy, (ids, present, content, np.zeros_like(present))))
