"""Applying an implicit strategy to tokenised texts."""

import torch
from torch import Tensor

from textkin.augment.implicit import erased_tokens, replace_tokens
from textkin.encoders.tokens import Tokens


def disturb(tokens: Tokens, kind: str, rate: float, ordinary_ids: Tensor, generator: torch.Generator) -> Tokens:
    """Replace (`tr`) or erase (`te`) tokens. Other kinds of strategy leave the tokens alone."""
    if kind == "tr":
        return tokens._replace(ids=replace_tokens(tokens.ids, tokens.content, rate, ordinary_ids, generator))
    if kind == "te":
        return tokens._replace(erased=erased_tokens(tokens.content, rate, generator))
    return tokens
