"""The sentence encoder in the form that is quickest to fine-tune. It computes what the plain one does."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from textkin.encoders.tokens import Tokens
from textkin.encoders.torch_encoder import TorchEncoder
from textkin.methods.neural import packing
from textkin.methods.neural.dropout import Dropout

# A processor is fastest while a block's activations fit its cache; a GPU wants the whole batch at once.
BLOCK_TOKENS = {"cpu": 2048, "cuda": 65_536}


class TunableEncoder(TorchEncoder):
    """Packs texts without padding where the architecture allows it. Other models get blocks of like length."""

    word_rows: Tensor
    """For each token id, its row among the word embeddings."""

    def __init__(self, name: str, device: torch.device) -> None:
        super().__init__(name, device)
        self.packs = self.transformer is not None and self.transformer.config.model_type in packing.PACKABLE
        if self.packs:
            self.transformer.set_attn_implementation(packing.ATTENTION)
            for path, layer in list(self.transformer.named_modules()):
                if isinstance(layer, nn.Dropout):
                    self.transformer.set_submodule(path, Dropout(layer.p))
            words = self.transformer.get_input_embeddings()
            self.register_buffer("word_rows", torch.arange(len(words.weight), device=device), persistent=False)

    def keep_words(self, ids: Tensor) -> None:
        """Drop the embeddings of all other tokens. Adam would never move them, but would visit them at every step."""
        if self.packs:
            kept = ids.unique().long().to(self.word_rows.device)
            weights = self.transformer.get_input_embeddings().weight.detach()[self.word_rows[kept]]
            self.transformer.set_input_embeddings(nn.Embedding.from_pretrained(weights, freeze=False))
            self.word_rows.fill_(len(kept))[kept] = torch.arange(len(kept), device=kept.device)

    def forward(self, tokens: Tokens) -> Tensor:
        blocks = packing.blocks_by_length(tokens.lengths, BLOCK_TOKENS[self.model.device.type])
        embed = self._packed if self.packs else super().forward
        return torch.cat([embed(tokens.take(rows)) for rows in blocks])[np.argsort(np.concatenate(blocks))]

    def _packed(self, tokens: Tokens) -> Tensor:
        device = self.model.device
        ids, erased = (tensor[tokens.present].to(device) for tensor in (tokens.ids, tokens.erased))
        words = self.transformer.get_input_embeddings()(self.word_rows[ids]).masked_fill(erased[:, None], 0)
        vectors = packing.token_vectors(self.transformer, words, tokens.present)
        features: dict[str, Any] = {"token_embeddings": vectors, "attention_mask": tokens.present.to(device).long()}
        return self.after_first_module(features)
